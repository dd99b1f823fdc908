"""Which squares a piece attacks. Sliders use magic bitboards."""

from pathlib import Path
from typing import Any

import chess
import numpy as np

from workbench.kernel.compiler import inline
from workbench.kernel.native import lookup, multiply, shift_down

FILE_A = 0x0101010101010101
FILE_H = FILE_A << 7
NOT_FILE_A, NOT_FILE_H = ~FILE_A, ~FILE_H + 2**64
BACK_RANKS = 0xFF000000000000FF - 2**64
DIAGONALS = ((1, 1), (1, -1), (-1, 1), (-1, -1))
STRAIGHTS = ((1, 0), (-1, 0), (0, 1), (0, -1))


def _ray(square: int, step: tuple[int, int]) -> list[int]:
    steps = [(square % 8 + step[0] * n, square // 8 + step[1] * n) for n in range(1, 8)]
    return [8 * rank + file for file, rank in steps if 0 <= file < 8 and 0 <= rank < 8]


def _slider(rays: list[list[int]], magic: int) -> tuple[int, Any]:
    """The squares that can block these rays, and the attacks for each magic index."""
    blockers = [square for ray in rays for square in ray[:-1]]
    occupied = np.zeros(1, np.uint64)
    for square in blockers:
        occupied = np.concatenate([occupied, occupied | np.uint64(1 << square)])
    attacks = np.zeros_like(occupied)
    for ray in rays:
        passed = 0
        for square in ray:
            attacks |= (occupied & np.uint64(passed) == 0) * np.uint64(1 << square)
            passed |= 1 << square
    table = np.zeros_like(attacks)
    table[occupied * np.uint64(magic) >> np.uint64(64 - len(blockers))] = attacks
    return int(occupied[-1]), table


def _slider_tables() -> tuple[Any, Any]:
    """A row (mask, magic, shift, offset) for each square, bishops first, and all their attacks."""
    words = Path(__file__).with_name("magics.txt").read_text().partition("\n")[2].split()
    rows, tables, offset = [], [], 0
    for index, word in enumerate(words):
        rays = [_ray(index % 64, step) for step in (DIAGONALS if index < 64 else STRAIGHTS)]
        mask, table = _slider(rays, int(word, 16))
        rows.append((mask, int(word, 16), 64 - mask.bit_count(), offset))
        tables.append(table)
        offset += len(table)
    return np.array(rows, np.uint64), np.concatenate(tables)


def _bitboards(name: str, values: Any) -> Any:
    return lookup(name, np.array(values, np.uint64))


_rows, _tables = _slider_tables()
_magic, _slider_attacks = lookup("magics", _rows), lookup("slider_attacks", _tables)
_pawn_attacks = _bitboards("pawn_attacks", [chess.BB_PAWN_ATTACKS[colour] for colour in (chess.WHITE, chess.BLACK)])
_between = _bitboards("between", [chess.between(a, b) for a in range(64) for b in range(64)])
_line = _bitboards("line", chess.BB_RAYS)
knight_attacks = _bitboards("knight_attacks", chess.BB_KNIGHT_ATTACKS)
king_attacks = _bitboards("king_attacks", chess.BB_KING_ATTACKS)
bishop_rays = lookup("bishop_rays", _tables[_rows[:64, 3]])
rook_rays = lookup("rook_rays", _tables[_rows[64:, 3]])


@inline
def _slide(row: int, occupied: int) -> int:
    index = shift_down(multiply(occupied & _magic(4 * row), _magic(4 * row + 1)), _magic(4 * row + 2))
    return _slider_attacks(_magic(4 * row + 3) + index)


@inline
def bishop_attacks(square: int, occupied: int) -> int:
    return _slide(square, occupied)


@inline
def rook_attacks(square: int, occupied: int) -> int:
    return _slide(64 + square, occupied)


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
