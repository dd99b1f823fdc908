"""An experiment made ready to run: its start, its space and its positions, all checked."""

import math
from dataclasses import dataclass, replace
from typing import Self

from workbench.errors import InputError
from workbench.files import digest
from workbench.measure.paired import clusters
from workbench.measure.searcher import Searcher, lasting_identity
from workbench.suites import Suite
from workbench.tuning.experiment import Experiment
from workbench.tuning.space import Point, Space
from workbench.tuning.splits import load_sets

METHOD = (
    *("depth", "objective", "sampler", "steps", "seed", "prune", "pull"),
    *("select", "finalists", "transfer", "ties", "agreement"),
)
MIN_GAMES, GAMES_A_PARAMETER = 64, 8


@dataclass(frozen=True)
class Plan:
    experiment: Experiment
    start: Searcher
    space: Space
    sets: dict[str, Suite]

    @classmethod
    def of(cls, experiment: Experiment, start: Searcher) -> Self:
        place, wanted = f"{experiment.place}: parameters", experiment.parameters
        if not start.parameters:
            raise InputError(f"{start.name}: has no parameters to tune")
        if wanted is None and not hasattr(start, "orderer"):  # an engine's numbers include its threads and memory
            raise InputError(f"{place}: name those to tune (--parameters), from {', '.join(start.parameters)}")
        return cls(experiment, start, Space.of(start, wanted, place), load_sets(experiment))

    def with_first_ranges(self) -> Self | None:
        """The plan as the first release made it, where that differs."""
        try:
            space = Space.of(self.start, self.experiment.parameters, "", first_release=True)
        except InputError:
            return None
        return None if space == self.space else replace(self, space=space)

    def searcher(self, point: Point) -> Searcher:
        return self.start if point == self.space.start else self.start.with_parameters(self.space.values(point))

    @property
    def identity(self) -> dict[str, str]:
        """A hash of each part that a study must keep to the end. Only its budget may change."""
        parts: dict[str, object] = {
            "start (its numbers, search settings or code)": lasting_identity(self.start),
            "parameters": self.space.document(),
            **{part: [suite.digest, clusters(suite.positions)] for part, suite in self.sets.items()},
            **{key: getattr(self.experiment, key) for key in METHOD},
        }
        return {name: digest(part) for name, part in parts.items()}

    @property
    def check_every(self) -> int:
        """Trials between two checks on validation, which should cost about a quarter of what they do."""
        train, validation = (len(self.sets[part].positions) for part in ("train", "validation"))
        return min(max(math.ceil(4 * validation / train), 10), 50)

    @property
    def patience(self) -> int:
        given = self.experiment.patience
        return max(100, 20 * len(self.space.axes)) if given is None else given

    @property
    def warnings(self) -> list[str]:
        """What is unwise, and can be said before any search."""
        games, size = len(set(clusters(self.sets["train"].positions))), len(self.space.names)
        wanted, found = max(MIN_GAMES, GAMES_A_PARAMETER * size), []
        if games < wanted:
            found.append(
                f"the training set is too small: its independent positions number {games:,}, and the parameters "
                f"{size}. Expect overfitting; use {wanted:,} or more."
            )
        if self.experiment.select == "train":
            found.append("the winner is picked on train, with no check on validation")
        return found
