"""A tree is a copy of the source in which an engine is built, and in which it then runs."""

import hashlib
import os
import re
import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from workbench.engines.building import mentions
from workbench.engines.building.selection import is_code
from workbench.engines.building.source import Source, files_in, name_from
from workbench.files import Stamp, stamp_of

LONG_AGO = (10**9, 10**9)
LIBRARIES = (".so", ".a", ".dylib", ".dll", ".lib", ".class", ".jar", ".wasm")
OBJECTS = (".o", ".obj", ".rlib")
BY_PRODUCTS = re.compile(
    r"(^|/)(CMakeFiles|deps|incremental|release/build|__pycache__)/|(^|/)\.\w"
    r"|\.(o|obj|rlib|d|gch|log|gcda|gcno|profraw|profdata|pdb|ilk)$"
)
BUILD_ID = re.compile(rb"\x04\0\0\0\x14\0\0\0\x03\0\0\0GNU\0.{20}", re.DOTALL)  # a linker's hash, paths and all


def _looks_built(path: Path) -> bool:
    is_executable = path.suffix == ".exe" or (not path.suffix and os.name != "nt" and os.access(path, os.X_OK))
    return is_executable or not set(path.suffixes).isdisjoint(LIBRARIES)


def _rewrite(path: Path, content: bytes) -> None:
    """Change a file's content, and not the time by which a build judges it."""
    before = path.stat()
    path.unlink()  # it may be read-only
    path.write_bytes(content)
    path.chmod(before.st_mode)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def _dependents(source: Source, changed: Collection[str]) -> set[str]:
    """These files, and all code that includes one of them. Many Makefiles do not list their headers."""
    code = {name: mentions.text_of(source.folder / name) for name in source.hashes if is_code(Path(name))}
    found = set(changed)
    waiting = list(changed)
    while waiting:
        included = re.compile(rf"""[<"/]{re.escape(Path(waiting.pop()).name)}[>"]""")
        includers = [name for name, text in code.items() if name not in found and included.search(text)]
        found.update(includers)
        waiting += includers
    return found


@dataclass(frozen=True, eq=False)
class Tree:
    source: Source
    root: Path  # the roots of one source's trees have paths of the same length

    @classmethod
    def fresh(cls, source: Source, root: Path, texts: Mapping[str, str]) -> Self:
        """A copy of the source, with these files' texts replaced, that has not been built."""
        shutil.copytree(source.root, root, symlinks=True)
        tree = cls(source, root)
        for path in tree._plain_files():
            if _looks_built(path):
                os.utime(path, LONG_AGO)  # so that the build makes it again
            text = mentions.text_of(path)
            if tree.redirected(text) != text:
                _rewrite(path, tree._redirected_bytes(path.read_bytes()))
        tree._change(texts)
        return tree

    def derived(self, root: Path, names: Collection[str], texts: Mapping[str, str]) -> "Tree":
        """A copy of this built tree, with these files' texts replaced. `names` leaves out what the engine has written.

        Wherever the build has recorded this tree's path, the copy gets its own, so that it runs its own code.
        """

        def later_files(folder: str, entries: list[str]) -> list[str]:
            if ".git" in Path(folder).relative_to(self.root).parts:
                return []
            files = [entry for entry in entries if not Path(folder, entry).is_dir()]
            return [entry for entry in files if self.name_of(Path(folder, entry)) not in names]

        shutil.copytree(self.root, root, symlinks=True, ignore=later_files)
        for path in files_in(root):
            if path.is_symlink():
                target = str(path.readlink()).replace(str(self.root), str(root))
                path.unlink()
                path.symlink_to(target)
            elif bytes(self.root) in (content := path.read_bytes()):
                _rewrite(path, content.replace(bytes(self.root), bytes(root)))
        tree = Tree(self.source, root)
        tree._change(texts)
        return tree

    def _change(self, texts: Mapping[str, str]) -> None:
        if not texts:  # `_dependents` would read all the code
            return
        for name, text in texts.items():
            (self.folder / name).write_bytes(self._redirected_bytes(text.encode("latin-1")))
        for name in _dependents(self.source, texts):
            (self.folder / name).touch()

    def _plain_files(self) -> list[Path]:
        return [path for path in files_in(self.root) if not path.is_symlink()]

    @property
    def folder(self) -> Path:
        """The engine's folder, in which the build's command runs."""
        return self.root / self.source.folder.relative_to(self.source.root)

    def name_of(self, path: Path) -> str:
        return name_from(self.folder, path)

    def redirected(self, text: str) -> str:
        """The text with this tree's path in place of the user's folder, which a build must neither read nor write."""
        origin = self.source.origin
        if str(origin.copied_folder) not in text:
            return text
        here = os.path.normpath(self.folder / os.path.relpath(origin.copied_folder, origin.path))

        def redirect(found: re.Match[str]) -> str:
            entry = Path(found[0])
            is_tool = (entry / "pyvenv.cfg").exists() or self.root.is_relative_to(entry)  # or holds the cache
            return found[0] if found[1] and is_tool else here + (found[1] or "")

        before = r"(?:(?<=-[IL])|(?<![\w.-]))"
        return re.sub(rf"{before}{re.escape(str(origin.copied_folder))}(?![\w.-])([/\\][\w.-]+)?", redirect, text)

    def _redirected_bytes(self, content: bytes) -> bytes:
        return self.redirected(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def stamps(self) -> dict[str, Stamp]:
        return {self.name_of(path): stamp_of(path) for path in files_in(self.root)}

    def output_hashes(self, made: Collection[str]) -> dict[str, str]:
        """Of the files that a build has made, less its by-products. A hash does not depend on where the tree lies."""
        hashes = {}
        for name in sorted(made):
            path = self.folder / name
            if path.is_file() and not BY_PRODUCTS.search(name):
                content = BUILD_ID.sub(b"", path.read_bytes().replace(bytes(self.root), b""))
                hashes[name] = hashlib.sha256(content).hexdigest()
        return hashes
