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
        "follow these moves from the root, and show what the search's last iteration did with each move of the node "
        "that they lead to. With no moves, show the root. This option needs --depth",
        bare="",
    )
    visit: int | None = option(
        None,
        kinds.whole(1),
        "if the search visited the node of --line several times, show visit number N (default: the last visit)",
    )
    against: OrdererSource | None = option(
        None, kinds.SIDE, "a second orderer, to show where its order differs from the first"
    )
    tree: str | Path | None = option(
        None,
        kinds.FILE,
        "save a picture of the nodes spent on each move and reply, as this .svg, .png or .pdf file. "
        "Without --depth, it shows a search to depth 5",
        is_usual=True,
    )
    search: SearchSource | None = shared.search_option()


@dataclass(frozen=True, eq=False)
class ExplainSpec(_ExplainOptions):
    """Show a position's moves in the orderer's order, with the rule and the terms behind each score."""

    orderer: OrdererSource | Positions = option(REQUIRED, kinds.SIDE, AN_ORDERER, flag=ARGUMENT)
    position: Positions | None = option(
        None,
        Kind("FEN", form=Form.PHRASE),
        "the position: a FEN or startpos, optionally followed by moves, as in: startpos moves e2e4",
        flag=ARGUMENT,
    )
    depth: int | None = option(None, kinds.DEPTH, "search to this depth, and show the nodes spent under each move")

    def validate(self) -> None:
        if self.line is not None and self.depth is None:
            raise InputError("line: a line is followed through a search, so it needs a depth; add --depth")
        if self.visit is not None and self.line is None:
            raise InputError("visit: this selects a visit to the end of a line, so it needs a line; add --line")


@dataclass(frozen=True, eq=False, kw_only=True)
class _PerftOptions(Workers):
    limit: int | None = shared.limit_option()
    skip_invalid: bool = shared.skip_invalid_option()


@dataclass(frozen=True, eq=False)
class PerftSpec(_PerftOptions):
    """Count the leaves of the full tree of legal moves, to check the move generator."""

    positions: Positions = shared.positions_option("startpos")
    depth: Depths = shared.depths_option()
