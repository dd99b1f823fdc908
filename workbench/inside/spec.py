"""What can be asked of `explain` and `perft`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.errors import InputError
from workbench.specs import kinds, shared
from workbench.specs.kinds import Form, Kind
from workbench.specs.shared import AN_ORDERER, Changes, Workers
from workbench.specs.spec import ARGUMENT, REQUIRED, option

if TYPE_CHECKING:
    from collections.abc import Sequence

    import chess

    from workbench.sides.arguments import Depths, OrdererSource, Positions, SearchSource


@dataclass(frozen=True, eq=False, kw_only=True)
class _ExplainOptions(Changes):
    line: str | Sequence[str | chess.Move] | None = option(
        None,
        Kind("MOVE", form=Form.PHRASE),
        "show the node after these moves, or with none the root: each move's fate in the last iteration",
        bare="",
    )
    visit: int | None = option(None, kinds.whole(1), "which of the visits to that node (default: the last)")
    against: OrdererSource | None = option(None, kinds.SIDE, "show where this orderer parts from the first")
    tree: str | Path | None = option(
        None, kinds.FILE, "draw where the nodes went, as .svg, .png or .pdf; without a depth, at depth 5", is_usual=True
    )
    search: SearchSource | None = shared.search_option()


@dataclass(frozen=True, eq=False)
class ExplainSpec(_ExplainOptions):
    """Show a position's moves in order, with each one's rule and terms."""

    orderer: OrdererSource | Positions = option(REQUIRED, kinds.SIDE, AN_ORDERER, flag=ARGUMENT)
    position: Positions | None = option(
        None, Kind("FEN", form=Form.PHRASE), "a FEN or startpos, perhaps followed by: moves e2e4 ...", flag=ARGUMENT
    )
    depth: int | None = option(None, kinds.DEPTH, "search first, and show the nodes spent under each move")

    def validate(self) -> None:
        if self.line is not None and self.depth is None:
            raise InputError("line: it is followed through a search, so it needs a depth")
        if self.visit is not None and self.line is None:
            raise InputError("visit: it counts the visits to the end of a line, so it needs one")


@dataclass(frozen=True, eq=False, kw_only=True)
class _PerftOptions(Workers):
    limit: int | None = shared.limit_option()
    skip_invalid: bool = shared.skip_invalid_option()


@dataclass(frozen=True, eq=False)
class PerftSpec(_PerftOptions):
    """Count the leaves of the full move tree."""

    positions: Positions = shared.positions_option("startpos")
    depth: Depths = shared.depths_option()
