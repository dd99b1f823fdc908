"""A candidate and its baseline search the same positions, and are compared position by position.

Each position gives a ratio: the candidate's nodes divided by the baseline's. `ratio` is the geometric mean of these.
Its 95% confidence interval is Student's t interval, calculated on the logarithms of the ratios.

Positions from the same game are not independent, and nor are copies of one position. So the interval treats each such
group, or *cluster*, as one sample. If there are several candidates, the intervals are widened by Bonferroni's rule, so
that the 95% confidence applies to all of them together.

If a result is inconclusive, `positions_needed` estimates how many positions would settle it. With that many, a true
difference of the measured size would be detected four times in five.

Some figures, such as the ratio of times, divide one total by another. Their interval comes from leaving out each
cluster in turn (a jackknife). With only 10 clusters, it contains the true value about 92 times in 100, and not 95.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from workbench.suites import Position

CONFIDENCE = 0.95
POWER = 0.8  # of the comparison that `positions_needed` sizes
MOST_POSITIONS = 20_000  # that it is worth advising

Floats = NDArray[np.float64]
Verdict = Literal["better", "worse", "inconclusive"]


@dataclass(frozen=True)
class Estimate:
    """A ratio with its 95% interval. Below 1 is better."""

    positions: int
    ratio: float
    low: float | None = None  # one position, or one game, gives no interval
    high: float | None = None
    positions_needed: int | None = None  # to settle an inconclusive difference of this size
    verdict: Verdict = field(default="inconclusive", init=False)  # it follows from the interval

    def __post_init__(self) -> None:
        verdict: Verdict = "inconclusive"
        if self.high is not None and self.high < 1:
            verdict = "better"
        elif self.low is not None and self.low > 1:
            verdict = "worse"
        object.__setattr__(self, "verdict", verdict)

    @property
    def arguments(self) -> tuple[int, float, float | None, float | None, int | None]:
        """Those that make this estimate again, as the start of a subclass's."""
        return self.positions, self.ratio, self.low, self.high, self.positions_needed

    def __str__(self) -> str:
        if not (self.low and self.high):
            return f"{self.ratio - 1:+.1%} (no interval)"
        return f"{self.ratio - 1:+.1%} ({100 * (self.low - 1):+.1f} to {100 * (self.high - 1):+.1f})"


def clusters(positions: Sequence["Position"]) -> list[Hashable]:
    """Positions of one game are not independent, and nor are copies of one position."""
    return [position.game or (*position.fen.split()[:4], *position.moves) for position in positions]


def _sums(values: Floats, groups: Sequence[Hashable]) -> Floats:
    numbers: dict[Hashable, int] = {}
    return np.bincount([numbers.setdefault(group, len(numbers)) for group in groups], values).astype(float)


def _with_interval(size: int, log: float, error: float, games: int, comparisons: int, fixed_error: float) -> Estimate:
    """Student's interval around a log ratio, widened (Bonferroni) so that all the `comparisons` hold together.

    `fixed_error` is a further standard error, which is known and which more positions would not reduce.
    """
    from scipy.special import ndtri, stdtrit

    level = 1 - (1 - CONFIDENCE) / 2 / comparisons
    margin = min(math.hypot(stdtrit(games - 1, level) * error, ndtri(level) * fixed_error), 100)
    needed = None
    if 1e-12 < abs(log) <= margin and not fixed_error:
        needed = max(math.ceil(size * ((ndtri(level) + ndtri(POWER)) * error / log) ** 2), size + 1)
    return Estimate(size, math.exp(log), math.exp(log - margin), math.exp(log + margin), needed)


def estimate(
    logs: ArrayLike,
    groups: Sequence[Hashable],
    comparisons: int = 1,
    fixed_error: float = 0,
    *,
    games: int | None = None,
) -> Estimate:
    """The geometric mean of ratios, given as logs, with a cluster-robust interval. A NaN is left out.

    `games` is the number of clusters that the interval rests on, where that is fewer than there are.
    """
    values = np.asarray(logs, float)
    is_known = ~np.isnan(values)
    if not is_known.any():
        return Estimate(0, 1.0)
    values = values[is_known]
    groups = list(compress(groups, is_known))
    mean = float(values.mean())
    size = len(values)
    sums = _sums(values - mean, groups)
    games = games or len(sums)
    if games < 2:
        return Estimate(size, math.exp(mean))
    error = math.sqrt(sums @ sums * games / (games - 1)) / size
    return _with_interval(size, mean, error, games, comparisons, fixed_error)


def ratio_of_totals(
    ours: ArrayLike,
    theirs: ArrayLike,
    groups: Sequence[Hashable],
    comparisons: int = 1,
    fixed_error: float = 0,
    *,
    games: int | None = None,
) -> Estimate:
    """`sum(ours) / sum(theirs)`, of a value for each position, with an interval from leaving out each cluster in turn.

    The ratio is NaN if `theirs` sum to 0, and has no interval unless each total rests on two clusters or more.
    `games` is the number of clusters that were measured, where the others' values are inferred from them.
    """
    top, bottom = (_sums(np.asarray(side, float), groups) for side in (ours, theirs))
    ratio = float(top.sum() / bottom.sum()) if bottom.sum() > 0 else math.nan
    top_left = top.sum() - top
    bottom_left = bottom.sum() - bottom
    games = games or len(top)
    if games < 2 or not (ratio > 0 and (top_left > 0).all() and (bottom_left > 0).all()):
        return Estimate(len(groups), ratio)
    error = math.sqrt((len(top) - 1) * np.log(top_left / bottom_left).var())
    return _with_interval(len(groups), math.log(ratio), error, games, comparisons, fixed_error)
