"""One dimension of a search space, as each sampler sees it: a distribution, the unit interval, or neighbours."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution


@dataclass(frozen=True)
class Range:
    start: Any
    low: Any
    high: Any
    step: Any = None
    log: bool = False

    @cached_property
    def distribution(self) -> BaseDistribution:
        kind = IntDistribution if isinstance(self.start, int) else FloatDistribution
        return kind(self.low, self.high, step=self.step, log=self.log)

    @cached_property
    def _ends(self) -> tuple[float, float]:
        """Half a step wider, so that the ends are drawn as often as the values between."""
        low, high = self.low - (self.step or 0) / 2, self.high + (self.step or 0) / 2
        return (math.log(low), math.log(high)) if self.log else (low, high)

    def _nearest(self, value: float) -> Any:
        if self.step:
            value = round(self.start + round((value - self.start) / self.step) * self.step, 12)
        return type(self.start)(min(max(value, self.low), self.high))

    def to_unit(self, value: Any) -> float:
        low, high = self._ends
        return ((math.log(value) if self.log else value) - low) / (high - low) if high > low else 0.5

    def from_unit(self, unit: float) -> Any:
        low, high = self._ends
        value = low + min(max(float(unit), 0), 1) * (high - low)
        return self._nearest(math.exp(value) if self.log else value)

    def distance(self, value: Any) -> float:
        return abs(self.to_unit(value) - self.to_unit(self.start))

    def neighbours(self, value: Any, step: float, relative: bool) -> list[Any]:
        """A step up and a step down; a relative step is a share of the range, and at least one grid step."""
        if not relative:
            return [self._nearest(value + sign * step) for sign in (1, -1)]
        moved = {sign: self.from_unit(self.to_unit(value) + sign * step) for sign in (1, -1)}
        return [to if to != value else self._nearest(value + sign * (self.step or 0)) for sign, to in moved.items()]

    def document(self) -> Any:
        extras = {"step": self.step} if self.step and not (self.step == 1 and isinstance(self.start, int)) else {}
        extras |= {"log": True} if self.log else {}
        return {"low": self.low, "high": self.high} | extras


@dataclass(frozen=True)
class Choice:
    start: Any
    choices: tuple[Any, ...]

    @cached_property
    def distribution(self) -> BaseDistribution:
        return CategoricalDistribution(self.choices)

    def to_unit(self, value: Any) -> float:
        return (self.choices.index(value) + 0.5) / len(self.choices)

    def from_unit(self, unit: float) -> Any:
        return self.choices[min(max(int(unit * len(self.choices)), 0), len(self.choices) - 1)]

    def distance(self, value: Any) -> float:
        return float(value != self.start)

    def neighbours(self, value: Any, step: float, relative: bool) -> list[Any]:
        return list(self.choices)

    def document(self) -> Any:
        return {"choices": list(self.choices)}


Axis = Range | Choice
