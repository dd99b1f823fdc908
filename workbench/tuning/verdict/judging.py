"""The one look at the test set, once the winner is fixed."""

from dataclasses import replace
from typing import TYPE_CHECKING

from workbench.kernel.constants import MAX_DEPTH
from workbench.measure.estimates import Estimate
from workbench.rows import Row, frame_of
from workbench.sides.side import Side
from workbench.suites import PHASES
from workbench.tuning.findings import AtDepth, InPhase, OnTest, Reference
from workbench.tuning.methods.measuring import Measurer
from workbench.tuning.planning.splits import first, mixed

if TYPE_CHECKING:
    from pandas import DataFrame

TIE_SEEDS = (987_654_321, 876_543_219)


class LookAtTest:
    """The constructor searches the test set with the winner and the start. Each method gives one of the findings."""

    def __init__(self, measurer: Measurer, best: Side) -> None:
        self.measurer = measurer
        self.plan = measurer.plan
        self.best = best
        self.positions = self.plan.sets["test"].positions
        self.test = measurer.side_by_side(best, self.plan.start, self.positions, timed=True)

    def _search(self, side: Side, baseline: Side, size: int | None = None, depths: tuple[int, ...] = ()) -> Estimate:
        """Measure a side against a baseline, on a sample of `size` test positions or else on all."""
        positions = list(self.positions)
        if size is not None:
            positions = first(mixed(positions, self.plan.spec.seed), size, self.plan.whole_games)
        return self.measurer.cost(self.measurer.side_by_side(side, baseline, positions, depths).paired)

    def whole(self) -> OnTest:
        paired = self.test.paired
        time = paired.time
        return OnTest(
            *self.measurer.cost(paired).arguments,
            nodes_ratio=paired.nodes.ratio,
            total_ratio=paired.total_ratio,
            time_ratio=time.ratio if time.ratio > 0 else None,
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
        """Search samples of the test set at greater depths than the winner was tuned at."""
        if self.best is self.plan.start:
            return []
        estimates = []
        for depth, size in enumerate(self.plan.transfer, max(self.plan.depths) + 1):
            if size and depth <= MAX_DEPTH:
                estimate = self._search(self.best, self.plan.start, size, (depth,))
                estimates.append(AtDepth(*estimate.arguments, depth=depth))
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
