"""SPSA: each step plays a pair of games between two points either side of the values, and moves toward the winner.

The schedules are Spall's, set by where they end as in fishtest and OpenBench. All is in shares of each range.

At step k of N, in shares of each range, the shift is `probe * (N / k)^0.101`, and at least half of a whole number's or
a grid's step, to which it is rounded at random. Each game won more than lost moves a value by
`rate * 0.12 / sqrt(N) * (1.1 N / (0.1 N + k))^0.602 * (k / N)^0.101`. A step ignores the `lag - 1` steps before it, so
that `lag` pairs can be at play. `games` sets this schedule, so it cannot be raised later; `test_games` can.
"""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from workbench.errors import InputError
from workbench.measure.elo import score_of
from workbench.tuning import openbench
from workbench.tuning.axes import Range
from workbench.tuning.plan import Plan
from workbench.tuning.space import Point
from workbench.tuning.summary import WORTH

ALPHA = 0.602
GAMMA = 0.101
STABILITY = 0.1  # of all the steps: Spall's A
LAST_GAIN = 0.12  # over the root of the number of steps, so that luck moves a value as far in a run of any length
LEAST_PROBE = 0.6  # of a grid's step, in a stored study that rounds to the nearest


@dataclass(frozen=True)
class Step:
    signs: list[int]  # of each value's shift on the first side
    lead: int  # the first side's wins less its losses
    seconds: float
    error: str = ""  # why no games were played
    faults: Sequence[str] = ()  # of its games, as a match keeps them
    is_mirrored: bool = False  # both games were the same


class Walk:
    """The values before the first step and after each. They follow from the recorded steps alone."""

    def __init__(self, plan: Plan, steps: Iterable[Step] = ()) -> None:
        self.plan = plan
        self.length = plan.spec.games // 2
        self.axes = {name: axis for name, axis in plan.space.axes.items() if isinstance(axis, Range)}
        self.path = [[axis.to_unit(axis.start) for axis in self.axes.values()]]
        spec = plan.spec
        usual = plan.spec.rate * LAST_GAIN / math.sqrt(self.length)
        self.shifts = [axis.c_end / axis.span if axis.c_end else spec.probe for axis in self.axes.values()]  # the last
        rates = [axis.r_end for axis in self.axes.values()]
        self.gains = [
            spec.rate * rate * shift if rate else usual for rate, shift in zip(rates, self.shifts, strict=True)
        ]
        self.pulls, self.luck, self.squares = [0.0] * len(self.axes), 0.0, 0  # sums over the steps
        for step in steps:
            self.take(step)

    def point(self, units: Sequence[float]) -> Point:
        if units == self.path[0]:  # free of rounding errors
            return self.plan.space.start
        return {name: axis.from_unit(unit) for (name, axis), unit in zip(self.axes.items(), units, strict=True)}

    def probe(self, number: int) -> tuple[list[int], list[Point]]:
        """A step's signs and its two points. These ignore the latest steps, which may still be at play."""
        spec = self.plan.spec
        generator = random.Random(f"{spec.seed} {number}")
        signs = [1 if generator.random() < 0.5 else -1 for _ in self.axes]
        wider = (self.length / number) ** GAMMA
        centre = self.path[max(number - spec.lag, 0)]
        grids = [axis.to_unit(axis.low + (axis.step or 0)) - axis.to_unit(axis.low) for axis in self.axes.values()]
        is_rounded_at_random = self.plan.defaults.get("rounding") != "nearest"
        least = 0.5 if is_rounded_at_random else LEAST_PROBE
        shifts = [
            sign * max(last * wider, least * grid) for sign, last, grid in zip(signs, self.shifts, grids, strict=True)
        ]
        sides = [[unit + way * shift for unit, shift in zip(centre, shifts, strict=True)] for way in (1, -1)]
        if not is_rounded_at_random:
            return signs, list(map(self.point, sides))
        lots = [(generator.random() - 0.5) * grid for grid in grids]  # the same for both sides, as in fishtest
        return signs, [self.point([unit + lot for unit, lot in zip(side, lots, strict=True)]) for side in sides]

    def take(self, step: Step) -> None:
        number = len(self.path)
        length = self.length
        decay = ((1 + STABILITY) * length / (STABILITY * length + number)) ** ALPHA * (number / length) ** GAMMA
        self.pulls = [pull + sign * decay * step.lead for pull, sign in zip(self.pulls, step.signs, strict=True)]
        self.luck, self.squares = self.luck + (decay * step.lead) ** 2, self.squares + step.lead**2
        self.path.append(
            [
                min(max(unit + sign * (gain * decay * step.lead), axis.to_unit(axis.low)), axis.to_unit(axis.high))
                for unit, sign, gain, axis in zip(
                    self.path[-1], step.signs, self.gains, self.axes.values(), strict=True
                )
            ]
        )

    @property
    def _bar(self) -> float:
        """In standard deviations, what luck reaches for any of the values in one study of twenty."""
        return NormalDist().inv_cdf(1 - 0.025 / len(self.axes))

    def moved(self) -> list[str]:
        """The values that the games pulled one way by more than chance."""
        pulls = zip(self.axes, self.pulls, strict=True)
        return [name for name, pull in pulls if abs(pull) > self._bar * math.sqrt(self.luck)]

    def games_needed(self) -> int:
        """To show, four times in five, a value whose two shifts differ by `WORTH` Elo. It is rounded to hundreds."""
        lead, variance = 4 * (score_of(WORTH) - 0.5), self.squares / (len(self.path) - 1) or 1  # of a pair
        return 100 * math.ceil(2 * variance * ((self._bar + NormalDist().inv_cdf(0.8)) / lead) ** 2 / 100)

    def lines(self) -> str:
        """The values that it has reached, as OpenBench reads them."""
        values = self.point(self.path[-1])
        parts = zip(self.axes.items(), self.shifts, self.gains, strict=True)
        return openbench.spelled(
            (name, values[name], part.low, part.high, shift * part.span, gain / shift)
            for (name, part), shift, gain in parts
        )

    def winner(self) -> int:
        """The last step whose values fit together; 0 if they are the start's."""
        for number in range(len(self.path) - 1, 0, -1):
            try:
                side = self.plan.side(self.point(self.path[number]))
            except InputError:
                continue
            return 0 if side is self.plan.start else number
        return 0
