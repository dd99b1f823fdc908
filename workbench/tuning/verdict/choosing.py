"""Choosing the winner. The best trials on the training set are finalists, and the validation set picks among them."""

import math
from collections.abc import Sequence
from dataclasses import replace

from optuna.trial import FrozenTrial, TrialState

from workbench.decisions.evidence import CLEARLY
from workbench.measure.paired import Paired
from workbench.tuning.findings import Finalist
from workbench.tuning.methods.measuring import Measurer
from workbench.tuning.methods.trial_notes import notes_of
from workbench.tuning.methods.walker import loss
from workbench.tuning.planning.plan import Plan
from workbench.tuning.spec import Objective

MOST_ON_FRONT = 30


def _ranked(plan: Plan, trials: Sequence[FrozenTrial]) -> list[FrozenTrial]:
    """Rank the complete trials, the best first. The start is left out, and so is a trial that repeats a better one."""
    complete = [trial for trial in trials if trial.state == TrialState.COMPLETE]
    by_values: dict[str, FrozenTrial] = {}
    for trial in sorted(complete, key=loss):
        values = sorted(plan.space.plain_values(trial.params).items())
        by_values.setdefault(repr(values), trial)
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


def _numbers_of_finalists(plan: Plan, trials: Sequence[FrozenTrial], best_checked: int) -> list[int]:
    ranked = _ranked(plan, trials)
    if plan.objective == Objective.NODES_AND_TIME:
        return [trial.number for trial in _front(ranked)]
    wanted = plan.spec.finalists if plan.spec.select == "validation" else 1
    numbers = [trial.number for trial in ranked[:wanted]]
    if best_checked and best_checked not in numbers:
        numbers.append(best_checked)
    return sorted(numbers) if plan.climbs else numbers


def _finalist(measurer: Measurer, trial: FrozenTrial, on_validation: Paired) -> Finalist:
    train = notes_of(trial).train_ratio
    assert train is not None  # every complete trial has one
    finalist = Finalist(*measurer.cost(on_validation).arguments, trial=trial.number, train=train)
    if measurer.plan.objective != Objective.NODES_AND_TIME:
        return finalist
    time = on_validation.time
    return replace(finalist, train_time=trial.values[1], time_ratio=time.ratio, time_verdict=time.verdict)


def finalists(measurer: Measurer, trials: Sequence[FrozenTrial], best_checked: int) -> list[Finalist]:
    """Measure the best few trials on the validation set. `best_checked` is the trial that did best there earlier.

    With the sampler `climb`, each finalist has the changes of the one before it, and more. It is marked as needless
    unless those further changes make it clearly better.
    """
    plan = measurer.plan
    found = []
    simpler: Paired | None = None  # the last finalist of `climb` that gained
    for number in _numbers_of_finalists(plan, trials, best_checked):
        trial = trials[number]
        paired = measurer.against_start(plan.trial_side(trial.params), plan.validation)
        finalist = _finalist(measurer, trial, paired)
        if simpler and paired.estimate(paired.logs - simpler.logs).verdict != "better":
            finalist = replace(finalist, needless=True)
        elif plan.climbs and finalist.train < 1 and finalist.ratio < 1:
            simpler = paired
        found.append(finalist)
    return found


def _is_clearly_slower(finalist: Finalist) -> bool:
    return finalist.time_verdict == "worse" and (finalist.time_ratio or 0) > CLEARLY


def winner(finalists: Sequence[Finalist], select: str) -> int:
    """Return the number of the winning trial, or 0 for the start. A winner must beat the start on the training set too.

    A finalist that is clearly slower than the start wins only if no other one gains.
    """

    def ratio_of(finalist: Finalist) -> float:
        return finalist.train if select == "train" else finalist.ratio

    candidates = [finalist for finalist in finalists if not finalist.needless]
    gaining = [finalist for finalist in candidates if finalist.train < 1 and ratio_of(finalist) < 1]
    if not gaining:
        return 0
    quick = [finalist for finalist in gaining if not _is_clearly_slower(finalist)]
    return min(quick or gaining, key=ratio_of).trial
