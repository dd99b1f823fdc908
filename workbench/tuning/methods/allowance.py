"""How the sampler `climb` shares out a budget of searches. Each depth of each position counts as one search.

A round is one pass through the two stages of `climb`. A study has one, and gets another if its budget is raised.

Take the usual 20,000 searches, at one depth. Three sides are measured whole: the start, and the point that each stage
ends with. Each gets 2% of the budget on the validation set (`Plan.validation`) and 1% on the training set
(`Plan.train_size`). That sets 1,800 searches aside, and the probes get the other 18,200. The first stage may spend half
of those, and the second stage gets all that is left. A budget of time is first turned into a number of searches.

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
    groups: list[int] = field(default_factory=list)  # that the probes of each round may search
    asked: tuple[int | None, float | None] | None = None  # the options `searches` and `budget`, as last given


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


def _total_searches(measurer: Measurer) -> int:
    spec = measurer.plan.spec
    if not spec.budget:
        return measurer.plan.searches
    in_time = _searches_in_time(measurer)
    return min(in_time, spec.searches or in_time)


def _groups_for_probes(plan: Plan, searches: int, positions_per_group: float) -> int:
    set_aside = WHOLE_SIDES * (len(plan.validation) + plan.train_size)
    positions = searches / len(plan.depths) - set_aside
    return max(int(positions / positions_per_group), 0)


def rounds_of(run: Run, measurer: Measurer, positions_per_group: float) -> StudyNotes:
    """Return the run's notes, with one more round if the budget has been raised.

    The sampler finds its way back through the stored trials only if each earlier round keeps the size that it had. So
    the run remembers those sizes, and a larger budget, which has larger samples, does not change them.
    """
    plan = measurer.plan
    notes = run.recall(StudyNotes)
    rounds = list(notes.rounds)
    groups = list(notes.groups)
    if notes.asked and not groups:  # a stored study may lack them, but they follow from the budget that it had
        earlier_plan = replace(plan, spec=replace(plan.spec, searches=notes.asked[0]))
        groups = [_groups_for_probes(earlier_plan, searches, positions_per_group) for searches in rounds]
    asked = (plan.spec.searches, float(plan.spec.budget) if plan.spec.budget else None)
    more = _total_searches(measurer) - sum(rounds) if asked != notes.asked else 0
    if more > 0:
        rounds.append(more)
        groups.append(_groups_for_probes(plan, more, positions_per_group))
    notes = replace(notes, rounds=rounds, groups=groups, asked=asked)
    run.remember(notes)
    return notes


def pair_size(plan: Plan, groups: list[int], positions_per_group: float) -> int:
    """The groups for each point of a mirrored pair. If each point needs a build, there are fewer and larger pairs."""
    size = max(round(PAIR / positions_per_group), 1)
    if plan.start.build_seconds and groups:
        size = max(size, groups[0] // (2 * PAIRS_WITH_BUILDS))
    return size
