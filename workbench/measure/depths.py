"""The node ratios at several depths can be combined into one, even if each depth has a different number of positions.

The combined ratio is the geometric mean of the ratios at the single depths, so every depth has the same weight.

A gain may also fade as the search gets deeper. Ratios at odd and at even depths differ systematically, so a trend is
only looked for among depths of the same parity: the greatest odd depth is compared with the smallest odd depth, and
likewise for the even depths.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from workbench.measure.estimates import Estimate, Floats, estimate


@dataclass(frozen=True, kw_only=True)
class AtDepths(Estimate):
    """The geometric mean of the ratios at these depths."""

    depths: list[int]


@dataclass(frozen=True)
class Fading:
    """A gain that is clearly smaller at the greatest depths than at the smallest."""

    shallow: AtDepths
    deep: AtDepths


def has_odd_and_even(depths: Sequence[int]) -> bool:
    return len({depth % 2 for depth in depths}) == 2


def _effective_games(variances: Sequence[float], games: Sequence[int]) -> int:
    """The games that a sum of means rests on, from each mean's variance and games (Welch and Satterthwaite)."""
    if min(games) < 2 or not any(variances):
        return min(games)
    doubt = sum(variance**2 / (size - 1) for variance, size in zip(variances, games, strict=True))
    return min(round(sum(variances) ** 2 / doubt) + 1, max(games))


@dataclass(frozen=True)
class LogsByDepth:
    logs: Mapping[int, Floats]  # each position's log ratio, or NaN if it has none at that depth
    games: Sequence[Hashable]  # of each position
    comparisons: int = 1
    fixed_error: float = 0

    def _weighted(self, weights: Mapping[int, float]) -> Estimate:
        """Estimate a weighted sum of the depths' mean logs.

        Each position gets that sum, plus its own pull on it. The spread of those values gives the sum's error.
        """
        is_known = {depth: ~np.isnan(self.logs[depth]) for depth in weights}
        is_used = np.any(list(is_known.values()), axis=0)
        values = np.zeros(len(self.games))
        variances = []
        games = []
        for depth, weight in weights.items():
            mean = np.nanmean(self.logs[depth])
            pulls = weight * np.nan_to_num(self.logs[depth] - mean) * is_used.sum() / is_known[depth].sum()
            values += weight * mean + pulls
            variances.append(float(pulls @ pulls))
            games.append(len(set(compress(self.games, is_known[depth]))))
        values[~is_used] = np.nan
        return estimate(
            values, self.games, self.comparisons, self.fixed_error, games=_effective_games(variances, games)
        )

    @property
    def depths(self) -> list[int]:
        """Those at which any position has a ratio."""
        return sorted(depth for depth, logs in self.logs.items() if not np.isnan(logs).all())

    def at(self, depths: Sequence[int]) -> AtDepths:
        depths = [depth for depth in self.depths if depth in depths]
        if not depths:
            return AtDepths(0, 1.0, depths=[])
        mean = self._weighted(dict.fromkeys(depths, 1 / len(depths)))
        return AtDepths(*mean.arguments, depths=depths)

    @property
    def fading(self) -> Fading | None:
        """Hold the greatest depth of each parity against the smallest."""
        by_parity = [[depth for depth in self.depths if depth % 2 == parity] for parity in (0, 1)]
        spans = [depths for depths in by_parity if len(depths) > 1]
        if not spans:
            return None
        shallow = self.at([depths[0] for depths in spans])
        deep = self.at([depths[-1] for depths in spans])
        weights = dict.fromkeys(deep.depths, 1 / len(spans)) | dict.fromkeys(shallow.depths, -1 / len(spans))
        has_shrunk = self._weighted(weights).verdict == "worse"
        return Fading(shallow, deep) if has_shrunk and shallow.verdict == "better" else None
