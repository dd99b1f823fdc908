"""A space that a function stands for: given an Optuna trial, it returns the orderer to try."""

import inspect
import marshal
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from optuna.trial import BaseTrial, FixedTrial

from workbench.files import digest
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
        """A hash of the function, by which a study knows it again. What it calls or reads is not seen."""
        if key := getattr(self.function, "key", None):
            return key
        try:
            return digest(inspect.getsource(self.function))
        except (OSError, TypeError):
            code = getattr(self.function, "__code__", None)
            return digest(marshal.dumps((code.co_code, code.co_names)).hex() if code else type(self.function).__name__)
