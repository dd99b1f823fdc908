"""Where a study stands, and how that is shown. It follows from the recorded trials alone, also after a resume."""

import math
from datetime import timedelta
from typing import Any

from optuna.trial import FrozenTrial, TrialState

from workbench.tuning.attribution import MAX_TRIES
from workbench.tuning.plan import Plan
from workbench.tuning.samplers import loss

BRANCHING, PRUNED_BRANCHING = 4.5, 2  # about what one more ply costs an exact search, and any other


class Standing:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.trials, self.seconds, self.searches = plan, 0, 0.0, 0
        self.incumbent: FrozenTrial | None = None  # the best on train
        self.curve: list[dict[str, Any]] = []  # the checks of incumbents on validation
        self.best_check: dict[str, Any] = {"trial": 0, "incumbent": 0, "ratio": 1.0}

    def leader(self, trial: FrozenTrial) -> FrozenTrial:
        """The incumbent, once this trial is counted."""
        if self.incumbent is None or (trial.state == TrialState.COMPLETE and loss(trial) < loss(self.incumbent)):
            return trial
        return self.incumbent

    def record(self, trial: FrozenTrial) -> None:
        facts = trial.user_attrs
        self.incumbent = self.leader(trial)
        self.trials += 1
        self.seconds += facts["seconds"]
        self.searches += facts["positions"]
        if check := facts.get("validation"):
            self.curve.append(check)
            self.best_check = min(self.best_check, check, key=lambda check: check["ratio"])

    @property
    def _judging_seconds(self) -> float:
        """What the finalists and the look at test should take, by the pace of the trials."""
        experiment, sets = self.plan.experiment, self.plan.sets
        test = len(sets["test"].positions)
        branching = BRANCHING if self.plan.start.exact_search else PRUNED_BRANCHING
        deeper = sum(min(size, test) * branching**plies for plies, size in enumerate(experiment.transfer, 1))
        tries = experiment.finalists + min(2 * len(self.plan.space.names), MAX_TRIES)
        searches = tries * len(sets["validation"].positions) + 3 * min(experiment.ties, test)
        searches += 3 * test * (self.plan.reference is not None)
        return (searches + 2 * (test + deeper)) * self.seconds / max(self.searches, 1)

    @property
    def _budget_left(self) -> float:
        """Up to half of a time budget is kept for the verdict."""
        budget = self.plan.experiment.budget
        return budget - self.seconds - min(self._judging_seconds, budget / 2) if budget else math.inf

    @property
    def seconds_left(self) -> float:
        """Of trials, unless validation stops them sooner."""
        trials = self.plan.experiment.trials
        by_trials = (trials - self.trials) * self.seconds / max(self.trials, 1) if trials else math.inf
        return max(min(by_trials, self._budget_left), 0)

    @property
    def stopped(self) -> str | None:
        """Why no more trials are due, if so."""
        experiment, patience = self.plan.experiment, self.plan.patience
        at_check = self.curve and self.curve[-1]["trial"] == self.trials - 1
        if patience and at_check and self.curve[-1]["trial"] - self.best_check["trial"] >= patience:
            return "patience"
        if experiment.trials and self.trials >= experiment.trials:
            return "trials"
        return "budget" if self.trials > 1 and self._budget_left <= 0 else None

    def __str__(self) -> str:
        trials, left = self.plan.experiment.trials, timedelta(seconds=round(self.seconds_left))
        train = self.incumbent.user_attrs["train_ratio"] if self.incumbent else 1
        return (
            f"trial {self.trials:,}{f' of {trials:,}' if trials else ''}: best so far train {train - 1:+.1%}, "
            f"validation {self.best_check['ratio'] - 1:+.1%}; up to {left} left"
        )
