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
A_SIDE = "a preset's name, an orderer file, uci:COMMAND, git:REVISION or src:FOLDER"


def positions_option(default: str | None = "validation") -> Any:
    sentence = "a bundled set, files, a folder, a FEN, or - for standard input"
    return option(default, kinds.POSITIONS, sentence, is_usual=True)


def limit_option(default: int | None = None) -> Any:
    return option(default, kinds.whole(1, 10**9), "use only the first N positions", is_usual=True, takes_none=True)


def skip_invalid_option() -> Any:
    return option(False, kinds.SWITCH, "go on without the positions that are refused")


def depths_option() -> Any:
    return option(5, kinds.DEPTHS, "one depth, or several such as 4,5,6", is_usual=True)


def odd_and_even_option() -> Any:
    """A run fills in the default, since a stored run goes on at the depths that it began with."""
    sentence = (
        f"one depth, or several; a verdict needs an odd and an even one (default: {USUAL_DEPTHS[0]},{USUAL_DEPTHS[1]})"
    )
    return option(None, kinds.DEPTHS, sentence, is_usual=True)


def search_option() -> Any:
    sentence = "a bundled search (engine, engine-2026), a search file, or a setting such as table_bits=16"
    return option(None, kinds.SEARCH, sentence, is_usual=True)


def cache_option() -> Any:
    return option(True, kinds.SWITCH, "take counts from the cache, whose times are only estimated")


@dataclass(frozen=True, eq=False, kw_only=True)
class Changes(Spec):
    set: Mapping[str, Any] | None = option(
        None, kinds.CHANGES, "change a parameter; `workbench orderers ORDERER` lists them", is_usual=True
    )
    drop: str | Sequence[str] = option((), kinds.DROPPED, "drop rule.NAME, term.NAME or search.RULE", is_usual=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class Building(Spec):
    repo: str | Path | None = option(
        None,
        kinds.Kind("DIR", names=kinds.Names.FOLDER),
        "the repository in which a git: engine is built (default: this one)",
    )
    build: str | None = option(
        None,
        kinds.text("COMMAND"),
        "a shell command that makes a git: or src: engine's program {exe} (default: it is found)",
    )
    run: str | None = option(
        None,
        kinds.text("COMMAND"),
        "the command that starts a git: or src: engine, such as 'node main.js' (default: it is found)",
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Workers(Spec):
    """Where the work is done. None of these changes a result."""

    jobs: int | None = option(None, kinds.whole(1, MAX_JOBS), "searches or games at a time (default: all cores)")
    scheduler: str | None = option(None, kinds.text("ADDRESS"), "run on this Dask cluster")
    progress: bool = option(True, kinds.SWITCH, "show how far it is", flag=NO_FLAG)


@dataclass(frozen=True, eq=False, kw_only=True)
class Heading(Spec):
    title: str | None = option(None, kinds.text(), "the report's title")
    notes: str | Sequence[str] | None = option(None, kinds.TEXTS, "a paragraph under its decision; may repeat")
