"""Positions as diagrams on a page."""

from contextlib import suppress
from typing import TYPE_CHECKING

import chess

from workbench.reports.page import Diagram

if TYPE_CHECKING:
    from pandas import DataFrame

SEEN = "Each board is seen from the side to move, and the move that the search chose is highlighted."
DIAGRAMS = 6


def diagram(title: str, fen: str, move: str, *lines: str) -> Diagram:
    board = chess.Board(fen)
    turn = f"{chess.COLOR_NAMES[board.turn].capitalize()} to move"
    spelled = move
    with suppress(ValueError):  # a user's own search may name any move
        spelled = move and board.san(board.parse_uci(move))
    return Diagram(title, [*lines, f"{turn}: {spelled}" if spelled else turn], fen, move)


def worst_diagrams(worst: "DataFrame") -> list[Diagram]:
    """Of rows of `id, fen, best_move, orderer, depth, ratio, nodes, baseline_nodes`."""
    diagrams = []
    for row in worst.itertuples():
        side = f"{row.orderer}, depth {row.depth}"
        ratio = f"{row.ratio:.2f} times the nodes"
        nodes = f"{row.nodes:,} against {row.baseline_nodes:,}"
        diagrams.append(diagram(row.id, row.fen, row.best_move, side, ratio, nodes))
    return diagrams
