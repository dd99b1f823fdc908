"""What one move may spend and did spend, and how much of a game's clock that is.

`Move Overhead` comes off the clock first. A move's share is a twentieth of the rest, or that over `movestogo` if it is
below 20, plus half the increment, which is never the larger part. No iteration begins after 0.6 of the share. A search
is cut short after three shares, or half the rest. Under `movetime` the overhead takes half the time at most.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import chess

OVERHEAD = 0.1  # seconds of a clock that are never planned with, since the machine or the GUI may be late
MOVES_AHEAD = 20  # that the rest of a clock must last for, unless fewer are known to remain
SOFT, HARD = 0.6, 3  # in shares


@dataclass(frozen=True)
class Limits:
    depth: int | None = None
    nodes: int | None = None
    seconds: float = math.inf  # the hard limit: the search is cut short here
    enough: float = math.inf  # the soft limit: no iteration begins after so many seconds
    moves: tuple[chess.Move, ...] = ()  # choose among these only


class Thought(NamedTuple):
    """`depth` is the last whole iteration's. With no score, nothing was chosen: the move is the orderer's first."""

    move: chess.Move
    score: int | None = None
    depth: int = 0
    nodes: int = 0
    seconds: float = 0


def on_clock(
    board: chess.Board, left: float, increment: float, moves_to_go: int = MOVES_AHEAD, overhead: float = OVERHEAD
) -> Limits:
    """The time for one move. A low clock saves more of the increment, and so settles well above the overhead."""
    usable = max(left - overhead, 0)
    part = usable / min(max(moves_to_go, 1), MOVES_AHEAD)
    share = part + min(max(increment, 0) / 2, part)
    hard = min(HARD * share, usable / 2)
    moves = iter(board.legal_moves)
    forced = next(moves, None) and not next(moves, None)
    return Limits(seconds=hard, enough=0 if forced else SOFT * min(share, hard))
