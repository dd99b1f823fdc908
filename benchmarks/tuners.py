"""Our tuner beside its peers, with the same budget: python -m benchmarks.tuners FRESH.epd PROBLEM.toml...

Each method's winner is judged on FRESH.epd, which no study sees. The rows are added to results/tuners/studies.csv, and
those that it has are not run again. The peers need `smac`, and `release` needs a checkout of b00e4f5 in `--release`.

A peer's trial has up to 200 train positions, in parts of 10, and its best three are searched on 240 of validation,
within the budget.
"""

import argparse
import json
import logging
import os
import subprocess
import sys
import tempfile
import tomllib
import warnings
from pathlib import Path

import numpy as np
import optuna
import pandas as pd

import workbench
from workbench import suites
from workbench.measure.estimates import clusters, estimate
from workbench.measure.searcher import Stop
from workbench.tuning.planning.splits import mixed
from workbench.tuning.spec import TuneSpec
from workbench.tuning.tune import plan_of

ROWS = Path(__file__).parents[1] / "results/tuners/studies.csv"
TRAIN, VALIDATION, FINALISTS, PART = 200, 240, 3, 10
QUIET = {"transfer": [], "ties": 0, "report": False, "progress": False, "jobs": 1, "cache": False}
NO_TEST = {"test": {"from": "test", "limit": 1}}  # it plays no part here


class Problem:
    """For a peer: costs against the start, and the searches that they took."""

    def __init__(self, path, seed):
        self.plan, _ = plan_of(TuneSpec.of({"experiment": path}))
        self.space = self.plan.space
        self.train = mixed(self.plan.sets["train"].positions, seed)[:TRAIN]
        self.validation = mixed(self.plan.sets["validation"].positions, seed)[:VALIDATION]
        self.spent = 0
        self.starts = {}
        self.latest = None, None  # a point, and its side

    def logs(self, side, positions):
        self.spent += len(positions)
        return np.log([count.nodes for count in side.searcher.search(positions, self.plan.depths[0], Stop())])

    def costs(self, point, positions):
        new = [position for position in positions if position not in self.starts]
        self.starts |= dict(zip(new, self.logs(self.plan.start, new), strict=True))
        try:
            if point != self.latest[0]:
                self.latest = point, self.plan.trial_side(point)
            return self.logs(self.latest[1], positions) - [self.starts[position] for position in positions]
        except workbench.InputError:
            return np.ones(len(positions))

    def has_room(self, budget):
        return self.spent + TRAIN + (FINALISTS + 1) * VALIDATION <= budget

    def winner(self, points):
        costs = [self.costs(point, self.validation).mean() for point in points[:FINALISTS]]
        return self.plan.side(points[np.argmin(costs)] if min(costs) < 0 else self.space.start).searcher, self.spent


def by_optuna(problem, budget, sampler, pruner):
    def objective(trial):
        problem.space.suggest(trial)
        point = trial.params
        costs = []
        for first in np.random.default_rng(trial.number).permutation(range(0, TRAIN, PART)):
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


def tpe(path, budget, seed, _folder):
    return by_optuna(
        Problem(path, seed), budget, optuna.samplers.TPESampler(seed=seed), optuna.pruners.WilcoxonPruner()
    )


def cma_es(path, budget, seed, _folder):
    problem = Problem(path, seed)
    sampler = optuna.samplers.CmaEsSampler(x0=problem.space.start, seed=seed)
    return by_optuna(problem, budget, sampler, optuna.pruners.NopPruner())


def smac(path, budget, seed, folder):
    from ConfigSpace import ConfigurationSpace, Float, Integer
    from smac import AlgorithmConfigurationFacade, Scenario
    from smac.runhistory import TrialValue

    problem = Problem(path, seed)
    space = ConfigurationSpace(seed=seed)
    for name, axis in problem.space.axes.items():
        kind = Integer if isinstance(axis.start, int) else Float
        if axis.low < axis.high:
            space.add(kind(name, (axis.low, axis.high), default=axis.start))
    size = 2 * PART
    features = {str(first): [first] for first in range(0, TRAIN, size)}
    how = {"instances": list(features), "instance_features": features, "output_directory": folder, "seed": seed}
    scenario = Scenario(space, deterministic=True, n_trials=budget, **how)
    facade = AlgorithmConfigurationFacade(scenario, lambda config, instance, seed: 0, logging_level=False)

    def point(config):
        return problem.space.start | {
            name: problem.space.axes[name].nearest(value) for name, value in dict(config).items()
        }

    while problem.has_room(budget):
        trial = facade.ask()
        part = problem.train[int(trial.instance) :][:size]
        facade.tell(trial, TrialValue(float(problem.costs(point(trial.config), part).mean())), save=False)
    incumbents = [facade.runhistory.get_config(item.config_ids[0]) for item in facade.intensifier.trajectory]
    return problem.winner([point(config) for config in reversed(incumbents)])


def _best(path, folder):
    return workbench.searcher(folder / "best.toml", tomllib.loads(path.read_text()).get("search"))


def ours(path, budget, seed, folder):
    tuning = workbench.tune(path, searches=budget, seed=seed, out=folder, **QUIET, **NO_TEST)
    return _best(path, folder), tuning.summary["trials"]["searches"]


def release(path, budget, seed, folder):
    """It has no budget in searches, so its trials are chosen to fit."""
    sets = {"train": {"from": "train", "limit": TRAIN}, "validation": {"from": "validation", "limit": VALIDATION}}
    trials = (budget - 7 * VALIDATION) // 170  # its pruner leaves about so many positions to a trial
    keys = {"trials": trials, "finalists": FINALISTS, "seed": seed, "out": str(folder), "agreement": 0}
    program = f"import workbench; workbench.tune({str(path)!r}, **{keys | sets | QUIET | NO_TEST!r})"
    checkout = os.environ | {"PYTHONPATH": arguments.release}
    subprocess.run([sys.executable, "-W", "ignore", "-c", program], env=checkout, cwd=arguments.release, check=True)
    summary = json.loads((folder / "summary.json").read_text())
    checked = {0, *(row["incumbent"] for row in summary["curve"]), *(row["trial"] for row in summary["finalists"])}
    return _best(path, folder), pd.read_csv(folder / "trials.csv").positions.sum() + len(checked) * VALIDATION


METHODS = {"ours": ours, "tpe": tpe, "cma-es": cma_es, "smac": smac, "release": release}


def row_of(path, method, budget, seed, fresh):
    with tempfile.TemporaryDirectory() as folder:
        best, spent = METHODS[method](path, budget, seed, Path(folder, "study"))
    plan, _ = plan_of(TuneSpec.of({"experiment": path, "train": {"from": "train", "limit": 1}}))
    nodes = [workbench.count(side, fresh, plan.depths, jobs=1).frame.nodes for side in (best, plan.start.searcher)]
    found = estimate(np.log(nodes[0] / nodes[1]), clusters(fresh.positions))
    return {"spent": spent, "ratio": found.ratio, "low": found.low, "high": found.high}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fresh")
    parser.add_argument("problems", nargs="+", type=Path)
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=METHODS)
    parser.add_argument("--searches", nargs="+", type=int, default=[12_000])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--release")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    fresh = suites.load(arguments.fresh)
    for seed, budget, path, method in pd.MultiIndex.from_product(
        [range(arguments.seeds), arguments.searches, arguments.problems, arguments.methods]
    ):
        cell = {"problem": path.stem, "method": method, "searches": int(budget), "seed": int(seed)}
        if not ROWS.exists() or cell not in pd.read_csv(ROWS)[list(cell)].to_dict("records"):
            row = pd.DataFrame([cell | row_of(path.absolute(), method, int(budget), int(seed), fresh)]).round(5)
            row.to_csv(ROWS, mode="a", header=not ROWS.exists(), index=False)
            print(row.to_string(header=False, index=False), flush=True)
