"""A study's searches: candidates against the start, position by position."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.measure.estimates import Estimate, Floats
from workbench.measure.paired import Paired
from workbench.measure.runner import Runner
from workbench.sides.pairing import ByDepth, pair
from workbench.sides.side import Side
from workbench.suites import Position
from workbench.tuning.planning.plan import Plan
from workbench.tuning.spaces.space import Point
from workbench.tuning.spec import Objective

Positions = tuple[Position, ...]


@dataclass(frozen=True)
class SideBySide:
    positions: Sequence[Position]
    counts: ByDepth  # the side's
    base: ByDepth  # the baseline's
    paired: Paired

    def __add__(self, other: "SideBySide") -> "SideBySide":
        """On the positions of both."""
        counts = [[*first, *second] for first, second in zip(self.counts, other.counts, strict=True)]
        base = [[*first, *second] for first, second in zip(self.base, other.base, strict=True)]
        return SideBySide([*self.positions, *other.positions], counts, base, self.paired + other.paired)


class Measurer:
    def __init__(self, plan: Plan, runner: Runner) -> None:
        self.plan = plan
        self.runner = runner
        self.is_timed = plan.objective in (Objective.TIME, Objective.NODES_AND_TIME)
        self.budget_hits: set[str] = set()  # the positions' names
        self.short: set[str] = set()  # those in which a search ended short
        self._starts: dict[Positions, ByDepth] = {}
        self._on_validation: dict[str, Paired] = {}  # by a point's key

    def logs(self, paired: Paired) -> Floats:
        """Each position's log ratio, in the study's objective."""
        return paired.time_logs if self.plan.objective == Objective.TIME else paired.logs

    def cost(self, paired: Paired) -> Estimate:
        """The ratio in the study's objective: of nodes, or of time."""
        return paired.time_per_position if self.plan.objective == Objective.TIME else paired.nodes

    def cost_against_start(self, side: Side, positions: Positions) -> Estimate:
        return self.cost(self.against_start(side, positions))

    def on_validation(self, point: Point) -> Paired:
        """Pair a point with the start on the validation set. No point is searched there twice."""
        key = self.plan.space.key(point)
        if key not in self._on_validation:
            self._on_validation[key] = self.against_start(self.plan.trial_side(point), self.plan.validation)
        return self._on_validation[key]

    def take_budget_hits(self) -> list[str]:
        """Name the positions that have hit the node budget since the last call."""
        names = sorted(self.budget_hits)
        self.budget_hits.clear()
        return names

    def search(
        self, sides: Sequence[Side], positions: Sequence[Position], depths: Sequence[int] = (), **how: bool
    ) -> list[ByDepth]:
        """Search the positions with each side, by default at the study's depths. `how` goes to `Runner.run_all`."""
        depths = depths or self.plan.depths
        rows = self.runner.run_all([(side.searcher, depth) for side in sides for depth in depths], positions, **how)
        for counts in rows:
            for position, count in zip(positions, counts, strict=True):
                if count.is_short:
                    self.short.add(position.id)
                if count.budget_hit:
                    self.budget_hits.add(position.id)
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
        """Pair a side with the start, on positions that a study returns to. The start is searched there only once."""
        start = self.plan.start
        if self.is_timed:
            return self.side_by_side(side, start, positions, progress=False).paired
        if positions not in self._starts:
            [self._starts[positions]] = self.search([start], positions, progress=False)
        base = self._starts[positions]
        counts = base
        if side is not start:
            [counts] = self.search([side.for_trials()], positions, cache=cache, progress=False, alike=True)
        return pair(side, counts, start, base, positions)
