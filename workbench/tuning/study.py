"""A whole study, from its plan to the files in its folder."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from workbench import __version__
from workbench.judging.studies import Change, StudySummary, decide_study
from workbench.measure.paired import must_agree
from workbench.measure.runner import Runner
from workbench.measure.searcher import Searcher
from workbench.tuning import folder as folders
from workbench.tuning.axes import Range
from workbench.tuning.by_counts import ByCounts
from workbench.tuning.by_games import ByGames
from workbench.tuning.method import Method
from workbench.tuning.plan import Plan
from workbench.tuning.space import Point

SHOWN = ("seed", "sampler", "select", "prune", "pull", "probe", "rate", "lag")


def _changes(plan: Plan, winner: Point) -> list[Change]:
    rows, best = list[Change](), plan.space.plain_values(winner)
    for name, value in plan.space.plain_values(plan.space.start).items():
        axis = plan.space.axes.get(name)
        low, high = (axis.low, axis.high) if isinstance(axis, Range) else (None, None)
        rows.append({"name": name, "start": value, "best": best[name], "low": low, "high": high})
    return rows


def _conclude(method: Method, plan: Plan, folder: Path) -> None:
    (facts, tables), experiment = method.conclude(plan), plan.experiment
    best = plan.searcher(winner := method.point(facts["winner"]))
    made = {"version": __version__, "study": method.id} | {key: it for key, it in plan.method.items() if key in SHOWN}
    made |= {"positions": {part: suite.provenance for part, suite in plan.sets.items()}}
    made |= {"start_name": plan.start.name, "start": method.plan.start.describe(), "best": best.describe()}
    summary: StudySummary = {
        "format": folders.FORMAT_OF_GAMES if plan.test_match else folders.FORMAT,
        "kind": "tuning",
        "name": experiment.name,
        "description": experiment.description,
        "verdict": facts["test"]["verdict"] if facts["test"] else "inconclusive",
        "sentence": "",
        "objective": experiment.objective,
        "exact": must_agree(best, plan.start),
        **facts,
        "parameters": _changes(plan, winner),
        "warnings": plan.warnings + facts["warnings"],
        "best_search": bool(plan.new_search(best)),
        "confirmation": None,
        "provenance": made | ({"reference": plan.reference.describe()} if plan.reference else {}),
    }
    summary["sentence"] = str(decide_study(summary))
    found, carriers = {"best": best}, summary.get("carriers")
    if carriers and len(carriers["shares"]) < len(plan.space.changed(winner)):
        found["trimmed"] = plan.searcher(plan.space.only(winner, carriers["shares"]))
    folders.save_findings(plan, found, summary, tables, folder)


def run(plan: Plan, folder: Path, runner: Runner, parallel: int | None) -> Iterator[Searcher]:
    """Yields the winner once the folder holds a finished study, and again once it holds its confirming match."""
    method: Method = (ByGames if plan.test_match else ByCounts)(plan, folder, runner, parallel)
    folders.save_experiment(plan := method.plan, folder)
    done = method.move()
    if not folders.is_concluded(folder, plan, method.id, done):
        _conclude(method, plan, folder)
    summary = folders.read_summary(folder)
    if summary.get("seed"):  # 0.2.0 gave every side a tie seed, where that alone beat the start
        plan = replace(plan, start=plan.start.with_parameters({"tie_seed": 1}))
    best = plan.searcher(method.point(summary["winner"]))
    yield best
    if plan.confirming_match and summary["winner"]:
        played = plan.confirming_match.play(plan.sides(best), folder, runner, plan.experiment.name, method.id)
        summary["confirmation"] = played[1]
        summary["sentence"] = str(decide_study(summary))
        folders.save_summary(summary, folder)
        yield best
