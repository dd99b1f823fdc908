"""A study's budget is given in searches or in time, and has to cover both the tuning and the choice of the winner.

**A budget in searches.** One position at one depth counts as one search. Part of the budget is set aside for the
validation set. For example, take the default sampler with its default budget of 20,000 searches. The validation set is
used to measure the starting values and two finalists, which are the candidates for the winner. Each of the three
gets 2% of the budget. That sets 1,200 searches aside, and leaves 18,800 for tuning on the training set. If you raise
the budget later, the study resumes and spends the extra searches.

**A budget in time.** The time counts from the start of the command, so it includes builds and compiling. The study
first times a few positions. From that speed it works out how many positions to use for training and validation, and how
much time to keep for measuring the winner on the test set. It keeps at most half of the time for that. The final
measurement then uses as many of the test positions as fit into the time that is left.
"""

import math
from dataclasses import dataclass, field, replace
from time import perf_counter

from workbench.runs.run import Run
from workbench.tuning.methods.measuring import Measurer
from workbench.tuning.planning.plan import Pace, Plan

MOST_TIMED = 32  # positions
TIMED_SHARE = 0.02  # of a budget of time


@dataclass(frozen=True)
class Allowance:
    """What one of our own methods may spend on its probes. None sets no limit."""

    searches: int | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class StudyNotes:
    """What a study's run remembers."""

    id: str = ""
    allowances: list[Allowance] = field(default_factory=list)
    asked: tuple[int | None, float | None] | None = None  # the budget in searches and in seconds, as last given
    pace: Pace | None = None


def _seconds_per_position(measurer: Measurer, budget: float) -> float:
    plan = measurer.plan
    positions = plan.sets["train"].positions[:MOST_TIMED]
    measurer.search([plan.start], positions[:1], [1], cache=False, progress=False)  # this compiles, or starts an engine
    began = perf_counter()
    timed = 0
    while timed < len(positions) and perf_counter() - began < TIMED_SHARE * budget:
        more = positions[timed : 2 * timed + measurer.runner.workers.size]
        measurer.search([plan.start], more, cache=False, progress=False, alike=True)
        timed += len(more)
    return (perf_counter() - began) / timed


def paced(measurer: Measurer, run: Run, command_began: float, is_new: bool) -> Plan:
    """Return the plan with its pace, if it has a budget of time. The run measures the pace once."""
    plan = measurer.plan
    notes = run.recall(StudyNotes)
    if plan.spec.budget and not notes.pace:
        budget = float(plan.spec.budget)
        seconds = _seconds_per_position(measurer, budget)
        positions = int(budget / 2 / seconds) if is_new else None  # trials that are stored already fix their sample
        notes = replace(notes, pace=Pace(seconds, perf_counter() - command_began, positions))
        run.remember(notes)
    return replace(plan, pace=notes.pace)


def allowances(plan: Plan, run: Run, spent: Allowance) -> list[Allowance]:
    """Return the study's allowances, with one more if its budget has been raised. `spent` is what it has cost so far.

    A resumed method takes the same decisions only if each earlier allowance keeps its size, so the run remembers them.
    """
    notes = run.recall(StudyNotes)
    asked = plan.given_searches, float(plan.spec.budget) if plan.spec.budget else None
    if asked == notes.asked:
        return notes.allowances
    searches = None
    if plan.searches is not None:
        given = max(sum(earlier.searches or 0 for earlier in notes.allowances), spent.searches or 0)
        searches = plan.searches - plan.searches_on_validation - given
    seconds = None
    if plan.spec.budget:
        given_seconds = max(sum(earlier.seconds or 0 for earlier in notes.allowances), spent.seconds or 0)
        seconds = plan.seconds_for_trials - given_seconds
    is_more = min(math.inf if limit is None else limit for limit in (searches, seconds)) > 0
    added = [Allowance(searches, seconds)] if is_more else []
    notes = replace(notes, allowances=notes.allowances + added, asked=asked)
    run.remember(notes)
    return notes.allowances
