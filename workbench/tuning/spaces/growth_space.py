"""The space of `--grow`. A point names the steps that were taken, in order, each with its variant's number."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from optuna.distributions import BaseDistribution, CategoricalDistribution

from workbench.files import digest
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.orderers.orderer import Orderer
from workbench.sides.side import Side
from workbench.tuning.growing.catalogue import Catalogue
from workbench.tuning.growing.fitting import Variant
from workbench.tuning.growing.step import Step
from workbench.tuning.spaces.axes import Axis
from workbench.tuning.spaces.space import Point

IS_TAKEN = CategoricalDistribution((False, True))


@dataclass(frozen=True)
class GrowthSpace:
    """It has the members of a `Space` that a study needs. It knows only the points that `add` has made."""

    origin: Orderer
    catalogue: Catalogue
    names: tuple[str, ...] = ()
    axes: Mapping[str, Axis] = field(default_factory=dict)
    _last_steps: dict[str, tuple[Step, Variant]] = field(default_factory=dict)  # by their points

    @property
    def start(self) -> Point:
        return {}

    def add(self, parent: Point, step: Step, variants: list[Variant]) -> list[Point]:
        """Make a point of each variant of a step that follows `parent`."""
        points = [parent | {step.name: number} for number in range(len(variants))]
        for point, variant in zip(points, variants, strict=True):
            self._last_steps[repr(point)] = step, variant
        return points

    def last_step(self, point: Point) -> tuple[Step, Variant]:
        return self._last_steps[repr(point)]

    def orderer(self, point: Point) -> Orderer:
        return self.last_step(point)[1].orderer if point else self.origin

    def key(self, point: Point) -> str:
        return digest(str(self.orderer(point)))

    def side(self, start: Side, point: Point) -> Side:
        if not point:
            return start
        return Side(KernelSearcher(self.orderer(point), start.search), start.name)

    def as_trial(self, point: Point) -> tuple[Point, dict[str, BaseDistribution]]:
        """Its parameters and their distributions, for Optuna: whether each step was taken."""
        names = [*(step.name for step in self.catalogue.steps), *point]
        return {name: name in point for name in names}, dict.fromkeys(names, IS_TAKEN)

    def plain_values(self, point: Point) -> dict[str, Any]:
        return point

    @property
    def added_sides(self) -> list[Side]:
        """A side for each of the user's steps, which has the terms and plug-ins of that step."""
        return [Side(KernelSearcher(step.alone(step.name)), step.name) for step in self.catalogue.added]

    def document(self) -> list[Any]:
        """All that the user has said of the steps."""
        added = [step.document for step in self.catalogue.added]
        return [added, [side.identity for side in self.added_sides], list(self.catalogue.skipped)]
