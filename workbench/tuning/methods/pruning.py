"""Our pruner. Train is searched in up to 16 parts, and a trial reports its ratio so far after each."""

import math
from collections.abc import Mapping

import numpy as np
from optuna import Study
from optuna.pruners import BasePruner
from optuna.trial import FrozenTrial

from workbench.measure.estimates import Floats, estimate
from workbench.tuning.methods.trial_notes import loss

LEAST_PARTS = 4


def _logs_by_part(reports: Mapping[int, float]) -> Floats:
    """Each part's own mean log ratio, from the ratios so far by the number of positions."""
    steps = np.array([0, *reports])
    sums = np.array([0, *(step * math.log(ratio) for step, ratio in reports.items())])
    return np.diff(sums) / np.diff(steps)


class BehindPruner(BasePruner):
    """Gives up a trial whose 95% interval, part by part against the best trial, lies wholly behind it."""

    def prune(self, study: Study, trial: FrozenTrial) -> bool:
        reports = trial.intermediate_values
        if len(reports) < LEAST_PARTS:
            return False
        leader = min(study.get_trials(deepcopy=False), key=loss)
        best = leader.intermediate_values if loss(leader) < 1 else dict.fromkeys(reports, 1.0)  # or else the start
        if not reports.keys() <= best.keys():
            return False
        gaps = _logs_by_part(reports) - _logs_by_part({step: best[step] for step in reports})
        return estimate(gaps, range(len(gaps))).verdict == "worse"
