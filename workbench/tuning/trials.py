"""The trials: each point is weighed on train, and the best so far is checked on validation now and then.

Trials are decided one after another. Only their searches run ahead, several at once, so that changes no trial.
"""

import math
from contextlib import suppress
from datetime import datetime
from functools import reduce
from itertools import islice, pairwise
from operator import add
from pathlib import Path
from time import perf_counter
from typing import Any

from optuna.trial import FrozenTrial, TrialState, create_trial

from workbench.errors import InputError
from workbench.measure import paired
from workbench.measure.searcher import Searcher
from workbench.progress import Status, Trail
from workbench.suites import Position
from workbench.tuning.experiment import MAX_TRIALS
from workbench.tuning.objective import Objective, PairedCounts
from workbench.tuning.samplers import make_sampler
from workbench.tuning.space import Point
from workbench.tuning.splits import mixed
from workbench.tuning.standing import Standing
from workbench.tuning.trial_log import TrialLog

PRUNE_SHARES = (1 / 4, 1 / 2)
MIN_STAGE = 24  # positions, below which no trial is judged hopeless
USUAL_PARALLEL, MAX_PARALLEL = 32, 1024  # trials at once: the most by default, and the most that can be asked for

Key = tuple[tuple[str, Any], ...]


def _key(point: Point) -> Key:
    return tuple(point.items())


def _checked(check: dict[str, Any]) -> dict[str, float]:
    return {"trials": check["trial"], "the best on train": check["train"], "the same on validation": check["ratio"]}


def _stages(positions: list[Position], prune: bool) -> list[tuple[Position, ...]]:
    """The training set, cut between games at the shares where a trial may be pruned."""
    games = paired.clusters(positions)
    between = [at for at in range(1, len(games)) if games[at] != games[at - 1]]
    wanted = [share * len(games) for share in PRUNE_SHARES if prune and share * len(games) >= MIN_STAGE]
    cuts = {next((at for at in between if at >= size), 0) for size in wanted}
    return [tuple(positions[a:b]) for a, b in pairwise(sorted({0, *cuts, len(games)}))]


class Trials:
    def __init__(self, objective: Objective, journal: TrialLog, parallel: int | None = None) -> None:
        self.objective, self.journal, self.plan = objective, journal, objective.plan
        experiment = self.plan.experiment
        positions = mixed(self.plan.sets["train"].positions, experiment.seed)
        self.stages, self.games = _stages(positions, experiment.prune), paired.clusters(positions)
        self.sampler, self.standing = make_sampler(experiment, self.plan.space), Standing(self.plan)
        self._paired_counts: dict[int, PairedCounts] = {}  # the incumbent's, by its number
        runner = objective.runner
        in_cluster = runner.scheduler and experiment.objective != "time"
        self.parallel = parallel or (min(runner.workers.size, USUAL_PARALLEL) if in_cluster else 1)
        self._ahead: dict[Key, list[PairedCounts]] = {}  # the stages that have been searched for the coming points
        self._sharers, self._unshared = 0, 0.0  # the trials that still have to share those seconds
        for trial in journal.trials:
            self.standing.record(trial)

    def run(self, folder: Path, progress: bool) -> str:
        """Add trials until none is due, and say why."""
        trail = Trail(folder, list(map(_checked, self.standing.curve)))
        with Status(self.standing.__str__, progress, delay=0) as status:
            while not (reason := self.standing.stopped):
                began, clock = datetime.now(), perf_counter()
                if (point := self.sampler.after(self.journal.trials)) is None:
                    return "converged"
                self._search_ahead(point)
                trial = self._trial(point)
                if trial.number % self.plan.check_every == 0:
                    trial.user_attrs["validation"] = self._check(trial)
                trial.user_attrs["seconds"] = round(self._share(perf_counter() - clock), 4)
                trial.datetime_start = min(began, trial.datetime_complete or began)
                self.journal.add(trial)
                self.standing.record(trial)
                if "validation" in trial.user_attrs:
                    trail.add(_checked(self.standing.curve[-1]))
                if trial.number:
                    status.update(self.standing.seconds / (self.standing.seconds + self.standing.seconds_left or 1))
        return reason

    def _search_ahead(self, point: Point) -> None:
        """Search this point with those that should follow it, each for as long as the present incumbent allows."""
        if self.parallel == 1 or not self.standing.trials or _key(point) in self._ahead:
            return
        left = (self.plan.experiment.trials or MAX_TRIALS) - self.standing.trials
        points = {_key(it): it for it in [point, *islice(self.sampler.ahead(), min(self.parallel, left) - 1)]}
        self._ahead, self._sharers, hopeful = {key: [] for key in points}, len(points), {}
        for key in points:
            with suppress(InputError):  # here and below, a fault waits for its own trial, which may never come
                hopeful[key] = self.plan.searcher(points[key])
        with suppress(InputError):
            for stage in self.stages:
                paired_counts = self.objective.together(list(hopeful.values()), stage)
                for key, counted in zip(list(hopeful), paired_counts, strict=True):
                    self._ahead[key].append(counted)
                    if self._hopeless(points[key], reduce(add, self._ahead[key])):
                        del hopeful[key]

    def _share(self, seconds: float) -> float:
        """The seconds of searching ahead are spread over the trials that it was for."""
        self._unshared += seconds
        share = self._unshared / max(self._sharers, 1)
        self._sharers, self._unshared = self._sharers - 1, self._unshared - share
        return share

    def _count(self, point: Point, searcher: Searcher, stage: int) -> PairedCounts:
        if stage < len(ahead := self._ahead.get(_key(point), [])):
            return self.objective.checked(searcher, self.plan.start, ahead[stage])
        return self.objective.against_start(searcher, self.stages[stage], cache=False)

    def _trial(self, point: Point) -> FrozenTrial:
        try:
            searcher = self.plan.searcher(point)
        except InputError as error:  # values that are each in range, but do not fit together
            return self._frozen(point, TrialState.FAIL, None, positions=0, error=str(error))
        counted, state = self._count(point, searcher, 0), TrialState.COMPLETE
        for stage in range(1, len(self.stages)):
            if ratio := self._hopeless(point, counted):
                state = TrialState.PRUNED
                break
            counted += self._count(point, searcher, stage)
        else:
            ratio = math.exp(counted.logs().mean())
        value, size, hits = round(ratio * self._penalty(point), 9), len(counted.positions), counted.budget_hits
        trial = self._frozen(point, state, value, train_ratio=round(ratio, 9), positions=size, budget_hits=hits)
        if self.standing.leader(trial) is trial:
            self._paired_counts = {trial.number: counted}
        return trial

    def _frozen(self, point: Point, state: TrialState, value: float | None, **facts: object) -> FrozenTrial:
        distributions = self.sampler.distributions
        trial = create_trial(state=state, value=value, params=point, distributions=distributions, user_attrs=facts)
        trial.number = self.standing.trials
        return trial

    def _penalty(self, point: Point) -> float:
        return 1 + self.plan.experiment.pull * self.plan.space.distance(point)

    def _hopeless(self, point: Point, counted: PairedCounts) -> float | None:
        """The trial's estimated ratio, if its interval so far lies wholly behind the incumbent."""
        incumbent = self.standing.incumbent
        if incumbent is None:
            return None
        if incumbent.number not in self._paired_counts:  # after a resume
            self._paired_counts = {incumbent.number: self._on_all(self.plan.searcher(incumbent.params))}
        size = len(counted.positions)
        ahead = self._paired_counts[incumbent.number].at(range(size))
        gap = paired.estimate(counted.logs() - ahead.logs(), self.games[:size])
        behind = gap.low is not None and gap.low * self._penalty(point) > self._penalty(incumbent.params)
        return incumbent.user_attrs["train_ratio"] * gap.ratio if behind else None

    def _on_all(self, searcher: Searcher) -> PairedCounts:
        return reduce(add, (self.objective.against_start(searcher, stage, cache=True) for stage in self.stages))

    def _check(self, trial: FrozenTrial) -> dict[str, Any]:
        """The incumbent on validation, searched only if it has changed."""
        leader, curve = self.standing.leader(trial), self.standing.curve
        if curve and curve[-1]["incumbent"] == leader.number:
            return curve[-1] | {"trial": trial.number}
        positions = self.plan.sets["validation"].positions
        counted = self.objective.against_start(self.plan.searcher(leader.params), positions, cache=True)
        found = counted.estimate
        facts = {"trial": trial.number, "incumbent": leader.number, "train": leader.user_attrs["train_ratio"]}
        return facts | {"ratio": found.ratio, "low": found.low, "high": found.high, "budget_hits": counted.budget_hits}
