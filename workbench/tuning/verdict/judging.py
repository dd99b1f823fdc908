"""The one look at the test set, once the winner is fixed."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import noise
from workbench.measure.depths import LogsByDepth
from workbench.measure.estimates import Estimate
from workbench.measure.paired import SearchTally
from workbench.rows import Row, frame_of
from workbench.sides.side import Side
from workbench.suites import PHASES, Position, marks
from workbench.tuning.findings import AtDepth, InPhase, OnTest, Reference
from workbench.tuning.methods.measuring import Measurer, SideBySide
from workbench.tuning.planning.plan import BRANCHING
from workbench.tuning.planning.splits import first, mixed
from workbench.tuning.spec import Objective
from workbench.tuning.verdict.deadline import Deadline

if TYPE_CHECKING:
    from pandas import DataFrame

TIE_SEEDS = (987_654_321, 876_543_219)

# Under a deadline
TEST_SHARE = 0.5  # of the time that is left, for the depths of the tuning
DEEPER_SHARE = 0.5  # for each greater depth
CHECK_SHARE = 0.2  # for the other checks, if there is no greater depth
FIRST_PART = 4  # positions
SAFETY = 0.7  # the share of the positions that seem to fit, which the next part takes


class LookAtTest:
    """The constructor searches the test set with the winner and the start. Each method gives one of the findings.

    A side may come from an earlier study. The positions that chose it there are left out.
    """

    def __init__(self, measurer: Measurer, best: Side, deadline: Deadline, only: Collection[str] = ()) -> None:
        """Under a deadline, each measurement takes the positions that fit. `only` has the ids of those to take."""
        self.measurer = measurer
        self.plan = measurer.plan
        self.best = best
        self.deadline = deadline
        whole_set = self.plan.sets["test"].positions
        self.choosers = set(marks.choosers(best.chosen_on | self.plan.start.chosen_on, whole_set))
        unseen = [position for place, position in enumerate(whole_set) if place not in self.choosers]
        positions = [position for position in unseen or whole_set if not only or position.id in only]
        self._seconds_per_position = 0.0  # in the latest measurement
        share = TEST_SHARE if self.plan.transfer else 1 - CHECK_SHARE
        self.test = self._in_time(best, self.plan.start, positions, deadline.part(share), timed=True)
        self.positions = self.test.positions

    def _in_time(
        self, side: Side, baseline: Side, positions: Sequence[Position], deadline: Deadline, **how: Any
    ) -> SideBySide:
        """Search the positions side by side. Under a deadline, take ever larger parts of them while those fit."""
        if math.isinf(deadline.end):
            return self.measurer.side_by_side(side, baseline, positions, **how)
        waiting = mixed(positions, self.plan.spec.seed)
        began = perf_counter()
        found = None
        size = FIRST_PART
        while waiting and size:
            part = first(waiting, size, self.plan.whole_games)
            waiting = waiting[len(part) :]
            of_part = self.measurer.side_by_side(side, baseline, part, **how)
            found = found + of_part if found else of_part
            self._seconds_per_position = (perf_counter() - began) / len(found.positions)
            fitting = deadline.left / self._seconds_per_position
            size = int(min(2 * len(found.positions), fitting * SAFETY))
        assert found
        return found

    def _sample(self, size: int) -> list[Position]:
        return first(mixed(self.positions, self.plan.spec.seed), size, self.plan.whole_games)

    def _search(self, side: Side, baseline: Side, size: int | None = None) -> Estimate:
        """Measure a side against a baseline, on a sample of `size` test positions or else on all."""
        positions = self.positions if size is None else self._sample(size)
        return self.measurer.cost(self._in_time(side, baseline, positions, self.deadline.part(1 / 3)).paired)

    @cached_property
    def _deeper(self) -> dict[int, SideBySide]:
        """Samples of the test set, searched at each greater depth than the winner was tuned at."""
        if self.best is self.plan.start:
            return {}
        by_depth = {}
        for depth, size in enumerate(self.plan.transfer, max(self.plan.depths) + 1):
            deadline = self.deadline.part(DEEPER_SHARE)
            if FIRST_PART * BRANCHING * self._seconds_per_position > deadline.left:
                break
            if size and depth <= MAX_DEPTH:
                sample = self._sample(size)
                by_depth[depth] = self._in_time(self.best, self.plan.start, sample, deadline, depths=[depth])
        return by_depth

    def over_depths(self) -> LogsByDepth:
        """The winner's cost at every depth, tuned or not."""
        paired = self.test.paired
        logs = {depth: self.measurer.logs(paired.at_depth(row)) for row, depth in enumerate(self.plan.depths)}
        places = {id(position): place for place, position in enumerate(self.positions)}
        for depth, sample in self._deeper.items():
            logs[depth] = np.full(len(self.positions), np.nan)
            logs[depth][[places[id(position)] for position in sample.positions]] = self.measurer.logs(sample.paired)
        if self.plan.objective == Objective.TIME:
            return LogsByDepth(logs, paired.stretches, fixed_error=noise.BETWEEN_RUNS)
        return LogsByDepth(logs, paired.games)

    def searches(self) -> SearchTally:
        return sum((sample.paired.searches for sample in self._deeper.values()), self.test.paired.searches)

    def whole(self) -> OnTest:
        paired = self.test.paired
        time = paired.time
        return OnTest(
            *self.measurer.cost(paired).arguments,
            nodes_ratio=paired.nodes.ratio,
            total_ratio=paired.total_ratio,
            time_ratio=time.ratio if time.ratio > 0 else None,
            time_low=time.low,
            time_high=time.high,
            time_verdict=time.verdict,
        )

    def phases(self) -> list[InPhase]:
        phases = [position.phase for position in self.positions]
        paired = replace(self.test.paired, comparisons=len(set(phases)))
        estimates = []
        for phase in PHASES:
            if places := [place for place, found in enumerate(phases) if found == phase]:
                estimate = self.measurer.cost(paired.at_positions(places))
                estimates.append(InPhase(*estimate.arguments, phase=phase))
        return estimates

    def by_depth(self) -> list[AtDepth]:
        """Empty if the study has a single depth."""
        if len(self.plan.depths) == 1:
            return []
        estimates = []
        for row, depth in enumerate(self.plan.depths):
            estimate = self.measurer.cost(self.test.paired.at_depth(row))
            estimates.append(AtDepth(*estimate.arguments, depth=depth))
        return estimates

    def transfer(self) -> list[AtDepth]:
        estimates = []
        for depth, sample in self._deeper.items():
            estimates.append(AtDepth(*self.measurer.cost(sample.paired).arguments, depth=depth))
        return estimates

    def under_random_ties(self) -> tuple[Estimate | None, Estimate | None]:
        """Measure the start against itself, and the winner against the start, with equal moves in a random order.

        The first shows what luck alone looks like. The second shows whether the gain survives an order of equal moves
        that the tuner could not have learned.
        """
        start = self.plan.start
        size = self.plan.spec.ties
        if not size or not all("tie_seed" in side.searcher.parameters for side in (start, self.best)):
            return None, None
        seed, other_seed = TIE_SEEDS
        seeded_start = start.with_parameters({"tie_seed": seed})
        reseeded_start = start.with_parameters({"tie_seed": other_seed})
        seeded_winner = seeded_start if self.best is start else self.best.with_parameters({"tie_seed": seed})
        return self._search(reseeded_start, seeded_start, size), self._search(seeded_winner, seeded_start, size)

    def reference(self) -> Reference | None:
        side = self.plan.reference
        if side is None:
            return None
        return Reference(side.name, side.identity, self._search(side, self.plan.start), self._search(self.best, side))

    def rows(self) -> "DataFrame":
        """The rows of test.csv. A search that ended short of its depth has none."""
        rows = []
        for depth, starts, bests in zip(self.plan.depths, self.test.base, self.test.counts, strict=True):
            for position, start, best in zip(self.positions, starts, bests, strict=True):
                if start.is_short or best.is_short:
                    continue
                row: Row = {"id": position.id, "fen": position.root_fen, "game": position.game, "phase": position.phase}
                row |= {"depth": depth, "start_nodes": start.nodes, "best_nodes": best.nodes}
                row["ratio"] = max(best.nodes, 1) / max(start.nodes, 1)
                row |= {"start_score": start.score, "best_score": best.score}
                row |= {"start_move": start.best_move, "best_move": best.best_move}
                row |= {"start_seconds": start.seconds, "best_seconds": best.seconds}
                rows.append(row | {"budget_hit": start.budget_hit or best.budget_hit})
        return frame_of(rows).astype({"start_score": "Int64", "best_score": "Int64"}).round(6)
