"""A whole study, from its plan to its findings."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from optuna.trial import FrozenTrial, TrialState

from workbench import __version__
from workbench.measure.searcher import Searcher
from workbench.tuning import judging
from workbench.tuning.axes import Range
from workbench.tuning.journal import Journal
from workbench.tuning.plan import Plan
from workbench.tuning.scales import Scales, Weighing
from workbench.tuning.standing import Standing
from workbench.tuning.wording import sentence

FORMAT = 1
STATES = {TrialState.COMPLETE: "complete", TrialState.PRUNED: "pruned", TrialState.FAIL: "failed"}
NAMED = 10


@dataclass(frozen=True)
class Findings:
    summary: dict[str, Any]
    best: Searcher
    test: Weighing


def open_study(plan: Plan, folder: Path) -> tuple[Plan, Journal]:
    """The folder's journal, and the plan that it follows: a study that the first release began keeps its ranges."""
    earlier = plan.with_first_ranges()
    journal = Journal(folder, plan.identity, earlier.identity if earlier else None)
    return earlier if earlier and journal.is_earlier else plan, journal


def plain_values(plan: Plan, trial: FrozenTrial) -> dict[str, Any]:
    """A trial's parameters, with an order as one word."""
    values = plan.space.values(trial.params)
    return {name: ",".join(value) if name in plan.space.orders else value for name, value in values.items()}


def _parameters(plan: Plan, start: FrozenTrial, winner: FrozenTrial) -> list[dict[str, Any]]:
    rows, best = [], plain_values(plan, winner)
    for name, value in plain_values(plan, start).items():
        axis = plan.space.axes.get(name)
        low, high = (axis.low, axis.high) if isinstance(axis, Range) else (None, None)
        rows.append({"name": name, "start": value, "best": best[name], "low": low, "high": high})
    return rows


def _provenance(plan: Plan, study: str, best: Searcher) -> dict[str, Any]:
    sets = {part: suite.provenance for part, suite in plan.sets.items()}
    method = {key: getattr(plan.experiment, key) for key in ("seed", "sampler", "select", "prune", "pull")}
    searchers = {"start_name": plan.start.name, "start": plan.start.describe(), "best": best.describe()}
    return {"version": __version__, "study": study, **method, "positions": sets, **searchers}


def _warnings(trials: list[FrozenTrial], budget_hits: list[str]) -> list[str]:
    found = []
    if failed := [trial for trial in trials if trial.state == TrialState.FAIL]:
        found.append(f"{len(failed):,} trials had values that were refused, such as: {failed[0].user_attrs['error']}")
    if budget_hits:
        more = f" and {len(budget_hits) - NAMED:,} more" if len(budget_hits) > NAMED else ""
        found.append(f"searches hit the node budget, and are counted at it, in {', '.join(budget_hits[:NAMED])}{more}")
    return found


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
    looks = judging.record_look(plan.sets["test"], experiment.name, journal.id, len(trials))
    test, held_out = judging.look_at_test(scales, best)

    recorded = [*(trial.user_attrs for trial in trials), *standing.curve]
    budget_hits = sorted(scales.budget_hits.union(*(facts.get("budget_hits", ()) for facts in recorded)))
    states = Counter(trial.state for trial in trials)
    tally = {"total": len(trials)} | {word: states[state] for state, word in STATES.items()}
    facts = {
        "objective": experiment.objective,
        "depths": list(experiment.depth),
        **seen,
        **held_out,
        "winner": winner.number,
        "trials": tally | {"seconds": round(standing.seconds, 1), "stopped": stopped},
        "parameters": _parameters(plan, trials[0], winner),
        "curve": [{key: value for key, value in check.items() if key != "budget_hits"} for check in standing.curve],
        "finalists": finalists,
        "looks": looks,
        "budget_hits": budget_hits,
        "warnings": plan.warnings + _warnings(trials, budget_hits),
        "provenance": _provenance(plan, journal.id, best),
    }
    head = {"format": FORMAT, "kind": "tuning", "name": experiment.name, "description": experiment.description}
    return Findings(head | {"verdict": test.estimate.verdict, "sentence": sentence(facts)} | facts, best, test)
