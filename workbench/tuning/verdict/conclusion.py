"""What both kinds of study end with: the winner, and the findings that they have in common."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench import __version__
from workbench.sides.side import Side
from workbench.tuning.findings import Change, Findings, Plugins, StudyFindings, StudySetup
from workbench.tuning.planning.plan import Plan
from workbench.tuning.spaces.axes import Range
from workbench.tuning.spaces.function_space import FunctionSpace
from workbench.tuning.spaces.space import Point, Space

if TYPE_CHECKING:
    from pandas import DataFrame

METHOD_OPTIONS = ("sampler", "seed", "select", "prune", "pruner", "probe", "rate", "lag")  # that the findings keep


@dataclass(frozen=True)
class Conclusion:
    findings: Findings
    best: Side
    tables: Mapping[str, "DataFrame"]  # to be written as CSV, by their files' names
    trimmed: Side | None = None  # the winner with only the changes that carry its gain, if it has others


def as_rivals(plan: Plan, best: Side) -> list[Side]:
    """The two sides of a test match or a confirming match."""
    return [best.named("winner"), plan.start.named("start")]


def _changes(plan: Plan, point: Point, best: Side) -> list[Change]:
    """List each tuned parameter. If a function stood for the space, list those in which the winner differs."""
    if plan.grows:  # its path says what has changed
        return []
    if isinstance(plan.space, Space):
        before = plan.space.plain_values(plan.space.start)
        after = plan.space.plain_values(point)
    else:
        before = dict(plan.start.searcher.parameters)
        after = {name: value for name, value in best.searcher.parameters.items() if before.get(name) != value}
    changes = []
    for name, value in after.items():
        axis = plan.space.axes.get(name)
        low, high = (axis.low, axis.high) if isinstance(axis, Range) else (None, None)
        changes.append(Change(name, before.get(name, "absent"), value, low, high))
    return changes


def _setup(plan: Plan, study_id: str, best: Side) -> StudySetup:
    sources = plan.plug_ins(best)
    return StudySetup(
        version=__version__,
        study=study_id,
        **{name: plan.method_options.get(name) for name in METHOD_OPTIONS},
        positions={part: suite.label for part, suite in plan.sets.items()},
        start_name=plan.start.name,
        start=plan.start.searcher.describe(),
        best=best.searcher.describe(),
        reference=plan.reference.searcher.describe() if plan.reference else None,
        space="function" if isinstance(plan.space, FunctionSpace) else None,
        plugins=Plugins(sources.load, sources.remarks) if sources.load else None,
    )


def common_findings(
    plan: Plan, study_id: str, winner: int, point: Point, idle: list[str], warnings: list[str]
) -> StudyFindings:
    """`winner` is the number of a trial or a step, and `point` has the winner's values."""
    best = plan.side(point)
    has_own_name = isinstance(plan.space, FunctionSpace) and best.searcher.name != plan.start.searcher.name
    return StudyFindings(
        name=plan.spec.name,
        description=plan.spec.description,
        objective=plan.objective.measures[0],
        exact=best.scores_like(plan.start),
        winner=winner,
        winner_name=best.searcher.name if has_own_name else "",
        parameters=_changes(plan, point, best),
        idle=idle,
        warnings=plan.warnings + warnings,
        best_search=plan.new_search(best) is not None,
        patch=bool(plan.patched_engine and winner),
        can_play=plan.start.can_play,
        provenance=_setup(plan, study_id, best),
    )
