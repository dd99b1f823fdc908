"""The end of a study by counts: the validation set picks a winner, and one look at the test set judges it."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from optuna.trial import FrozenTrial, TrialState

from workbench.engines.habits import restart_note
from workbench.errors import InputError
from workbench.measure.estimates import Estimate
from workbench.measure.spot_check import JITTER
from workbench.reports.importance import OWN_COLUMNS
from workbench.reports.page import plural
from workbench.rows import Row, frame_of, listed, read_csv
from workbench.runs import layout
from workbench.sides.side import Side
from workbench.suites.looks import record_look
from workbench.tuning.findings import Carriers, Finalist, FindingsByCounts, Growth, TrialTally
from workbench.tuning.methods.measuring import Measurer
from workbench.tuning.methods.trial_notes import is_feasible, notes_of
from workbench.tuning.methods.tried import Tried
from workbench.tuning.planning.plan import Plan
from workbench.tuning.spaces.function_space import FunctionSpace
from workbench.tuning.spaces.growth_space import GrowthSpace
from workbench.tuning.spaces.space import Point, Space
from workbench.tuning.spec import Objective
from workbench.tuning.verdict import attribution, choosing
from workbench.tuning.verdict.conclusion import Conclusion, common_findings
from workbench.tuning.verdict.deadline import Deadline
from workbench.tuning.verdict.judging import LookAtTest
from workbench.tuning.verdict.path import grown_path

if TYPE_CHECKING:
    from pandas import DataFrame

STATES = {TrialState.COMPLETE: "complete", TrialState.PRUNED: "pruned", TrialState.FAIL: "failed"}
LAST_COLUMNS = ["state", "train_ratio", "positions", "budget_hits", "seconds"]  # of trials.csv
TEST_NODES = ["start_nodes", "best_nodes"]  # columns of test.csv
ATTRIBUTION_SHARE = 0.3  # of the verdict's time, under a budget of time
LEAST_VERDICT_SHARE = 0.1  # of a budget of time, even if the trials have overrun theirs


class _Choice(NamedTuple):
    """The winner, as it is fixed before the test set is searched."""

    number: int  # of its trial
    point: Point
    finalists: list[Finalist]
    train: Estimate
    validation: Estimate
    carriers: Carriers | None = None
    growth: Growth | None = None


def _trial_row(plan: Plan, trial: FrozenTrial) -> Row:
    notes = notes_of(trial)
    values = trial.values or [None, None]
    row: Row = {"number": trial.number, "value": values[0]}
    if plan.objective == Objective.NODES_AND_TIME:
        row["time"] = values[1]
    for name, value in plan.space.plain_values(trial.params).items():
        row[f"parameter.{name}" if name in OWN_COLUMNS else name] = value
    state = STATES[trial.state] if is_feasible(trial) else "infeasible"
    row |= {"state": state, "train_ratio": notes.train_ratio, "positions": notes.positions}
    return row | {"budget_hits": len(notes.budget_hits), "seconds": notes.seconds}


def _trial_rows(plan: Plan, tried: Tried) -> "DataFrame":
    frame = frame_of(_trial_row(plan, trial) for trial in tried.trials)
    first_columns = [name for name in frame if name not in LAST_COLUMNS]  # a later trial may have added a parameter
    return frame[first_columns + LAST_COLUMNS]


def _on_train(measurer: Measurer, point: Point) -> Estimate:
    plan = measurer.plan
    if point == plan.space.start:
        return Estimate(len(plan.train), 1.0, 1.0, 1.0)
    return measurer.cost_against_start(plan.side(point), plan.train)


def _on_validation(plan: Plan, finalists: list[Finalist], winner: int) -> Estimate:
    for finalist in finalists:
        if finalist.trial == winner:
            return Estimate(*finalist.arguments)
    return Estimate(len(plan.validation), 1.0, 1.0, 1.0)  # the start has won


def _warnings(measurer: Measurer, tried: Tried, budget_hits: list[str]) -> list[str]:
    start = measurer.plan.start
    warnings = []
    if tried.errors:
        first_line = tried.errors[0].partition("\n")[0]  # the rest may have a build's command, which may hold a token
        warnings.append(f"{plural(len(tried.errors), 'trial')} failed, such as: {first_line}")
    if start.is_restarted_unasked:
        warnings.append(restart_note(start.name))
    if budget_hits:
        warnings.append(
            f"some searches hit the node budget, and count as that many nodes, in {listed(budget_hits, 10)}"
        )
    if short := sorted(measurer.short):
        where = f"{plural(len(short), 'position')}, such as {short[0]}"
        warnings.append(f"in {where}, a search ended short of its depth. Such searches are left out for both sides")
    return warnings


def _tally(plan: Plan, tried: Tried) -> TrialTally:
    checked = {check.incumbent for check in tried.curve} | tried.finalists.keys()
    if checked:
        checked.add(0)  # they are measured against the start
    states = Counter(trial.state for trial in tried.trials)
    return TrialTally(
        total=len(tried.trials),
        complete=states[TrialState.COMPLETE],
        pruned=states[TrialState.PRUNED],
        failed=states[TrialState.FAIL],
        searches=(tried.positions + len(checked) * len(plan.validation)) * len(plan.depths),
        seconds=round(tried.seconds, 1),
        stopped=tried.stop_reason,
    )


def _choose(measurer: Measurer, tried: Tried, deadline: Deadline) -> _Choice:
    plan = measurer.plan
    finalists = choosing.finalists(measurer, tried)
    number = choosing.winner(finalists, plan.spec.select)
    whole_point = tried.finalists.get(number, plan.space.start)
    carriers = None
    if number:
        points = list(tried.finalists.values())
        carriers = attribution.carriers(measurer, whole_point, points, deadline.part(ATTRIBUTION_SHARE))
    point = plan.winning_point(whole_point, carriers)
    if carriers and point != whole_point:
        return _Choice(number, point, finalists, _on_train(measurer, point), carriers.validation, carriers)
    noted = notes_of(tried.trials[number]).train if number else None
    train = noted or _on_train(measurer, point)
    return _Choice(number, point, finalists, train, _on_validation(plan, finalists, number), carriers)


def _choose_grown(measurer: Measurer, space: GrowthSpace, tried: Tried) -> tuple[_Choice, Measurer]:
    """Also return the measurer for the verdict. A winner that saves only time on validation is judged by its time."""
    path = grown_path(measurer, space, tried)
    point = tried.finalists.get(path.winner, space.start)
    validation = _on_validation(measurer.plan, path.finalists, path.winner)
    if path.steps and validation.verdict != "better":
        measurer = Measurer(replace(measurer.plan, objective=Objective.TIME), measurer.runner)
        validation = path.steps[-1].time_so_far
    train = _on_train(measurer, point)
    growth = Growth(path.steps, path.passed_over)
    return _Choice(path.winner, point, path.finalists, train, validation, growth=growth), measurer


def conclude(measurer: Measurer, tried: Tried, study_id: str) -> Conclusion:
    seconds = measurer.plan.seconds_for_searches
    deadline = Deadline(max(seconds - tried.seconds, LEAST_VERDICT_SHARE * seconds))

    # Fix the winner. Nothing here may read the test set.
    if isinstance(measurer.plan.space, GrowthSpace):
        choice, measurer = _choose_grown(measurer, measurer.plan.space, tried)
    else:
        choice = _choose(measurer, tried, deadline)
    plan = measurer.plan
    point = choice.point
    carriers = choice.carriers
    best = plan.side(point)

    # Look at the test set, once.
    looks = record_look(plan.sets["test"], plan.spec.name, study_id, len(tried.trials))
    look = LookAtTest(measurer, best, deadline)
    transfer = look.transfer()
    over_depths = look.over_depths()
    noise_floor, random_ties = look.under_random_ties()
    reference = look.reference()

    budget_hits = sorted({*tried.budget_hits, *measurer.budget_hits})
    common = common_findings(plan, study_id, choice.number, point, tried.idle, _warnings(measurer, tried, budget_hits))
    findings = FindingsByCounts(
        **vars(common),
        depths=plan.depths,
        trials=_tally(plan, tried),
        curve=tried.curve,
        finalists=choice.finalists,
        carriers=carriers,
        growth=choice.growth,
        train=choice.train,
        validation=choice.validation,
        test=look.whole(),
        phases=look.phases(),
        by_depth=look.by_depth(),
        transfer=transfer,
        headline=over_depths.at(over_depths.depths),
        untuned=over_depths.at([estimate.depth for estimate in transfer]) if transfer else None,
        fading=over_depths.fading,
        test_searches=look.searches(),
        test_choosers=len(look.choosers),
        noise_floor=noise_floor,
        random_ties=random_ties,
        reference=reference,
        looks=looks,
        budget_hits=budget_hits,
    )
    trimmed = None
    if carriers and isinstance(plan.space, Space) and len(carriers.shares) < len(plan.space.changed(point)):
        trimmed = plan.side(plan.space.only(point, carriers.shares))
    tables = {layout.TRIAL_ROWS: _trial_rows(plan, tried), layout.TEST_ROWS: look.rows()}
    return Conclusion(findings, best, tables, trimmed)


def _has_same_nodes(rows: "DataFrame", others: "DataFrame") -> bool:
    ours, theirs = (frame.sort_values(["depth", "fen", *TEST_NODES])[TEST_NODES] for frame in (rows, others))
    return len(ours) == len(theirs) and np.allclose(ours, theirs, rtol=JITTER, atol=0)


def check_stored_verdict(measurer: Measurer, best: Side, folder: Path) -> None:
    """Refuse the verdict of an earlier command if the test set now gives other counts. This is no new look.

    The test set is searched again only if the sides may read something that their identities do not cover. Sides
    whose searches never repeat cannot be checked so, and their verdict stands.
    """
    if best.is_seen_whole and not isinstance(measurer.plan.space, FunctionSpace):
        return
    stored = read_csv(folder / layout.TEST_ROWS, ("id",), dict.fromkeys(TEST_NODES, "int64"))

    def search_again() -> "DataFrame":
        return LookAtTest(measurer, best, Deadline(), only=set(stored.id)).rows()

    again = search_again()
    if _has_same_nodes(again, stored):
        return
    searches_repeat = _has_same_nodes(again, search_again())
    if searches_repeat:
        cause = (
            "the start or the winner now gives different node counts on the test set, "
            "so something that they read has changed"
        )
        raise InputError(f"{folder}: holds another study: {cause}. Choose another --out.")
