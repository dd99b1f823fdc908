"""Counts a candidate against the start, position by position, in the experiment's objective."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import add

import numpy as np
from numpy.typing import NDArray

from workbench.measure import paired
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.runner import Runner
from workbench.measure.searcher import Count, Searcher
from workbench.suites import Position
from workbench.tuning.plan import Plan

Rows = list[list[Count]]  # a row a depth, a count a position
Logs = NDArray[np.float64]  # one a position


def _log_costs(rows: Rows, objective: str) -> Logs:
    if objective == "time":
        return np.log([[max(count.seconds or 0, 1e-9) for count in row] for row in rows]).mean(axis=0)
    return np.log([[max(count.nodes, 1) for count in row] for row in rows]).mean(axis=0)


@dataclass(frozen=True)
class PairedCounts:
    positions: Sequence[Position]
    counts: Rows
    base: Rows
    objective: str

    def __add__(self, other: "PairedCounts") -> "PairedCounts":
        counts, base = (list(map(add, *both)) for both in ((self.counts, other.counts), (self.base, other.base)))
        return replace(self, positions=[*self.positions, *other.positions], counts=counts, base=base)

    def at(self, places: Sequence[int]) -> "PairedCounts":
        counts, base = ([[row[at] for at in places] for row in rows] for rows in (self.counts, self.base))
        return replace(self, positions=[self.positions[at] for at in places], counts=counts, base=base)

    def logs(self) -> Logs:
        """Each position's log ratio, averaged over the depths."""
        return _log_costs(self.counts, self.objective) - _log_costs(self.base, self.objective)

    @property
    def estimate(self) -> paired.Estimate:
        return paired.estimate(self.logs(), paired.clusters(self.positions))

    @property
    def budget_hits(self) -> list[str]:
        columns = zip(self.positions, *self.counts, *self.base, strict=True)
        return [position.id for position, *counts in columns if any(count.budget_hit for count in counts)]


class Objective:
    def __init__(self, plan: Plan, runner: Runner) -> None:
        self.plan, self.runner, self.objective = plan, runner, plan.experiment.objective
        self.budget_hits: set[str] = set()
        self._starts: dict[tuple[Position, ...], Rows] = {}

    def _rows(
        self, searchers: list[Searcher], positions: Sequence[Position], depths: Sequence[int], **options: bool
    ) -> list[Rows]:
        if options.get("alike"):  # so that a weight of 0 among the trials compiles nothing
            searchers = [one.with_all_terms() if type(one) is KernelSearcher else one for one in searchers]
        rows = self.runner.run_all([(one, depth) for one in searchers for depth in depths], positions, **options)
        return [rows[at : at + len(depths)] for at in range(0, len(rows), len(depths))]

    def _paired(self, positions: Sequence[Position], counts: Rows, base: Rows) -> PairedCounts:
        return PairedCounts(positions, counts, base, self.objective)

    def checked(self, candidate: Searcher, baseline: Searcher, counted: PairedCounts) -> PairedCounts:
        for counts, base in zip(counted.counts, counted.base, strict=True):
            paired.check_scores(candidate, counts, baseline, base, counted.positions)
        self.budget_hits.update(counted.budget_hits)
        return counted

    def side_by_side(
        self,
        candidate: Searcher,
        baseline: Searcher,
        positions: Sequence[Position],
        depths: Sequence[int] = (),
        *,
        timed: bool = False,
        progress: bool = True,
    ) -> PairedCounts:
        """Search both in turns, so that their times compare."""
        searchers = [baseline] if candidate is baseline else [candidate, baseline]
        cache = not timed and self.objective != "time"
        rows = self._rows(searchers, positions, depths or self.plan.experiment.depth, cache=cache, progress=progress)
        return self.checked(candidate, baseline, self._paired(positions, rows[0], rows[-1]))

    def against_start(self, candidate: Searcher, positions: tuple[Position, ...], *, cache: bool) -> PairedCounts:
        """For the positions that a study returns to. The start's nodes there are counted once."""
        start, depths = self.plan.start, self.plan.experiment.depth
        if self.objective == "time":
            return self.side_by_side(candidate, start, positions, progress=False)
        base = self._start_rows(positions)
        options = {"cache": cache, "progress": False, "alike": True}
        rows = base if candidate is start else self._rows([candidate], positions, depths, **options)[0]
        return self.checked(candidate, start, self._paired(positions, rows, base))

    def together(self, candidates: list[Searcher], positions: tuple[Position, ...]) -> list[PairedCounts]:
        """`against_start` for several at once. Each is to be `checked` if it comes to be used."""
        base, depths = self._start_rows(positions), self.plan.experiment.depth
        found = self._rows(candidates, positions, depths, cache=False, progress=False, alike=True)
        return [self._paired(positions, rows, base) for rows in found]

    def _start_rows(self, positions: tuple[Position, ...]) -> Rows:
        if positions not in self._starts:
            depths = self.plan.experiment.depth
            self._starts[positions] = self._rows([self.plan.start], positions, depths, progress=False)[0]
        return self._starts[positions]
