"""After the trials: validation picks the winner, and test judges it."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import chain
from typing import Any

from optuna.trial import FrozenTrial, TrialState

from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import paired
from workbench.measure.searcher import Searcher
from workbench.suites import PHASES, Position
from workbench.tuning.samplers import loss
from workbench.tuning.scales import Scales, Weighing
from workbench.tuning.splits import first, mixed

TIE_SEEDS = (987_654_321, 876_543_219)


def figures(estimate: paired.Estimate) -> dict[str, Any]:
    return asdict(estimate) | {"verdict": estimate.verdict}


def finalists(scales: Scales, trials: Sequence[FrozenTrial], best_checked: int) -> list[dict[str, Any]]:
    """The best few distinct trials on train, and the one that did best at a check, each weighed on validation."""
    plan, distinct = scales.plan, dict[str, FrozenTrial]()
    for trial in sorted((trial for trial in trials if trial.state == TrialState.COMPLETE), key=loss):
        distinct.setdefault(repr(plan.space.values(trial.params)), trial)
    wanted = plan.experiment.finalists if plan.experiment.select == "validation" else 1
    numbers = [trial.number for trial in distinct.values() if trial.number][:wanted]
    rows = []
    for number in dict.fromkeys([*numbers, best_checked] if best_checked else numbers):
        searcher = plan.searcher(trials[number].params)
        found = scales.against_start(searcher, plan.sets["validation"].positions, cache=True).estimate
        rows.append({"trial": number, "train": trials[number].user_attrs["train_ratio"]} | figures(found))
    return rows


def _phases(test: Weighing) -> list[dict[str, Any]]:
    places = {phase: [at for at, it in enumerate(test.positions) if it.phase == phase] for phase in PHASES}
    present = {phase: test.at(places[phase]) for phase in PHASES if places[phase]}
    return [
        {"phase": phase} | figures(paired.estimate(part.logs(), paired.clusters(part.positions), len(present)))
        for phase, part in present.items()
    ]


def _totals(test: Weighing) -> dict[str, Any]:
    counts, base = list(chain(*test.counts)), list(chain(*test.base))
    return {
        "nodes_ratio": math.exp(replace(test, objective="nodes").logs().mean()),
        "total_ratio": sum(count.nodes for count in counts) / max(sum(count.nodes for count in base), 1),
        "time_ratio": paired.time_ratio(counts, base),
        "time_verdict": replace(test, objective="time").estimate.verdict,
    }


def _sample(scales: Scales, size: int) -> list[Position]:
    plan = scales.plan
    return first(mixed(plan.sets["test"].positions, plan.experiment.seed), size, plan.whole_games)


def _transfer(scales: Scales, best: Searcher) -> list[dict[str, Any]]:
    experiment, start = scales.plan.experiment, scales.plan.start
    return [
        {"depth": depth} | figures(scales.side_by_side(best, start, _sample(scales, size), [depth]).estimate)
        for depth, size in enumerate(experiment.transfer, max(experiment.depth) + 1)
        if size and depth <= MAX_DEPTH and best is not start
    ]


def _ties(scales: Scales, best: Searcher, sample: list[Position]) -> dict[str, Any]:
    """What luck alone looks like, and whether the gain survives ties that the tuner could not have learned."""
    start = scales.plan.start
    if not sample or "tie_seed" not in start.parameters:
        return {"noise_floor": None, "random_ties": None}
    shuffled, reshuffled = (start.with_parameters({"tie_seed": seed}) for seed in TIE_SEEDS)
    winner = shuffled if best is start else best.with_parameters({"tie_seed": TIE_SEEDS[0]})
    return {
        "noise_floor": figures(scales.side_by_side(reshuffled, shuffled, sample).estimate),
        "random_ties": figures(scales.side_by_side(winner, shuffled, sample).estimate),
    }


def _agreement(scales: Scales, best: Searcher, test: Weighing, sample: list[Position]) -> dict[str, Any] | None:
    """A search that is not exact can look cheaper by seeing less."""
    start, depths = scales.plan.start, scales.plan.experiment.depth
    if not sample or paired.must_agree(best, start) or not any(count.best_move for count in test.base[-1]):
        return None
    depth = min(max(depths) + 1, MAX_DEPTH)
    reference = scales.runner.run(start.reference(), sample, depth)
    found: dict[str, Any] = {"positions": len(sample), "depth": depth}
    for name, rows in (("start", test.base), ("best", test.counts)):
        counts = dict(zip(test.positions, rows[-1], strict=True))
        found[name] = paired.agreement([counts[position] for position in sample], reference)
    return found


def _reference(scales: Scales, best: Searcher) -> dict[str, Any] | None:
    plan, positions = scales.plan, scales.plan.sets["test"].positions
    if (reference := plan.reference) is None:
        return None
    return {
        "name": reference.name,
        "key": plan.reference_key,
        "against_start": figures(scales.side_by_side(reference, plan.start, positions).estimate),
        "winner_against": figures(scales.side_by_side(best, reference, positions).estimate),
    }


def look_at_test(scales: Scales, best: Searcher) -> tuple[Weighing, dict[str, Any]]:
    """The test set's counts, timed with no audit, and all that the summary says of them."""
    plan, experiment, positions = scales.plan, scales.plan.experiment, scales.plan.sets["test"].positions
    is_audited = experiment.objective == "strength"
    test = scales.side_by_side(best, plan.start, positions, timed=not is_audited)
    plain = (
        Scales(plan, scales.runner, "nodes").side_by_side(best, plan.start, positions, timed=True)
        if is_audited
        else test
    )
    return plain, {
        "test": figures(test.estimate) | _totals(plain),
        "phases": _phases(test),
        "transfer": _transfer(scales, best),
        **_ties(scales, best, _sample(scales, experiment.ties)),
        "agreement": _agreement(scales, best, plain, _sample(scales, experiment.agreement)),
        "reference": _reference(scales, best),
    }
