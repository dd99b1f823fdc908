"""SPSA: each step plays a pair of games between two points either side of the values, and moves toward the winner.

The schedules are Spall's, set by where they end as in fishtest and OpenBench. All is in shares of each range.
"""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.errors import InputError
from workbench.tuning.axes import Range
from workbench.tuning.plan import Plan
from workbench.tuning.space import Point

ALPHA, GAMMA = 0.602, 0.101
STABILITY = 0.1  # of all the steps: Spall's A
LAST_GAIN = 0.12  # over the root of the number of steps, so that luck moves a value as far in a run of any length
LEAST_PROBE = 0.6  # of a grid's step, so that the two sides differ


@dataclass(frozen=True)
class Step:
    signs: list[int]  # of each value's shift on the first side
    lead: int  # the first side's wins less its losses
    seconds: float
    error: str = ""  # why no games were played


class Walk:
    """The values before the first step and after each. They follow from the recorded steps alone."""

    def __init__(self, plan: Plan, steps: Iterable[Step] = ()) -> None:
        self.plan, self.length = plan, plan.experiment.games // 2
        self.axes = {name: axis for name, axis in plan.space.axes.items() if isinstance(axis, Range)}
        self.path = [[axis.to_unit(axis.start) for axis in self.axes.values()]]
        for step in steps:
            self.take(step)

    def point(self, units: Sequence[float]) -> Point:
        if units == self.path[0]:  # free of rounding errors
            return self.plan.space.start
        return {name: axis.from_unit(unit) for (name, axis), unit in zip(self.axes.items(), units, strict=True)}

    def probe(self, number: int) -> tuple[list[int], list[Point]]:
        """A step's signs and its two points. These ignore the latest steps, which may still be at play."""
        experiment = self.plan.experiment
        generator = random.Random(f"{experiment.seed} {number}")
        signs = [1 if generator.random() < 0.5 else -1 for _ in self.axes]
        width, centre = experiment.probe * (self.length / number) ** GAMMA, self.path[max(number - experiment.lag, 0)]
        grids = [axis.to_unit(axis.low + (axis.step or 0)) - axis.to_unit(axis.low) for axis in self.axes.values()]
        shifts = [sign * max(width, LEAST_PROBE * grid) for sign, grid in zip(signs, grids, strict=True)]
        sides = [[unit + way * shift for unit, shift in zip(centre, shifts, strict=True)] for way in (1, -1)]
        return signs, list(map(self.point, sides))

    def take(self, step: Step) -> None:
        number, length = len(self.path), self.length
        decay = ((1 + STABILITY) * length / (STABILITY * length + number)) ** ALPHA * (number / length) ** GAMMA
        move = self.plan.experiment.rate * LAST_GAIN / math.sqrt(length) * decay * step.lead
        self.path.append(
            [
                min(max(unit + sign * move, axis.to_unit(axis.low)), axis.to_unit(axis.high))
                for unit, sign, axis in zip(self.path[-1], step.signs, self.axes.values(), strict=True)
            ]
        )

    def winner(self) -> int:
        """The last step whose values fit together; 0 if they are the start's."""
        for number in range(len(self.path) - 1, 0, -1):
            try:
                searcher = self.plan.searcher(self.point(self.path[number]))
            except InputError:
                continue
            return 0 if searcher is self.plan.start else number
        return 0
