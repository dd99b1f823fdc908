"""All that a decision can rest on, whichever command found it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from workbench.measure.depths import Fading
from workbench.measure.estimates import Estimate, Verdict
from workbench.measure.paired import NO_SEARCHES, Plies, SearchTally
from workbench.rows import listed

LEAST_ELO = 5
CLEARLY = 1.05  # a ratio of times that can change a decision, if its interval leaves out 1
MOST_FORFEITS = 0.05  # as a share of the games, beyond which an Elo would measure the faults
GAMES_FOR_POWER = 4  # times those at which an interval just leaves out 0

Outcome = Literal["won", "lost", "undecided"]


def elo_text(elo: float, low: float, high: float, unit: str = " Elo") -> str:
    interval = f" ({low:+z.0f} to {high:+z.0f})" if low <= high else ""
    return f"{elo:+z.0f}{unit}{interval}"


def is_clearly_slower(time: Estimate) -> bool:
    return time.verdict == "worse" and time.ratio > CLEARLY


def is_clearly_quicker(time: Estimate) -> bool:
    return time.verdict == "better" and time.ratio < 1 / CLEARLY


class NewValue(NamedTuple):
    """A parameter in which a candidate differs from its baseline, with both values as a sentence spells them."""

    name: str
    before: str
    after: str


def spelled(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.6g}" if isinstance(value, float) else str(value).replace(",", ", ").replace(",  ", ", ")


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
    fault_kinds: Sequence[str] = ()  # of both sides, if they are known: "crash", "hang" or "illegal move"
    stopped: bool = False  # before its end
    idle: bool = False  # in every pair, both games were the same

    @property
    def needed(self) -> int | None:
        """The games in all that would probably decide an Elo of this size, or of `LEAST_ELO`."""
        margin = (self.high - self.low) / 2
        games = GAMES_FOR_POWER * self.games * (margin / max(abs(self.elo), LEAST_ELO)) ** 2
        return int(float(f"{games:.2g}")) if self.games < games < math.inf else None

    @property
    def forfeits(self) -> int:
        return self.faults + self.baseline_faults

    @property
    def is_spoiled(self) -> bool:
        """Whether so many games were forfeited that the score is no measure of play."""
        return self.forfeits > MOST_FORFEITS * self.games

    @property
    def fault_text(self) -> str:
        kinds = self.fault_kinds or ("crash", "hang", "illegal move")
        words = [f"an {kind}" if kind == "illegal move" else f"a {kind}" for kind in kinds]
        return listed(words).replace(" and ", " or ")

    @property
    def elo_cell(self) -> str:
        """Its Elo in a table."""
        if self.is_spoiled:
            return f"none: {self.forfeits:,} forfeits"
        return elo_text(self.elo, self.low, self.high, unit="")

    def __str__(self) -> str:
        games = f"{self.games:,} games at {self.limit}"
        forfeits = f"{self.faults:,} forfeited by the candidate and {self.baseline_faults:,} by the baseline"
        if self.is_spoiled:
            return f"no Elo in {games}, with {forfeits}"
        text = f"{elo_text(self.elo, self.low, self.high)} in {games}"
        return f"{text}, with {forfeits}" if self.forfeits else text


@dataclass(frozen=True)
class Evidence:
    """Of a candidate against its baseline. Any part may be missing."""

    name: str
    baseline: str
    changes: Sequence[NewValue] = ()  # the most telling first

    # What the searches cost
    cost: Estimate | None = None  # in `unit`, as a ratio over all the `depths`
    unit: str = "nodes"
    time: Estimate | None = None
    deeper: Plies | None = None  # what it gains in the same nodes
    searches: SearchTally = NO_SEARCHES
    idle: bool = False  # every search was the same as the baseline's

    # Whether the cost is a measure of merit
    exact: bool = False  # both reach the same score in every position
    declared_exact: bool = False  # each side alone reaches the same score under every order
    objection: str = ""  # another check that speaks against it

    # Whether it holds at other depths
    depths: Sequence[int] = ()
    dearer_at: Sequence[int] = ()  # the depths at which it clearly costs more
    unproven_at: Sequence[int] = ()  # the depths at which it was not tuned, if they show little of its gain
    fading: Fading | None = None

    # Whether it holds on other positions
    tuned: bool = False  # it was chosen for its cost, and has nothing else to say for it
    held_out: bool = True  # the cost is from positions that had no part in choosing the candidate
    baseline_held_out: bool = True  # nor in choosing the baseline
    left_out: int = 0  # the positions that chose either side, and that the cost therefore leaves out

    games: Sequence[Games] = ()  # a match at each size, from the smallest up
    can_play: bool = True  # both sides can play a match here

    @property
    def verdict(self) -> Verdict:
        return self.cost.verdict if self.cost else "inconclusive"

    @property
    def slower(self) -> Estimate | None:
        return self.time if self.time and is_clearly_slower(self.time) else None

    @property
    def quicker(self) -> Estimate | None:
        return self.time if self.time and is_clearly_quicker(self.time) else None

    @property
    def is_cost_unknown(self) -> bool:
        """Whether searches that were cut off could account for the verdict, since their counts are too low."""
        if self.searches.cut_off and self.verdict != "worse":
            return True
        return bool(self.searches.baseline_cut_off) and self.verdict != "better"
