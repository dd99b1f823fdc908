"""Other tuners, on the same budget as ours. Each takes the keys of a study, and returns its winner and its cost.

A peer's trial has up to 200 train positions, in parts of 10. Its best three trials are then searched on 240 validation
positions, within the budget. `cma-es-small` has trials of 40 positions, and so five times as many.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import optuna

import workbench
from workbench.measure.searcher import Stop
from workbench.tuning.planning.splits import mixed
from workbench.tuning.spec import TuneSpec
from workbench.tuning.tune import plan_of

TRAIN = 200
SMALL_TRAIN = 40
VALIDATION = 240
FINALISTS = 3
PART = 10
QUIET = {"transfer": [], "ties": 0, "report": False, "progress": False, "jobs": 1, "cache": False}
NO_TEST = {"test": {"from": "test", "limit": 1}}  # the winners are judged elsewhere


class Problem:
    """It gives a peer the costs of a point against the start, and counts the searches that they took."""

    def __init__(self, keys, seed, train_size=TRAIN):
        self.plan, _ = plan_of(TuneSpec.of(keys))
        self.space = self.plan.space
        self.train = mixed(self.plan.sets["train"].positions, seed)[:train_size]
        self.validation = mixed(self.plan.sets["validation"].positions, seed)[:VALIDATION]
        self.spent = 0
        self.starts = {}
        self.latest_point = None
        self.latest_side = None

    def logs(self, side, positions):
        self.spent += len(positions)
        return np.log([count.nodes for count in side.searcher.search(positions, self.plan.depths[0], Stop())])

    def costs(self, point, positions):
        new = [position for position in positions if position not in self.starts]
        self.starts |= dict(zip(new, self.logs(self.plan.start, new), strict=True))
        try:
            if point != self.latest_point:
                self.latest_side = self.plan.trial_side(point)
                self.latest_point = point
            return self.logs(self.latest_side, positions) - [self.starts[position] for position in positions]
        except workbench.InputError:
            return np.ones(len(positions))

    def has_room(self, budget):
        return self.spent + len(self.train) + (FINALISTS + 1) * VALIDATION <= budget

    def winner(self, points):
        costs = [self.costs(point, self.validation).mean() for point in points[:FINALISTS]]
        point = points[np.argmin(costs)] if min(costs) < 0 else self.space.start
        return self.plan.side(point).searcher, self.spent


def by_optuna(problem, budget, sampler, pruner):
    def objective(trial):
        problem.space.suggest(trial)
        point = trial.params
        costs = []
        for first in np.random.default_rng(trial.number).permutation(range(0, len(problem.train), PART)):
            costs.append(problem.costs(point, problem.train[first : first + PART]).mean())
            trial.report(costs[-1], int(first))
            if trial.should_prune():
                break  # and the mean so far is its value, as Optuna's tutorial advises
        return np.mean(costs)

    study = optuna.create_study(sampler=sampler, pruner=pruner)
    study.enqueue_trial(problem.space.start)
    while problem.has_room(budget):
        study.optimize(objective, 1)
    return problem.winner([trial.params for trial in sorted(study.trials, key=lambda trial: trial.value)])


def tpe(keys, budget, seed):
    sampler = optuna.samplers.TPESampler(seed=seed)
    return by_optuna(Problem(keys, seed), budget, sampler, optuna.pruners.WilcoxonPruner())


def cma_es(keys, budget, seed, train_size=TRAIN):
    problem = Problem(keys, seed, train_size)
    sampler = optuna.samplers.CmaEsSampler(x0=problem.space.start, seed=seed)
    return by_optuna(problem, budget, sampler, optuna.pruners.NopPruner())


def smac(keys, budget, seed):
    """It needs the package `smac`."""
    from ConfigSpace import ConfigurationSpace, Float, Integer
    from smac import AlgorithmConfigurationFacade, Scenario
    from smac.runhistory import TrialValue

    problem = Problem(keys, seed)
    space = ConfigurationSpace(seed=seed)
    for name, axis in problem.space.axes.items():
        kind = Integer if isinstance(axis.start, int) else Float
        if axis.low < axis.high:
            space.add(kind(name, (axis.low, axis.high), default=axis.start))

    def point_of(config):
        values = {name: problem.space.axes[name].nearest(value) for name, value in dict(config).items()}
        return problem.space.start | values

    size = 2 * PART
    features = {str(first): [first] for first in range(0, TRAIN, size)}
    with tempfile.TemporaryDirectory() as folder:
        how = {"instances": list(features), "instance_features": features, "output_directory": Path(folder)}
        scenario = Scenario(space, deterministic=True, n_trials=budget, seed=seed, **how)
        facade = AlgorithmConfigurationFacade(scenario, lambda config, instance, seed: 0, logging_level=False)
        while problem.has_room(budget):
            trial = facade.ask()
            part = problem.train[int(trial.instance) :][:size]
            facade.tell(trial, TrialValue(float(problem.costs(point_of(trial.config), part).mean())), save=False)
    incumbents = [facade.runhistory.get_config(item.config_ids[0]) for item in facade.intensifier.trajectory]
    return problem.winner([point_of(config) for config in reversed(incumbents)])


def ours(keys, budget, seed):
    plan, _ = plan_of(TuneSpec.of(keys | NO_TEST))
    with tempfile.TemporaryDirectory() as folder:
        tuning = workbench.tune(searches=budget, seed=seed, out=Path(folder, "study"), **keys | QUIET | NO_TEST)
    point = {change.name: change.best for change in tuning.findings.parameters}
    return plan.side(point).searcher, tuning.findings.trials.searches


METHODS = {
    "ours": ours,
    "tpe": tpe,
    "cma-es": cma_es,
    "cma-es-small": partial(cma_es, train_size=SMALL_TRAIN),
    "smac": smac,
}
