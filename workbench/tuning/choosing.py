"""After the trials: validation picks the winner among the best of them."""

from collections.abc import Sequence
from typing import Any

from optuna.trial import FrozenTrial, TrialState

from workbench.decisions.evidence import slower
from workbench.tuning.measuring import Measurer
from workbench.tuning.walker import loss

MOST_ON_FRONT = 30


def _distinct(measurer: Measurer, trials: Sequence[FrozenTrial]) -> list[FrozenTrial]:
    """The complete trials but the start, the best first."""
    by_values: dict[str, FrozenTrial] = {}
    for trial in sorted((trial for trial in trials if trial.state == TrialState.COMPLETE), key=loss):
        by_values.setdefault(repr(sorted(measurer.plan.space.plain_values(trial.params).items())), trial)
    return [trial for trial in by_values.values() if trial.number]


def _front(trials: Sequence[FrozenTrial]) -> list[FrozenTrial]:
    """Those that no other beats in both nodes and time. They come sorted by their nodes."""
    front: list[FrozenTrial] = []
    for trial in trials:
        if not front or trial.values[1] < front[-1].values[1]:
            front.append(trial)
    return front[:: len(front) // MOST_ON_FRONT + 1]


def finalists(measurer: Measurer, trials: Sequence[FrozenTrial], best_checked: int) -> list[dict[str, Any]]:
    """The best few on train, and the one that did best at a check; or the front. Each is weighed on validation."""
    plan = measurer.plan
    ranked = _distinct(measurer, trials)
    if plan.objective == "nodes,time":
        numbers = [trial.number for trial in _front(ranked)]
    else:
        wanted = plan.spec.finalists if plan.spec.select == "validation" else 1
        numbers = [trial.number for trial in ranked[:wanted]] + ([best_checked] if best_checked else [])
    rows: list[dict[str, Any]] = []
    earlier = None
    for trial in (trials[number] for number in (sorted(set(numbers)) if plan.climbs else dict.fromkeys(numbers))):
        paired = measurer.against_start(plan.trial_side(trial.params), plan.validation)
        row = {"trial": trial.number, "train": trial.user_attrs["train_ratio"], **measurer.cost(paired).figures}
        if plan.objective == "nodes,time":
            row |= {"train_time": trial.values[1], "time_ratio": paired.time.ratio, "time_verdict": paired.time.verdict}
        if earlier and paired.estimate(paired.logs - earlier.logs).verdict != "better":
            row["needless"] = True  # a later stage has more changes, which must earn their place
        elif plan.climbs and row["train"] < 1 and row["ratio"] < 1:
            earlier = paired
        rows.append(row)
    return rows


def winner(rows: Sequence[dict[str, Any]], select: str) -> int:
    """The finalist's number, or 0 for the start. It must beat the start on train too.

    Of a front, one that is clearly slower than the start wins only where no other gains.
    """
    rows = [row for row in rows if not row.get("needless")]
    gaining = [row for row in rows if row["train"] < 1 and (select == "train" or row["ratio"] < 1)]
    quick = [row for row in gaining if not slower(row.get("time_ratio"), row.get("time_verdict", ""))]
    by = "train" if select == "train" else "ratio"
    return min(quick or gaining, key=lambda row: row[by])["trial"] if gaining else 0
