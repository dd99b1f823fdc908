"""Paired: a side against a baseline, on the same positions, in nodes and in time. Every ratio comes from it."""

import math
import operator
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.measure import noise
from workbench.measure.estimates import Estimate, Floats, estimate, ratio_of_totals
from workbench.measure.searcher import Count


def _counter(count: Count, name: str) -> float:
    counters = count.profile.counters if count.profile else {}
    return counters.get(name, 0) if "audited_cutoffs" in counters else math.nan


class Plies(NamedTuple):
    """A gain in depth, with its 95% interval. The ends are NaN where there is none."""

    gain: float
    low: float
    high: float


@dataclass(frozen=True)
class SearchTally:
    """How many pairs of searches there were, and what happened in them besides their cost."""

    total: int = 0
    cut_off: int = 0  # by the node budget
    baseline_cut_off: int = 0
    scored: int = 0  # both sides gave a score
    scores_changed: int = 0

    def __add__(self, other: "SearchTally") -> "SearchTally":
        return SearchTally(*map(operator.add, astuple(self), astuple(other)))


NO_SEARCHES = SearchTally()


class SampledStretches(NamedTuple):
    by_game: Mapping[Hashable, int]  # a game that was not timed is counted with any stretch
    total: int


@dataclass(frozen=True)
class Measured:
    """One side's figures. Each array has a row for each depth and a column for each position, and NaN for no figure."""

    nodes: Floats
    seconds: Floats
    reached: Floats  # the depth, where a budget of nodes ended the search
    missed: Floats  # this and the next are the audit's
    audited_cutoffs: Floats
    scores: Floats
    budget_hits: Floats  # 1 where the node budget cut the search off, and else 0

    @classmethod
    def of(cls, by_depth: Sequence[Sequence[Count]]) -> Self:
        def table(read: Any) -> Floats:
            return np.array([[read(count) for count in counts] for counts in by_depth], float)

        return cls(
            nodes=table(lambda count: None if count.is_short else count.nodes),
            seconds=table(lambda count: count.seconds),
            reached=table(lambda count: count.reached),
            missed=table(lambda count: _counter(count, "missed")),
            audited_cutoffs=table(lambda count: _counter(count, "audited_cutoffs")),
            scores=table(lambda count: count.score),
            budget_hits=table(lambda count: count.budget_hit),
        )

    def _arrays(self) -> list[Floats]:
        return [getattr(self, figure.name) for figure in fields(self)]

    def __getitem__(self, index: Any) -> Self:
        return type(self)(*(array[index] for array in self._arrays()))

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(np.hstack, zip(self._arrays(), other._arrays(), strict=True)))

    @property
    def miss_rates(self) -> Floats:
        """A figure a position, whose mean is the misses a cutoff, and whose spread is that of this ratio of totals."""
        missed = self.missed.sum(axis=0)
        cutoffs = self.audited_cutoffs.sum(axis=0)
        usual = cutoffs.mean() or 1
        rate = missed.mean() / usual
        return rate + (missed - rate * cutoffs) / usual


@dataclass(frozen=True)
class Paired:
    ours: Measured
    theirs: Measured  # the baseline's
    games: Sequence[Hashable]  # of each position: those of one game are not independent
    comparisons: int = 1  # the number of intervals that must hold together
    sampled: SampledStretches | None = None  # if the times are inferred from a sample

    def __add__(self, other: Self) -> Self:
        """On the positions of both."""
        games = [*self.games, *other.games]
        return replace(self, ours=self.ours + other.ours, theirs=self.theirs + other.theirs, games=games)

    @property
    def size(self) -> int:
        """The number of positions."""
        return len(self.games)

    def at_depth(self, row: int) -> Self:
        return replace(self, ours=self.ours[[row]], theirs=self.theirs[[row]])

    def at_positions(self, places: Sequence[int]) -> Self:
        columns = np.s_[:, list(places)]
        games = [self.games[place] for place in places]
        return replace(self, ours=self.ours[columns], theirs=self.theirs[columns], games=games)

    def estimate(self, logs: Floats) -> Estimate:
        return estimate(logs, self.games, self.comparisons)

    @property
    def logs_by_depth(self) -> Floats:
        return np.log(np.maximum(self.ours.nodes, 1) / np.maximum(self.theirs.nodes, 1))

    @property
    def logs(self) -> Floats:
        """Each position's log ratio of nodes, averaged over the depths."""
        return self.logs_by_depth.mean(axis=0)

    @property
    def time_logs_by_depth(self) -> Floats:
        return np.log(np.maximum(self.ours.seconds, 1e-9) / np.maximum(self.theirs.seconds, 1e-9))

    @property
    def time_logs(self) -> Floats:
        """Each position's log ratio of times, averaged over the depths."""
        return self.time_logs_by_depth.mean(axis=0)

    @property
    def time_per_position(self) -> Estimate:
        """The geometric mean of the ratios of times."""
        return estimate(self.time_logs, self.stretches, self.comparisons, noise.BETWEEN_RUNS)

    @property
    def searches(self) -> SearchTally:
        is_scored = np.isfinite(self.ours.scores + self.theirs.scores)
        return SearchTally(
            total=self.ours.nodes.size,
            cut_off=int(self.ours.budget_hits.sum()),
            baseline_cut_off=int(self.theirs.budget_hits.sum()),
            scored=int(is_scored.sum()),
            scores_changed=int((self.ours.scores != self.theirs.scores)[is_scored].sum()),
        )

    @property
    def nodes(self) -> Estimate:
        """The geometric mean of the ratios."""
        return self.estimate(self.logs)

    @property
    def _is_whole(self) -> NDArray[np.bool_]:
        """For each search, whether both sides have a count."""
        return np.isfinite(self.ours.nodes + self.theirs.nodes)

    @property
    def total_ratio(self) -> float:
        return float(self.ours.nodes[self._is_whole].sum() / max(self.theirs.nodes[self._is_whole].sum(), 1))

    @property
    def stretches(self) -> list[int]:
        """Of each position. The times within a stretch are not independent."""
        return [self.sampled.by_game[game] for game in self.games] if self.sampled else noise.stretches(self.games)

    @property
    def time(self) -> Estimate:
        """The ratio of the totals."""
        ours = self.ours.seconds.sum(axis=0, where=self._is_whole)
        theirs = self.theirs.seconds.sum(axis=0, where=self._is_whole)
        timed = self.sampled.total if self.sampled else None
        return ratio_of_totals(ours, theirs, self.stretches, self.comparisons, noise.BETWEEN_RUNS, games=timed)

    @property
    def misses(self) -> Estimate | None:
        """The ratio of the misses a cutoff. None without an audit, and NaN if either side missed nothing."""
        ours = self.ours.miss_rates
        theirs = self.theirs.miss_rates
        if np.isnan(ours + theirs).any():
            return None
        if not (ours.any() and theirs.any()):
            return Estimate(len(self.games), math.nan)
        return self.estimate(math.log(ours.mean() / theirs.mean()) + ours / ours.mean() - theirs / theirs.mean())

    @property
    def deeper(self) -> Plies:
        """The plies gained in the same nodes, and their interval. A position that is searched to its end gains none."""
        found = self.estimate(np.nan_to_num(self.ours.reached - self.theirs.reached).mean(axis=0))
        return Plies(math.log(found.ratio), math.log(found.low or math.nan), math.log(found.high or math.nan))

    @property
    def depths_disagree(self) -> bool:
        """One depth gains and another loses, and either both are clear or the difference between them is."""
        logs = self.logs_by_depth
        means = logs.mean(axis=1)
        if not means.min() < 0 < means.max():
            return False
        pairs_of_depths = math.comb(len(logs), 2)
        gap = estimate(logs[means.argmax()] - logs[means.argmin()], self.games, self.comparisons * pairs_of_depths)
        verdicts = {self.estimate(row).verdict for row in logs}
        return gap.verdict != "inconclusive" or {"better", "worse"} <= verdicts
