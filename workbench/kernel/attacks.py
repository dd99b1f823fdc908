"""Which squares a piece attacks.

Sliders subtract their way along a line ("hyperbola quintessence"). Magic bitboards take fewer instructions, but more
time: in a search, their 860 KB of tables do not stay in the processor's cache.
"""

from typing import Any

import chess
import numpy as np

from workbench.kernel.compiler import inline
from workbench.kernel.native import bit, lookup, mirrored, shift_down, subtract

FILE_A = 0x0101010101010101
FILE_H = FILE_A << 7
NOT_FILE_A, NOT_FILE_H = ~FILE_A, ~FILE_H + 2**64
BACK_RANKS = 0xFF000000000000FF - 2**64
RISING, FALLING, FILE, RANK = range(4)
STEPS = (9, 7, 8, 1)  # from a square to the next, in each of those directions


def _bitboards(name: str, values: Any) -> Any:
    return lookup(name, np.array(values, np.uint64))


def _reach(square: int, step: int, occupied: int = 0) -> int:
    """The squares that a slider reaches by this step and by its opposite."""
    reached = 0
    for way in (step, -step):
        at = square
        while 0 <= at + way < 64 and chess.square_distance(at, at + way) == 1:
            at += way
            reached |= 1 << at
            if occupied >> at & 1:
                break
    return reached


_reaches = np.array([[_reach(square, step) for step in STEPS] for square in range(64)], np.uint64)
_line_through = lookup("lines_through", _reaches)
_on_first_rank = lookup("rank", [_reach(file, 1, inner << 1) for inner in range(64) for file in range(8)], np.int16)
_pawn_attacks = _bitboards("pawn_attacks", [chess.BB_PAWN_ATTACKS[colour] for colour in (chess.WHITE, chess.BLACK)])
_between = _bitboards("between", [chess.between(a, b) for a in range(64) for b in range(64)])
_line = _bitboards("line", chess.BB_RAYS)
knight_attacks = _bitboards("knight_attacks", chess.BB_KNIGHT_ATTACKS)
king_attacks = _bitboards("king_attacks", chess.BB_KING_ATTACKS)
bishop_rays = lookup("bishop_rays", _reaches[:, RISING] | _reaches[:, FALLING])
rook_rays = lookup("rook_rays", _reaches[:, FILE] | _reaches[:, RANK])


@inline
def _slide(square: int, direction: int, occupied: int) -> int:
    """The attacks along a line with one square on each rank. A borrow runs up to the first blocker."""
    squares = _line_through(4 * square + direction)
    upward = subtract(occupied & squares, bit(square))
    downward = subtract(mirrored(occupied & squares), bit(square ^ 56))
    return (upward ^ mirrored(downward)) & squares


@inline
def bishop_attacks(square: int, occupied: int) -> int:
    return _slide(square, RISING, occupied) | _slide(square, FALLING, occupied)


@inline
def rook_attacks(square: int, occupied: int) -> int:
    rank_start = square & 56
    inner = shift_down(occupied, rank_start + 1) & 63
    return _slide(square, FILE, occupied) | _on_first_rank(8 * inner + (square & 7)) << rank_start


@inline
def pawn_attacks(side: int, square: int) -> int:
    return _pawn_attacks(64 * side + square)


@inline
def between(a: int, b: int) -> int:
    return _between(64 * a + b)


@inline
def line(a: int, b: int) -> int:
    """The whole rank, file or diagonal through two squares, if there is one."""
    return _line(64 * a + b)


@inline
def forward(side: int, pawns: int) -> int:
    return shift_down(pawns, 8) if side else pawns << 8


@inline
def westward(squares: int) -> int:
    return shift_down(squares & NOT_FILE_A, 1)


@inline
def eastward(squares: int) -> int:
    return (squares & NOT_FILE_H) << 1
