"""Building a commit of an engine's repository, once, in the cache. The repository itself is only read."""

import functools
import os
import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from workbench import documents
from workbench.errors import InputError, warn
from workbench.files import cache_folder, digest, write_whole

EXE = "{exe}"
BUILD = f"make EXE={EXE}"  # as OpenBench builds
LOG_LINES = 20  # that a failed build shows


@functools.cache
def _repository_variables() -> list[str]:
    try:
        return subprocess.check_output(["git", "rev-parse", "--local-env-vars"], text=True).split()
    except (OSError, subprocess.CalledProcessError):
        raise InputError("building a revision needs git, which is not on the PATH") from None


def _environment() -> dict[str, str]:
    """In a git hook, GIT_DIR and its like would turn a checkout on the user's own tree."""
    return {name: value for name, value in os.environ.items() if name not in _repository_variables()}


def _git(folder: Path, *words: str | Path, fault: str = "") -> str:
    command: list[str | Path] = ["git", "--no-optional-locks", "-c", "protocol.version=2", "-C", folder, *words]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=_environment(), check=False)
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split()).removeprefix("fatal: ")
        raise InputError(f"{folder}: {fault or said}")
    return os.fsdecode(done.stdout).removesuffix("\n")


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
        bare = _git(folder, "rev-parse", "--is-bare-repository") == "true"
        fault = f"has no commit {revision!r}; a shallow clone may need to fetch it"
        if not revision.isprintable():
            raise InputError(f"{folder}: {fault}")
        commit = _git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}", fault=fault)
        status = "" if bare else _git(folder, "status", "--porcelain=2", "--branch", "--untracked-files=no", ".")
        if f"# branch.oid {commit}" in status and any(not line.startswith("#") for line in status.splitlines()):
            warn(f"{folder}: has changes that are not committed, and {revision} is built without them")
        return cls(folder, commit, command)

    def program(self) -> tuple[Path, Path]:
        """The engine, and the folder that it was built in. Another process that wants the same waits for this one."""
        from filelock import FileLock

        inner = _git(self.repo, "rev-parse", "--show-prefix")
        name = f"{self.commit[:12]}-{digest(self.commit, inner, self.command, platform.machine())[:8]}"
        home = cache_folder().absolute() / "builds" / name
        home.mkdir(parents=True, exist_ok=True)
        tree, done = home / "tree", home / "done"
        with FileLock(home / ".lock"):
            if not (done.exists() and (program := self._made(tree))):
                if sys.stderr.isatty():
                    print(f"Building {self.commit[:7]} in {home}", file=sys.stderr)
                done.unlink(missing_ok=True)
                self._check_out(tree)
                program = self._make(tree, inner, home / "build.log")
                write_whole(done, "")
        return program, tree / inner

    @property
    def _exe(self) -> str:
        return f"engine-{self.commit[:8]}"

    def _made(self, tree: Path) -> Path | None:
        """Wherever the build left it, as `make -C src` does."""
        found = [path for path in tree.rglob(f"{self._exe}*") if path.name.removesuffix(".exe") == self._exe]
        return min(filter(Path.is_file, found), key=lambda path: (len(path.parts), path), default=None)

    def _check_out(self, tree: Path) -> None:
        """Into a repository of its own, since many builds ask git for the version. A worktree would leave a trace."""
        shutil.rmtree(tree, ignore_errors=True)
        tree.mkdir()
        source = _git(self.repo, "rev-parse", "--absolute-git-dir")
        _git(tree, "init", "--quiet")
        _git(tree, "fetch", "--quiet", "--depth=1", "--no-recurse-submodules", source, self.commit)
        _git(tree, "checkout", "--quiet", "--detach", self.commit)
        if (tree / ".gitmodules").exists():  # their addresses may be relative to the origin's
            origin = _git(self.repo, "config", "--default", source.removesuffix("/.git"), "remote.origin.url")
            _git(tree, "config", "remote.origin.url", origin)
            _git(tree, "submodule", "update", "--quiet", "--init", "--recursive")

    def _make(self, tree: Path, inner: str, log: Path) -> Path:
        command, place = self.command.replace(EXE, self._exe), f"{self.repo}: commit {self.commit[:7]}"
        if not (tree / inner).is_dir():
            raise InputError(f"{place} has no folder {inner}")
        with log.open("wb") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            status = subprocess.call(command, shell=True, cwd=tree / inner, env=_environment(), **streams)  # type: ignore[arg-type]
        if not status and (program := self._made(tree)):
            return program
        cause = f"failed with status {status}" if status else f"made no file named {self._exe}"
        last = log.read_text(errors="replace").splitlines()[-LOG_LINES:]
        raise InputError("\n".join([f"{place}: `{command}` {cause}; its output is in {log}", *last]))
