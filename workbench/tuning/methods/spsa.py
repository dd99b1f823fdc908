"""SPSA (simultaneous perturbation stochastic approximation) is the method that `tune` uses when its objective is games.

Each step shifts every parameter up or down at random. The shifted values play a pair of games against the values that
are shifted the opposite way. The parameters then move a little toward the side that won.

The shifts and the updates shrink as the study proceeds, by Spall's schedules. As in fishtest and OpenBench, you set the
sizes that they have at the last step. In the formulas below, sizes are shares of a parameter's range, k is the number
of the step, N is the total number of steps, and `probe` and `rate` are options of `tune`.

- **The shift** is `probe * (N / k)^0.101`. A parameter that takes whole numbers, or that has a `step`, is shifted by at
  least half the distance between two allowed values. It is then rounded at random to an allowed value.
- **The update** is `rate * 0.12 / sqrt(N) * (1.1 N / (0.1 N + k))^0.602 * (k / N)^0.101`, times the pair's wins minus
  its losses.

A step does not wait for the results of the `lag - 1` steps before it, so that `lag` pairs of games can be played at the
same time. The option `games` sets N, and with it the whole schedule, so you cannot raise `games` when you resume a
study. You can raise `test_games`.
"""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from workbench.errors import InputError
from workbench.measure.elo import score_of
from workbench.tuning.findings import WORTH
from workbench.tuning.planning.plan import Plan
from workbench.tuning.spaces import openbench
from workbench.tuning.spaces.axes import Range
from workbench.tuning.spaces.space import Point

ALPHA = 0.602
GAMMA = 0.101
STABILITY = 0.1  # of all the steps: Spall's A
LAST_GAIN = 0.12  # over the root of the number of steps, so that luck moves a value as far in a run of any length
LEAST_SHIFT = {"random": 0.5, "nearest": 0.6}  # as a share of a grid's step, by how a shifted value is rounded


@dataclass(frozen=True)
class Step:
    """One line of the journal: a pair of games between the two shifted points."""

    signs: list[int]  # of each value's shift on the first side
    lead: int  # the first side's wins less its losses
    seconds: float
    error: str = ""  # why no games were played
    faults: Sequence[str] = ()  # of its games, as a match keeps them
    is_mirrored: bool = False  # both games were the same

    def __post_init__(self) -> None:
        """A line of a journal may be damaged in ways that the types of its values do not show."""
        if set(self.signs) - {1, -1} or self.lead not in range(-2, 3) or self.seconds < 0:
            raise ValueError("not the figures of a step")


class Walk:
    """The values before the first step and after each. They follow from the recorded steps alone.

    A value is kept as a unit: a share of its range, from 0 to 1. Each list has an item for each axis.
    """

    def __init__(self, plan: Plan, steps: Iterable[Step] = ()) -> None:
        spec = plan.spec
        self.plan = plan
        self.length = spec.games // 2  # in steps
        self.axes = {name: axis for name, axis in plan.space.axes.items() if isinstance(axis, Range)}
        self.path = [[axis.to_unit(axis.start) for axis in self.axes.values()]]
        self.shifts = []  # at the last step
        self.gains = []  # likewise: how far a lead of one game moves a value
        for axis in self.axes.values():
            shift = axis.c_end / axis.span if axis.c_end else spec.probe
            gain = spec.rate * axis.r_end * shift if axis.r_end else spec.rate * LAST_GAIN / math.sqrt(self.length)
            self.shifts.append(shift)
            self.gains.append(gain)
        self._pulls = [0.0] * len(self.axes)  # the sum of the weighted leads, in each value's direction
        self._variance_of_a_pull = 0.0  # if the value has no effect
        self._squared_leads = 0
        self._played = 0  # pairs
        for step in steps:
            self.take(step)

    def point(self, units: Sequence[float]) -> Point:
        if units == self.path[0]:  # the start is free of rounding errors
            return self.plan.space.start
        return {name: axis.from_unit(unit) for (name, axis), unit in zip(self.axes.items(), units, strict=True)}

    def shifted_points(self, number: int) -> tuple[list[int], list[Point]]:
        """Return a step's signs and its two points. They ignore the latest steps, which may still be at play."""
        spec = self.plan.spec
        rounding = self.plan.defaults.rounding
        generator = random.Random(f"{spec.seed} {number}")
        signs = [1 if generator.random() < 0.5 else -1 for _ in self.axes]
        widening = (self.length / number) ** GAMMA
        centre = self.path[max(number - spec.lag, 0)]
        plus = []
        minus = []
        for axis, unit, sign, last_shift in zip(self.axes.values(), centre, signs, self.shifts, strict=True):
            grid = axis.to_unit(axis.low + (axis.step or 0)) - axis.to_unit(axis.low)
            shift = sign * max(last_shift * widening, LEAST_SHIFT[rounding] * grid)
            lot = (generator.random() - 0.5) * grid if rounding == "random" else 0  # both sides get it, as in fishtest
            plus.append(unit + shift + lot)
            minus.append(unit - shift + lot)
        return signs, [self.point(plus), self.point(minus)]

    def take(self, step: Step) -> None:
        """Move the values toward the side that won this step."""
        number = len(self.path)
        length = self.length
        decay = ((1 + STABILITY) * length / (STABILITY * length + number)) ** ALPHA * (number / length) ** GAMMA
        self._variance_of_a_pull += (decay * step.lead) ** 2
        self._squared_leads += step.lead**2
        self._played += not step.error
        units = []
        for place, axis in enumerate(self.axes.values()):
            sign = step.signs[place]
            self._pulls[place] += sign * decay * step.lead
            unit = self.path[-1][place] + sign * (self.gains[place] * decay * step.lead)
            units.append(min(max(unit, axis.to_unit(axis.low)), axis.to_unit(axis.high)))
        self.path.append(units)

    @property
    def _bar(self) -> float:
        """In standard deviations, what luck reaches for any of the values in one study of twenty."""
        return NormalDist().inv_cdf(1 - 0.025 / len(self.axes))

    def moved(self) -> list[str]:
        """Name the values that the games pulled one way by more than chance."""
        chance = self._bar * math.sqrt(self._variance_of_a_pull)
        return [name for name, pull in zip(self.axes, self._pulls, strict=True) if abs(pull) > chance]

    def games_needed(self) -> int:
        """Estimate the games after which `moved` would name a value, four times in five, if it is worth `WORTH` Elo.

        That worth is the difference between the value shifted up and the value shifted down.
        """
        lead_of_a_pair = 4 * (score_of(WORTH) - 0.5)
        variance_of_a_pair = self._squared_leads / max(self._played, 1) or 1
        deviations = self._bar + NormalDist().inv_cdf(0.8)
        pairs = variance_of_a_pair * (deviations / lead_of_a_pair) ** 2
        return 100 * math.ceil(2 * pairs / 100)

    def lines(self) -> str:
        """Spell the values that the walk has reached, as OpenBench reads them."""
        values = self.point(self.path[-1])
        rows = []
        for (name, axis), shift, gain in zip(self.axes.items(), self.shifts, self.gains, strict=True):
            rows.append((name, values[name], axis.low, axis.high, shift * axis.span, gain / shift))
        return openbench.spelled(rows)

    def winner(self) -> int:
        """Return the number of the last step whose values fit together, or 0 if those are the start's."""
        for number in range(len(self.path) - 1, 0, -1):
            try:
                side = self.plan.side(self.point(self.path[number]))
            except InputError:
                continue
            return 0 if side is self.plan.start else number
        return 0
