"""A user's folder as it lies there, copied into `sources/` in the cache and built there. The folder is only read.

Hidden folders, runs, object files and the folders of earlier builds are left out. Each set of values is built once,
with every source file touched, so that a Makefile which forgets a header still rebuilds. The programs of one source
take up to 2,048 MB, and then the oldest go.
"""

import itertools
import os
import re
import shutil
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from time import perf_counter
from typing import Self

from workbench import documents
from workbench.errors import InputError
from workbench.files import cache_folder, digest, sole_writer, write_whole, writing
from workbench.sources.lexing import SUFFIXES
from workbench.sources.recipes import PROJECTS
from workbench.uci import making
from workbench.uci.builds import surroundings
from workbench.uci.checkout import file_hash

MAX_FILES = 50_000
MAX_BYTES = 2**31  # of the folder, and of its programs
LEFT_OUT = ("runs", "__pycache__")
MARKERS = ("run.json", "CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg")  # of a folder that something has made
OBJECTS = (".o", ".obj", ".d", ".gch", ".pyc")
EXE = "engine-built"

_building = defaultdict[Path, threading.Lock](threading.Lock)


def _files(folder: Path) -> Iterator[Path]:
    cache = cache_folder().resolve()
    for root, inner, names in os.walk(folder, followlinks=True):
        here = Path(root)
        for name in list(inner):
            path = (here / name).resolve()
            is_made = name in LEFT_OUT or path == cache or any(documents.exists(path / own) for own in MARKERS)
            if is_made or (name.startswith(".") and name != ".cargo") or here.resolve().is_relative_to(path):
                inner.remove(name)
        yield from (here / name for name in names if not name.endswith(OBJECTS) and (here / name).is_file())


def _is_source(name: str) -> bool:
    return Path(name).suffix.lower() in SUFFIXES or Path(name).name in PROJECTS


@dataclass(frozen=True, eq=False)
class Snapshot:
    folder: Path
    hashes: dict[str, str | None]  # by each file's path within the folder

    @classmethod
    def of(cls, given: str | Path) -> Self:
        folder = Path(os.path.expanduser(given))  # noqa: PTH111 (pathlib's raises on an unknown user)
        if not (documents.exists(folder) and folder.is_dir()):
            raise InputError(f"{folder}: no such folder")
        folder = folder.resolve()
        files = sorted(itertools.islice(_files(folder), MAX_FILES + 1))
        if len(files) > MAX_FILES or sum(path.stat().st_size for path in files) > MAX_BYTES:
            limits = f"{MAX_FILES:,} files and {MAX_BYTES // 2**20:,} MB"
            raise InputError(f"{folder}: over the limit of {limits}; name the folder of the engine's source")
        return cls(folder, {path.relative_to(folder).as_posix(): file_hash(path) for path in files})

    @cached_property
    def identity(self) -> str:
        """Of its code alone, so that a study goes on after a log or a note was added."""
        return digest({name: own for name, own in self.hashes.items() if _is_source(name)})

    @cached_property
    def _key(self) -> str:
        return digest(self.hashes)

    @property
    def tree(self) -> Path:
        """The copy, made if need be. It is never built in."""
        tree = cache_folder().absolute() / "sources" / self._key / "source"
        if not tree.exists():
            with sole_writer(tree.parent, wait=True), writing(tree):
                if not tree.exists():
                    self._copy(tree.with_name("partial")).rename(tree)
        return tree

    def _copy(self, target: Path) -> Path:
        shutil.rmtree(target, ignore_errors=True)
        target.mkdir()
        for name, wanted in self.hashes.items():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError, PermissionError):
                shutil.copy(self.folder / name, target / name)
                (target / name).chmod((target / name).stat().st_mode | 0o200)
                os.utime(target / name, (10**9, 10**9))  # so that no program in it counts as up to date
            if file_hash(target / name) != wanted:
                raise InputError(f"{self.folder / name}: is not as it was when this command began")
        return target

    def read(self, name: str) -> str:
        """With a letter for each byte."""
        return (self.tree / name).read_bytes().decode("latin-1")

    @contextmanager
    def _bench(self, home: Path) -> Iterator[Path]:
        """A copy that no other build is using. It keeps what Cargo and its like can use again."""
        with ExitStack() as exits:
            for number in itertools.count():
                bench = home / f"bench-{number}"
                bench.mkdir(parents=True, exist_ok=True)
                with suppress(InputError):
                    exits.enter_context(sole_writer(bench))
                    break
            if not (bench / "clean").exists():  # it is new, or its last build failed or was killed
                shutil.rmtree(bench / "tree", ignore_errors=True)
                shutil.copytree(self.tree, bench / "tree")
            (bench / "clean").unlink(missing_ok=True)
            yield bench
            (bench / "clean").touch()

    def _build(self, command: str, texts: Mapping[str, str], home: Path, target: Path) -> None:
        with self._bench(home) as bench:
            tree = bench / "tree"
            for name, text in texts.items():
                (tree / name).write_bytes(text.encode("latin-1"))
            for name in filter(_is_source, self.hashes):
                (tree / name).touch()
            began = perf_counter()
            program = making.make(command, EXE, tree, tree, bench / "build.log", str(self.folder))
            name = str(program.relative_to(tree))
            shutil.rmtree(target, ignore_errors=True)
            if program.suffix == ".py":
                shutil.copytree(tree, target / "tree")
            else:
                (target / "tree" / name).parent.mkdir(parents=True)
                shutil.move(program, target / "tree" / name)
            for changed in texts:
                shutil.copyfile(self.tree / changed, tree / changed)
            write_whole(target / "program", f"{perf_counter() - began:.3f} {name}")

    def program(self, command: str, texts: Mapping[str, str]) -> tuple[Path, Path, float]:
        """With these files' texts replaced: the program, the folder to run it in, and the seconds of its build."""
        home = self.tree.with_name(digest(command, surroundings(re.findall(r"\w+", command))))
        target = home / "programs" / digest(texts)
        with _building[target], sole_writer(target.with_suffix(".lock"), wait=True):
            if not (target / "program").exists():
                self._build(command, texts, home, target)
                _make_room(target)
            seconds, name = (target / "program").read_text(encoding="utf-8").split(" ", 1)
            (target / "program").touch()
        if name.endswith(".py"):
            return target / "tree" / name, target / "tree", float(seconds)
        beside = (self.tree / name).parent  # where it finds its own files, unless the build made that folder
        return target / "tree" / name, beside if beside.is_dir() else self.tree, float(seconds)


def _make_room(newest: Path) -> None:
    size = sum(path.stat().st_size for path in newest.rglob("*") if path.is_file())
    with suppress(OSError):  # another build may be at it too
        programs = sorted(newest.parent.glob("*/program"), key=lambda path: -path.stat().st_mtime)
        for old in programs[max(MAX_BYTES // max(size, 1), 64) :]:
            old.unlink()
            shutil.rmtree(old.parent)
