"""When an orderer plays on a clock, in a match or as a UCI engine, these rules decide how long it thinks about a move.

1. The `Move Overhead`, by default 100 ms, is subtracted from the time on the clock. What remains is the usable time.
2. The move's *share* is a twentieth of the usable time. If `movestogo` is below 20, the usable time is divided by
   `movestogo` instead. Half the increment is then added to the share, but never more than the share itself.
3. The hard limit is three shares, or half the usable time if that is less. The search is stopped when it gets there.
4. The soft limit is 0.6 of the share, or 0.6 of the hard limit if that is less. No new iteration begins after it.

With `go movetime`, the overhead is subtracted from the given time, but at least half of that time is left to search.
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
