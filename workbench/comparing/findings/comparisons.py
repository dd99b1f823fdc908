"""What a comparison finds."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from workbench.columns import Columns
from workbench.comparing.findings.counts import CountFindings, Series
from workbench.comparing.findings.ratios import PhaseRatio, PooledRatio, RatioAtDepth
from workbench.decisions.evidence import NewValue
from workbench.kernel.constants import QUIESCENCE_NODE
from workbench.matches.findings import MatchFindings
from workbench.measure.paired import Paired
from workbench.suites import PHASES

MISSED_BY_RULE = "missed_by_rule."  # begins the names of these counters in a profile


@dataclass(frozen=True)
class Agreement:
    """The shares of the positions in which a search agrees with one that is a ply deeper."""

    depth: int
    move_agreement: float
    score_agreement: float
    baseline_move_agreement: float
    baseline_score_agreement: float


@dataclass(frozen=True)
class Checks:
    """What is known of a rival besides its counts."""

    is_exact: bool  # it must reach the baseline's score in every position
    can_play: bool  # it and the baseline can play a match
    agreement: list[Agreement] = field(default_factory=list)  # for each depth, if it was measured
    matches: list[MatchFindings] = field(default_factory=list)  # against the baseline, from the smallest games up
    is_declared_exact: bool = False  # it and the baseline are each an exact search, if not the same one
    changes: list[NewValue] = field(default_factory=list)  # if it is the baseline with other values
    chose_it: list[int] = field(default_factory=list)  # the places of the positions that chose it


@dataclass(frozen=True)
class Rival:
    name: str
    checks: Checks
    by_depth: list[RatioAtDepth]
    pooled: PooledRatio
    idle_depths: list[int]  # at which all its searches equal the baseline's, and none was cut short


@dataclass(frozen=True)
class RuleMisses:
    """The refutations that one pruning rule made a side miss."""

    orderer: str
    depth: int
    rule: str
    missed: int
    rate: float  # misses per cutoff


@dataclass(frozen=True, eq=False)
class ComparisonFindings:
    """The fields hold what took searches or games to find, and are stored. The properties follow from them."""

    baseline: str
    counts: CountFindings
    checks: dict[str, Checks]  # by the rivals' names
    is_ablation: bool = False  # each rival is the baseline without one of its parts
    looks: int = 0  # how often its test set has been used, with this time; 0 for other positions
    chose_baseline: list[int] = field(default_factory=list)  # the places of the positions that chose the baseline
    with_oracle: "ComparisonFindings | None" = None  # the same sides and the oracle, on the first few positions
    oracle: str = ""  # within `with_oracle`, the oracle's name

    # No command makes these two. They hold what `runs/older` finds in a stored comparison, so that it opens whole.
    seeded: "ComparisonFindings | None" = None  # all sides again under a tie seed
    other_columns: Columns = field(default_factory=dict)  # beside the ratios by depth

    def __post_init__(self) -> None:
        names = self.counts.names
        has_each_depth = len(self.counts.series) == len(names) * len(self.counts.depths)
        if names != [self.baseline, *self.checks] or not has_each_depth:
            raise ValueError("the baseline and each rival need counts at each depth")

    @cached_property
    def _paired(self) -> dict[str, Paired]:
        return {name: self.counts.paired(name, self.baseline, len(self.checks)) for name in self.checks}

    def choosers(self, name: str) -> set[int]:
        """The places of the positions that chose this rival or the baseline."""
        return {*self.checks[name].chose_it, *self.chose_baseline}

    def judged(self, name: str) -> Paired:
        """A rival against the baseline, on the positions that chose neither. If too few are left, on all."""
        paired = self._paired[name]
        choosers = self.choosers(name)
        unseen = paired.at_positions([place for place in range(paired.size) if place not in choosers])
        return unseen if len(set(unseen.games)) > 1 else paired

    def _at_depths(self, name: str, suite: str = "") -> list[RatioAtDepth]:
        paired = self._paired[name]
        return [RatioAtDepth.of(self.counts, name, self.baseline, paired, depth, suite) for depth in self.counts.depths]

    def _is_idle(self, ratio: RatioAtDepth) -> bool:
        ours = self.counts.series_of(ratio.orderer, ratio.depth)
        theirs = self.counts.series_of(self.baseline, ratio.depth)
        is_cut_short = ratio.budget_hits > 0 and not self.counts.is_by_nodes
        return ours.searched_like(theirs) and not is_cut_short

    @cached_property
    def rivals(self) -> dict[str, Rival]:
        """By their names, in the order in which they were given."""
        rivals = {}
        for name, checks in self.checks.items():
            by_depth = self._at_depths(name)
            pooled = PooledRatio.of(self.counts, name, self.baseline, self._paired[name])
            idle_depths = [ratio.depth for ratio in by_depth if self._is_idle(ratio)]
            rivals[name] = Rival(name, checks, by_depth, pooled, idle_depths)
        return rivals

    @property
    def by_depth(self) -> list[RatioAtDepth]:
        return [ratio for rival in self.rivals.values() for ratio in rival.by_depth]

    @cached_property
    def by_suite(self) -> list[RatioAtDepth]:
        """Empty if there is only one suite."""
        suites = self.counts.suites if len(self.counts.suites) > 1 else ()
        return [ratio for suite in suites for name in self.rivals for ratio in self._at_depths(name, suite)]

    @cached_property
    def by_phase(self) -> list[PhaseRatio]:
        ratios = []
        for phase in PHASES:
            places = [place for place, position in enumerate(self.counts.positions) if position.phase == phase]
            for name, paired in self._paired.items() if places else ():
                for row, depth in enumerate(self.counts.depths):
                    nodes = paired.at_depth(row).at_positions(places).nodes
                    ratios.append(PhaseRatio(name, depth, phase, nodes))
        return ratios

    @property
    def ranked(self) -> list[Rival]:
        """The rivals, with the fewest nodes first. In an ablation, the part that matters most is first."""
        return sorted(self.rivals.values(), key=lambda rival: rival.pooled.nodes.ratio, reverse=self.is_ablation)

    @cached_property
    def leaders(self) -> set[str]:
        """The first of `ranked`, and the rivals whose nodes cannot be told from its nodes."""
        first = self.ranked[0].name
        pairs = max(math.comb(len(self.rivals), 2), 1)  # any rival could have come first
        against_first = {name: self.counts.paired(name, first, pairs) for name in self.rivals}
        return {name for name, paired in against_first.items() if paired.nodes.verdict == "inconclusive"}

    def agreement_at(self, ratio: RatioAtDepth) -> Agreement | None:
        measured = self.checks[ratio.orderer].agreement
        return next((agreement for agreement in measured if agreement.depth == ratio.depth), None)

    def gap_closed(self, ratio: RatioAtDepth) -> float | None:
        """A rival's saving as a share of the oracle's. None if there is no oracle, or if the oracle saves nothing."""
        if not self.oracle:
            return None
        [of_oracle] = [other for other in self.rivals[self.oracle].by_depth if other.depth == ratio.depth]
        possible = 1 - of_oracle.nodes.ratio
        return (1 - ratio.nodes.ratio) / possible if possible > 0 else None

    def waste_past_horizon(self, ratio: RatioAtDepth) -> float | None:
        """Of the nodes that a rival needs beyond the oracle's, the share that lies past the horizon."""
        if not self.oracle:
            return None
        main, past_horizon = _nodes_by_side_of_horizon(self.counts.series_of(ratio.orderer, ratio.depth))
        least_main, least_past_horizon = _nodes_by_side_of_horizon(self.counts.series_of(self.oracle, ratio.depth))
        waste = (main - least_main) + (past_horizon - least_past_horizon)
        if waste <= 0 or not (past_horizon or least_past_horizon):
            return None
        return (past_horizon - least_past_horizon) / waste

    @property
    def missed_by_rule(self) -> list[RuleMisses]:
        """Empty without an audit."""
        misses = []
        for (name, depth), profile in self.counts.profiles.items():
            cutoffs = max(profile.counters.get("audited_cutoffs", 0), 1)
            for counter, missed in profile.counters.items():
                if counter.startswith(MISSED_BY_RULE):
                    rule = counter.removeprefix(MISSED_BY_RULE)
                    misses.append(RuleMisses(name, depth, rule, missed, missed / cutoffs))
        return misses


def _nodes_by_side_of_horizon(series: Series) -> tuple[int, int]:
    plies = series.profile.nodes_by_ply if series.profile else ()
    main = sum(sum(by_kind[:QUIESCENCE_NODE]) for by_kind in plies)
    past_horizon = sum(sum(by_kind[QUIESCENCE_NODE:]) for by_kind in plies)
    return main, past_horizon
