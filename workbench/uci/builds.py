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
import subprocess
import sys
import uuid
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from workbench import documents
from workbench.errors import InputError, warn
from workbench.files import cache_folder, digest, sole_writer, write_whole, writing
from workbench.uci.checkout import check_out, environment, file_hash, git, without_secrets
from workbench.uci.watchdog import Group

EXE = "{exe}"
BUILD = f"make EXE={EXE}"  # as OpenBench builds
LOG_LINES = 20  # that a failed build shows
COMPILERS = ("cc", "c++", "gcc", "g++", "clang", "clang++", "rustc", "go", "zig")
# The variables that tools read without being told to, and those of a shell that no build depends on.
TOOLS = re.compile(r"CC|CXX|AR|LD|LDLIBS|\w*FLAGS|\w*(INCLUDE|LIBRARY)_PATH|CPATH|(CARGO|CMAKE|RUSTC|RUSTUP|GO)\w*")
SHELL = re.compile(r"_|(OLD)?PWD|SHLVL|PATH|TERM|COLUMNS|LINES|DISPLAY|(SSH|WORKBENCH|PYTEST|DASK)_\w+")


def _variables(mentioned: Collection[str]) -> dict[str, str]:
    found = {name: it for name, it in environment().items() if name in mentioned or TOOLS.fullmatch(name)}
    return {name: value for name, value in found.items() if not SHELL.fullmatch(name)}


def _surroundings(mentioned: Collection[str]) -> str:
    """A hash of the variables that a build may read, and of the compilers that it would find."""
    variables = _variables(mentioned)
    programs = [
        shutil.which(it) for it in (*COMPILERS, *variables.get("CC", "").split(), *variables.get("CXX", "").split())
    ]
    return digest(
        variables,
        [(program, Path(program).stat().st_size, Path(program).stat().st_mtime) for program in programs if program],
    )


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
    def of(cls, revision: str, repo: str | Path, command: str) -> "Build":
        if EXE not in command:
            raise InputError(f"build: {command!r} must name the program that it makes as {EXE}, as in {BUILD!r}")
        folder = Path(os.path.expanduser(repo))  # noqa: PTH111 (pathlib's raises on an unknown user)
        if not (documents.exists(folder) and folder.is_dir()):
            raise InputError(f"{folder}: no such folder")
        folder = folder.resolve()
        bare = git(folder, "rev-parse", "--is-bare-repository") == "true"
        fault = f"{folder}: has no commit {revision!r}; a shallow clone may need to fetch it"
        if not revision.isprintable():
            raise InputError(fault)
        commit = git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}", fault=fault)
        status = "" if bare else git(folder, "status", "--porcelain=2", "--branch", "--untracked-files=no", ".")
        if f"# branch.oid {commit}" in status and any(not line.startswith("#") for line in status.splitlines()):
            warn(f"{folder}: has changes that are not committed, and {revision} is built without them")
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
            return read["surroundings"] == _surroundings(set(read["words"])) and read["files"] == self._hashes(
                read["files"]
            )
        return False

    def program(self) -> tuple[Path, Path]:
        """The engine, and the folder that it was built in. Another process that wants the same waits for this one."""
        with sole_writer(home := self.home, wait=True):
            for folder in sorted(home.glob("build-*")):
                if not (folder / "inputs.json").exists():  # it failed, or was killed
                    shutil.rmtree(folder, ignore_errors=True)
                elif self._is_current(folder / "inputs.json") and (program := self.made(folder / "tree")):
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
        with suppress(InputError):  # it found none
            words.update(git(tree, "grep", "--no-index", "-Ihow", "[A-Z][A-Z0-9_]*").split())
        names = _words([self.command, *_variables(words).values()])
        outside = [name for name in names if Path(name).is_absolute() or not documents.exists(inner / name)]
        before = self._hashes(outside)
        for name in (it for it in outside if before[it] and (inner / it).resolve().is_relative_to(tree.resolve())):
            (inner / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.repo / name, inner / name)  # a file that the user's checkout has, and the commit lacks
        program = self._make(tree, inner, folder / "build.log")
        files = dict(before.items() & self._hashes(outside).items())  # what the build itself wrote to is no input
        inputs = {"words": sorted(words), "surroundings": _surroundings(words), "files": files}
        write_whole(folder / "inputs.json", json.dumps(inputs))
        return program

    @property
    def _exe(self) -> str:
        return f"engine-{self.commit[:8]}"

    def made(self, tree: Path) -> Path | None:
        """Wherever the build left it, as `make -C src` does."""
        found = [path for path in tree.rglob(f"{self._exe}*") if path.name.removesuffix(".exe") == self._exe]
        return min(filter(Path.is_file, found), key=lambda path: (len(path.parts), path), default=None)

    def _make(self, tree: Path, folder: Path, log: Path) -> Path:
        command = self.command.replace(EXE, self._exe)
        with writing(log), log.open("wb") as output, closing(Group()) as group:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output, "process_group": group.id}
            status = subprocess.call(command, shell=True, cwd=folder, env=environment(), **streams)  # type: ignore[arg-type]
        if not status and (program := self.made(tree)):
            return program
        cause = f"failed with status {status}" if status else f"made no file named {self._exe}"
        last = log.read_text(errors="replace").splitlines()[-LOG_LINES:]
        place = f"{self.repo}: commit {self.commit[:7]}"
        raise InputError("\n".join([f"{place}: `{command}` {cause}; its output is in {log}", *last]))
