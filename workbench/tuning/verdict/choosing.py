"""Choosing the winner. The method names some finalists, and the validation set picks among them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from optuna.trial import FrozenTrial

from workbench.errors import SideFailed
from workbench.measure.paired import Paired
from workbench.tuning.findings import Finalist
from workbench.tuning.methods.measuring import Measurer
from workbench.tuning.methods.trial_notes import notes_of
from workbench.tuning.methods.tried import Tried
from workbench.tuning.spec import Objective


def _finalist(measurer: Measurer, trial: FrozenTrial, on_validation: Paired) -> Finalist:
    train = notes_of(trial).train_ratio
    assert train is not None  # every complete trial has one
    finalist = Finalist(*measurer.cost(on_validation).arguments, trial=trial.number, train=train)
    if measurer.plan.objective != Objective.NODES_AND_TIME:
        return finalist
    time = on_validation.time
    return replace(finalist, train_time=trial.values[1], time_ratio=time.ratio, time_verdict=time.verdict)


def finalists(measurer: Measurer, tried: Tried) -> list[Finalist]:
    """Measure the finalists on the validation set. One whose values break the engine there is out."""
    found = []
    for number, point in tried.finalists.items():
        measurer.on_validation({})  # a failure of the start itself ends the study
        with suppress(SideFailed):
            found.append(_finalist(measurer, tried.trials[number], measurer.on_validation(point)))
    return found


def winner(finalists: Sequence[Finalist], select: str) -> int:
    """Return the number of the winning trial, or 0 for the start. A winner must beat the start on the training set too.

    A finalist that is clearly slower than the start wins only if no other one gains.
    """

    def ratio_of(finalist: Finalist) -> float:
        return finalist.train if select == "train" else finalist.ratio

    gaining = [finalist for finalist in finalists if finalist.train < 1 and ratio_of(finalist) < 1]
    if not gaining:
        return 0
    quick = [finalist for finalist in gaining if not finalist.is_clearly_slower]
    return min(quick or gaining, key=ratio_of).trial
