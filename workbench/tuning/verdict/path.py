"""The end of a study that grows an order. The validation set measures each step again, and says where the path ends."""

import math
from typing import NamedTuple

import numpy as np

from workbench.measure.paired import Paired
from workbench.sides.pairing import pair
from workbench.tuning.findings import Finalist, PassedOver, PathStep
from workbench.tuning.methods.measuring import Measurer
from workbench.tuning.methods.trial_notes import loss
from workbench.tuning.methods.tried import Tried
from workbench.tuning.spaces.growth_space import GrowthSpace

BEYOND_THE_END = "it gained on the training set, but on the validation set the path is better without it"


class GrownPath(NamedTuple):
    winner: int  # a trial's number
    finalists: list[Finalist]  # the orderer after each step
    steps: list[PathStep]  # up to the winner
    passed_over: list[PassedOver]


def _cost(paired: Paired) -> float:
    """A path may not end where it is clearly slower than the start."""
    return (
        math.inf if paired.time_per_position.verdict == "worse" else float(np.nanmean(paired.logs + paired.time_logs))
    )


def grown_path(measurer: Measurer, space: GrowthSpace, tried: Tried) -> GrownPath:
    plan = measurer.plan
    positions = plan.validation
    sides = [plan.start, *map(plan.side, tried.finalists.values())]
    counts = measurer.search(sides, positions, cache=False) if tried.finalists else []
    finalists = []
    steps = []
    costs = [0.0]
    for place, (number, point) in enumerate(tried.finalists.items(), 1):
        step, variant = space.last_step(point)
        alone = pair(sides[place], counts[place], sides[place - 1], counts[place - 1], positions)
        so_far = pair(sides[place], counts[place], plan.start, counts[0], positions)
        finalists.append(Finalist(*so_far.nodes.arguments, trial=number, train=loss(tried.trials[number])))
        figures = alone.nodes, alone.time_per_position, so_far.nodes, so_far.time_per_position
        steps.append(PathStep(step.name, step.description, variant.fit, *figures))
        costs.append(_cost(so_far))
    length = len(steps) if plan.spec.select == "train" else int(np.argmin(costs))
    beyond = [
        PassedOver(step.name, step.description, step.fit, step.nodes, step.time, BEYOND_THE_END)
        for step in steps[length:]
    ]
    winner = finalists[length - 1].trial if length else 0
    return GrownPath(winner, finalists, steps[:length], beyond + tried.passed_over)
