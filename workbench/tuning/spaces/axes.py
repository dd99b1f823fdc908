"""One dimension of a search space, as each sampler sees it: a distribution, the unit interval, or neighbours."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.trial import BaseTrial

DECIMALS = 12  # of a value on a grid

AxisValue = bool | int | float | str


@dataclass(frozen=True)
class Range:
    """A range of numbers, which are whole if `start` is. `start` may lie outside it."""

    start: float
    low: float
    high: float
    step: float | None = None
    log: bool = False
    c_end: float | None = None  # for SPSA, as OpenBench has them: the last shift, and the last move as a share of that
    r_end: float | None = None

    @cached_property
    def distribution(self) -> BaseDistribution:
        if isinstance(self.start, int):
            return IntDistribution(int(self.low), int(self.high), step=int(self.step or 1), log=self.log)
        # Optuna would cut off the last step of a grid that does not fit the range exactly in decimals.
        low, high, step = (Decimal(str(value)) for value in (self.low, self.high, self.step or 1))
        fits = (high - low) / step == round((high - low) / step)
        return FloatDistribution(self.low, self.high, step=self.step if fits else None, log=self.log)

    @cached_property
    def _ends(self) -> tuple[float, float]:
        """Half a step wider, so that the ends are drawn as often as the values between."""
        low = self.low - (self.step or 0) / 2
        high = self.high + (self.step or 0) / 2
        return (math.log(low), math.log(high)) if self.log else (low, high)

    @property
    def span(self) -> float:
        """The width of the range. On a log scale, the width that it would have at the slope of its starting value."""
        return (self._ends[1] - self._ends[0]) * (self.start if self.log else 1) or 1

    def holds(self, value: Any) -> bool:
        return self.low <= value <= self.high

    def nearest(self, value: Any) -> float:
        if self.step and value != self.start:
            value = round(self.start + round((value - self.start) / self.step) * self.step, DECIMALS)
        return type(self.start)(min(max(value, self.low), self.high))

    def to_unit(self, value: float) -> float:
        low, high = self._ends
        return ((math.log(value) if self.log else value) - low) / (high - low) if high > low else 0.5

    def from_unit(self, unit: float) -> float:
        low, high = self._ends
        value = low + min(max(float(unit), 0), 1) * (high - low)
        return self.nearest(math.exp(value) if self.log else value)

    def suggest(self, trial: BaseTrial, name: str) -> None:
        shape: Any = self.distribution
        ask: Any = trial.suggest_int if isinstance(self.start, int) else trial.suggest_float
        ask(name, shape.low, shape.high, step=shape.step, log=shape.log)

    def neighbours(self, value: float, step: float, relative: bool) -> list[float]:
        """A step up and a step down; a relative step is a share of the range, and at least one grid step."""
        if not relative:
            return [self.nearest(value + sign * step) for sign in (1, -1)]
        moved = {sign: self.from_unit(self.to_unit(value) + sign * step) for sign in (1, -1)}
        return [to if to != value else self.nearest(value + sign * (self.step or 0)) for sign, to in moved.items()]

    def document(self) -> Mapping[str, object]:
        extras = {"step": self.step} if self.step and not (self.step == 1 and isinstance(self.start, int)) else {}
        extras |= {"log": True} if self.log else {}
        extras |= {key: value for key, value in (("c_end", self.c_end), ("r_end", self.r_end)) if value}
        return {"low": self.low, "high": self.high} | extras


@dataclass(frozen=True)
class Choice:
    start: AxisValue
    choices: tuple[AxisValue, ...]

    @cached_property
    def distribution(self) -> BaseDistribution:
        return CategoricalDistribution(self.choices)

    def to_unit(self, value: AxisValue) -> float:
        return (self.choices.index(value) + 0.5) / len(self.choices)

    def from_unit(self, unit: float) -> AxisValue:
        return self.choices[min(max(int(unit * len(self.choices)), 0), len(self.choices) - 1)]

    def holds(self, value: Any) -> bool:
        return value in self.choices

    def nearest(self, value: Any) -> AxisValue:
        return value if self.holds(value) else self.choices[0]

    def suggest(self, trial: BaseTrial, name: str) -> None:
        trial.suggest_categorical(name, self.choices)

    def neighbours(self, value: AxisValue, step: float, relative: bool) -> list[AxisValue]:
        return list(self.choices)

    def document(self) -> Mapping[str, object]:
        return {"choices": list(self.choices)}


Axis = Range | Choice
