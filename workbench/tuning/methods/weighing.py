"""Weighing a trial of an Optuna sampler. It searches the training set, and its value is its ratio to the start."""

from collections.abc import Sequence
from itertools import pairwise

import optuna
from optuna.pruners import BasePruner, WilcoxonPruner
from optuna.trial import Trial

from workbench.errors import InputError, SideFailed
from workbench.measure.estimates import clusters
from workbench.measure.paired import Paired
from workbench.sides.side import Side
from workbench.suites import Position
from workbench.tuning.methods.measuring import Measurer, Positions
from workbench.tuning.methods.trial_notes import DIGITS, TrialNotes, add_notes
from workbench.tuning.spaces.function_space import FunctionSpace
from workbench.tuning.spaces.space import Point
from workbench.tuning.spec import Objective

MOST_PARTS = 16
LEAST_PART = 12  # positions


class Misfit(Exception):
    """A trial's values do not fit together, do not build, or break the engine. Only that trial fails."""


def _wants_each_part(pruner: BasePruner) -> bool:
    """`WilcoxonPruner` takes a report for each part alone, also when it is wrapped. Others take the ratio so far."""
    return isinstance(getattr(pruner, "_wrapped_pruner", pruner), WilcoxonPruner)


def parts_of(positions: Sequence[Position]) -> list[Positions]:
    """Cut the positions into parts of about one size, after each of which a trial can be pruned. No game is cut."""
    games = clusters(positions)
    game_starts = [place for place in range(1, len(games)) if games[place] != games[place - 1]]
    parts = min(MOST_PARTS, len(games) // LEAST_PART)
    cuts = {0, len(games)}
    for number in range(1, parts):
        even_cut = number * len(games) / parts
        cuts.add(next((start for start in game_starts if start >= even_cut), 0))
    return [tuple(positions[start:end]) for start, end in pairwise(sorted(cuts))]


class Weigher:
    def __init__(self, measurer: Measurer) -> None:
        self.measurer = measurer
        self.plan = measurer.plan
        self.parts = parts_of(self.plan.train)

    def weigh(self, trial: Trial, point: Point) -> list[float]:
        """Return the trial's value in each objective."""
        try:
            if point and isinstance(self.plan.space, FunctionSpace):
                self.plan.space.note(trial, self.plan.train, self.plan.spot_depth)
            side = self.plan.trial_side(point)
        except InputError as error:
            raise self._misfit(trial, error) from None
        try:
            return self._values(trial, side)
        except SideFailed as error:
            if side is self.plan.start:
                raise
            raise self._misfit(trial, error) from None

    def _misfit(self, trial: Trial, error: InputError) -> Misfit:
        add_notes(trial, TrialNotes(error=str(error)))
        return Misfit()

    def _values(self, trial: Trial, side: Side) -> list[float]:
        if self.plan.objective == Objective.NODES_AND_TIME:  # Optuna cannot prune a study that has two objectives
            paired = self.measurer.against_start(side, self.plan.train)
            self._note(trial, paired)
            return [self._ratio(paired), round(paired.time.ratio, DIGITS)]
        paired = self._in_parts(trial, side)
        self._note(trial, paired)
        return [self._ratio(paired)]

    def _ratio(self, paired: Paired) -> float:
        return round(self.measurer.cost(paired).ratio, DIGITS)

    def _note(self, trial: Trial, paired: Paired) -> None:
        train = self.measurer.cost(paired)
        add_notes(trial, TrialNotes(positions=paired.size, train=train, train_ratio=self._ratio(paired)))

    def _in_parts(self, trial: Trial, side: Side) -> Paired:
        """Search the training set part by part, and let the pruner end the trial after any part but the last."""
        wants_each_part = _wants_each_part(trial.study.pruner)
        so_far = None
        for part in self.parts:
            of_part = self.measurer.against_start(side, part, cache=False)
            so_far = so_far + of_part if so_far else of_part
            trial.report(self._ratio(of_part if wants_each_part else so_far), so_far.size)
            if part is not self.parts[-1] and trial.should_prune() and side is not self.plan.start:
                if wants_each_part:  # Optuna takes a pruned trial's last report as its value
                    trial.report(self._ratio(so_far), so_far.size + 1)
                self._note(trial, so_far)
                raise optuna.TrialPruned
        assert so_far
        return so_far
