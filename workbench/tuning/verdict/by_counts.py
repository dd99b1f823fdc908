"""The end of a study by counts: the validation set picks a winner, and one look at the test set judges it."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
from optuna.trial import FrozenTrial, TrialState

from workbench.engines.habits import restart_note
from workbench.errors import InputError
from workbench.measure.estimates import Estimate
from workbench.measure.spot_check import JITTER
from workbench.reports.importance import OWN_COLUMNS
from workbench.rows import Row, frame_of, listed, read_csv
from workbench.runs import layout
from workbench.sides.side import Side
from workbench.suites.looks import record_look
from workbench.tuning.findings import Finalist, FindingsByCounts, TrialTally
from workbench.tuning.methods.trial_notes import notes_of
from workbench.tuning.methods.trials import Trials
from workbench.tuning.planning.plan import Plan
from workbench.tuning.spaces.space import Space
from workbench.tuning.spec import Objective
from workbench.tuning.verdict import attribution, choosing
from workbench.tuning.verdict.conclusion import Conclusion, common_findings
from workbench.tuning.verdict.idle import idle_values
from workbench.tuning.verdict.judging import LookAtTest

if TYPE_CHECKING:
    from pandas import DataFrame

STATES = {TrialState.COMPLETE: "complete", TrialState.PRUNED: "pruned", TrialState.FAIL: "failed"}
LAST_COLUMNS = ["state", "train_ratio", "positions", "budget_hits", "seconds"]  # of trials.csv
TEST_NODES = ["start_nodes", "best_nodes"]  # columns of test.csv


def _trial_row(plan: Plan, trial: FrozenTrial) -> Row:
    notes = notes_of(trial)
    values = trial.values or [None, None]
    row: Row = {"number": trial.number, "value": values[0]}
    if plan.objective == Objective.NODES_AND_TIME:
        row["time"] = values[1]
    for name, value in plan.space.plain_values(trial.params).items():
        row[f"parameter.{name}" if name in OWN_COLUMNS else name] = value
    row |= {"state": STATES[trial.state], "train_ratio": notes.train_ratio, "positions": notes.positions}
    return row | {"budget_hits": len(notes.budget_hits), "seconds": notes.seconds}


def _trial_rows(trials: Trials) -> "DataFrame":
    frame = frame_of(_trial_row(trials.plan, trial) for trial in trials.finished)
    first_columns = [name for name in frame if name not in LAST_COLUMNS]  # a later trial may have added a parameter
    return frame[first_columns + LAST_COLUMNS]


def _on_train(trials: Trials, trial: FrozenTrial) -> Estimate:
    if noted := notes_of(trial).train:
        return noted
    positions = trials.plan.sets["train"].positions
    return trials.measurer.cost_against_start(trials.plan.side(trial.params), positions)


def _on_validation(plan: Plan, finalists: list[Finalist], winner: int) -> Estimate:
    for finalist in finalists:
        if finalist.trial == winner:
            return Estimate(*finalist.arguments)
    return Estimate(len(plan.validation), 1.0, 1.0, 1.0)  # the start has won


def _budget_hits(trials: Trials) -> list[str]:
    """Name the positions in which any search of the study hit the node budget."""
    names = set(trials.measurer.budget_hits)
    for trial in trials.finished:
        names.update(notes_of(trial).budget_hits)
    for check in trials.standing.curve:
        names.update(check.budget_hits)
    return sorted(names)


def _warnings(trials: Trials, budget_hits: list[str]) -> list[str]:
    errors = [error for trial in trials.finished if (error := notes_of(trial).error)]
    warnings = []
    if errors:
        warnings.append(f"{len(errors):,} trials had values that were refused, such as: {errors[0]}")
    if trials.plan.start.is_restarted_unasked:
        warnings.append(restart_note(trials.plan.start.name))
    if budget_hits:
        warnings.append(f"searches hit the node budget, and are counted at it, in {listed(budget_hits, 10)}")
    if short := sorted(trials.measurer.short):
        warnings.append(f"searches ended short of their depth, and are left out, in {listed(short, 5)}")
    return warnings


def _tally(trials: Trials, finalists: list[Finalist]) -> TrialTally:
    plan = trials.plan
    standing = trials.standing
    checked = {check.incumbent for check in standing.curve}
    if finalists:
        checked.add(0)  # they are measured against the start
    on_validation = (len(finalists) + len(checked)) * len(plan.validation)
    states = Counter(trial.state for trial in trials.finished)
    return TrialTally(
        total=len(trials.finished),
        complete=states[TrialState.COMPLETE],
        pruned=states[TrialState.PRUNED],
        failed=states[TrialState.FAIL],
        searches=(standing.positions + on_validation) * len(plan.depths),
        seconds=round(standing.seconds, 1),
        stopped=trials.stop_reason,
    )


def conclude(trials: Trials, study_id: str) -> Conclusion:
    plan = trials.plan
    measurer = trials.measurer

    # Fix the winner. Nothing here may read the test set.
    finalists = choosing.finalists(measurer, trials.finished, trials.standing.best_checked)
    winner = choosing.winner(finalists, plan.spec.select)
    whole_point = trials.point(winner)
    train = _on_train(trials, trials.finished[winner])
    validation = _on_validation(plan, finalists, winner)
    carriers = attribution.carriers(measurer, whole_point) if winner else None
    point = plan.winning_point(whole_point, carriers)
    best = plan.side(point)
    if carriers and point != whole_point:
        train = measurer.cost_against_start(best, tuple(trials.weigher.train))
        validation = carriers.validation

    # Look at the test set, once.
    looks = record_look(plan.sets["test"], plan.spec.name, study_id, len(trials.finished))
    look = LookAtTest(measurer, best)
    transfer = look.transfer()
    over_depths = look.over_depths()
    noise_floor, random_ties = look.under_random_ties()
    reference = look.reference()

    budget_hits = _budget_hits(trials)
    idle = idle_values(plan.space, trials.finished) if isinstance(plan.space, Space) else []
    common = common_findings(plan, study_id, winner, point, idle, _warnings(trials, budget_hits))
    findings = FindingsByCounts(
        **vars(common),
        depths=plan.depths,
        trials=_tally(trials, finalists),
        curve=trials.standing.curve,
        finalists=finalists,
        carriers=carriers,
        train=train,
        validation=validation,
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
    tables = {layout.TRIAL_ROWS: _trial_rows(trials), layout.TEST_ROWS: look.rows()}
    return Conclusion(findings, best, tables, trimmed)


def _has_same_nodes(rows: "DataFrame", others: "DataFrame") -> bool:
    return len(rows) == len(others) and np.allclose(rows[TEST_NODES], others[TEST_NODES], rtol=JITTER, atol=0)


def check_stored_verdict(trials: Trials, best: Side) -> None:
    """Refuse the verdict of an earlier command if the test set now gives other counts. This is no new look.

    The test set is searched again only if the sides may read something that their identities do not cover. Sides
    whose searches never repeat cannot be checked so, and their verdict stands.
    """
    if isinstance(trials.plan.space, Space) and best.is_seen_whole:
        return
    folder = trials.run.folder
    assert folder
    stored = read_csv(folder / layout.TEST_ROWS, (), dict.fromkeys(TEST_NODES, "int64"))
    again = LookAtTest(trials.measurer, best).rows()
    if _has_same_nodes(again, stored):
        return
    searches_repeat = _has_same_nodes(again, LookAtTest(trials.measurer, best).rows())
    if searches_repeat:
        cause = "its start or its winner now needs other nodes on test, so something that they read has changed"
        raise InputError(f"{folder}: holds another study: {cause}. Choose another --out.")
