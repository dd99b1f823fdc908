"""The options that several commands have."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.specs import kinds
from workbench.specs.spec import NO_FLAG, Spec, option

MAX_JOBS = 1024
USUAL_DEPTHS = (4, 5)
AN_ORDERER = "a preset's name or an orderer file"
A_SIDE = "a preset's name, an orderer file, or a UCI engine (uci:COMMAND, git:REVISION, src:FOLDER or an engine file)"


def positions_option(default: str | None = "validation") -> Any:
    sentence = "the positions to use: a bundled set's name, files, a folder, a FEN, or - for standard input"
    return option(default, kinds.POSITIONS, sentence, is_usual=True)


def limit_option(default: int | None = None) -> Any:
    return option(default, kinds.whole(1, 10**9), "use only the first N positions", is_usual=True, takes_none=True)


def skip_invalid_option() -> Any:
    return option(False, kinds.SWITCH, "skip invalid positions with a warning, instead of stopping with an error")


def depths_option() -> Any:
    return option(5, kinds.DEPTHS, "the depth in plies, or several depths such as 4,5,6", is_usual=True)


def odd_and_even_option() -> Any:
    """A run fills in the default, since a stored run resumes at the depths that it began with."""
    sentence = (
        "the search depth in plies, or several depths. Odd and even depths can disagree, so a verdict needs both "
        f"(default: {USUAL_DEPTHS[0]},{USUAL_DEPTHS[1]})"
    )
    return option(None, kinds.DEPTHS, sentence, is_usual=True)


def search_option() -> Any:
    sentence = (
        "the search to use: a bundled search (engine, engine-2026) or a search file; "
        "or one search setting to change, such as table_bits=16. May be repeated"
    )
    return option(None, kinds.SEARCH, sentence, is_usual=True)


def cache_option() -> Any:
    sentence = (
        "by default, node counts are reused from the cache, and their times are only estimated. "
        "To search and time every position afresh, give --no-cache, or set the key `cache` to false"
    )
    return option(True, kinds.SWITCH, sentence)


@dataclass(frozen=True, eq=False, kw_only=True)
class Changes(Spec):
    set: Mapping[str, Any] | None = option(
        None,
        kinds.CHANGES,
        "change a parameter; may be repeated. `workbench orderers ORDERER` lists an orderer's parameters, "
        "and `workbench searches SEARCH` lists a search's",
        is_usual=True,
    )
    drop: str | Sequence[str] = option(
        (),
        kinds.DROPPED,
        "remove an orderer's rule (rule.NAME) or term (term.NAME), or a search's rule (search.RULE); may be repeated",
        is_usual=True,
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Building(Spec):
    repo: str | Path | None = option(
        None,
        kinds.Kind("DIR", names=kinds.Names.FOLDER),
        "the Git repository that a git: engine is built from (default: the one in the current folder)",
    )
    build: str | None = option(
        None,
        kinds.text("COMMAND"),
        "the shell command that builds a git: or src: engine, in which {exe} stands for the program to make "
        "(default: detected from the source)",
    )
    run: str | None = option(
        None,
        kinds.text("COMMAND"),
        "the command that starts a git: or src: engine, such as 'node main.js' (default: detected from the source)",
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Workers(Spec):
    """Where the work is done. None of these changes a result."""

    jobs: int | None = option(
        None, kinds.whole(1, MAX_JOBS), "how many searches or games to run in parallel (default: one for each core)"
    )
    scheduler: str | None = option(
        None, kinds.text("ADDRESS"), "run the work on the Dask cluster whose scheduler has this address"
    )
    progress: bool = option(True, kinds.SWITCH, "show progress while the command runs", flag=NO_FLAG)


@dataclass(frozen=True, eq=False, kw_only=True)
class Heading(Spec):
    title: str | None = option(None, kinds.text(), "a title for the report")
    notes: str | Sequence[str] | None = option(
        None, kinds.TEXTS, "a paragraph of your own, shown under the report's decision; may be repeated"
    )
