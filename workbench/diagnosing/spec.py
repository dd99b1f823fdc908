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
        "stop reading after so many moves of the trace, over all the positions",
        is_usual=True,
    )
    depth: int | None = option(None, kinds.DEPTH, "search no deeper than this (default: until the lines are spent)")
    positions: Positions = option("train", kinds.POSITIONS, "pick 32 positions that suit the checks from these")
    limit: int | None = shared.limit_option(2000)
    skip_invalid: bool = shared.skip_invalid_option()
    tree: str | Path | None = option(
        None, kinds.FILE, "draw where the nodes went, as .svg, .png or .pdf", is_usual=True
    )
    out: str | Path | None = option(
        None, kinds.FOLDER, "keep the result in this folder, with its report", is_usual=True
    )
    progress: bool = option(True, kinds.SWITCH, "show how far it is", flag=NO_FLAG)


@dataclass(frozen=True, eq=False)
class DiagnoseSpec(_Options):
    """Show the order that an engine really has, and its faults. `set` and `drop` change the last one that is named."""

    engine: SearcherSource = option(REQUIRED, ENGINE, A_SIDE, flag=ARGUMENT)
    other: SearcherSource | None = option(None, OTHER, "a later version, to see what has changed", flag=ARGUMENT)
