"""An engine's source, frozen: a copy that is taken once, and is never built in."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeAlias

from workbench.engines.building.commits import Commit
from workbench.engines.building.folders import Folder
from workbench.files import file_hash, writing

Origin: TypeAlias = Folder | Commit


def files_in(root: Path) -> Iterator[Path]:
    """Each file and each link, less Git's own."""
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name != ".git"]
        links = [name for name in subfolders if Path(folder, name).is_symlink()]
        yield from (Path(folder, name) for name in [*names, *links] if name != ".git")


def name_from(folder: Path, path: Path) -> str:
    """A file's name is its path from the engine's folder, and so begins with `../` for a file outside."""
    return Path(os.path.relpath(path, folder)).as_posix()


@dataclass(frozen=True, eq=False)
class Source:
    origin: Origin
    root: Path  # of the copy
    folder: Path  # the engine's, which is the root or lies within it
    hashes: dict[str, str]  # by each file's name

    @classmethod
    def freeze(cls, origin: Origin, root: Path, asked: str, environment: Mapping[str, str]) -> Self:
        with writing(root):
            folder = origin.copy_to(root, asked, environment)
        hashes = {}
        for path in sorted(files_in(root)):
            hashes[name_from(folder, path)] = str(path.readlink()) if path.is_symlink() else file_hash(path) or ""
        return cls(origin, root, folder, hashes)

    @property
    def names(self) -> list[str]:
        """Of the files within the engine's folder."""
        return [name for name in self.hashes if not name.startswith("../") and (self.folder / name).is_file()]

    def real_name(self, name: str) -> str:
        """The name of the file itself, where this name leads through a link."""
        return name_from(self.folder, (self.folder / name).resolve())

    def read(self, name: str) -> str:
        """The file's text, with a letter for each byte."""
        return (self.folder / name).read_bytes().decode("latin-1")
