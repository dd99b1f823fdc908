"""A commit of an engine's repository, as an engine."""

import functools
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.files import cache_folder, digest, sole_writer
from workbench.uci.builds import Build
from workbench.uci.checkout import fetch
from workbench.uci.external import TIMEOUT, UciEngine, timeout_in
from workbench.uci.making import command_of

PREFIX = "git:"
REPO, COMMAND = "git.repo", "git.build"  # the settings that may follow the revision


_building = threading.Lock()


@functools.cache
def _built_here(build: Build, origin: str, inner: str) -> tuple[Path, Path]:
    """A worker builds from the same path if it has that, and otherwise fetches the commit from the origin."""
    if not documents.exists(build.repo):
        clone = cache_folder().absolute() / "clones" / digest(origin, build.commit)
        with sole_writer(clone.with_suffix(".lock"), wait=True):
            fetch(
                origin,
                build.commit,
                clone,
                f"{build.repo} is not there, and {origin or 'no origin'} gives no commit {build.commit[:7]}",
            )
        build = Build(clone / inner, build.commit, build.command)
    return build.program()


class Revision(UciEngine):
    """It runs in the folder that it was built in, where it finds the commit's own files."""

    def __init__(self, build: Build, name: str, timeout: float = TIMEOUT) -> None:
        program, folder = build.program()
        super().__init__(command_of(program), name, timeout, folder=folder)
        self.build = build
        self.inputs = build.inputs_of(program)
        self._source = build.origin, build.inner

    def _arrive(self) -> None:
        with _building:
            program, self.folder = _built_here(self.build, *self._source)
        self.command = tuple(command_of(program))

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"commit": self.build.commit, "build": self.build.command}

    @property
    def lasting_key(self) -> object:
        """By all that its build read. Not by the bytes that came of it, which may hold a date or a folder."""
        return [self.build.commit, self.build.command, self.inputs, self.values, self.restart]

    def _file(self) -> dict[str, object]:
        how = {"repo": str(self.build.repo), "commit": self.build.commit, "build": self.build.command}
        return {"format": 3, "name": self.name, "uci": how | {"timeout": self.timeout, "restart": self.restart}}


def load(revision: str, values: Mapping[str, Any], repo: str | Path = ".", command: str | None = None) -> UciEngine:
    """`values` are its options. Among them, `git.repo` and `git.build` take the place of the last two arguments."""
    options = {key: value for key, value in values.items() if key not in (REPO, COMMAND)}
    timeout = timeout_in(options, revision)
    command = documents.text(values[COMMAND], "build") if COMMAND in values else command
    build = Build.of(documents.text(revision, "revision"), values.get(REPO, repo), command)
    name = build.commit[:7] if build.commit.startswith(revision) else f"{revision}@{build.commit[:7]}"
    return Revision(build, name, timeout).with_options(options)
