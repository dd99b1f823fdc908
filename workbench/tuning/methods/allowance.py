"""How the sampler `climb` shares out a budget of searches. Each depth of each position counts as one search.

A round is one pass through the two stages of `climb`. A study has one, and gets another if its budget is raised.

| a round's searches go to | their size is in |
|---|---|
| three sides on the validation set | `Plan.validation` |
| the same three as whole trials | `Plan.train_size` |
| the probes, which get the rest | `climbing_sizes`, here |

The other samplers have no rounds. `Standing` stops them when their budget is spent.
"""

from dataclasses import dataclass, field, replace
from time import perf_counter

from workbench.runs.run import Run
from workbench.tuning.methods.climbing import PAIR
from workbench.tuning.methods.measuring import Measurer
from workbench.tuning.methods.standing import judging_positions
from workbench.tuning.planning.plan import Plan

TIMED = 32  # positions, by whose pace a time becomes a number of searches
PAIRS_WITH_BUILDS = 32  # the most mirrored pairs, if each change of values needs a build
TRIALS_WITH_BUILDS = 160  # about so many trials then need a build, and two more for each value
WHOLE_SIDES = 3  # that a round searches on train and on validation: the start, and what each stage ends with


@dataclass(frozen=True)
class StudyNotes:
    """What a study's run remembers."""

    id: str = ""
    rounds: list[int] = field(default_factory=list)  # the searches of each
    asked: list[int | float | None] | None = None  # the options `searches` and `budget` that those rounds are for


def _searches_in_time(measurer: Measurer) -> int:
    """Turn a budget of time into one of searches. Up to half of the time is kept for the builds and the verdict."""
    plan = measurer.plan
    positions = plan.sets["train"].positions[:TIMED]
    measurer.search([plan.start], positions[:1], cache=False, progress=False)  # compiles
    began = perf_counter()
    measurer.search([plan.start], positions, cache=False, progress=False)
    seconds_per_position = (perf_counter() - began) / len(positions)
    builds = TRIALS_WITH_BUILDS + 2 * len(plan.space.axes)
    building = builds * plan.start.build_seconds / measurer.runner.workers.size
    judging = judging_positions(plan) * seconds_per_position
    seconds = float(plan.spec.budget or 0)
    seconds -= min(judging + building, seconds / 2)
    return int(seconds / seconds_per_position) * len(plan.depths)


def rounds_of(run: Run, measurer: Measurer) -> list[int]:
    """Return the searches of each round. The run remembers them, so that a resumed study takes the same path."""
    spec = measurer.plan.spec
    notes = run.recall(StudyNotes)
    asked = [spec.searches, float(spec.budget) if spec.budget else None]
    if asked == notes.asked:
        return notes.rounds
    total = measurer.plan.searches
    if spec.budget:
        total = _searches_in_time(measurer)
        total = min(total, spec.searches or total)
    rounds = list(notes.rounds)
    if total > sum(rounds):
        rounds.append(total - sum(rounds))
    run.remember(replace(notes, rounds=rounds, asked=asked))
    return rounds


def climbing_sizes(plan: Plan, rounds: list[int], positions_per_group: float) -> tuple[list[int], int]:
    """Return what `ClimbSampler` takes: each round's budget, and the size of a mirrored pair's point, in groups."""
    set_aside = WHOLE_SIDES * (len(plan.validation) + plan.train_size)
    groups = []
    for searches in rounds:
        positions = searches / len(plan.depths) - set_aside
        groups.append(max(int(positions / positions_per_group), 0))
    pair = max(round(PAIR / positions_per_group), 1)
    if plan.start.build_seconds and groups:
        pair = max(pair, groups[0] // (2 * PAIRS_WITH_BUILDS))
    return groups, pair
