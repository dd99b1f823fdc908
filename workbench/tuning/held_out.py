"""After the trials: validation picks the winner, and test judges it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from optuna.trial import FrozenTrial, TrialState

from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import paired
from workbench.measure.searcher import Searcher
from workbench.suites import PHASES, Position
from workbench.tuning.objective import Objective, PairedCounts
from workbench.tuning.samplers import loss
from workbench.tuning.splits import first, mixed

TIE_SEEDS = (987_654_321, 876_543_219)


def finalists(objective: Objective, trials: Sequence[FrozenTrial], best_checked: int) -> list[dict[str, Any]]:
    """The best few distinct trials on train, and the one that did best at a check, each weighed on validation."""
    plan, distinct = objective.plan, dict[str, FrozenTrial]()
    for trial in sorted((trial for trial in trials if trial.state == TrialState.COMPLETE), key=loss):
        distinct.setdefault(repr(plan.space.values(trial.params)), trial)
    wanted = plan.experiment.finalists if plan.experiment.select == "validation" else 1
    numbers = [trial.number for trial in distinct.values() if trial.number][:wanted]
    rows = []
    for number in dict.fromkeys([*numbers, best_checked] if best_checked else numbers):
        searcher = plan.searcher(trials[number].params)
        found = objective.against_start(searcher, plan.sets["validation"].positions, cache=True).estimate
        rows.append({"trial": number, "train": trials[number].user_attrs["train_ratio"], **found.figures})
    return rows


def _phases(test: PairedCounts) -> list[dict[str, Any]]:
    places = {phase: [at for at, it in enumerate(test.positions) if it.phase == phase] for phase in PHASES}
    present = {phase: test.at(places[phase]) for phase in PHASES if places[phase]}
    return [
        {"phase": phase, **paired.estimate(part.logs(), paired.clusters(part.positions), len(present)).figures}
        for phase, part in present.items()
    ]


def _totals(test: PairedCounts) -> dict[str, Any]:
    counts, base = list(chain(*test.counts)), list(chain(*test.base))
    ours, theirs = (
        np.sum([[count.seconds or 0 for count in row] for row in rows], axis=0) for rows in (test.counts, test.base)
    )
    time = paired.ratio_of_totals(ours, theirs, paired.clusters(test.positions))
    return {
        "nodes_ratio": math.exp(replace(test, objective="nodes").logs().mean()),
        "total_ratio": sum(count.nodes for count in counts) / max(sum(count.nodes for count in base), 1),
        "time_ratio": paired.time_ratio(counts, base),
        "time_verdict": time.verdict,
    }


def _sample(objective: Objective, size: int) -> list[Position]:
    plan = objective.plan
    return first(mixed(plan.sets["test"].positions, plan.experiment.seed), size, plan.whole_games)


def _transfer(objective: Objective, best: Searcher) -> list[dict[str, Any]]:
    experiment, start = objective.plan.experiment, objective.plan.start
    return [
        {"depth": depth, **objective.side_by_side(best, start, _sample(objective, size), [depth]).estimate.figures}
        for depth, size in enumerate(experiment.transfer, max(experiment.depth) + 1)
        if size and depth <= MAX_DEPTH and best is not start
    ]


def _ties(objective: Objective, best: Searcher, sample: list[Position]) -> dict[str, Any]:
    """What luck alone looks like, and whether the gain survives ties that the tuner could not have learned."""
    start = objective.plan.start
    if not sample or "tie_seed" not in start.parameters:
        return {"noise_floor": None, "random_ties": None}
    shuffled, reshuffled = (start.with_parameters({"tie_seed": seed}) for seed in TIE_SEEDS)
    winner = shuffled if best is start else best.with_parameters({"tie_seed": TIE_SEEDS[0]})
    return {
        "noise_floor": objective.side_by_side(reshuffled, shuffled, sample).estimate.figures,
        "random_ties": objective.side_by_side(winner, shuffled, sample).estimate.figures,
    }


def _reference(objective: Objective, best: Searcher) -> dict[str, Any] | None:
    plan, positions = objective.plan, objective.plan.sets["test"].positions
    if (reference := plan.reference) is None:
        return None
    return {
        "name": reference.name,
        "key": plan.reference_key,
        "against_start": objective.side_by_side(reference, plan.start, positions).estimate.figures,
        "winner_against": objective.side_by_side(best, reference, positions).estimate.figures,
    }


def look_at_test(objective: Objective, best: Searcher) -> tuple[PairedCounts, dict[str, Any]]:
    """The test set's counts, and all that the summary says of them."""
    plan, experiment, positions = objective.plan, objective.plan.experiment, objective.plan.sets["test"].positions
    test = objective.side_by_side(best, plan.start, positions, timed=True)
    return test, {
        "test": dict(test.estimate.figures) | _totals(test),
        "phases": _phases(test),
        "transfer": _transfer(objective, best),
        **_ties(objective, best, _sample(objective, experiment.ties)),
        "reference": _reference(objective, best),
    }


def rows(test: PairedCounts, depths: tuple[int, ...]) -> pd.DataFrame:
    rows = [
        {"id": position.id, "fen": position.root_fen, "game": position.game, "phase": position.phase, "depth": depth}
        | {"start_nodes": start.nodes, "best_nodes": best.nodes, "ratio": max(best.nodes, 1) / max(start.nodes, 1)}
        | {"start_score": start.score, "best_score": best.score}
        | {"start_move": start.best_move, "best_move": best.best_move}
        | {"start_seconds": start.seconds, "best_seconds": best.seconds}
        | {"budget_hit": start.budget_hit or best.budget_hit}
        for depth, starts, bests in zip(depths, test.base, test.counts, strict=True)
        for position, start, best in zip(test.positions, starts, bests, strict=True)
    ]
    return pd.DataFrame(rows).astype({"start_score": "Int64", "best_score": "Int64"}).round(6)
