"""A match's Elo, its confidence interval and the SPRT are all computed from one likelihood of the scores of game pairs.

**The likelihood.** A pair of games scores 0, 1/2, 1, 3/2 or 2 points, and the match counts how often each of these five
outcomes occurs (the pentanomial model). Many distributions over the five outcomes have the same mean score. The
likelihood of a mean score is taken from the one among them that fits the counts best. That distribution may include
outcomes that have not occurred yet, so a short winning streak proves nothing.

**Elo and its interval.** Elo is `400 log10(s / (1 - s))`, where `s` is the mean score per game. This is *logistic* Elo.
The 95% confidence interval contains every Elo that a likelihood-ratio test does not reject. That test takes its
threshold from Student's t distribution.

**Normalized Elo.** As in fastchess and fishtest, normalized Elo is `800 / ln 10 * (s - 1/2) / (d sqrt(2))`, where `d`
is the standard deviation of a pair's score on a scale from 0 to 1. The bounds of an SPRT are in normalized Elo, as they
are in those tools and in OpenBench, unless you add `logistic` to them. Every other Elo figure is logistic.

**A match without an SPRT.** The confidence interval is valid only if you look at the result once. So a match without an
SPRT is declared won or lost by a stricter test, which is wrong at most one time in twenty, however often you look at
the running score. Imagine a gambler who stakes a fixed share of their money on each pair, at odds that are fair if the
two players are equally strong. A player counts as better once the bets on that player have multiplied the money by 40.
By Ville's inequality, the chance that luck alone ever does this is at most 1/40. In practice it takes a lead of about
three standard errors.

Pairs whose openings come from the same game are not independent, so the sample counts as smaller than it is.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Self

from workbench import documents
from workbench.errors import InputError

SCORES = (0, 0.25, 0.5, 0.75, 1)
CONFIDENCE = 0.95
TINY = 1e-9
MODELS = {"logistic": 1000, "normalized": 200}  # the kinds of Elo, each with the widest bound that it takes
T_VALUE_PER_ELO = math.sqrt(2) * math.log(10) / 800  # of a pair, for normalized Elo
UNSEEN = 1e-3  # pairs, for an outcome that has not come up
STAKES = (1.4, 0.7, 0.35, 0.12)  # the money is split among these; each suits a lead of another size


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def elo_of(score: float) -> float:
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else math.copysign(math.inf, score - 0.5)


def _misfit(tally: Sequence[float], mean: float) -> float:
    """How far the log-likelihood of this mean score lies below the best."""
    from scipy.optimize import brentq

    gaps = [(count, score - mean) for count, score in zip(tally, SCORES, strict=True) if count]

    def slope(tilt: float) -> float:
        return sum(count * gap / (1 + tilt * gap) for count, gap in gaps)

    low = -(1 - TINY) / (1 - mean)
    high = (1 - TINY) / mean
    tilt = low if slope(low) <= 0 else high if slope(high) >= 0 else brentq(slope, low, high, xtol=1e-7)
    return sum(count * math.log1p(tilt * gap) for count, gap in gaps)


def _normalized_misfit(tally: Sequence[float], elo: float) -> float:
    """Like `_misfit`, for a normalized Elo: a lead over 1/2 of so many standard deviations.

    This is Michel Van den Bergh's method for fishtest. The condition is made linear at the last distribution, the
    best one that meets it is found as for a mean, and so on until it settles.
    """
    from scipy.optimize import brentq

    counts = [count or UNSEEN for count in tally]
    lead = elo * T_VALUE_PER_ELO
    total = sum(counts)
    chances = [0.2] * 5
    misfit = math.inf

    def slope(tilt: float) -> float:
        return sum(count * gap / (1 + tilt * gap) for count, gap in gaps)

    for _ in range(100):
        mean = sum(chance * score for chance, score in zip(chances, SCORES, strict=True))
        spread = math.sqrt(sum(chance * (score - mean) ** 2 for chance, score in zip(chances, SCORES, strict=True)))
        linear = [score - 0.5 - lead * (spread + (score - mean) ** 2 / spread) / 2 for score in SCORES]
        gaps = list(zip(counts, linear, strict=True))
        tilt = brentq(slope, -(1 - TINY**1.5) / max(linear), -(1 - TINY**1.5) / min(linear), xtol=1e-14)
        chances = [count / total / (1 + tilt * gap) for count, gap in gaps]
        last = misfit
        misfit = sum(count * math.log1p(tilt * gap) for count, gap in gaps)
        if abs(last - misfit) < 1e-6:
            break
    return misfit


def estimate(tally: Sequence[float]) -> tuple[float, float, float]:
    """Elo, and the ends of its interval. An end that the games cannot set is infinite."""
    from scipy.optimize import brentq
    from scipy.special import stdtrit

    pairs = sum(tally)
    mean = sum(count * score for count, score in zip(tally, SCORES, strict=True)) / pairs
    allowed = stdtrit(pairs - 1, (1 + CONFIDENCE) / 2) ** 2 / 2 if pairs > 1 else math.inf

    def end(side: int) -> float:
        near = min(max(mean, TINY), 1 - TINY)
        far = abs(side - TINY)
        if _misfit(tally, far) <= allowed:
            return side
        return brentq(lambda score: _misfit(tally, score) - allowed, near, far)

    return elo_of(mean), elo_of(end(0)), elo_of(end(1))


def winner(tally: Sequence[float]) -> int:
    """1 or -1 for the side that is shown to be better, at whatever point the games are looked at; or else 0."""
    needed = math.log(2 / (1 - CONFIDENCE))
    for side in (1, -1):
        logs = [
            sum(count * math.log1p(stake * side * (score - 0.5)) for count, score in zip(tally, SCORES, strict=True))
            for stake in STAKES
        ]
        best = max(logs)
        if best + math.log(fmean(math.exp(log - best) for log in logs)) >= needed:
            return side
    return 0


@dataclass(frozen=True)
class Sprt:
    """Wald's test of H0, a gain of `elo0`, against H1, one of `elo1`. It errs at the rates `alpha` and `beta`."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05
    model: str = "normalized"  # the kind of Elo that the bounds are in

    @classmethod
    def parse(cls, value: object, place: str = "sprt", model: str = "normalized") -> Self:
        """`model` holds where the value names none."""
        given = value.split(",") if isinstance(value, str) else documents.listed(value)
        named = len(given) in (3, 5) and str(given[-1]).strip().isalpha()
        model = documents.choice(given.pop(), f"{place}: the kind of Elo", MODELS) if named else model
        if len(given) not in (2, 4):
            raise InputError(f"{place}: expected ELO0,ELO1[,ALPHA,BETA][,logistic], such as 0,20; not {value!r}")
        elos = [documents.number(item, place, -MODELS[model], MODELS[model]) for item in given[:2]]
        if elos[0] >= elos[1]:
            raise InputError(f"{place}: ELO0 must be below ELO1")
        rates = [documents.number(item, f"{place}: an error rate", 1e-6, 0.49) for item in given[2:]]
        alpha, beta = rates or (cls.alpha, cls.beta)
        return cls(elos[0], elos[1], alpha, beta, model)

    def logistic_bounds(self, tally: Sequence[float]) -> tuple[float, float]:
        """`elo0` and `elo1` in the unit of a match's Elo, at the spread of these pairs."""
        if self.model == "logistic":
            return self.elo0, self.elo1
        mean = fmean(SCORES, tally)
        spread = math.sqrt(fmean([(score - mean) ** 2 for score in SCORES], tally))
        return elo_of(0.5 + self.elo0 * T_VALUE_PER_ELO * spread), elo_of(0.5 + self.elo1 * T_VALUE_PER_ELO * spread)

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, tally: Sequence[float]) -> float:
        """The log-likelihood ratio of H1 to H0."""
        if self.model == "normalized":
            return _normalized_misfit(tally, self.elo0) - _normalized_misfit(tally, self.elo1)
        return _misfit(tally, score_of(self.elo0)) - _misfit(tally, score_of(self.elo1))

    def decision(self, tally: Sequence[float]) -> str | None:
        llr = self.llr(tally)
        (low, high) = self.bounds
        return "H1" if llr >= high else "H0" if llr <= low else None
