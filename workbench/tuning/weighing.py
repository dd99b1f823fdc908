"""The objective that Optuna minimises: a trial's cost on train, as a ratio to the start's."""

import math
from collections.abc import Sequence
from itertools import pairwise

import optuna
from optuna.pruners import WilcoxonPruner
from optuna.trial import Trial

from workbench.errors import InputError
from workbench.measure.estimates import clusters
from workbench.measure.paired import Paired
from workbench.sides.side import Side
from workbench.suites import Position
from workbench.tuning.measuring import Measurer, Positions
from workbench.tuning.splits import mixed

MOST_PARTS = 16
LEAST_PART = 12  # positions
DIGITS = 9  # of a value


class Misfit(Exception):
    """A trial's values are each in range, but do not fit together. Only that trial fails."""


def parts_of(positions: Sequence[Position]) -> list[Positions]:
    """In pieces of about one size, cut between games."""
    games = clusters(positions)
    between = [at for at in range(1, len(games)) if games[at] != games[at - 1]]
    parts = min(MOST_PARTS, len(games) // LEAST_PART)
    cuts = {next((at for at in between if at >= number * len(games) / parts), 0) for number in range(1, parts)}
    return [tuple(positions[first:end]) for first, end in pairwise(sorted({0, *cuts, len(games)}))]


class Weigher:
    def __init__(self, measurer: Measurer) -> None:
        self.measurer = measurer
        self.plan = measurer.plan
        self.train = mixed(self.plan.sets["train"].positions, self.plan.spec.seed)
        self.parts = parts_of(self.train)

    def side_of(self, trial: Trial) -> Side:
        try:
            return self.plan.side(trial.params)
        except InputError as error:
            trial.set_user_attr("positions", 0)
            trial.set_user_attr("error", str(error))
            raise Misfit from None

    def _ratio(self, paired: Paired) -> float:
        return round(math.exp(self.measurer.logs(paired).mean()), DIGITS)

    def _note(self, trial: Trial, paired: Paired) -> None:
        trial.set_user_attr("train_ratio", self._ratio(paired))
        trial.set_user_attr("train", dict(self.measurer.cost(paired).figures))
        trial.set_user_attr("positions", len(paired.games))

    def _in_parts(self, trial: Trial, side: Side) -> Paired:
        """It reports after each part. Optuna's `WilcoxonPruner` is told that part's own ratio, as it expects."""
        so_far = None
        for part in self.parts:
            own = self.measurer.against_start(side, part, cache=False)
            so_far = so_far + own if so_far else own
            told = own if isinstance(trial.study.pruner, WilcoxonPruner) else so_far
            trial.report(self._ratio(told), len(so_far.games))
            if part is not self.parts[-1] and trial.number and trial.should_prune():
                self._note(trial, so_far)
                raise optuna.TrialPruned
        assert so_far
        return so_far

    def whole(self, trial: Trial) -> list[float]:
        """Its value in each objective. With two, Optuna takes no report on the way."""
        side = self.side_of(trial)
        if self.plan.objective != "nodes,time":
            self._note(trial, paired := self._in_parts(trial, side))
            return [self._ratio(paired)]
        self._note(trial, paired := self.measurer.against_start(side, tuple(self.train)))
        return [self._ratio(paired), round(paired.time.ratio, DIGITS)]
