"""A study's searches: candidates against the start, position by position."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.measure.estimates import Estimate, Floats
from workbench.measure.paired import Paired
from workbench.measure.runner import Runner
from workbench.sides.pairing import ByDepth, pair
from workbench.sides.side import Side
from workbench.suites import Position
from workbench.tuning.plan import Plan

Positions = tuple[Position, ...]


@dataclass(frozen=True)
class SideBySide:
    positions: Sequence[Position]
    counts: ByDepth
    base: ByDepth
    paired: Paired


class Measurer:
    def __init__(self, plan: Plan, runner: Runner) -> None:
        self.plan = plan
        self.runner = runner
        self.is_timed = "time" in plan.objective
        self.budget_hits: set[str] = set()  # the positions' names
        self.short: set[str] = set()  # those in which a search ended short
        self._starts: dict[Positions, ByDepth] = {}

    def logs(self, paired: Paired) -> Floats:
        """Each position's log ratio, in the study's objective."""
        return paired.time_logs if self.plan.objective == "time" else paired.logs

    def cost(self, paired: Paired) -> Estimate:
        return paired.estimate(self.logs(paired))

    def search(
        self, sides: Sequence[Side], positions: Sequence[Position], depths: Sequence[int] = (), **how: bool
    ) -> list[ByDepth]:
        depths = depths or self.plan.depths
        rows = self.runner.run_all([(side.searcher, depth) for side in sides for depth in depths], positions, **how)
        for counts in rows:
            self.short.update(at.id for at, count in zip(positions, counts, strict=True) if count.is_short)
            self.budget_hits.update(at.id for at, count in zip(positions, counts, strict=True) if count.budget_hit)
        return [rows[first : first + len(depths)] for first in range(0, len(rows), len(depths))]

    def side_by_side(
        self,
        side: Side,
        baseline: Side,
        positions: Sequence[Position],
        depths: Sequence[int] = (),
        *,
        timed: bool = False,
        progress: bool = True,
    ) -> SideBySide:
        """Search both in turns, so that their times compare."""
        sides = [side] if side is baseline else [side, baseline]
        found = self.search(sides, positions, depths, cache=not (timed or self.is_timed), progress=progress)
        return SideBySide(positions, found[0], found[-1], pair(side, found[0], baseline, found[-1], positions))

    def against_start(self, side: Side, positions: Positions, *, cache: bool = True) -> Paired:
        """For the positions that a study returns to. The start's nodes there are counted once."""
        start = self.plan.start
        if self.is_timed:
            return self.side_by_side(side, start, positions, progress=False).paired
        if positions not in self._starts:
            [self._starts[positions]] = self.search([start], positions, progress=False)
        base = counts = self._starts[positions]
        if side is not start:
            [counts] = self.search([side.for_trials()], positions, cache=cache, progress=False, alike=True)
        return pair(side, counts, start, base, positions)
