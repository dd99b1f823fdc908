"""The base of our own Optuna samplers. Each is written as a generator, and goes on from a study's finished trials."""

import math
from collections.abc import Generator
from typing import Any, NamedTuple

from optuna import Study
from optuna.distributions import BaseDistribution
from optuna.samplers import BaseSampler
from optuna.trial import FrozenTrial, TrialState

from workbench.tuning.spaces.space import Point, Space


class Proposal(NamedTuple):
    """A trial that a sampler asks for: a whole trial if `groups` is None, and else a probe of those groups.

    The training set is numbered in groups. A group is one position, or all the positions of one game if the search
    keeps its memory along a game.
    """

    point: Point
    groups: range | None = None


# It yields trials that can run at once, and is sent those trials once they have ended.
Proposals = Generator[list[Proposal], list[FrozenTrial], None]


def loss(trial: FrozenTrial) -> float:
    return trial.values[0] if trial.state == TrialState.COMPLETE else math.inf


class Walker(BaseSampler):
    def __init__(self, space: Space) -> None:
        self.space = space
        self._walk = self.walk()
        self._batch: list[Proposal] | None = None
        self._finished: list[FrozenTrial] = []  # of that batch

    def walk(self) -> Proposals:
        raise NotImplementedError

    @property
    def coming(self) -> list[Proposal]:
        """The next trial, and those that can run beside it. Empty once there is nothing left to try."""
        if self._batch is None:
            self._batch = next(self._walk)
        return self._batch[len(self._finished) :]

    def observe(self, trial: FrozenTrial) -> None:
        if not self.coming:
            return
        self._finished.append(trial)
        if not self.coming:
            try:
                self._batch = self._walk.send(self._finished)
            except StopIteration:
                self._batch = []
            self._finished = []

    def infer_relative_search_space(self, study: Study, trial: FrozenTrial) -> dict[str, BaseDistribution]:
        return self.space.distributions

    def sample_relative(self, study: Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]) -> Point:
        return self.coming[0].point

    def sample_independent(
        self, study: Study, trial: FrozenTrial, param_name: str, param_distribution: BaseDistribution
    ) -> Any:
        return self.coming[0].point[param_name]
