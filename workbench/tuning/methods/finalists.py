"""Which of an Optuna sampler's trials go to the validation set."""

import math
from collections.abc import Sequence

from optuna.trial import FrozenTrial

from workbench.tuning.methods.trial_notes import loss
from workbench.tuning.planning.plan import Plan
from workbench.tuning.spec import Objective

MOST_ON_FRONT = 30


def _ranked(plan: Plan, trials: Sequence[FrozenTrial]) -> list[FrozenTrial]:
    """Rank the trials that can win, the best first. The start is left out, and so is a repeat of a better trial."""
    complete = [trial for trial in trials if loss(trial) < math.inf]
    by_values: dict[str, FrozenTrial] = {}
    for trial in sorted(complete, key=loss):
        by_values.setdefault(plan.space.key(trial.params), trial)
    return [trial for trial in by_values.values() if trial.number]


def _front(ranked: Sequence[FrozenTrial]) -> list[FrozenTrial]:
    """Keep the trials that no other beats in both nodes and time, thinned out to `MOST_ON_FRONT`."""
    front: list[FrozenTrial] = []
    for trial in ranked:
        is_quickest_so_far = not front or trial.values[1] < front[-1].values[1]
        if is_quickest_so_far:
            front.append(trial)
    stride = max(math.ceil(len(front) / MOST_ON_FRONT), 1)
    return front[::stride]


def numbers_of_finalists(plan: Plan, trials: Sequence[FrozenTrial], best_checked: int) -> list[int]:
    """`best_checked` is the trial that did best at an earlier check on the validation set."""
    ranked = _ranked(plan, trials)
    if plan.objective == Objective.NODES_AND_TIME:
        return [trial.number for trial in _front(ranked)]
    wanted = plan.spec.finalists if plan.spec.select == "validation" else 1
    numbers = [trial.number for trial in ranked[:wanted]]
    if best_checked and best_checked not in numbers:
        numbers.append(best_checked)
    return numbers
