"""`tune`: from what was asked to a finished study. The package's docstring has the steps."""

import sys
import uuid
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter

from workbench.errors import warn, within
from workbench.measure.runner import Runner
from workbench.once import reading_once
from workbench.runs import layout
from workbench.runs.cards import write_report
from workbench.runs.following import followed
from workbench.runs.job import Job
from workbench.runs.run import Run, defaults_of
from workbench.sides.side import Side
from workbench.specs.spec import command
from workbench.tuning import folder as folders
from workbench.tuning.findings import Findings, FindingsByCounts
from workbench.tuning.methods.allowance import StudyNotes, paced
from workbench.tuning.methods.measuring import Measurer
from workbench.tuning.methods.probing import Probing
from workbench.tuning.methods.steps import Steps
from workbench.tuning.methods.trial_log import quiet_optuna
from workbench.tuning.methods.trials import Trials, new_study
from workbench.tuning.planning import experiment
from workbench.tuning.planning.plan import Plan, sides_of
from workbench.tuning.result import Tuning, Winner
from workbench.tuning.spec import TuneSpec
from workbench.tuning.verdict import by_counts, by_games
from workbench.tuning.verdict.conclusion import as_rivals


def plan_of(asked: TuneSpec) -> tuple[Plan, Path]:
    """Make the study's plan, and name its folder. This reads and checks the inputs, and writes nothing."""
    spec = experiment.load(asked)
    with within(spec.experiment or "tune"):
        start, reference = sides_of(spec)
        if not spec.name:
            spec = TuneSpec.of(spec.given_keys() | {"name": f"{start.name}-grown" if spec.grow else start.name})
        folder = Path(spec.out) if spec.out else folders.default_folder(spec.name)
        plan = Plan.of(spec, start, reference, defaults_of(folder))
        if not (plan.by_games or plan.probes):
            new_study(plan, spec.seed)  # this refuses a sampler or a pruner that cannot be made
    return plan, folder


def _begin(plan: Plan, run: Run) -> str:
    """Return the study's id. A new study gets one here, and keeps the sampler or the clock that was chosen for it."""
    notes = run.recall(StudyNotes)
    if not notes.id:
        chose_sampler = not (plan.spec.sampler or plan.by_games)
        run.keep(replace(plan.defaults, sampler=plan.sampler) if chose_sampler else plan.defaults)
        notes = replace(notes, id=uuid.uuid4().hex[:16])
        run.remember(notes)
    return notes.id


def _conclude(method: Trials | Probing | Steps, folder: Path, study_id: str) -> tuple[Findings, Side]:
    """Return the findings and the winner. Findings that the folder has of these very trials or steps are reused."""
    plan = method.plan
    if findings := folders.reusable_findings(folder, plan, study_id, len(method.finished)):
        carriers = findings.carriers if isinstance(findings, FindingsByCounts) else None
        best = plan.side(plan.winning_point(method.point(findings.winner), carriers))
        if not isinstance(method, Steps):
            by_counts.check_stored_verdict(method.measurer, best, folder)
        return findings, best
    if isinstance(method, Steps):
        conclusion = by_games.conclude(method, study_id)
    else:
        conclusion = by_counts.conclude(method.measurer, method.tried(), study_id)
    method.run.check_sides()
    folders.save_conclusion(plan, conclusion, folder)
    return conclusion.findings, conclusion.best


def _method(plan: Plan, run: Run, runner: Runner) -> Trials | Probing | Steps:
    if plan.by_games:
        return Steps(plan, run, runner)
    return Probing(plan, run, runner) if plan.probes else Trials(plan, run, runner)


def _study(plan: Plan, run: Run, folder: Path, runner: Runner, began: float) -> Tuning:
    """`began` is when the command would have begun, had nothing else run between its preparation and now."""
    study_id = _begin(plan, run)
    plan = paced(Measurer(plan, runner), run, began, is_new=not layout.has_work(folder))
    method = _method(plan, run, runner)
    folders.save_experiment(plan, folder)
    method.take_missing()
    findings, best = _conclude(method, folder, study_id)
    if plan.confirming_match and findings.winner:
        if plan.spec.report:  # so that an interrupted match costs no finding
            write_report(Tuning.read(folder)._page(), folder)
        _, match = plan.confirming_match.play(run, as_rivals(plan, best), runner, plan.spec.name, study_id)
        folders.add_confirmation(match, folder)
    if findings.winner:
        best = plan.as_winner(best)
    winner = Winner(best.as_given(plan.best_name), plan.new_search(best))
    return replace(Tuning.read(folder), _winner=winner)


def _run(plan: Plan, folder: Path, preparing_seconds: float) -> Tuning:
    began = perf_counter() - preparing_seconds
    spec = plan.spec
    with (
        quiet_optuna(),
        Runner(spec.jobs, spec.scheduler, spec.cache, spec.progress) as runner,
        Run.opened(folder, "study", spec.changes(), plan.sameness) as run,
    ):
        if spec.progress and (listing := plan.listing()):
            print(listing, file=sys.stderr)
        for warning in plan.warnings:
            warn(warning)
        run.watch_sides(plan.sets["train"].positions, plan.spot_depth)
        with followed(folder if spec.report else None):
            tuning = _study(plan, run, folder, runner, began)
        if spec.report:
            write_report(tuning._page(), folder)
    for warning in tuning.findings.warnings:
        if warning not in plan.warnings:
            warn(warning)
    return tuning


@reading_once()
def prepare(asked: TuneSpec) -> Job[Tuning]:
    began = perf_counter()
    with quiet_optuna():
        plan, folder = plan_of(asked)
    sides = [plan.start, plan.reference] if plan.reference else [plan.start]
    suites = list(plan.sets.values())
    if plan.confirming_match:
        suites.append(plan.confirming_match.book.suite)
    run = partial(_run, plan, folder, perf_counter() - began)
    return Job("study", plan.sameness, sides, suites, plan.spot_depth, run)


@command(TuneSpec)
def tune(asked: TuneSpec) -> Tuning:
    """Tune an orderer, a search or an engine, judge the winner on unseen positions, and return a `Tuning`.

    The study is kept in the folder `out`. If that folder already holds the same study, the call resumes it.

    The keywords are the options of the command `tune`. If you name an `experiment`, each keyword overrides the key of
    the same name in that file. Without an experiment, pass at least `start`, which can be any orderer or `Searcher`.
    """
    return prepare(asked).run()
