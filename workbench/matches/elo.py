"""Elo, its interval and the SPRT, all from one likelihood of the pair scores.

A pair of games scores 0, 1/2, 1, 3/2 or 2, and `tally` counts each. The likelihood of a mean score is that of the best
distribution over the five that has this mean. It allows for outcomes not yet seen, so a short streak proves nothing.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from workbench import documents
from workbench.errors import InputError

SCORES = (0, 0.25, 0.5, 0.75, 1)
CONFIDENCE = 0.95
TINY = 1e-9


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def elo_of(score: float) -> float:
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else math.copysign(math.inf, score - 0.5)


def _misfit(tally: Sequence[int], mean: float) -> float:
    """How far the log-likelihood of this mean score lies below the best."""
    from scipy.optimize import brentq

    gaps = [(count, score - mean) for count, score in zip(tally, SCORES, strict=True) if count]

    def slope(tilt: float) -> float:
        return sum(count * gap / (1 + tilt * gap) for count, gap in gaps)

    low, high = -(1 - TINY) / (1 - mean), (1 - TINY) / mean
    tilt = low if slope(low) <= 0 else high if slope(high) >= 0 else brentq(slope, low, high, xtol=1e-7)
    return sum(count * math.log1p(tilt * gap) for count, gap in gaps)


def estimate(tally: Sequence[int]) -> tuple[float, float, float]:
    """Elo, and the ends of its interval. An end that the games cannot set is infinite."""
    from scipy.optimize import brentq
    from scipy.special import stdtrit

    pairs = sum(tally)
    mean = sum(count * score for count, score in zip(tally, SCORES, strict=True)) / pairs
    allowed = stdtrit(pairs - 1, (1 + CONFIDENCE) / 2) ** 2 / 2 if pairs > 1 else math.inf

    def end(side: int) -> float:
        near, far = min(max(mean, TINY), 1 - TINY), abs(side - TINY)
        if _misfit(tally, far) <= allowed:
            return side
        return brentq(lambda score: _misfit(tally, score) - allowed, near, far)

    return elo_of(mean), elo_of(end(0)), elo_of(end(1))


@dataclass(frozen=True)
class Sprt:
    """Wald's test of H0, a gain of `elo0`, against H1, one of `elo1`. It errs at the rates `alpha` and `beta`."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05

    @classmethod
    def parse(cls, value: Any, place: str = "sprt") -> Self:
        given = value.split(",") if isinstance(value, str) else documents.listed(value)
        if len(given) not in (2, 4):
            raise InputError(f"{place}: expected ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, such as 0,20; not {value!r}")
        elos = [documents.number(item, place, -1000, 1000) for item in given[:2]]
        if elos[0] >= elos[1]:
            raise InputError(f"{place}: ELO0 must be below ELO1")
        return cls(*elos, *(documents.number(item, f"{place}: an error rate", 1e-6, 0.49) for item in given[2:]))

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, tally: Sequence[int]) -> float:
        """The log-likelihood ratio of H1 to H0."""
        return _misfit(tally, score_of(self.elo0)) - _misfit(tally, score_of(self.elo1))

    def decision(self, tally: Sequence[int]) -> str | None:
        llr, (low, high) = self.llr(tally), self.bounds
        return "H1" if llr >= high else "H0" if llr <= low else None
