"""The end of a study by games: its last values are the winner, and a match on held-out openings judges them."""

from typing import TYPE_CHECKING

from workbench.rows import frame_of
from workbench.runs import layout
from workbench.tuning.findings import FindingsByGames, StepTally
from workbench.tuning.methods.steps import Steps
from workbench.tuning.verdict.conclusion import Conclusion, as_rivals, common_findings

if TYPE_CHECKING:
    from pandas import DataFrame


def _step_rows(steps: Steps) -> "DataFrame":
    """Make a row for the start, and one for the values after each step."""
    rows = [{"number": 0, "lead": 0, **steps.value_columns(0), "state": "complete", "seconds": 0.0}]
    for number, step in enumerate(steps.finished, 1):
        state = "failed" if step.error else "complete"
        values = steps.value_columns(number)
        rows.append({"number": number, "lead": step.lead, **values, "state": state, "seconds": step.seconds})
    return frame_of(rows)


def _tally(steps: Steps) -> StepTally:
    played = [step for step in steps.finished if not step.error]
    return StepTally(
        total=len(steps.finished),
        failed=len(steps.finished) - len(played),
        games=2 * len(played),
        faults=sum(len(step.faults) for step in played),
        seconds=round(sum(step.seconds for step in played), 1),
    )


def _warnings(steps: Steps, tally: StepTally) -> list[str]:
    warnings = []
    if tally.failed:
        first_error = next(step.error for step in steps.finished if step.error)
        warnings.append(f"{tally.failed:,} steps had values that were refused, such as: {first_error}")
    if tally.faults:
        warnings.append(
            f"{tally.faults:,} games were lost by a fault (a crash, a hang or an illegal move); "
            f"{layout.FAULTS} has the commands that led to each"
        )
    return warnings


def conclude(steps: Steps, study_id: str) -> Conclusion:
    plan = steps.plan
    winner = steps.walk.winner()
    point = steps.point(winner)
    best = plan.side(point)
    tables = {layout.TRIAL_ROWS: _step_rows(steps)}
    test = None
    if winner:
        score, test = steps.test_match.play(steps.run, as_rivals(plan, best), steps.runner, plan.spec.name, study_id)
        tables[layout.TEST_ROWS] = frame_of(score.game_rows)
    tally = _tally(steps)
    has_no_effect = tally.games > 0 and all(step.is_mirrored for step in steps.finished if not step.error)
    idle = list(plan.space.names) if has_no_effect else []
    findings = FindingsByGames(
        **vars(common_findings(plan, study_id, winner, point, idle, _warnings(steps, tally))),
        limit=steps.test_match.terms.limit,
        trials=tally,
        moved=steps.walk.moved(),
        games_needed=steps.walk.games_needed(),
        test_games=plan.spec.test_games,
        test=test,
    )
    return Conclusion(findings, best, tables)
