"""Where a study by an Optuna sampler stands: what it has spent, which trial leads, and whether it should stop.

All this follows from the recorded trials alone, so it is the same after a resume.
"""

import math
from datetime import timedelta

from optuna.trial import FrozenTrial

from workbench.tuning.findings import Check, StopReason
from workbench.tuning.methods.trial_notes import loss, notes_of
from workbench.tuning.planning.plan import Plan
from workbench.tuning.spec import USUAL_TRIALS

AT_THE_START = Check(trial=0, incumbent=0, train=1.0, ratio=1.0, low=None, high=None)


class Standing:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.most_searches = plan.spec.searches
        self.trials = 0
        self.seconds = 0.0
        self.positions = 0  # that the trials have searched
        self.incumbent: FrozenTrial | None = None  # the best trial on the training set
        self.curve: list[Check] = []  # the checks of incumbents on the validation set
        self._best_check = AT_THE_START

    def leader(self, trial: FrozenTrial) -> FrozenTrial:
        """Say which trial will be the incumbent, once this one is recorded."""
        return trial if self.incumbent is None or loss(trial) < loss(self.incumbent) else self.incumbent

    def record(self, trial: FrozenTrial) -> None:
        notes = notes_of(trial)
        self.incumbent = self.leader(trial)
        self.trials += 1
        self.seconds += notes.seconds
        self.positions += notes.positions
        if check := notes.validation:
            self.curve.append(check)
            if check.ratio < self._best_check.ratio:
                self._best_check = check

    @property
    def best_checked(self) -> int:
        """The number of the trial that did best at a check; 0 if none beat the start."""
        return self._best_check.incumbent

    @property
    def most_trials(self) -> int | None:
        spec = self.plan.spec
        return spec.trials or (None if spec.budget or self.most_searches else USUAL_TRIALS)

    @property
    def _searches_left(self) -> float:
        """The searches that trials may still spend. Those that the finalists will need are set aside."""
        checked = {check.incumbent for check in self.curve} | {0}
        sides = len(checked) + self.plan.spec.finalists
        spent = (self.positions + sides * len(self.plan.validation)) * len(self.plan.depths)
        return (self.most_searches or math.inf) - spent

    @property
    def is_check_due(self) -> bool:
        """Whether a check follows the next trial. The checks should cost about a quarter of what the trials do."""
        every = math.ceil(4 * len(self.plan.validation) / len(self.plan.train))
        every = min(max(every, 10), 50)
        return self.trials % every == 0

    @property
    def _budget_left(self) -> float:
        """The seconds that trials may still spend."""
        return self.plan.seconds_for_trials - self.seconds

    @property
    def seconds_left(self) -> float:
        """Estimate how long the trials will still take, unless the study loses patience sooner."""
        most = self.most_trials
        by_trials = (most - self.trials) * self.seconds / max(self.trials, 1) if most else math.inf
        seconds_per_position = (self.seconds or 1) / max(self.positions, 1)
        by_searches = self._searches_left / len(self.plan.depths) * seconds_per_position
        return max(min(by_trials, by_searches, self._budget_left), 0)

    @property
    def _has_lost_patience(self) -> bool:
        patience = self.plan.spec.patience
        if patience is None:
            patience = max(100, 20 * len(self.plan.space.axes))
        last_trial = self.trials - 1
        is_at_a_check = bool(self.curve) and self.curve[-1].trial == last_trial
        return patience > 0 and is_at_a_check and last_trial - self._best_check.trial >= patience

    @property
    def stop_reason(self) -> StopReason | None:
        """Why no more trials are due. None while some are."""
        if self._has_lost_patience:
            return "patience"
        if self.trials >= (self.most_trials or math.inf):
            return "trials"
        one_more = (len(self.plan.train) + len(self.plan.validation)) * len(self.plan.depths)  # a trial and its check
        if self.trials and self._searches_left < one_more:
            return "searches"
        return "budget" if self.trials > 1 and self._budget_left <= 0 else None

    def __str__(self) -> str:
        left = timedelta(seconds=round(self.seconds_left))
        of_all = f" of {self.most_trials:,}" if self.most_trials else ""
        train = (self.incumbent and notes_of(self.incumbent).train_ratio) or 1
        is_checked = any(check.incumbent for check in self.curve)
        validation = f", {self._best_check.ratio - 1:+.1%} on validation" if is_checked else ""
        return f"trial {self.trials:,}{of_all}: best so far {train - 1:+.1%} on train{validation}; up to {left} left"
