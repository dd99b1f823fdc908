"""The one look at test, once the winner is fixed."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from workbench.kernel.constants import MAX_DEPTH
from workbench.measure.estimates import Figures
from workbench.rows import Row, frame_of
from workbench.sides.side import Side
from workbench.suites import PHASES, Position
from workbench.tuning.measuring import Measurer, SideBySide
from workbench.tuning.splits import first, mixed

if TYPE_CHECKING:
    from pandas import DataFrame

TIE_SEEDS = (987_654_321, 876_543_219)


class Judge:
    def __init__(self, measurer: Measurer, best: Side) -> None:
        self.measurer = measurer
        self.plan = measurer.plan
        self.best = best
        self.positions = self.plan.sets["test"].positions
        self.test: SideBySide = measurer.side_by_side(best, self.plan.start, self.positions, timed=True)

    def _sample(self, size: int) -> list[Position]:
        return first(mixed(self.positions, self.plan.spec.seed), size, self.plan.whole_games)

    def _figures(self, side: Side, baseline: Side, size: int | None = None, depths: tuple[int, ...] = ()) -> Figures:
        positions = self.positions if size is None else self._sample(size)
        return self.measurer.cost(self.measurer.side_by_side(side, baseline, positions, depths).paired).figures

    def _whole(self) -> dict[str, Any]:
        paired = self.test.paired
        return dict(self.measurer.cost(paired).figures) | {
            "nodes_ratio": paired.nodes.ratio,
            "total_ratio": paired.total_ratio,
            "time_ratio": paired.time.ratio if paired.time.ratio > 0 else None,
            "time_verdict": paired.time.verdict,
        }

    def _phases(self) -> Iterator[Row]:
        phases = [position.phase for position in self.positions]
        paired = replace(self.test.paired, comparisons=len(set(phases)))
        for phase in filter(phases.__contains__, PHASES):
            places = [place for place, own in enumerate(phases) if own == phase]
            yield {"phase": phase, **self.measurer.cost(paired.at_positions(places)).figures}

    def _by_depth(self) -> Iterator[Row]:
        for row, depth in enumerate(self.plan.depths) if len(self.plan.depths) > 1 else ():
            yield {"depth": depth, **self.measurer.cost(self.test.paired.at_depth(row)).figures}

    def _transfer(self) -> Iterator[Row]:
        for depth, size in enumerate(self.plan.transfer, max(self.plan.depths) + 1):
            if size and depth <= MAX_DEPTH and self.best is not self.plan.start:
                yield {"depth": depth, **self._figures(self.best, self.plan.start, size, (depth,))}

    def _ties(self) -> dict[str, Figures | None]:
        """What luck alone looks like, and whether the gain survives ties that the tuner could not have learned."""
        start = self.plan.start
        size = self.plan.spec.ties
        if not size or not all("tie_seed" in side.searcher.parameters for side in (start, self.best)):
            return {"noise_floor": None, "random_ties": None}
        shuffled, reshuffled = (start.with_parameters({"tie_seed": seed}) for seed in TIE_SEEDS)
        winner = shuffled if self.best is start else self.best.with_parameters({"tie_seed": TIE_SEEDS[0]})
        return {
            "noise_floor": self._figures(reshuffled, shuffled, size),
            "random_ties": self._figures(winner, shuffled, size),
        }

    def _reference(self) -> dict[str, Any] | None:
        reference = self.plan.reference
        if reference is None:
            return None
        return {
            "name": reference.name,
            "key": reference.identity,
            "against_start": self._figures(reference, self.plan.start),
            "winner_against": self._figures(self.best, reference),
        }

    def facts(self) -> dict[str, Any]:
        """All that the summary says of test."""
        found = {"test": self._whole(), "phases": list(self._phases()), "transfer": list(self._transfer())}
        return found | {"by_depth": list(self._by_depth())} | self._ties() | {"reference": self._reference()}

    def rows(self) -> "DataFrame":
        rows = []
        for depth, starts, bests in zip(self.plan.depths, self.test.base, self.test.counts, strict=True):
            for position, start, best in zip(self.positions, starts, bests, strict=True):
                row: Row = {"id": position.id, "fen": position.root_fen, "game": position.game, "phase": position.phase}
                row |= {"depth": depth, "start_nodes": start.nodes, "best_nodes": best.nodes}
                if start.is_short or best.is_short:
                    continue
                row["ratio"] = max(best.nodes, 1) / max(start.nodes, 1)
                row |= {"start_score": start.score, "best_score": best.score}
                row |= {"start_move": start.best_move, "best_move": best.best_move}
                row |= {"start_seconds": start.seconds, "best_seconds": best.seconds}
                rows.append(row | {"budget_hit": start.budget_hit or best.budget_hit})
        return frame_of(rows).astype({"start_score": "Int64", "best_score": "Int64"}).round(6)
