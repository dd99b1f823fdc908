"""Material and piece-square tables. The board keeps their sums as it is played on."""

from pathlib import Path

import numpy as np

from workbench.kernel.compiler import inline
from workbench.kernel.constants import KING, PIECE_VALUES, QUEEN
from workbench.kernel.native import lookup, lowest
from workbench.kernel.records import Board


def _read_tables() -> np.ndarray:
    """By piece type and square, as White sees it. The king's endgame table follows its own."""
    lines = Path(__file__).with_name("piece-squares.txt").read_text().splitlines()
    ranks = np.array([line.split() for line in lines if line[0] in " -"], int).reshape(7, 8, 8)
    return np.concatenate([np.zeros((1, 64), int), ranks[:, ::-1].reshape(7, 64)])


PIECE_SQUARES = _read_tables()
_piece_squares = lookup("piece_squares", PIECE_SQUARES, np.int8)
value_of = lookup("piece_values", PIECE_VALUES)


@inline
def square_value(side: int, table: int, square: int) -> int:
    return _piece_squares(64 * table + (square ^ 56 * side))


@inline
def king_table(board: Board) -> int:
    return KING if board.pieces[QUEEN] else KING + 1


@inline
def placement_gain(board: Board, piece: int, origin: int, target: int) -> int:
    """What the tables give the side to move for bringing this piece from one square to the other."""
    table = king_table(board) if piece == KING else piece
    return square_value(board.side, table, target) - square_value(board.side, table, origin)


@inline
def full_evaluation(board: Board) -> int:
    table, kings = king_table(board), board.pieces[KING]
    our_king = square_value(board.side, table, lowest(kings & board.ours))
    their_king = square_value(board.side ^ 1, table, lowest(kings & board.theirs))
    return board.material + board.placement + our_king - their_king
