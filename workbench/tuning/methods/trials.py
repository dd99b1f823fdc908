"""With an Optuna sampler, a study is a series of trials. Each trial tries one set of values on the training set.

Optuna runs the trials one after another, and the searches of each trial are spread over all the workers. A trial that
repeats the values of an earlier trial gets that trial's result without any search, unless time is being measured. A
trial that breaks a constraint cannot win.

Trial 0 is the *start*: the orderer or engine before tuning. In two cases the sampler is not given the result of that
trial: if a parameter's range does not include its starting value, and if `parameters` is a function.

Each finished trial is written to the journal `study.log`. When a study is resumed, a new sampler must be brought to the
state that the old one had. A sampler with a seed proposes the stored trials again, and is given their stored results.
So a seeded study gives the same trials after an interruption, and with any number of workers. A sampler without a seed
would not propose the same trials again, so it is given the stored trials as history, and continues from there.
"""

import copy
import warnings
from dataclasses import replace
from time import perf_counter

import optuna
from optuna.pruners import BasePruner, NopPruner
from optuna.samplers import BaseSampler, RandomSampler
from optuna.trial import FrozenTrial, Trial, TrialState

from workbench.errors import InputError
from workbench.measure.runner import Runner
from workbench.progress import Status
from workbench.runs import layout
from workbench.runs.run import Run
from workbench.tuning.findings import Check, StopReason
from workbench.tuning.methods.coordinate import CoordinateSampler
from workbench.tuning.methods.finalists import numbers_of_finalists
from workbench.tuning.methods.idle import idle_values
from workbench.tuning.methods.measuring import Measurer
from workbench.tuning.methods.pruning import BehindPruner
from workbench.tuning.methods.standing import Standing
from workbench.tuning.methods.trail import Trail
from workbench.tuning.methods.trial_log import TrialLog
from workbench.tuning.methods.trial_notes import TrialNotes, add_notes, notes_of
from workbench.tuning.methods.tried import Tried
from workbench.tuning.methods.weighing import Misfit, Weigher
from workbench.tuning.planning import optuna_parts
from workbench.tuning.planning.plan import Plan
from workbench.tuning.spaces.function_space import FunctionSpace
from workbench.tuning.spaces.growth_space import GrowthSpace
from workbench.tuning.spaces.space import Point, Space
from workbench.tuning.spec import Objective

CONSTRAINTS = "constraints"  # how the names begin under which Optuna keeps them, among a trial's `system_attrs`


class _Astray(Exception):
    """The sampler proposes another trial than the stored one."""


def _sampler(plan: Plan, seed: int) -> BaseSampler:
    if plan.sampler == "coordinate":
        assert isinstance(plan.space, Space)
        return CoordinateSampler(plan.space, plan.method_options["steps"])
    sampler = optuna_parts.build("sampler", plan.sampler, seed)
    if not isinstance(sampler, BaseSampler):
        raise InputError(f"sampler: expected a name, a table or one of Optuna's samplers, not {sampler!r}")
    optuna_parts.check_sampler(sampler, len(plan.objective.measures))
    return sampler


def _pruner(plan: Plan) -> BasePruner:
    if not plan.spec.pruner:
        return BehindPruner() if plan.spec.prune else NopPruner()
    pruner = optuna_parts.build("pruner", plan.spec.pruner)
    if not isinstance(pruner, BasePruner):
        raise InputError(f"pruner: expected a name, a table or one of Optuna's pruners, not {pruner!r}")
    if plan.objective == Objective.NODES_AND_TIME:
        raise InputError("pruner: Optuna cannot prune a study that has two objectives")
    return pruner


def _directions(plan: Plan) -> list[optuna.study.StudyDirection]:
    return [optuna.study.StudyDirection.MINIMIZE] * len(plan.objective.measures)


def new_study(plan: Plan, seed: int) -> optuna.Study:
    """Make an Optuna study in memory. Its name is its seed, since `HyperbandPruner` draws brackets by the name."""
    sampler = _sampler(plan, seed)
    name = f"seed-{plan.spec.seed}"
    return optuna.create_study(study_name=name, sampler=sampler, pruner=_pruner(plan), directions=_directions(plan))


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
        is_shown_the_start = isinstance(plan.space, Space) and plan.space.holds_the_start
        self._hidden = 0 if is_shown_the_start else 1  # the first trials, which the sampler is not shown
        self._by_values: dict[str, FrozenTrial] = {}
        self.standing = Standing(plan)
        for trial in self.finished:
            self._take_in(trial)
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

    def tried(self) -> Tried:
        notes = [notes_of(trial) for trial in self.finished]
        budget_hits = [noted.budget_hits for noted in notes] + [check.budget_hits for check in self.standing.curve]
        numbers = numbers_of_finalists(self.plan, self.finished, self.standing.best_checked)
        return Tried(
            trials=self.finished,
            finalists={number: self.point(number) for number in numbers},
            positions=self.standing.positions,
            seconds=self.standing.seconds,
            stop_reason=self.stop_reason,
            idle=idle_values(self.plan.space, self.finished) if isinstance(self.plan.space, Space) else [],
            errors=[noted.error for noted in notes if noted.error],
            budget_hits=[name for names in budget_hits for name in names],
            curve=self.standing.curve,
        )

    def _check_space(self) -> None:
        if isinstance(self.plan.space, FunctionSpace):
            self.plan.space.check(self.finished)

    def _resume(self) -> None:
        """Bring a new sampler to where the stored trials end, and go on. A new study has no stored trials."""
        if self._hidden and not self.finished:
            self._weigh_the_start()
        study = new_study(self.plan, self.plan.spec.seed)
        if isinstance(study.sampler, CoordinateSampler):
            self._go_on_from_history(study)
            return
        if not self._hidden:
            study.enqueue_trial(self.plan.space.start)
        try:
            self._optimize(study)
        except _Astray:
            fresh_seed = (self.plan.spec.seed + len(self.finished)) % 2**32
            self._go_on_from_history(new_study(self.plan, fresh_seed))

    def _weigh_the_start(self) -> None:
        aside = optuna.create_study(sampler=RandomSampler(), directions=_directions(self.plan))
        aside.optimize(lambda trial: self.weigher.weigh(trial, {}), n_trials=1)
        self._add(aside.trials[0])

    def _go_on_from_history(self, study: optuna.Study) -> None:
        """Tell the sampler of the stored trials, without asking it to propose them again."""
        history = self.finished[self._hidden :]
        study.add_trials(history)
        if isinstance(study.sampler, CoordinateSampler):
            for trial in history:
                study.sampler.observe(trial)
        self._optimize(study)

    def _why_to_stop(self, study: optuna.Study) -> StopReason | None:
        has_converged = isinstance(study.sampler, CoordinateSampler) and not study.sampler.coming
        return "converged" if has_converged else self.standing.stop_reason

    def _optimize(self, study: optuna.Study) -> None:
        if not self._why_to_stop(study):
            study.optimize(self._objective, catch=(Misfit,), callbacks=[self._record, *self._callbacks])
        self.stop_reason = self._why_to_stop(study) or "optuna"

    def _objective(self, trial: Trial) -> list[float]:
        self._trial_began = perf_counter()
        assert not isinstance(self.plan.space, GrowthSpace)
        self.plan.space.suggest(trial)
        number = trial.number + self._hidden
        if number < len(self.finished):
            stored = self.finished[number]
            if trial.params != stored.params:
                raise _Astray
            return self._replay(trial, stored, stored.user_attrs)
        earlier = self._by_values.get(self.plan.space.key(trial.params))
        if earlier and not self.measurer.is_timed:
            notes = notes_of(earlier)
            add_notes(trial, TrialNotes(train=notes.train, train_ratio=notes.train_ratio, error=notes.error))
            return self._replay(trial, earlier, {})
        return self.weigher.weigh(trial, trial.params)

    def _replay(self, trial: Trial, stored: FrozenTrial, attributes: dict[str, object]) -> list[float]:
        """End a trial as the stored one ended, with no search."""
        for step, value in stored.intermediate_values.items():
            trial.report(value, step)
            if self.plan.spec.pruner and step < len(self.plan.train):
                trial.should_prune()  # some pruners note the rungs that a trial has passed
        for name, attribute in attributes.items():
            trial.set_user_attr(name, attribute)
        if stored.state == TrialState.PRUNED:
            raise optuna.TrialPruned
        if stored.state == TrialState.FAIL:
            raise Misfit
        return stored.values

    def _take_in(self, trial: FrozenTrial) -> None:
        self.standing.record(trial)
        notes = notes_of(trial)
        if notes.train or notes.error:  # else the user's function has pruned it, before any search
            self._by_values.setdefault(self.plan.space.key(trial.params), trial)

    def _add(self, ended: FrozenTrial) -> FrozenTrial:
        """Put a trial into the journal, with its notes."""
        trial = copy.copy(ended)
        trial.number = len(self.finished)
        trial.user_attrs = dict(trial.user_attrs)
        # A sampler's other notes can be large, and it makes them again.
        trial.system_attrs = {name: note for name, note in ended.system_attrs.items() if name.startswith(CONSTRAINTS)}
        add_notes(trial, TrialNotes(budget_hits=self.measurer.take_budget_hits()))
        if self.standing.is_check_due:
            check = self._check_incumbent(trial)
            add_notes(trial, TrialNotes(validation=check))
            self._trail.add(_trail_row(check))
        add_notes(trial, TrialNotes(seconds=round(perf_counter() - self._trial_began, 4)))
        self._log.add(trial)
        self._take_in(trial)
        return trial

    def _record(self, study: optuna.Study, ended: FrozenTrial) -> None:
        """Optuna calls this after each trial. It stores a new trial, and stops the study when that is due."""
        if ended.number + self._hidden < len(self.finished):
            return
        trial = self._add(ended)
        if isinstance(study.sampler, CoordinateSampler):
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
        found = self.measurer.cost(self.measurer.on_validation(incumbent.params))
        train = notes_of(incumbent).train_ratio or 1.0
        hits = self.measurer.take_budget_hits()
        return Check(latest.number, incumbent.number, train, found.ratio, found.low, found.high, hits)
