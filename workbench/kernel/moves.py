"""A move is 15 bits: origin, target, promotion piece. 0 is no move."""

import chess

from workbench.kernel.compiler import inline


@inline
def make_move(origin: int, target: int) -> int:
    return origin << 9 | target << 3


@inline
def origin_of(move: int) -> int:
    return move >> 9 & 63


@inline
def target_of(move: int) -> int:
    return move >> 3 & 63


@inline
def promotion_of(move: int) -> int:
    return move & 7


def encode(move: chess.Move) -> int:
    return move.from_square << 9 | move.to_square << 3 | (move.promotion or 0)


def decode(move: int) -> chess.Move:
    return chess.Move(move >> 9 & 63, move >> 3 & 63, move & 7 or None)
