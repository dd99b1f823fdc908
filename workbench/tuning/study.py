"""A whole study, from its plan to its findings."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from optuna.trial import FrozenTrial, TrialState

from workbench import __version__
from workbench.measure.paired import must_agree
from workbench.measure.searcher import Searcher
from workbench.suites.looks import record_look
from workbench.tuning import judging
from workbench.tuning.axes import Range
from workbench.tuning.journal import Journal
from workbench.tuning.plan import Plan
from workbench.tuning.scales import Scales, Weighing
from workbench.tuning.space import Point
from workbench.tuning.spsa import Walk
from workbench.tuning.standing import Standing
from workbench.tuning.steps import Steps
from workbench.tuning.wording import sentence

FORMAT, FORMAT_OF_GAMES = 1, 2  # of a summary
STATES = {TrialState.COMPLETE: "complete", TrialState.PRUNED: "pruned", TrialState.FAIL: "failed"}
SHOWN = ("seed", "sampler", "select", "prune", "pull", "probe", "rate", "lag")
NAMED = 10


@dataclass(frozen=True)
class Findings:
    summary: dict[str, Any]
    best: Searcher
    test: Weighing


def open_study(plan: Plan, folder: Path) -> tuple[Plan, Journal]:
    """The folder's journal, and the plan that it follows: a stored study keeps its ranges and its objective."""
    plans = [plan, *plan.earlier()]
    identities = [it.identity for it in plans]
    journal = Journal(folder, *identities)
    return plans[identities.index(journal.identity)], journal


def plain_values(plan: Plan, point: Point) -> dict[str, Any]:
    """A point's parameters, with an order as one word."""
    values = plan.space.values(point)
    return {name: ",".join(value) if name in plan.space.orders else value for name, value in values.items()}


def _parameters(plan: Plan, winner: Point) -> list[dict[str, Any]]:
    rows, best = [], plain_values(plan, winner)
    for name, value in plain_values(plan, plan.space.start).items():
        axis = plan.space.axes.get(name)
        low, high = (axis.low, axis.high) if isinstance(axis, Range) else (None, None)
        rows.append({"name": name, "start": value, "best": best[name], "low": low, "high": high})
    return rows


def _provenance(plan: Plan, study: str, best: Searcher) -> dict[str, Any]:
    sets = {part: suite.provenance for part, suite in plan.sets.items()}
    method = {key: plan.method[key] for key in SHOWN if key in plan.method}
    searchers = {"start_name": plan.start.name, "start": plan.start.describe(), "best": best.describe()}
    searchers |= {"reference": plan.reference.describe()} if plan.reference else {}
    return {"version": __version__, "study": study, **method, "positions": sets, **searchers}


def _warnings(trials: list[FrozenTrial], budget_hits: list[str]) -> list[str]:
    found = []
    if failed := [trial for trial in trials if trial.state == TrialState.FAIL]:
        found.append(f"{len(failed):,} trials had values that were refused, such as: {failed[0].user_attrs['error']}")
    if budget_hits:
        more = f" and {len(budget_hits) - NAMED:,} more" if len(budget_hits) > NAMED else ""
        found.append(f"searches hit the node budget, and are counted at it, in {', '.join(budget_hits[:NAMED])}{more}")
    return found


def _summary(plan: Plan, best: Searcher, study: str, facts: dict[str, Any]) -> dict[str, Any]:
    experiment, verdict = plan.experiment, facts["test"]["verdict"] if facts["test"] else "inconclusive"
    facts = {"objective": experiment.objective, "exact": must_agree(best, plan.start)} | facts
    facts |= {"best_search": bool(plan.new_search(best)), "confirmation": None}
    version = FORMAT_OF_GAMES if experiment.objective == "games" else FORMAT
    head = {"format": version, "kind": "tuning", "name": experiment.name, "description": experiment.description}
    return (
        head
        | {"verdict": verdict, "sentence": sentence(facts)}
        | facts
        | {"provenance": _provenance(plan, study, best)}
    )


def _winner(standing: Standing, finalists: list[dict[str, Any]]) -> int:
    if standing.plan.experiment.select == "train":
        return standing.incumbent.number if standing.incumbent else 0
    return min([{"trial": 0, "ratio": 1}, *finalists], key=lambda row: row["ratio"])["trial"]


def conclude(scales: Scales, journal: Journal, standing: Standing, stopped: str) -> Findings:
    """Fix the winner, and only then look at test."""
    plan, experiment, trials = scales.plan, scales.plan.experiment, journal.trials
    finalists = judging.finalists(scales, trials, standing.best_check["incumbent"])
    winner = trials[_winner(standing, finalists)]
    best = plan.searcher(winner.params)
    seen = {
        part: judging.figures(scales.against_start(best, plan.sets[part].positions, cache=True).estimate)
        for part in ("train", "validation")
    }
    looks = record_look(plan.sets["test"], experiment.name, journal.id, len(trials))
    test, held_out = judging.look_at_test(scales, best)

    recorded = [*(trial.user_attrs for trial in trials), *standing.curve]
    budget_hits = sorted(scales.budget_hits.union(*(facts.get("budget_hits", ()) for facts in recorded)))
    states = Counter(trial.state for trial in trials)
    tally = {"total": len(trials)} | {word: states[state] for state, word in STATES.items()}
    facts = {
        "depths": list(experiment.depth),
        **seen,
        **held_out,
        "winner": winner.number,
        "trials": tally | {"seconds": round(standing.seconds, 1), "stopped": stopped},
        "parameters": _parameters(plan, winner.params),
        "curve": [{key: value for key, value in check.items() if key != "budget_hits"} for check in standing.curve],
        "finalists": finalists,
        "looks": looks,
        "budget_hits": budget_hits,
        "warnings": plan.warnings + _warnings(trials, budget_hits),
    }
    return Findings(_summary(plan, best, journal.id, facts), best, test)


def conclude_games(walk: Walk, journal: Steps, limit: str, test: dict[str, Any] | None) -> dict[str, Any]:
    """The summary of a study by games. `test` is the winner's match; there is none if the start is the winner."""
    plan, steps, (winner, point) = walk.plan, journal.steps, walk.winner()
    errors = [step.error for step in steps if step.error]
    refused = [f"{len(errors):,} steps had values that were refused, such as: {error}" for error in errors[:1]]
    seconds = round(sum(step.seconds for step in steps), 1)
    facts = {
        "limit": limit,
        "test": test,
        "test_games": plan.experiment.test_games,
        "winner": winner,
        "trials": {
            "total": len(steps),
            "failed": len(errors),
            "games": 2 * (len(steps) - len(errors)),
            "seconds": seconds,
        },
        "parameters": _parameters(plan, point),
        "warnings": plan.warnings + refused,
    }
    return _summary(plan, plan.searcher(point), journal.id, facts)
