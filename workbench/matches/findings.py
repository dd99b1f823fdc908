"""What a comparison or a study keeps of the match that checks it."""

import math
from dataclasses import dataclass, field

from workbench.decisions.evidence import Games, Outcome
from workbench.measure.estimates import Verdict
from workbench.suites import SetLabel


@dataclass(frozen=True)
class SprtFindings:
    elo0: float
    elo1: float
    alpha: float
    beta: float
    model: str  # the kind of Elo that `elo0` and `elo1` are in
    llr: float
    bounds: tuple[float, float]  # of `llr`, at which the match ends


@dataclass(frozen=True, kw_only=True)
class MatchFindings:
    """Seen from the candidate's side. A stored match may lack the fields that have a default."""

    limit: str  # of a move, in words
    nodes: int | None  # a move, if that is the limit
    games: int
    wins: int | None = None
    draws: int | None = None
    losses: int | None = None
    pair_scores: str = ""
    verdict: Verdict = "inconclusive"
    outcome: Outcome
    caveat: str = ""
    elo: float | None  # this and the next two are None where they are infinite
    low: float | None
    high: float | None
    slowness: float | None  # its time a move over the baseline's, if it is clearly slower at equal nodes
    faults_a: int = 0
    faults_b: int = 0
    fault_kinds: list[str] = field(default_factory=list)
    stopped: bool = False
    idle: bool = False  # in every pair, both games were the same
    odds: float | None = None
    sprt: SprtFindings | None = None
    openings: SetLabel | None = None
    looks: int  # at those openings so far
    folder: str = ""  # of its games, within the run's

    @property
    def evidence(self) -> Games:
        low = -math.inf if self.low is None else self.low
        high = math.inf if self.high is None else self.high
        one_sided_elo = low if self.low is None else high
        return Games(
            outcome=self.outcome,
            elo=one_sided_elo if self.elo is None else self.elo,
            low=low,
            high=high,
            games=self.games,
            limit=self.limit,
            nodes=self.nodes,
            slowness=self.slowness,
            faults=self.faults_a,
            baseline_faults=self.faults_b,
            fault_kinds=self.fault_kinds,
            stopped=self.stopped,
            idle=self.idle,
        )
