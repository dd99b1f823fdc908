"""`src:FOLDER` names the engine that is built from a folder as it is now, including uncommitted changes.

The workbench builds a copy of the folder, and copies every file that the engine may be made from. If any copied file
changes, the workbench treats the result as a different engine. So files that an engine seldom needs are left out.

These are copied only if a copied file, the build or run command, or an option mentions them:

- notes, positions, games, tables of results and pictures;
- the workbench's own files, such as orderers and experiments;
- hidden folders, and programs that were built earlier;
- files and folders of over 64 MB that Git does not track.

The mention need not be the file's whole name: a pattern such as `*.txt`, or a folder such as `nets/`, is enough. A file
or folder of these kinds that is over 512 MB is left out even if it is mentioned, with a warning.

Logs, object files, the folders of runs, virtual environments and the output of Cargo and CMake are never copied. The
target of a symbolic link is copied, and so is a file outside the folder that the source names by a relative path, such
as `../common/types.h`.
"""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from workbench import documents
from workbench.engines.building import mentions
from workbench.engines.building.recipes import PROJECTS
from workbench.engines.numbers.lexing import SUFFIXES
from workbench.errors import InputError, warn
from workbench.files import cache_folder

MAX_FILES = 50_000
MAX_BYTES = 2**31
LARGE_BYTES = 64 * 2**20
MANY_FILES = 5_000
MOST_NAMED_BYTES = 512 * 2**20

NEVER = re.compile(r"\.git|__pycache__|\.DS_Store|.*(\.(o|obj|d|gch|pyc|log|sw.|bak|orig|rej)|~)|\.#.*")
MARKERS = ("run.json", "CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg")  # of a folder that a tool has made
OF_CMAKE = ("CMakeCache.txt", "CMakeFiles", "cmake_install.cmake", "build.ninja", "compile_commands.json")
NOTES = (".md", ".rst", ".txt", ".html", ".pdf", ".png", ".jpg", ".svg", ".ipynb", ".patch", ".diff")
DATA = (".epd", ".fen", ".csv", ".tsv")
RECORDS = (".pgn", ".out")  # another program may be writing these, so only the engine's own code can ask for one
SCRIPTS = (".mk", ".cmake", ".inc")
NATIVE = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ\x90\0")
PACKAGES = "node_modules"  # it is copied whole


def is_native(path: Path) -> bool:
    """Whether the file is a compiled program or library."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(4) in NATIVE
    return False


def is_code(path: Path) -> bool:
    return path.suffix.lower() in (*SUFFIXES, *SCRIPTS) or path.name in PROJECTS


def _is_program(path: Path) -> bool:
    return path.suffix in ("", ".exe") and is_native(path)


def _is_the_workbenchs(path: Path) -> bool:
    """Whether it is an orderer, a search, an engine file or an experiment."""
    if path.suffix == ".toml":
        with suppress(InputError):
            keys = documents.read_toml(path).keys()
            return any(keys & telling for telling in (*documents.KINDS.values(), {"extends"}))
    return False


def _is_never_copied(path: Path) -> bool:
    if path.is_dir():
        is_made = any(mentions.is_file(path / marker) for marker in MARKERS)
        is_made = is_made and not (path / "CMakeLists.txt").exists()
        return is_made or path.name in (".git", "__pycache__", "CMakeFiles") or path == cache_folder().resolve()
    if path.name in (*OF_CMAKE, "Makefile") and (path.parent / "CMakeFiles").is_dir():  # after `cmake .`
        return path.name in OF_CMAKE or "CMAKE generated" in mentions.text_of(path)
    return NEVER.fullmatch(path.name) is not None or not path.is_file()


def _size(path: Path) -> int:
    with suppress(OSError):  # it may have gone meanwhile
        return path.lstat().st_size
    return 0


def _exceeds(path: Path, most_bytes: int, most_files: int) -> bool:
    """Whether a file, or all that a folder holds, is over either limit."""
    size = 0
    for number, file in enumerate(path.rglob("*") if path.is_dir() else [path], 1):
        size += _size(file)
        if size > most_bytes or number > most_files:
            return True
    return False


class Selection:
    """The files, links and folders to copy. `tracked` has those that Git tracks, with their folders."""

    def __init__(self, folder: Path, tracked: Collection[Path], asked: str, environment: Mapping[str, str]) -> None:
        """`asked` has the user's commands, and the files that their options name."""
        self.folder = folder
        self.paths: set[Path] = set()
        self._tracked = tracked
        self._aside: set[Path] = set()  # copied only if something names them
        self._bytes = 0
        self._asked = asked
        self._all_texts = [asked]
        self._code_texts = [asked]
        self._take(folder)
        self._take_upward(asked, folder)
        while named := self._named(environment):
            for path in named:
                self._take_named(path)

    def _is_aside(self, path: Path) -> bool:
        if PACKAGES in path.parts or path.name in PROJECTS or path.name == ".cargo":
            return False
        is_untracked = path not in self._tracked
        if path.is_dir():
            may_be_junk = is_untracked and (bool(self._tracked) or not path.is_relative_to(self.folder))
            is_hidden = path.name.startswith(".") or path.name == "runs"
            return is_hidden or (may_be_junk and _exceeds(path, LARGE_BYTES, MANY_FILES))
        if path.suffix.lower() in (*NOTES, *DATA, *RECORDS) or path.stem in ("README", "LICENSE", "NOTES", "TODO"):
            return True
        return (is_untracked and _size(path) > LARGE_BYTES) or _is_program(path) or _is_the_workbenchs(path)

    def _consider(self, path: Path) -> None:
        if path in self.paths or self.folder.is_relative_to(path):
            return
        if path.is_symlink():
            self.paths.add(path)
            target = Path(os.path.realpath(path))
            if target.is_file():
                self._take_target(path, target)
            elif target.is_dir():
                self._consider(target)
        elif _is_never_copied(path):
            return
        elif self._is_aside(path):
            self._aside.add(path)
        else:
            self._take(path)

    def _take_target(self, link: Path, target: Path) -> None:
        """A link's target may be named only through the link."""
        if link.name != target.name:
            self._all_texts.append(target.name)
        self._consider(target)

    def _take(self, path: Path) -> None:
        self.paths.add(path)
        self._bytes += _size(path)
        if len(self.paths) > MAX_FILES or self._bytes > MAX_BYTES:
            limits = f"{MAX_FILES:,} files and {MAX_BYTES // 2**20:,} MB"
            raise InputError(f"{self.folder}: over the limit of {limits}; name the folder of the engine's source")
        if path.is_dir():
            for entry in _entries(path):
                self._consider(entry)
        elif PACKAGES not in path.parts and not path.name.startswith(".git"):
            text = mentions.text_of(path, of_any_file=is_native(path))
            self._all_texts.append(text)
            if is_code(path):
                self._code_texts.append(text)
                self._take_upward(text, path.parent)

    def _take_upward(self, text: str, start: Path) -> None:
        """Take what a text names beside the source's folder. A file's path may start at its own folder or the top."""
        for word in mentions.upward_paths(text):
            for base in {start, self.folder}:
                path = Path(os.path.normpath(base / word))
                if mentions.is_file(path) or mentions.is_folder(path):
                    self._consider(path)
                elif mentions.is_folder(path.parent) and not path.is_relative_to(self.folder):
                    self.paths.add(path.parent)  # empty, so that the build can write there

    def _named(self, environment: Mapping[str, str]) -> list[Path]:
        text = mentions.with_variables("\n".join(self._all_texts), environment)
        code = "\n".join(self._code_texts)
        return sorted(path for path in self._aside if self._is_named(path, text, code))

    def _is_named(self, path: Path, text: str, code: str) -> bool:
        if path.is_dir():
            return mentions.names_as_folder(text, path)
        if path.suffix.lower() in RECORDS:
            return mentions.names_exactly(code, path)
        if _is_program(path):  # a Makefile or the engine's own greeting names it too, and does not need it
            return mentions.names_exactly(self._asked, path) or f"/{path.name}" in text
        is_in_subfolder = path.parent != self.folder and path.suffix.lower() in (".txt", *DATA)
        return mentions.may_name(text, path) or (is_in_subfolder and mentions.names_as_folder(code, path.parent))

    def _take_named(self, path: Path) -> None:
        self._aside.remove(path)
        if path in self.paths and path.is_file():
            return
        if _exceeds(path, MOST_NAMED_BYTES, MAX_FILES // 2):
            advice = "If the engine needs it, keep it outside the folder and give its absolute path"
            warn(f"{path}: is too large to be copied, so the engine is built and run without it. {advice}")
        else:
            self._take(path)


def _entries(folder: Path) -> Iterator[Path]:
    with suppress(OSError):  # the engine could not read it either
        yield from sorted(folder.iterdir())
