"""All that a decision can rest on, whichever command found it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from workbench.measure.estimates import Estimate, Verdict
from workbench.measure.paired import Plies

LEAST_ELO = 5
NOTICEABLE = 1.01  # a ratio of times that is worth a word, if its interval bears it out
GAMES_FOR_POWER = 4  # times those at which an interval just leaves out 0

Outcome = Literal["won", "lost", "undecided"]


def elo_text(elo: float, low: float, high: float, unit: str = " Elo") -> str:
    interval = f" ({low:+z.0f} to {high:+z.0f})" if low <= high else ""
    return f"{elo:+z.0f}{unit}{interval}"


def slower(time_ratio: float | None, verdict: Verdict | None) -> float | None:
    """The ratio of times, if it shows a side to be slower."""
    return time_ratio if verdict == "worse" and (time_ratio or 0) > NOTICEABLE else None


@dataclass(frozen=True)
class Games:
    """A match, from the candidate's side."""

    outcome: Outcome
    elo: float
    low: float
    high: float
    games: int
    limit: str  # of a move, in words
    nodes: int | None = None  # a move, where that is the limit
    slowness: float | None = None  # its time a move over the baseline's, where it is clearly slower at equal nodes
    faults: int = 0  # the games that it lost by a crash, a hang or an illegal move
    baseline_faults: int = 0
    stopped: bool = False  # before its end
    idle: bool = False  # in every pair, both games were the same

    @property
    def needed(self) -> int | None:
        """The games in all that would probably decide an Elo of this size, or of `LEAST_ELO`."""
        margin = (self.high - self.low) / 2
        games = GAMES_FOR_POWER * self.games * (margin / max(abs(self.elo), LEAST_ELO)) ** 2
        return int(float(f"{games:.2g}")) if self.games < games < math.inf else None

    def __str__(self) -> str:
        return f"{elo_text(self.elo, self.low, self.high)} in {self.games:,} games at {self.limit}"


@dataclass(frozen=True)
class Evidence:
    """Of a candidate against its baseline. Any part may be missing."""

    name: str
    baseline: str
    cost: Estimate | None = None  # in `unit`, as a ratio
    unit: str = "nodes"
    exact: bool = False  # both reach the same score in every position
    slower: float | None = None  # its ratio of times, where that is clearly above 1
    dearer_at: tuple[int, ...] = ()  # the depths at which it clearly costs more
    objection: str = ""  # another check that speaks against it
    tuned: bool = False  # it was chosen for its cost, and has nothing else to say for it
    held_out: bool = True  # the cost is from positions that had no part in that choice
    games: Sequence[Games] = ()  # a match at each size, from the smallest up
    can_play: bool = True  # both sides can play a match here
    idle: bool = False  # every search was the same as the baseline's
    deeper: Plies | None = None  # what it gains in the same nodes
