"""All that a decision can rest on, whichever command found it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from workbench.matches.score import MatchFigures
from workbench.measure.paired import Estimate

LEAST_ELO = 5
SLOWER = 1.05  # a time a move that games at equal nodes should not pass over
NOTICEABLE = 1.01  # a time ratio that is worth a word, if its interval bears it out


def elo_text(elo: float, low: float, high: float, unit: str = " Elo") -> str:
    return f"{elo:+z.0f}{unit}" + (f" ({low:+z.0f} to {high:+z.0f})" if low <= high else "")


def slower(time_ratio: float | None, verdict: str) -> float | None:
    return time_ratio if verdict == "worse" and (time_ratio or 0) > NOTICEABLE else None


class Games(NamedTuple):
    """A match, from the candidate's side."""

    outcome: str  # won, lost or undecided
    elo: float
    low: float
    high: float
    games: int
    limit: str
    slowness: float | None = None  # its time a move over the baseline's, where it is clearly slower at equal nodes
    faults: tuple[int, int] = (0, 0)  # the games that it lost by a crash, a hang or an illegal move; and the baseline's
    stopped: bool = False  # before its end

    @classmethod
    def of(cls, match: MatchFigures) -> Self:
        low = -math.inf if match["low"] is None else match["low"]
        high = math.inf if match["high"] is None else match["high"]
        elo = (-math.inf if match["low"] is None else math.inf) if match["elo"] is None else match["elo"]
        outcome = match.get("outcome") or {"better": "won", "worse": "lost"}.get(match["verdict"], "undecided")
        is_slower = (match.get("time_low", match["time_ratio"]) or 0) > SLOWER
        slowness = match["time_ratio"] if is_slower and match["limit"].endswith("nodes") else None
        faults = match.get("faults_a", 0), match.get("faults_b", 0)
        return cls(
            outcome, elo, low, high, match["games"], match["limit"], slowness, faults, match.get("stopped", False)
        )

    @property
    def nodes(self) -> int | None:
        """A move, where that is the limit."""
        size = self.limit.partition(" nodes")[0].replace(",", "")
        return int(size) if size.isdecimal() else None

    @property
    def needed(self) -> int | None:
        """The games in all that would show an Elo of this size, or of `LEAST_ELO`, four times in five."""
        games = 4 * self.games * ((self.high - self.low) / 2 / max(abs(self.elo), LEAST_ELO)) ** 2
        return int(float(f"{games:.2g}")) if self.games < games < math.inf else None

    def __str__(self) -> str:
        return f"{elo_text(self.elo, self.low, self.high)} in {self.games:,} games at {self.limit}"


@dataclass(frozen=True)
class Evidence:
    """Of a candidate against its baseline. Any part may be missing."""

    name: str
    baseline: str
    cost: Estimate | None = None  # in `unit`, as a ratio
    unit: str = "nodes"  # or time, or effective nodes
    exact: bool = False  # both reach the same score in every position
    slower: float | None = None  # its time ratio, where that is clearly above 1
    dearer_at: tuple[int, ...] = ()  # the depths at which it clearly costs more
    objection: str = ""  # another check that speaks against it
    tuned: bool = False  # it was chosen for its cost, and has nothing else to say for it
    held_out: bool = True  # the cost is from positions that had no part in that choice
    games: Sequence[Games] = ()  # a match at each size, from the smallest up
    idle: bool = False  # every search was the same as the baseline's
    deeper: tuple[float, float, float] | None = None  # the plies that it gains in the same nodes, with their interval
