"""What can be asked of `diagnose`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.specs import kinds, shared
from workbench.specs.shared import A_SIDE, Building, Changes
from workbench.specs.spec import ARGUMENT, NO_FLAG, REQUIRED, option

if TYPE_CHECKING:
    from workbench.sides.arguments import Positions, SearcherSource

ENGINE = kinds.Kind("ENGINE", names=kinds.Names.SIDE)
OTHER = kinds.Kind("OTHER", names=kinds.Names.SIDE)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Options(Building, Changes):
    lines: int = option(
        1_200_000,
        kinds.whole(1_000, 50_000_000),
        "the most `try` and `qtry` lines to read from the engine's trace, in total over all the positions",
        is_usual=True,
    )
    depth: int | None = option(
        None, kinds.DEPTH, "search no deeper than this (default: keep deepening until the limit of --lines is reached)"
    )
    positions: Positions = option(
        "train",
        kinds.POSITIONS,
        "the set or file from which to pick 32 positions that suit the checks. --limit applies before they are picked",
    )
    limit: int | None = shared.limit_option(2000)
    skip_invalid: bool = shared.skip_invalid_option()
    tree: str | Path | None = option(
        None,
        kinds.FILE,
        "save a picture of the nodes spent on each move and reply in one position, as this .svg, .png or .pdf file",
        is_usual=True,
    )
    out: str | Path | None = option(None, kinds.FOLDER, "save the result and its report in this folder", is_usual=True)
    progress: bool = option(True, kinds.SWITCH, "show a progress bar", flag=NO_FLAG)


@dataclass(frozen=True, eq=False)
class DiagnoseSpec(_Options):
    """Show the move order that an engine really has, and the faults in it. A UCI engine must print a trace of the moves
    that it tries; if it prints none, the command shows the lines to add. If you name two versions, `--set` and `--drop`
    change the second.
    """

    engine: SearcherSource = option(REQUIRED, ENGINE, A_SIDE, flag=ARGUMENT)
    other: SearcherSource | None = option(
        None,
        OTHER,
        "a later version of the engine or orderer, to see what has changed in its move order",
        flag=ARGUMENT,
    )
