"""A space that a function stands for: given an Optuna trial, it returns the orderer to try."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from optuna.trial import BaseTrial, FixedTrial

from workbench.files import code_digest
from workbench.sides.resolving import Setting
from workbench.sides.side import Side
from workbench.specs.shared import Building
from workbench.tuning.axes import Axis
from workbench.tuning.space import Point


@dataclass(frozen=True)
class FunctionSpace:
    """The first trial is the start, and has no parameters."""

    function: Callable[[BaseTrial], Any]
    origin: Side
    names: tuple[str, ...] = ()
    axes: Mapping[str, Axis] = field(default_factory=dict)

    @property
    def start(self) -> Point:
        return {}

    def suggest(self, trial: BaseTrial) -> None:
        if trial.number:
            self.function(trial)

    def side(self, start: Side, point: Point) -> Side:
        if not point:
            return start
        return Setting(start.search, Building()).side(self.function(FixedTrial(point))).named(start.name)

    def plain_values(self, point: Point) -> dict[str, Any]:
        return point

    def document(self) -> str:
        return getattr(self.function, "key", None) or code_digest(self.function)
