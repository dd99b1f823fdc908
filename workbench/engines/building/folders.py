"""`src:FOLDER`: a user's folder as it lies there, with its uncommitted changes. The folder is only read."""

import os
import shutil
import stat
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from workbench import documents
from workbench.engines.building import git
from workbench.engines.building.selection import Selection
from workbench.errors import InputError


def existing_folder(given: str | Path) -> Path:
    folder = Path(os.path.expanduser(given))  # noqa: PTH111 (pathlib's raises on an unknown user)
    if not (documents.exists(folder) and folder.is_dir()):
        raise InputError(f"{folder}: no such folder")
    return folder.resolve()


def _copy(path: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if path.is_symlink():  # it leads to the copy of its target
        target.symlink_to(os.path.relpath(os.path.realpath(path), os.path.realpath(path.parent)))
    elif path.is_dir():
        target.mkdir(exist_ok=True)
    else:
        with suppress(FileNotFoundError, PermissionError):  # the user's own build could not read it either
            shutil.copy2(path, target)
            target.chmod(target.stat().st_mode | stat.S_IWUSR)


@dataclass(frozen=True)
class Folder:
    path: Path

    @classmethod
    def of(cls, given: str | Path) -> Self:
        return cls(existing_folder(given))

    def __str__(self) -> str:
        return str(self.path)

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def copied_folder(self) -> Path:
        """The user's folder that the copy stands for."""
        return self.path

    def copy_to(self, root: Path, asked: str, environment: Mapping[str, str]) -> Path:
        """Copy the source, and return the engine's folder within `root`. `asked` has the commands and options."""
        tracked = git.tracked_files(self.path)
        tracked |= {folder for file in tracked for folder in file.parents}
        paths = Selection(self.path, tracked, asked, environment).paths
        repositories = {path for path in paths if path.is_dir() and not path.is_symlink() and (path / ".git").exists()}
        if tracked:
            repositories.add(git.top_of(self.path))
        top = Path(os.path.commonpath([*paths, *repositories]))
        for path in sorted(paths):
            _copy(path, root / path.relative_to(top))
        for repository in repositories:
            git.lend_history(repository, root / repository.relative_to(top))
        return root / self.path.relative_to(top)
