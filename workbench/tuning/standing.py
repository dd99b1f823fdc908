"""Where a study stands, and how that is shown. It follows from the recorded trials alone, also after a resume."""

import math
from datetime import timedelta
from typing import Any

from optuna.trial import FrozenTrial

from workbench.tuning.attribution import MAX_TRIES
from workbench.tuning.plan import Plan
from workbench.tuning.spec import USUAL_TRIALS
from workbench.tuning.walker import loss

BRANCHING, PRUNED_BRANCHING = 4.5, 2  # about what one more ply costs an exact search, and any other


def judging_positions(plan: Plan) -> float:
    """What the finalists and the look at test cost, in positions at the tuning depths."""
    test = len(plan.sets["test"].positions)
    branching = BRANCHING if plan.start.searcher.exact_search else PRUNED_BRANCHING
    deeper = sum(min(size, test) * branching**plies for plies, size in enumerate(plan.transfer, 1))
    tries = plan.spec.finalists + min(2 * len(plan.space.names), MAX_TRIES)
    reference = 3 * test if plan.reference else 0
    return tries * len(plan.validation) + 2 * (test + deeper) + 3 * min(plan.spec.ties, test) + reference


class Standing:
    def __init__(self, plan: Plan, searches: int | None) -> None:
        self.plan = plan
        self.most_searches = searches
        self.trials = 0
        self.seconds = 0.0
        self.positions = 0  # that the trials have searched
        self.incumbent: FrozenTrial | None = None  # the best on train
        self.curve: list[dict[str, Any]] = []  # the checks of incumbents on validation
        self.best_check: dict[str, Any] = {"trial": 0, "incumbent": 0, "ratio": 1.0}

    def leader(self, trial: FrozenTrial) -> FrozenTrial:
        """The incumbent, once this trial is counted."""
        return trial if self.incumbent is None or loss(trial) < loss(self.incumbent) else self.incumbent

    def record(self, trial: FrozenTrial) -> None:
        self.incumbent = self.leader(trial)
        self.trials += 1
        self.seconds += trial.user_attrs["seconds"]
        self.positions += trial.user_attrs["positions"]
        if check := trial.user_attrs.get("validation"):
            self.curve.append(check)
            self.best_check = min(self.best_check, check, key=lambda own: own["ratio"])

    @property
    def most_trials(self) -> int | None:
        spec = self.plan.spec
        return spec.trials or (None if spec.budget or self.most_searches else USUAL_TRIALS)

    @property
    def _searches_left(self) -> float:
        """Less those that the finalists will need."""
        checked = len({check["incumbent"] for check in self.curve} | {0})
        sides = checked + (2 if self.plan.climbs else self.plan.spec.finalists)
        spent = (self.positions + sides * len(self.plan.validation)) * len(self.plan.depths)
        return (self.most_searches or math.inf) - spent

    @property
    def is_check_due(self) -> bool:
        """Checks on validation should cost about a quarter of what the trials do."""
        every = math.ceil(4 * len(self.plan.validation) / self.plan.train_size)
        return not self.plan.climbs and self.trials % min(max(every, 10), 50) == 0

    @property
    def _budget_left(self) -> float:
        """Up to half of a time budget is kept for the verdict."""
        budget = float(self.plan.spec.budget or math.inf)
        judging = judging_positions(self.plan) * self.seconds / max(self.positions, 1)
        return budget - self.seconds - min(judging, budget / 2)

    @property
    def seconds_left(self) -> float:
        """Of trials, unless validation stops them sooner."""
        most = self.most_trials
        by_trials = (most - self.trials) * self.seconds / max(self.trials, 1) if most else math.inf
        by_searches = self._searches_left / len(self.plan.depths) * (self.seconds or 1) / max(self.positions, 1)
        return max(min(by_trials, by_searches, self._budget_left), 0)

    @property
    def _has_lost_patience(self) -> bool:
        patience = self.plan.spec.patience
        if patience is None:
            patience = max(100, 20 * len(self.plan.space.axes))
        is_at_a_check = bool(self.curve) and self.curve[-1]["trial"] == self.trials - 1
        return bool(patience) and is_at_a_check and self.trials - 1 - self.best_check["trial"] >= patience

    @property
    def stopped(self) -> str | None:
        """Why no more trials are due, if so."""
        if self._has_lost_patience:
            return "patience"
        if self.trials >= (self.most_trials or math.inf):
            return "trials"
        if self.plan.climbs:  # it keeps to its budget by itself
            return None
        if self.trials and self._searches_left < (self.plan.train_size + len(self.plan.validation)) * len(
            self.plan.depths
        ):
            return "searches"
        return "budget" if self.trials > 1 and self._budget_left <= 0 else None

    def __str__(self) -> str:
        left = timedelta(seconds=round(self.seconds_left))
        if self.plan.climbs:
            return f"{self.positions * len(self.plan.depths):,} of {self.most_searches:,} searches; about {left} left"
        of_all = f" of {self.most_trials:,}" if self.most_trials else ""
        train = self.incumbent.user_attrs["train_ratio"] if self.incumbent else 1
        is_checked = any(check["incumbent"] for check in self.curve)
        validation = f", validation {self.best_check['ratio'] - 1:+.1%}" if is_checked else ""
        return f"trial {self.trials:,}{of_all}: best so far train {train - 1:+.1%}{validation}; up to {left} left"
