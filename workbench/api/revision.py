"""`revision`: a commit of an engine's repository, built."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.measure.searcher import Searcher
from workbench.uci import revisions
from workbench.uci.builds import BUILD


def revision(
    name: str, *, repo: str | Path = ".", build: str = BUILD, options: Mapping[str, Any] | None = None
) -> Searcher:
    """The UCI engine that a branch, tag or commit builds, for `count`, `compare` or `match`.

    The shell command `build` runs in a copy of the folder `repo`, and must make a program named `{exe}`. Builds are
    kept by commit and command. The repository is only read.
    """
    return revisions.load(name, options or {}, repo, build)
