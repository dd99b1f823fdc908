"""Paired statistics: the geometric mean of per-position ratios, or a ratio of totals, with an interval over games.

`ratio` has a 95% t interval on the log ratios. Positions of one game, and copies of a position, are one cluster. With
several orderers the intervals are widened (Bonferroni) so that they hold together. `positions_needed` would settle a
difference of the present size four times in five. A time is a ratio of totals, whose interval comes from leaving out
each game in turn; with 10 games that covers about 92%.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.errors import ScoreMismatch
from workbench.measure.searcher import Count, Searcher
from workbench.suites import Position

CONFIDENCE = 0.95
POWER = 0.8  # of the comparison that `positions_needed` sizes
SCORE_TOLERANCE = 25  # centipawns within which two scores agree

Floats = NDArray[np.float64]


class Figures(TypedDict):
    """An estimate as a summary holds it."""

    positions: int
    ratio: float
    low: float | None
    high: float | None
    positions_needed: int | None
    verdict: str


@dataclass(frozen=True)
class Estimate:
    positions: int
    ratio: float
    low: float | None = None  # one position, or one game, gives no interval
    high: float | None = None
    positions_needed: int | None = None  # to settle an inconclusive difference of this size

    @classmethod
    def of(cls, figures: Mapping[str, Any]) -> Self:
        return cls(figures["positions"], figures["ratio"], figures["low"], figures["high"])

    @property
    def figures(self) -> Figures:
        return Figures(**vars(self), verdict=self.verdict)  # type: ignore[typeddict-item]

    @property
    def verdict(self) -> str:
        if self.low is None or self.high is None:
            return "inconclusive"
        return "better" if self.high < 1 else "worse" if self.low > 1 else "inconclusive"

    def __str__(self) -> str:
        interval = (
            f"{100 * (self.low - 1):+.1f} to {100 * (self.high - 1):+.1f}" if self.low and self.high else "no interval"
        )
        return f"{self.ratio - 1:+.1%} ({interval})"


def log_ratios(counts: Sequence[Count], baseline: Sequence[Count]) -> Floats:
    return np.log([max(count.nodes, 1) / max(base.nodes, 1) for count, base in zip(counts, baseline, strict=True)])


def clusters(positions: Sequence[Position]) -> list[Hashable]:
    """Positions of one game are not independent, and nor are copies of one position."""
    return [position.game or (*position.fen.split()[:4], *position.moves) for position in positions]


def _sums(values: Floats, groups: Sequence[Hashable]) -> Floats:
    numbers: dict[Hashable, int] = {}
    return np.bincount([numbers.setdefault(group, len(numbers)) for group in groups], values).astype(float)


def _with_interval(size: int, log: float, error: float, games: int, comparisons: int) -> Estimate:
    """Student's interval around a log ratio, widened (Bonferroni) so that all the `comparisons` hold together."""
    from scipy.special import ndtri, stdtrit

    level = 1 - (1 - CONFIDENCE) / 2 / comparisons
    margin = min(stdtrit(games - 1, level) * error, 100)
    needed = None
    if 1e-12 < abs(log) <= margin:
        needed = max(math.ceil(size * ((ndtri(level) + ndtri(POWER)) * error / log) ** 2), size + 1)
    return Estimate(size, math.exp(log), math.exp(log - margin), math.exp(log + margin), needed)


def estimate(logs: ArrayLike, groups: Sequence[Hashable], comparisons: int = 1) -> Estimate:
    """The geometric mean of ratios, given as logs, with a cluster-robust interval."""
    values = np.asarray(logs, float)
    mean, size = float(values.mean()), len(values)
    sums = _sums(values - mean, groups)
    if len(sums) < 2:
        return Estimate(size, math.exp(mean))
    error = math.sqrt(sums @ sums * len(sums) / (len(sums) - 1)) / size
    return _with_interval(size, mean, error, len(sums), comparisons)


def ratio_of_totals(
    ours: ArrayLike, theirs: ArrayLike, groups: Sequence[Hashable], comparisons: int = 1, *, games: int | None = None
) -> Estimate:
    """`sum(ours) / sum(theirs)`, of a value for each position, with an interval from leaving out each cluster in turn.

    The ratio is NaN if `theirs` sum to 0, and has no interval unless each total rests on two clusters or more.
    `games` is the number of clusters that were measured, where the others' values are inferred from them.
    """
    top, bottom = (_sums(np.asarray(side, float), groups) for side in (ours, theirs))
    ratio = float(top.sum() / bottom.sum()) if bottom.sum() > 0 else math.nan
    top_left, bottom_left, games = top.sum() - top, bottom.sum() - bottom, games or len(top)
    if games < 2 or not (ratio > 0 and (top_left > 0).all() and (bottom_left > 0).all()):
        return Estimate(len(groups), ratio)
    error = math.sqrt((len(top) - 1) * np.log(top_left / bottom_left).var())
    return _with_interval(len(groups), math.log(ratio), error, games, comparisons)


def compare_counts(
    counts: Sequence[Count], baseline: Sequence[Count], positions: Sequence[Position], comparisons: int = 1
) -> Estimate:
    return estimate(log_ratios(counts, baseline), clusters(positions), comparisons)


def time_ratio(counts: Sequence[Count], baseline: Sequence[Count]) -> float | None:
    """Of the total times; None if any count came from the cache."""
    if any(count.seconds is None for count in (*counts, *baseline)):
        return None
    ours, theirs = (sum(count.seconds or 0 for count in side) for side in (counts, baseline))
    return ours / theirs if theirs else None


def must_agree(searcher: Searcher, baseline: Searcher) -> bool:
    return searcher.exact_search is not None and searcher.exact_search == baseline.exact_search


def check_scores(
    searcher: Searcher,
    counts: Sequence[Count],
    baseline: Searcher,
    base_counts: Sequence[Count],
    positions: Sequence[Position],
) -> None:
    """Raise if two exact searches disagree where no path draw or spent budget explains it."""
    if not must_agree(searcher, baseline):
        return
    for count, base, position in zip(counts, base_counts, positions, strict=True):
        if count.score != base.score and not (
            count.path_draws or base.path_draws or count.budget_hit or base.budget_hit
        ):
            raise ScoreMismatch(
                f"{position.id}: {searcher.name} scores {count.score} but {baseline.name} scores {base.score} in "
                f"{position.root_fen}. That is a bug in an exact search, and the counts are void."
            )


def agreement(counts: Sequence[Count], reference: Sequence[Count]) -> dict[str, float]:
    """The shares of positions where the best move, and the score, agree with a reference search."""
    pairs = list(zip(counts, reference, strict=True))
    near = [a.score is not None and b.score is not None and abs(a.score - b.score) <= SCORE_TOLERANCE for a, b in pairs]
    return {
        "move_agreement": sum(a.best_move == b.best_move for a, b in pairs) / len(pairs),
        "score_agreement": sum(near) / len(pairs),
    }
