"""The sampler `coordinate`: move one value a step either way, keep what helps, and shorten the step if nothing does.

This is how the author of the engine ViperMate tuned his capture table.
"""

from collections.abc import Generator, Sequence
from typing import Any

from optuna import Study
from optuna.distributions import BaseDistribution
from optuna.samplers import BaseSampler
from optuna.trial import FrozenTrial

from workbench.tuning.methods.trial_notes import loss
from workbench.tuning.spaces.space import Point, Space

SHARES = (1 / 4, 1 / 12, 1 / 24)  # of each range, where no steps are given


class CoordinateSampler(BaseSampler):
    """It must be shown each finished trial, in their order. That is also how it resumes."""

    def __init__(self, space: Space, steps: Sequence[float] = ()) -> None:
        self.space = space
        self.steps = steps
        self._points = self._walk()
        self.coming: Point | None = next(self._points)  # None once there is nothing left to try

    def _walk(self) -> Generator[Point, FrozenTrial, None]:
        """Yield each point to try, and receive its trial once that has ended."""
        axes = self.space.axes
        first: Point = {name: axis.nearest(axis.start) for name, axis in axes.items()}
        best = yield first
        tried = {tuple(first.values())}
        for step in self.steps or SHARES:
            before = None
            while best is not before:
                before = best
                for name, axis in axes.items():
                    centre = first | best.params
                    for value in axis.neighbours(centre[name], step, relative=not self.steps):
                        point = centre | {name: value}
                        if tuple(point.values()) not in tried:
                            tried.add(tuple(point.values()))
                            trial = yield point
                            best = min(best, trial, key=loss)

    def observe(self, trial: FrozenTrial) -> None:
        try:
            self.coming = self._points.send(trial)
        except StopIteration:
            self.coming = None

    def infer_relative_search_space(self, study: Study, trial: FrozenTrial) -> dict[str, BaseDistribution]:
        return self.space.distributions

    def sample_relative(self, study: Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]) -> Point:
        assert self.coming
        return self.coming

    def sample_independent(
        self, study: Study, trial: FrozenTrial, param_name: str, param_distribution: BaseDistribution
    ) -> Any:
        assert self.coming
        return self.coming[param_name]
