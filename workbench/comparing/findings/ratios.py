"""A side against the baseline. A `Ratio` takes its estimates from a `Paired`, and is what decisions and pages read."""

from dataclasses import dataclass
from typing import Self

from workbench.comparing.findings.counts import CountFindings, Total, first_move_rate
from workbench.measure.estimates import Estimate
from workbench.measure.paired import Paired, Plies
from workbench.measure.searcher import Profile


@dataclass(frozen=True)
class Ratio:
    orderer: str  # the side's name
    nodes: Estimate  # the geometric mean of its nodes over the baseline's
    time: Estimate  # its total time over the baseline's
    total_ratio: float  # its total nodes over the baseline's
    misses: Estimate | None  # with an audit: its missed refutations per cutoff, over the baseline's
    deeper: Plies | None  # with a number of nodes in place of a depth: the plies that it gains


@dataclass(frozen=True)
class RatioAtDepth(Ratio):
    depth: int
    ours: Total
    theirs: Total  # the baseline's
    budget_hits: int  # the positions in which either side hit the node budget

    @classmethod
    def of(cls, counts: CountFindings, name: str, baseline: str, paired: Paired, depth: int, suite: str = "") -> Self:
        """`paired` has all the depths and all the positions. With a `suite`, only its positions are taken."""
        places = counts.suites[suite] if suite else range(len(counts.positions))
        paired = paired.at_depth(counts.depths.index(depth)).at_positions(places)
        ours = counts.series_of(name, depth)
        theirs = counts.series_of(baseline, depth)
        return cls(
            **vars(_ratio(counts, name, paired)),
            depth=depth,
            ours=counts.total(ours, suite),
            theirs=counts.total(theirs, suite),
            budget_hits=sum(ours.budget_hits[place] or theirs.budget_hits[place] for place in places),
        )


@dataclass(frozen=True)
class PooledRatio(Ratio):
    """Over all the depths."""

    depths_disagree: bool  # one depth gains, and another loses
    first_move_rate: float | None  # None if no cutoff was counted
    baseline_first_move_rate: float | None

    @classmethod
    def of(cls, counts: CountFindings, name: str, baseline: str, paired: Paired) -> Self:
        return cls(
            **vars(_ratio(counts, name, paired)),
            depths_disagree=paired.depths_disagree,
            first_move_rate=_first_move_rate(counts, name),
            baseline_first_move_rate=_first_move_rate(counts, baseline),
        )


@dataclass(frozen=True)
class PhaseRatio:
    orderer: str
    depth: int
    phase: str
    nodes: Estimate


def _ratio(counts: CountFindings, name: str, paired: Paired) -> Ratio:
    deeper = paired.deeper if counts.is_by_nodes else None
    return Ratio(name, paired.nodes, paired.time, paired.total_ratio, paired.misses, deeper)


def _first_move_rate(counts: CountFindings, name: str) -> float | None:
    profiles = [profile for (side, _), profile in counts.profiles.items() if side == name]
    return first_move_rate(Profile.total(profiles))
