"""`tune`: counts or games on train find a winner, and test gives the verdict."""

import sys
import uuid
from functools import partial
from pathlib import Path

from workbench import __version__
from workbench.errors import warn, within
from workbench.measure.runner import Runner
from workbench.once import reading_once
from workbench.runs import layout
from workbench.runs.cards import write_report
from workbench.runs.following import followed
from workbench.runs.job import Job
from workbench.runs.plugins import Sources
from workbench.runs.run import Run, defaults_of
from workbench.sides.side import Side
from workbench.specs.spec import command
from workbench.tuning import experiment
from workbench.tuning import folder as folders
from workbench.tuning.axes import Range
from workbench.tuning.by_counts import StudyByCounts
from workbench.tuning.by_games import StudyByGames, rivals
from workbench.tuning.method import Method
from workbench.tuning.page import METHOD
from workbench.tuning.plan import Plan, sides_of
from workbench.tuning.result import Tuning
from workbench.tuning.space import Point, Space
from workbench.tuning.spec import TuneSpec
from workbench.tuning.summary import FORMAT, Change, StudySummary, decide_study
from workbench.tuning.trial_log import quiet_optuna
from workbench.tuning.trials import new_study


def plan_of(asked: TuneSpec) -> tuple[Plan, Path]:
    """All that can be refused is refused here, before any work."""
    spec = experiment.load(asked)
    with within(spec.experiment or "tune"):
        start, reference = sides_of(spec)
        if not spec.name:
            spec = TuneSpec.of(spec.given_keys() | {"name": start.name})
        folder = Path(spec.out) if spec.out else folders.default_folder(spec.name)
        plan = Plan.of(spec, start, reference, defaults_of(folder))
        if not plan.test_match:
            new_study(plan, spec.seed)
    return plan, folder


def _changes(plan: Plan, winner: Point, best: Side) -> list[Change]:
    """Of a function's space: the parameters in which the winner differs from the start."""
    before = plan.space.plain_values(plan.space.start)
    after = plan.space.plain_values(winner)
    if not isinstance(plan.space, Space):
        before = dict(plan.start.searcher.parameters)
        after = {name: value for name, value in best.searcher.parameters.items() if before.get(name) != value}
    rows: list[Change] = []
    for name, value in after.items():
        axis = plan.space.axes.get(name)
        low, high = (axis.low, axis.high) if isinstance(axis, Range) else (None, None)
        rows.append({"name": name, "start": before.get(name, "absent"), "best": value, "low": low, "high": high})
    return rows


def _provenance(plan: Plan, run: Run, best: Side) -> dict[str, object]:
    provenance: dict[str, object] = {"version": __version__, "study": run.facts["id"]}
    provenance |= {key: value for key, value in plan.method.items() if key in METHOD and value is not None}
    provenance["positions"] = {part: suite.provenance for part, suite in plan.sets.items()}
    provenance |= {
        "start_name": plan.start.name,
        "start": plan.start.searcher.describe(),
        "best": best.searcher.describe(),
    }
    if plan.reference:
        provenance["reference"] = plan.reference.searcher.describe()
    if not isinstance(plan.space, Space):
        provenance["space"] = "function"
    sources = Sources.of([plan.start, best])
    for name, content in sources.files.items():
        run.write(f"{layout.INPUTS}/{name}", content)
    if sources.load:
        provenance["plugins"] = {"load": sources.load, "remarks": sources.remarks}
    return provenance


def _conclude(plan: Plan, run: Run, folder: Path, method: Method) -> StudySummary:
    facts, tables = method.conclude()
    run.check_sides()
    winner = plan.winning_point(method.point(facts["winner"]), facts.get("carriers"))
    best = plan.side(winner)
    summary: StudySummary = {
        "format": FORMAT,
        "kind": "tuning",
        "name": plan.spec.name,
        "description": plan.spec.description,
        "verdict": facts["test"]["verdict"] if facts["test"] else "inconclusive",
        "sentence": "",
        "objective": plan.objectives[0],
        "exact": best.scores_like(plan.start),
        **facts,
        "parameters": _changes(plan, winner, best),
        "warnings": plan.warnings + facts["warnings"],
        "best_search": bool(plan.new_search(best)),
        "can_play": plan.start.can_play,
        "patch": bool(plan.source and facts["winner"]),
        "confirmation": None,
        "provenance": _provenance(plan, run, best),
    }
    summary["sentence"] = str(decide_study(summary))
    found = {"best": best}
    carriers = summary.get("carriers")
    if carriers and isinstance(plan.space, Space) and len(carriers["shares"]) < len(plan.space.changed(winner)):
        found["trimmed"] = plan.side(plan.space.only(winner, carriers["shares"]))
    folders.save_findings(plan, found, summary, tables, folder)
    return summary


def _study(plan: Plan, run: Run, folder: Path, runner: Runner) -> Tuning:
    if "id" not in run.facts:
        if not (plan.spec.sampler or plan.test_match):
            run.header.defaults["sampler"] = plan.sampler
        run.remember(id=uuid.uuid4().hex[:16])
    method: Method = (StudyByGames if plan.test_match else StudyByCounts)(plan, run, runner)
    folders.save_experiment(plan, folder)
    trials = method.move()
    earlier = folders.conclusion_in(folder, plan, run.facts["id"], trials)
    summary = earlier or _conclude(plan, run, folder, method)
    best = plan.side(plan.winning_point(method.point(summary["winner"]), summary.get("carriers")))
    if earlier and isinstance(method, StudyByCounts):
        method.check_conclusion(best)
    tuning = Tuning(summary, folder, best.as_given(plan.best_name), plan.new_search(best))
    if plan.confirming_match and summary["winner"]:
        if plan.spec.report:  # so that an interrupted match costs no finding
            write_report(tuning._page(), folder)
        _, summary["confirmation"] = plan.confirming_match.play(run, rivals(plan, best), runner, plan.spec.name)
        summary["sentence"] = str(decide_study(summary))
        folders.save_summary(summary, folder)
    return tuning


def _run(plan: Plan, folder: Path) -> Tuning:
    spec = plan.spec
    with (
        quiet_optuna(),
        Runner(spec.jobs, spec.scheduler, spec.cache, spec.progress) as runner,
        Run.opened(folder, "study", spec.changes(), plan.parts) as run,
    ):
        if spec.progress and (listing := plan.listing()):
            print(listing, file=sys.stderr)
        for warning in plan.warnings:
            warn(warning)
        run.watch_sides(plan.sets["train"].positions, plan.spot_depth)
        with followed(folder if spec.report else None):
            tuning = _study(plan, run, folder, runner)
        if spec.report:
            write_report(tuning._page(), folder)
    for warning in tuning.summary["warnings"][len(plan.warnings) :]:
        warn(warning)
    return tuning


@reading_once()
def prepare(asked: TuneSpec) -> Job[Tuning]:
    with quiet_optuna():
        plan, folder = plan_of(asked)
    sides = [plan.start, plan.reference] if plan.reference else [plan.start]
    suites = list(plan.sets.values())
    if plan.confirming_match:
        suites.append(plan.confirming_match.book.suite)
    return Job("study", plan.parts, sides, suites, plan.spot_depth, partial(_run, plan, folder))


@command(TuneSpec)
def tune(asked: TuneSpec) -> Tuning:
    """Run a study in the folder `out`, or go on with it there.

    Each keyword overrides the key of that name in the `experiment`, or does without one. `start` may then be any
    orderer or `Searcher`.
    """
    return prepare(asked).run()
