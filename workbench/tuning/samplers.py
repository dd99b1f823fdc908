"""Samplers whose next point depends only on the seed and the trials so far, so that a study can resume.

Each sees a trial once, and none looks back over all of them: a long study's trials cost what its first ones did.

| sampler | how it moves | suits | trials that it can search ahead |
|---|---|---|---|
| `cma-es` | from the start, by a sixth of each range at first | numbers and tables | the rest of a generation |
| `tpe` | by up to 300 trials, the best and the latest | switches, choices and orders | its first ten |
| `coordinate` | one value at a time, by shrinking steps | repeating a tuning by hand | those after a failure |
| `random` | uniformly | a baseline | any number |

A seed gives the same trials for any number of workers. On another processor, `cma-es` and `tpe` may take others.
"""

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import count

import numpy as np
import optuna
from optuna.samplers import TPESampler
from optuna.trial import FrozenTrial, TrialState, create_trial

from workbench.tuning.axes import Range
from workbench.tuning.experiment import Experiment
from workbench.tuning.space import Point, Space

Walk = Generator[Point, FrozenTrial, None]  # yields a point, and is sent its trial


def loss(trial: FrozenTrial) -> float:
    """A pruned trial counts at its estimate, which is always behind the best."""
    return math.inf if trial.value is None else trial.value


class Sampler:
    """The first trial is the start. Subclasses see each trial in `observe`, and `propose` the next point."""

    def __init__(self, space: Space, seed: int = 0) -> None:
        self.space, self.seed, self.seen = space, seed, 0
        self.distributions = {name: axis.distribution for name, axis in space.axes.items()}

    def observe(self, trial: FrozenTrial) -> None:
        pass

    def propose(self) -> Point | None:
        raise NotImplementedError

    def ahead(self) -> Iterable[Point]:
        """The points that will probably follow the one just proposed. A wrong guess only wastes a search."""
        return ()

    def after(self, trials: Sequence[FrozenTrial]) -> Point | None:
        """The point that follows these trials; None once there is nothing left to try."""
        for trial in trials[self.seen :]:
            self.observe(trial)
            self.seen += 1
        return self.propose() if trials else self.space.start


class Random(Sampler):
    def draw(self, number: int) -> Point:
        generator = np.random.default_rng([self.seed, number])
        return {name: axis.from_unit(generator.random()) for name, axis in self.space.axes.items()}

    def propose(self) -> Point:
        return self.draw(self.seen)

    def ahead(self) -> Iterable[Point]:
        return map(self.draw, count(self.seen + 1))


class Tpe(Random):
    """Optuna's TPE, seeded afresh for each trial, and shown only the best trials and the latest."""

    STARTUP, KEPT = 10, 100

    def __init__(self, space: Space, seed: int = 0) -> None:
        super().__init__(space, seed)
        self.window = optuna.create_study()

    def observe(self, trial: FrozenTrial) -> None:
        kept = self.window.get_trials(deepcopy=False, states=[TrialState.COMPLETE])
        if len(kept) >= 3 * self.KEPT:
            self.window = optuna.create_study()
            self.window.add_trials([*sorted(kept[: -self.KEPT], key=loss)[: self.KEPT], *kept[-self.KEPT :]])
        self.window.add_trial(create_trial(params=trial.params, distributions=self.distributions, value=loss(trial)))

    def propose(self) -> Point:
        if self.seen < self.STARTUP:
            return super().propose()
        seed = int(np.random.default_rng([self.seed, self.seen]).integers(2**32))
        self.window.sampler = TPESampler(seed=seed, n_startup_trials=0, constant_liar=False)
        asked = self.window.ask(self.distributions)
        self.window.tell(asked, state=TrialState.FAIL)  # TPE ignores these; the outcome comes through `observe`
        ranges = {name: axis for name, axis in self.space.axes.items() if isinstance(axis, Range)}
        return asked.params | {name: axis.nearest(asked.params[name]) for name, axis in ranges.items()}

    def ahead(self) -> Iterable[Point]:
        return map(self.draw, range(self.seen + 1, self.STARTUP))


class Walker(Sampler):
    """A sampler that is written as a generator, and resumes by walking through the recorded trials again."""

    def __init__(self, space: Space, seed: int = 0) -> None:
        super().__init__(space, seed)
        self._walk = self.walk()
        self._next: Point | None = None
        self._ahead: Iterable[Point] = ()  # the walk sets it before each point

    def walk(self) -> Walk:
        raise NotImplementedError

    def observe(self, trial: FrozenTrial) -> None:
        if not self.seen:
            next(self._walk)
        try:
            self._next = self._walk.send(trial)
        except StopIteration:
            self._next = None

    def propose(self) -> Point | None:
        return self._next

    def ahead(self) -> Iterable[Point]:
        return self._ahead


class CoordinateDescent(Walker):
    """ViperMate's method: move one value a step either way, keep what helps, and shorten the step when nothing does."""

    SHARES = (1 / 4, 1 / 12, 1 / 24)  # of each range, where no steps are given

    def __init__(self, space: Space, steps: Sequence[float] = ()) -> None:
        super().__init__(space)
        self.steps = steps

    def _around(self, best: FrozenTrial, step: float, names: Sequence[str]) -> Iterator[Point]:
        for name in names:
            for value in self.space.axes[name].neighbours(best.params[name], step, relative=not self.steps):
                yield self.space.start | best.params | {name: value}

    def walk(self) -> Walk:
        best, names = (yield self.space.start), list(self.space.axes)
        tried = {tuple(self.space.start.values())}
        for step in self.steps or self.SHARES:
            before = None
            while best is not before:
                before = best
                for at, name in enumerate(names):
                    for point in self._around(best, step, [name]):
                        if (key := tuple(point.values())) not in tried:
                            tried.add(key)
                            if_none_helps = self._around(best, step, names[at:])
                            self._ahead = (it for it in if_none_helps if tuple(it.values()) not in tried)
                            best = min(best, (yield point), key=loss)


class CmaEs(Walker):
    """CMA-ES on the unit cube, centred on the start, which Optuna's own sampler can no longer be."""

    SIGMA = 1 / 6

    def walk(self) -> Walk:
        from cmaes import CMA

        axes, best = self.space.axes, (yield self.space.start)
        for restart in count():
            # The library needs two dimensions, so a lone axis gets an idle one.
            centre = [axis.to_unit(best.params[name]) for name, axis in axes.items()] + [0.5] * (len(axes) == 1)
            strategy = CMA(np.array(centre), self.SIGMA, seed=(self.seed + restart * 7919) % 2**32)
            while not strategy.should_stop():
                generation, asked = [], [strategy.ask() for _ in range(strategy.population_size)]
                points = [
                    {name: axes[name].from_unit(it) for name, it in zip(axes, units, strict=False)} for units in asked
                ]
                for at, (units, point) in enumerate(zip(asked, points, strict=True)):
                    self._ahead = points[at + 1 :]
                    trial = yield point
                    if trial.params != point:  # recorded on a processor whose linear algebra drew another point
                        units[: len(axes)] = [axis.to_unit(trial.params[name]) for name, axis in axes.items()]
                    outside = float(np.square(units - units.clip(0, 1)).mean())  # draws the mean back into the cube
                    generation.append((units, min(loss(trial), 1e9) + 0.1 * outside))
                    best = min(best, trial, key=loss)
                strategy.tell(generation)


def make_sampler(experiment: Experiment, space: Space) -> Sampler:
    if experiment.sampler == "coordinate":
        return CoordinateDescent(space, experiment.steps)
    return {"cma-es": CmaEs, "tpe": Tpe, "random": Random}[experiment.sampler](space, experiment.seed)
