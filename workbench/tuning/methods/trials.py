"""The trials of a study by counts. Optuna runs them one after another, and their searches go to all the workers.

Each finished trial goes into the journal. When a study is resumed, a new sampler must reach the old one's state.

- One of Optuna's samplers proposes the stored trials again, and is told their stored results. If it proposes other
  trials, as a sampler without a seed does, we give it the stored trials as history, and go on from there.
- One of our own samplers is a generator that depends only on its seed, its sizes and the results that it is sent. We
  send it the stored trials in their order.

So a seeded study gives the same trials after a kill, and with any number of workers.
"""

import copy
import warnings
from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

import optuna
from optuna.pruners import BasePruner, NopPruner
from optuna.samplers import BaseSampler
from optuna.trial import FrozenTrial, Trial, TrialState

from workbench.errors import InputError
from workbench.measure.runner import Runner
from workbench.progress import Status
from workbench.runs import layout
from workbench.runs.run import Run
from workbench.tuning.findings import Check, StopReason
from workbench.tuning.methods.allowance import StudyNotes, pair_size, rounds_of
from workbench.tuning.methods.climbing import PAIR, ClimbSampler
from workbench.tuning.methods.coordinate import CoordinateSampler
from workbench.tuning.methods.measuring import Measurer
from workbench.tuning.methods.pruning import BehindPruner
from workbench.tuning.methods.standing import Standing
from workbench.tuning.methods.trail import Trail
from workbench.tuning.methods.trial_log import TrialLog
from workbench.tuning.methods.trial_notes import TrialNotes, add_notes, notes_of
from workbench.tuning.methods.walker import Walker
from workbench.tuning.methods.weighing import Misfit, Weigher
from workbench.tuning.planning import optuna_parts
from workbench.tuning.planning.plan import Plan
from workbench.tuning.spaces.function_space import FunctionSpace
from workbench.tuning.spaces.space import Point, Space
from workbench.tuning.spec import Objective


class _Astray(Exception):
    """The sampler proposes another trial than the stored one."""


def _sampler(plan: Plan, seed: int, budgets: Sequence[int], pair: int) -> object:
    if plan.sampler not in optuna_parts.OURS:
        return optuna_parts.build("sampler", plan.sampler, seed)
    if not isinstance(plan.space, Space) or plan.objective == Objective.NODES_AND_TIME:
        raise InputError(f"sampler: {plan.sampler!r} needs a table of parameters, and one objective")
    if not plan.climbs:
        return CoordinateSampler(plan.space, plan.method_options["steps"])
    if plan.objective == Objective.TIME or plan.spec.pruner:
        raise InputError("sampler: 'climb' tunes for nodes, and takes no pruner")
    return ClimbSampler(plan.space, budgets, seed, pair)


def _pruner(plan: Plan) -> object:
    if plan.spec.pruner:
        return optuna_parts.build("pruner", plan.spec.pruner)
    return BehindPruner() if plan.spec.prune else NopPruner()


def new_study(plan: Plan, seed: int, budgets: Sequence[int] = (), pair: int = PAIR) -> optuna.Study:
    """Make an Optuna study in memory. `budgets` and `pair` are the sizes that the sampler `climb` takes."""
    sampler = _sampler(plan, seed, budgets, pair)
    if not isinstance(sampler, BaseSampler):
        raise InputError(f"sampler: expected a name, a table or one of Optuna's samplers, not {sampler!r}")
    pruner = _pruner(plan)
    if not isinstance(pruner, BasePruner):
        raise InputError(f"pruner: expected a name, a table or one of Optuna's pruners, not {pruner!r}")
    return optuna.create_study(sampler=sampler, pruner=pruner, directions=["minimize"] * len(plan.objective.measures))


def _trail_row(check: Check) -> dict[str, float]:
    return {"trials": check.trial, "the best on train": check.train, "the same on validation": check.ratio}


class Trials:
    def __init__(self, plan: Plan, run: Run, runner: Runner) -> None:
        assert run.folder
        self.plan = plan
        self.run = run
        self.measurer = Measurer(plan, runner)
        self.weigher = Weigher(self.measurer)
        self.stop_reason: StopReason = "trials"  # `take_missing` sets it
        self._log = TrialLog(run.folder / layout.TRIALS_JOURNAL, plan.objective.measures)
        self.finished = self._log.trials  # it grows with the journal
        self._callbacks = [optuna_parts.build("callbacks", given) for given in plan.spec.callbacks]
        positions_per_group = len(plan.sets["train"].positions) / len(self.weigher.groups)
        allowance = rounds_of(run, self.measurer, positions_per_group) if plan.climbs else StudyNotes()
        self._rounds = allowance.rounds
        self._groups = allowance.groups
        self._pair = pair_size(plan, allowance.groups, positions_per_group)
        self.standing = Standing(plan, sum(self._rounds) or plan.spec.searches)
        for trial in self.finished:
            self.standing.record(trial)
        self._trail = Trail(run, map(_trail_row, self.standing.curve))
        self._status = Status(self.standing.__str__, runner.progress, delay=0)
        self._trial_began = perf_counter()

    def point(self, number: int) -> Point:
        """The values of this trial. Trial 0 is the start."""
        return self.finished[number].params

    def take_missing(self) -> None:
        """Add trials until none is due."""
        stored = len(self.finished)
        self._check_space()
        with self._status, warnings.catch_warnings():
            warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
            self._resume()
        if len(self.finished) > stored:
            self._check_space()

    def _check_space(self) -> None:
        if isinstance(self.plan.space, FunctionSpace):
            self.plan.space.check(self.finished)

    def _resume(self) -> None:
        """Bring a new sampler to where the stored trials end, and go on. A new study has no stored trials."""
        study = new_study(self.plan, self.plan.spec.seed, self._groups, self._pair)
        if isinstance(study.sampler, Walker):
            self._go_on_from_history(study)
            return
        if self.plan.space.start:
            study.enqueue_trial(self.plan.space.start)
        try:
            self._optimize(study)
        except _Astray:
            fresh_seed = (self.plan.spec.seed + len(self.finished)) % 2**32
            self._go_on_from_history(new_study(self.plan, fresh_seed))

    def _go_on_from_history(self, study: optuna.Study) -> None:
        """Tell the sampler of the stored trials, without asking it to propose them again."""
        study.add_trials(self.finished)
        if isinstance(study.sampler, Walker):
            for trial in self.finished:
                study.sampler.observe(trial)
        self._optimize(study)

    def _why_to_stop(self, study: optuna.Study) -> StopReason | None:
        has_walked_to_its_end = isinstance(study.sampler, Walker) and not study.sampler.coming
        if not has_walked_to_its_end:
            return self.standing.stop_reason
        if not self.plan.climbs:
            return "converged"
        is_bound_by_time = self.plan.spec.budget and sum(self._rounds) != self.plan.spec.searches
        return "budget" if is_bound_by_time else "searches"

    def _optimize(self, study: optuna.Study) -> None:
        if not self._why_to_stop(study):
            study.optimize(self._objective, catch=(Misfit,), callbacks=[self._record, *self._callbacks])
        self.stop_reason = self._why_to_stop(study) or "optuna"

    def _objective(self, trial: Trial) -> list[float]:
        self._trial_began = perf_counter()
        self.plan.space.suggest(trial)
        if trial.number < len(self.finished):
            return self._replay(trial, self.finished[trial.number])
        sampler = trial.study.sampler
        if isinstance(sampler, Walker) and sampler.coming[0].groups:
            self.weigher.probe(trial, sampler.coming)  # it never returns: Optuna must record a probe as pruned
        return self.weigher.whole(trial)

    def _replay(self, trial: Trial, stored: FrozenTrial) -> list[float]:
        """End a trial as the stored one ended, with no search."""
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

    def _record(self, study: optuna.Study, ended: FrozenTrial) -> None:
        """Optuna calls this after each trial. It puts a new trial into the journal, and stops the study when due."""
        if ended.number < len(self.finished):
            return
        trial = copy.copy(ended)
        trial.user_attrs = dict(trial.user_attrs)
        trial.system_attrs = {}  # a sampler's own notes can be large, and it makes them again
        add_notes(trial, TrialNotes(budget_hits=self.measurer.take_budget_hits()))
        if self.standing.is_check_due:
            check = self._check_incumbent(trial)
            add_notes(trial, TrialNotes(validation=check))
            self._trail.add(_trail_row(check))
        add_notes(trial, TrialNotes(seconds=round(perf_counter() - self._trial_began, 4)))
        self._log.add(trial)
        self.standing.record(trial)
        if isinstance(study.sampler, Walker):
            study.sampler.observe(trial)
        if trial.number:
            whole_time = self.standing.seconds + self.standing.seconds_left
            self._status.update(self.standing.seconds / (whole_time or 1))
        if self._why_to_stop(study):
            study.stop()

    def _check_incumbent(self, latest: FrozenTrial) -> Check:
        """Check the best trial so far on the validation set. It is searched only if the last check was of another."""
        incumbent = self.standing.leader(latest)
        curve = self.standing.curve
        if curve and curve[-1].incumbent == incumbent.number:
            return replace(curve[-1], trial=latest.number)
        found = self.measurer.cost_against_start(self.plan.side(incumbent.params), self.plan.validation)
        train = notes_of(incumbent).train_ratio or 1.0
        hits = self.measurer.take_budget_hits()
        return Check(latest.number, incumbent.number, train, found.ratio, found.low, found.high, hits)
