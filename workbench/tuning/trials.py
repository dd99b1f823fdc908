"""A study's trials. Optuna runs them one after another, and their searches are spread over the workers.

Each finished trial goes into the journal. To go on, a new sampler is asked for the stored trials again, and is told
their stored results, so that it stands where the old one stood. If it asks for others, as one without a seed does, it
is only shown them. So a seeded study gives the same trials after a kill, and with any number of workers.
"""

import copy
import warnings
from collections.abc import Sequence
from time import perf_counter
from typing import Any

import optuna
from optuna.pruners import NopPruner
from optuna.trial import FrozenTrial, Trial, TrialState

from workbench.errors import InputError
from workbench.progress import Status
from workbench.runs.run import Run
from workbench.tuning import optuna_parts
from workbench.tuning.allowance import climbing_sizes, rounds_of
from workbench.tuning.climbing import PAIR, ClimbSampler
from workbench.tuning.coordinate import CoordinateSampler
from workbench.tuning.measuring import Measurer
from workbench.tuning.plan import Plan
from workbench.tuning.pruning import BehindPruner
from workbench.tuning.space import Space
from workbench.tuning.standing import Standing
from workbench.tuning.trail import Trail
from workbench.tuning.trial_log import TrialLog
from workbench.tuning.walker import Walker
from workbench.tuning.weighing import Misfit, Weigher


class _Astray(Exception):
    """The sampler asks for another trial than the stored one."""


def new_study(plan: Plan, seed: int, games: Sequence[int] = (), pair: int = PAIR) -> optuna.Study:
    """In memory. A sampler or pruner that cannot be made is refused here. `games` and `pair` are for `climb`."""
    spec = plan.spec
    if plan.sampler not in optuna_parts.OURS:
        sampler = optuna_parts.build("sampler", plan.sampler, seed)
    elif not isinstance(plan.space, Space) or plan.objective == "nodes,time":
        raise InputError(f"sampler: {plan.sampler!r} needs a table of parameters, and one objective")
    elif not plan.climbs:
        sampler = CoordinateSampler(plan.space, plan.method["steps"])
    elif plan.objective == "time" or spec.pruner:
        raise InputError("sampler: 'climb' tunes for nodes, and takes no pruner")
    else:
        sampler = ClimbSampler(plan.space, games, seed, pair)
    pruner = optuna_parts.build("pruner", spec.pruner) or (BehindPruner() if spec.prune else NopPruner())
    for name, part, kind in (
        ("sampler", sampler, optuna.samplers.BaseSampler),
        ("pruner", pruner, optuna.pruners.BasePruner),
    ):
        if not isinstance(part, kind):
            raise InputError(f"{name}: expected a name, a table or one of Optuna's {name}s, not {part!r}")
    return optuna.create_study(sampler=sampler, pruner=pruner, directions=["minimize"] * len(plan.objectives))


def _trail_row(check: dict[str, Any]) -> dict[str, float]:
    return {"trials": check["trial"], "the best on train": check["train"], "the same on validation": check["ratio"]}


class Trials:
    def __init__(self, run: Run, measurer: Measurer, log: TrialLog) -> None:
        self.measurer = measurer
        self.plan = measurer.plan
        self.log = log
        self.weigher = Weigher(measurer)
        self.callbacks = [optuna_parts.build("callbacks", given) for given in self.plan.spec.callbacks]
        rounds = rounds_of(run, measurer) if self.plan.climbs else []
        turns = len(self.plan.sets["train"].positions) / len(self.weigher.games)
        self.sizes = climbing_sizes(self.plan, rounds, turns)
        self.standing = Standing(self.plan, sum(rounds) or self.plan.spec.searches)
        for trial in log.trials:
            self.standing.record(trial)
        self.trail = Trail(run, map(_trail_row, self.standing.curve))
        self.status = Status(self.standing.__str__, measurer.runner.progress, delay=0)
        self._clock = perf_counter()

    def run(self) -> str:
        """Add trials until none is due, and say why."""
        with self.status, warnings.catch_warnings():
            warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
            study = new_study(self.plan, self.plan.spec.seed, *self.sizes)
            if isinstance(study.sampler, Walker):
                return self._go_on(study)
            try:
                if self.plan.space.start:
                    study.enqueue_trial(self.plan.space.start)
                return self._optimize(study)
            except _Astray:
                return self._go_on(new_study(self.plan, (self.plan.spec.seed + len(self.log.trials)) % 2**32))

    def _go_on(self, study: optuna.Study) -> str:
        """With a sampler that is only shown the stored trials."""
        study.add_trials(self.log.trials)
        if isinstance(study.sampler, Walker):
            for trial in self.log.trials:
                study.sampler.observe(trial)
        return self._optimize(study)

    def _stopped(self, study: optuna.Study) -> str | None:
        is_done = isinstance(study.sampler, Walker) and not study.sampler.coming
        if is_done:
            spent = "budget" if self.plan.spec.budget else "searches"
            return spent if self.plan.climbs else "converged"
        return self.standing.stopped

    def _optimize(self, study: optuna.Study) -> str:
        if not self._stopped(study):
            study.optimize(self._objective, catch=(Misfit,), callbacks=[self._record, *self.callbacks])
        return self._stopped(study) or "optuna"

    def _objective(self, trial: Trial) -> list[float]:
        self._clock = perf_counter()
        self.plan.space.suggest(trial)
        if trial.number < len(self.log.trials):
            return self._again(trial, self.log.trials[trial.number])
        sampler = trial.study.sampler
        if isinstance(sampler, Walker) and sampler.coming[0].games:
            self.weigher.probe(trial, sampler.coming)
        return self.weigher.whole(trial)

    def _again(self, trial: Trial, stored: FrozenTrial) -> list[float]:
        if trial.params != stored.params:
            raise _Astray
        for step, value in stored.intermediate_values.items():
            trial.report(value, step)
        for name, value in stored.user_attrs.items():
            trial.set_user_attr(name, value)
        if stored.state == TrialState.PRUNED:
            raise optuna.TrialPruned
        if stored.state == TrialState.FAIL:
            raise Misfit
        return stored.values

    def _record(self, study: optuna.Study, finished: FrozenTrial) -> None:
        if finished.number < len(self.log.trials):
            return
        trial = copy.copy(finished)
        trial.user_attrs = facts = dict(trial.user_attrs)
        trial.system_attrs = {}  # a sampler's notes can be large, and it makes them again
        facts.setdefault("positions", 0)  # a function of the user's may have pruned it
        facts["budget_hits"] = sorted(self.measurer.budget_hits)
        self.measurer.budget_hits.clear()
        if self.standing.is_check_due:
            facts["validation"] = self._check(trial)
            self.trail.add(_trail_row(facts["validation"]))
        facts["seconds"] = round(perf_counter() - self._clock, 4)
        self.log.add(trial)
        self.standing.record(trial)
        if isinstance(study.sampler, Walker):
            study.sampler.observe(trial)
        if trial.number:
            self.status.update(self.standing.seconds / (self.standing.seconds + self.standing.seconds_left or 1))
        if self._stopped(study):
            study.stop()

    def _check(self, trial: FrozenTrial) -> dict[str, Any]:
        """The incumbent on validation, searched only if it has changed."""
        leader = self.standing.leader(trial)
        curve = self.standing.curve
        if curve and curve[-1]["incumbent"] == leader.number:
            return curve[-1] | {"trial": trial.number}
        paired = self.measurer.against_start(self.plan.side(leader.params), self.plan.validation)
        found = self.measurer.cost(paired)
        facts = {"trial": trial.number, "incumbent": leader.number, "train": leader.user_attrs["train_ratio"]}
        hits = sorted(self.measurer.budget_hits)
        self.measurer.budget_hits.clear()
        return facts | {"ratio": found.ratio, "low": found.low, "high": found.high, "budget_hits": hits}
