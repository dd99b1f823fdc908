"""Building a commit of an engine's repository in the cache, once for all that the build reads.

The commit and its submodules are checked out under `builds/` in the cache, with no history or tags. Git LFS files and
submodules come from the user's own checkout. Another commit, command or compiler makes a new build, and so does a
change to a variable or a file that the build mentions, such as `EVALFILE`. The engine runs in its build's folder.
A Dask worker builds from the same path if it has that, or else from the repository's `origin`. A password in that
address stays on this machine, so a worker needs a credential helper of its own.
"""

import json
import os
import platform
import re
import shlex
import shutil
import sys
import uuid
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workbench import documents
from workbench.errors import InputError, warn
from workbench.files import cache_folder, digest, sole_writer, write_whole
from workbench.sources.recipes import BUILD, find_builds
from workbench.uci.checkout import check_out, environment, file_hash, git, without_secrets
from workbench.uci.making import make

COMPILERS = ("cc", "c++", "gcc", "g++", "clang", "clang++", "rustc", "go", "zig")
# The variables that tools read without being told to, and those of a shell that no build depends on.
TOOLS = re.compile(r"CC|CXX|AR|LD|LDLIBS|\w*FLAGS|\w*(INCLUDE|LIBRARY)_PATH|CPATH|(CARGO|CMAKE|RUSTC|RUSTUP|GO)\w*")
SHELL = re.compile(r"_|(OLD)?PWD|SHLVL|PATH|TERM|COLUMNS|LINES|DISPLAY|(SSH|WORKBENCH|PYTEST|DASK)_\w+")


def _variables(mentioned: Collection[str]) -> dict[str, str]:
    found = {name: it for name, it in environment().items() if name in mentioned or TOOLS.fullmatch(name)}
    return {name: value for name, value in found.items() if not SHELL.fullmatch(name)}


def surroundings(mentioned: Collection[str]) -> str:
    """A hash of the variables that a build may read, and of the compilers that it would find."""
    variables = _variables(mentioned)
    programs = [
        shutil.which(it) for it in (*COMPILERS, *variables.get("CC", "").split(), *variables.get("CXX", "").split())
    ]
    return digest(
        variables,
        [(program, Path(program).stat().st_size, Path(program).stat().st_mtime) for program in programs if program],
    )


def _capitals(tree: Path) -> set[str]:
    """The words in its text files that could be a variable's name."""
    words = set()
    for path in tree.rglob("*"):
        if path.is_file() and ".git" not in path.relative_to(tree).parts:
            with path.open("rb") as file:
                head = file.read(8000)
                words.update([] if b"\0" in head else re.findall(rb"\b[A-Z][A-Z0-9_]*\b", head + file.read()))
    return {word.decode() for word in words}


def _usual_command(folder: Path, commit: str) -> str:
    names = git(folder, "ls-tree", "-r", "-z", "--name-only", commit).split("\0")[:-1]

    def read(name: str) -> str:
        with suppress(InputError):  # a partial clone may lack it
            return git(folder, "cat-file", "blob", f"{commit}:./{name}")
        return "$(EXE)"

    command = find_builds(names, read, f"{folder}: commit {commit[:7]}")[0] if names else BUILD
    if command != BUILD:
        print(f"{commit[:7]}: built with `{command}`", file=sys.stderr)
    return command


def _words(texts: Iterable[str]) -> set[str]:
    """Whatever in a command or a value could be a file's name."""
    found = set(texts)
    for text in list(found):
        with suppress(ValueError):
            found.update(shlex.split(text))
    return (found | {part for word in found for part in re.split(r"""[=;,&|<>()"' ]""", word)}) - {""}


@dataclass(frozen=True)
class Build:
    """`repo` may be a folder inside the repository. The command then runs in that folder of the commit."""

    repo: Path
    commit: str
    command: str

    @classmethod
    def of(cls, revision: str, repo: str | Path, command: str | None) -> "Build":
        folder = Path(os.path.expanduser(repo))  # noqa: PTH111 (pathlib's raises on an unknown user)
        if not (documents.exists(folder) and folder.is_dir()):
            raise InputError(f"{folder}: no such folder")
        folder = folder.resolve()
        bare = git(folder, "rev-parse", "--is-bare-repository") == "true"
        fault = f"{folder}: has no commit {revision!r}; a shallow clone may need to fetch it"
        if not revision.isprintable():
            raise InputError(fault)
        commit = git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}", fault=fault)
        status = (
            ""
            if bare
            else git(folder, "status", "--porcelain=2", "--branch", "--untracked-files=no", ".", as_user=True)
        )
        if f"# branch.oid {commit}" in status and any(not line.startswith("#") for line in status.splitlines()):
            warn(f"{folder}: has changes that are not committed, and {revision} is built without them")
        if command is None:
            command = _usual_command(folder, commit)
            if (inner := re.fullmatch(r"cd ([\w./-]+) && (.*)", command)) and (folder / inner[1]).is_dir():
                return cls(folder / inner[1], commit, inner[2])  # so that it runs there too
        return cls(folder, commit, command)

    @property
    def inner(self) -> str:
        return git(self.repo, "rev-parse", "--show-prefix")

    @property
    def origin(self) -> str:
        """Without any password, since it travels to workers."""
        return without_secrets(git(self.repo, "config", "--default", "", "remote.origin.url"))

    @property
    def home(self) -> Path:
        """It has a folder for each build of this commit by this command."""
        name = f"{self.commit[:12]}-{digest(self.commit, self.inner, self.command, platform.machine())[:8]}"
        return cache_folder().absolute() / "builds" / name

    def _hashes(self, names: Iterable[str]) -> dict[str, str | None]:
        return {name: file_hash(self.repo / os.path.expanduser(name)) for name in names}  # noqa: PTH111

    def _is_current(self, inputs: Path) -> bool:
        with suppress(OSError, ValueError, KeyError, TypeError):
            read = json.loads(inputs.read_bytes())
            return (
                "program" in read
                and read["surroundings"] == surroundings(set(read["words"]))
                and read["files"] == self._hashes(read["files"])
            )
        return False

    def program(self) -> tuple[Path, Path]:
        """The engine, and the folder that it was built in. Another process that wants the same waits for this one."""
        with sole_writer(home := self.home, wait=True):
            for folder in sorted(home.glob("build-*")):
                if not (folder / "inputs.json").exists():  # it failed, or was killed
                    shutil.rmtree(folder, ignore_errors=True)
                elif self._is_current(folder / "inputs.json") and (program := self._made(folder)):
                    return program, folder / "tree" / self.inner
            folder = home / f"build-{uuid.uuid4().hex[:8]}"
            if sys.stderr.isatty():
                print(f"Building {self.commit[:7]} in {folder}", file=sys.stderr)
            return self._build(folder), folder / "tree" / self.inner

    def inputs_of(self, program: Path) -> str:
        """A hash of the compilers, variables and files that a program was built with."""
        folder = self.home / program.relative_to(self.home).parts[0]
        inputs = json.loads((folder / "inputs.json").read_bytes())
        return digest(inputs["surroundings"], inputs["files"])

    def _build(self, folder: Path) -> Path:
        tree = folder / "tree"
        check_out(self.repo, self.commit, tree)
        if not (inner := tree / self.inner).is_dir():
            raise InputError(f"{self.repo}: commit {self.commit[:7]} has no folder {self.inner}")
        words = set(re.findall(r"\w+", self.command))
        words |= _capitals(tree)
        names = _words([self.command, *_variables(words).values()])
        outside = [name for name in names if Path(name).is_absolute() or not documents.exists(inner / name)]
        before = self._hashes(outside)
        for name in (it for it in outside if before[it] and (inner / it).resolve().is_relative_to(tree.resolve())):
            (inner / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.repo / name, inner / name)  # a file that the user's checkout has, and the commit lacks
        program = make(
            self.command, self._exe, tree, inner, folder / "build.log", f"{self.repo}: commit {self.commit[:7]}"
        )
        files = dict(before.items() & self._hashes(outside).items())  # what the build itself wrote to is no input
        inputs: dict[str, object] = {"words": sorted(words), "surroundings": surroundings(words), "files": files}
        inputs["program"] = str(program.relative_to(tree))
        write_whole(folder / "inputs.json", json.dumps(inputs))
        return program

    @property
    def _exe(self) -> str:
        return f"engine-{self.commit[:8]}"

    def _made(self, folder: Path) -> Path | None:
        program = folder / "tree" / json.loads((folder / "inputs.json").read_bytes())["program"]
        return program if program.is_file() else None
