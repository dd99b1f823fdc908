"""A space that a function stands for: given an Optuna trial, it returns the orderer to try."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from optuna import TrialPruned
from optuna.trial import BaseTrial, FixedTrial, FrozenTrial, Trial

from workbench.errors import InputError
from workbench.files import code_digest, digest
from workbench.measure.spot_check import SpotCheck
from workbench.runs import storing
from workbench.sides.resolving import Setting
from workbench.sides.side import Side
from workbench.specs.shared import Building
from workbench.suites import Position
from workbench.tuning.spaces.axes import Axis
from workbench.tuning.spaces.space import Point

SIDE = "side"  # the attributes in which a trial keeps what it tried
SPOT_CHECK = "spot_check"


def _outline(side: Side) -> str:
    return side.identity if side.is_pinned else digest(dict(side.searcher.parameters))


@dataclass(frozen=True)
class FunctionSpace:
    """It has the members of a `Space` that a study needs. The start is none of its points, and has no parameters."""

    function: Callable[[BaseTrial], Any]
    origin: Side
    names: tuple[str, ...] = ()
    axes: Mapping[str, Axis] = field(default_factory=dict)
    _sides: dict[str, Side] = field(default_factory=dict)  # by their points

    @property
    def start(self) -> Point:
        return {}

    def suggest(self, trial: BaseTrial) -> None:
        self.function(trial)

    def key(self, point: Point) -> str:
        return repr(sorted(point.items()))

    def _made(self, start: Side, trial: BaseTrial) -> Side:
        return Setting(start.search, Building()).side(self.function(trial)).named(start.name)

    def side(self, start: Side, point: Point) -> Side:
        """Make the side of a point. It is made only once, so that the winner is the very side that was tried."""
        if not point:
            return start
        key = self.key(point)
        if key not in self._sides:
            self._sides[key] = self._made(start, FixedTrial(point))
        return self._sides[key]

    def note(self, trial: Trial, positions: Sequence[Position], depth: int) -> None:
        """Keep with a trial what it tries, for `check`."""
        side = self.side(self.origin, trial.params)
        trial.set_user_attr(SIDE, _outline(side))
        if trial.number == 0 and not side.is_seen_whole:
            trial.set_user_attr(SPOT_CHECK, storing.as_document(SpotCheck.take(side.searcher, positions, depth)))

    def _gives_the_same(self, trial: FrozenTrial) -> bool:
        replayed = FixedTrial(trial.params)
        try:
            with warnings.catch_warnings(action="ignore"):  # of a value that is now out of its range
                side = self._made(self.origin, replayed)
        except (ValueError, TrialPruned):  # it asks for a parameter that the trial lacks, or refuses its values
            return False
        if _outline(side) != trial.user_attrs[SIDE] or replayed.distributions != trial.distributions:
            return False
        if SPOT_CHECK not in trial.user_attrs:
            return True
        return storing.from_document(SpotCheck, trial.user_attrs[SPOT_CHECK]).holds_for(side.searcher)

    def check(self, trials: Sequence[FrozenTrial]) -> None:
        """Refuse trials for which the function now has other ranges, or gives another side."""
        for trial in trials:
            if trial.params and SIDE in trial.user_attrs and not self._gives_the_same(trial):
                raise InputError(
                    f"parameters: the function no longer gives what it gave for trial {trial.number}. A global "
                    "variable, a function that it calls or a file that it reads has changed. "
                    "Undo that change, or choose another --out."
                )

    def plain_values(self, point: Point) -> dict[str, Any]:
        return point

    def document(self) -> str:
        return getattr(self.function, "key", None) or code_digest(self.function)
