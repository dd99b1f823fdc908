"""What a pruning search's nodes, missed refutations and time say of its strength in games.

The constants are fitted by results/calibration/fit.py, on the design half of the variants.
"""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from workbench.measure import paired
from workbench.measure.paired import Estimate, Floats
from workbench.measure.searcher import Count, Profile

AUDIT = ("missed", "audited_cutoffs")  # the counters, and columns, of an audited search
ELO_PER_LOG = 136  # that a search gains with e times the nodes
KNEE = 0.038  # misses a cutoff. Games showed no gain from having fewer
MISS_COST = 44  # in log nodes, of one more miss a cutoff above that
DOUBT = 0.27  # the model's own error, as a share of what nodes and misses each add to the estimate


class Work(NamedTuple):
    """One side's figures, with a row for each depth and a column for each position."""

    nodes: Floats
    missed: Floats
    cutoffs: Floats

    @staticmethod
    def of(counts: Sequence[Count]) -> "Work":
        counters = [count.profile.counters if count.profile else {} for count in counts]
        audit = ([[own.get(name, 0) for own in counters]] for name in AUDIT)
        return Work(*(np.array(part, float) for part in ([[count.nodes for count in counts]], *audit)))

    @property
    def miss_rates(self) -> Floats:
        """A figure a position, whose mean is the misses a cutoff, and whose spread is that of this ratio of totals."""
        missed, cutoffs = self.missed.sum(axis=0), self.cutoffs.sum(axis=0)
        usual = cutoffs.mean() or 1
        rate = missed.mean() / usual
        return rate + (missed - rate * cutoffs) / usual


def _parts(ours: Work, theirs: Work) -> tuple[Floats, Floats]:
    """What the nodes and the misses each add to the log of the effective nodes' ratio, by position."""
    nodes = np.log(np.maximum(ours.nodes, 1) / np.maximum(theirs.nodes, 1)).mean(axis=0)
    own, other = ours.miss_rates, theirs.miss_rates
    excess = max(own.mean(), KNEE) - max(other.mean(), KNEE)
    # Near the knee the sample cannot tell which side of it a rate lies on, so the spread is always the whole one.
    return nodes, MISS_COST * (excess + own - own.mean() - (other - other.mean()))


def log_costs(counts: Sequence[Count], base: Sequence[Count]) -> Floats:
    """A figure a position, whose mean is the log of the ratio of effective nodes. Each depends on all the counts."""
    return np.add(*_parts(Work.of(counts), Work.of(base)))


def _rates_by_rule(counts: Sequence[Count]) -> dict[str, float]:
    counters = Profile.total(count.profile for count in counts if count.profile).counters
    cutoffs = counters.get("audited_cutoffs") or 1
    return {name: it / cutoffs for name, it in counters.items() if name.startswith("missed_by_rule.")}


def swap_cost(counts: Sequence[Count], base: Sequence[Count]) -> float:
    """In log nodes, the misses that only moved from one rule to another. The other rule's may be far graver."""
    ours, theirs = _rates_by_rule(counts), _rates_by_rule(base)
    changes = np.array([ours.get(rule, 0) - theirs.get(rule, 0) for rule in ours | theirs])
    return MISS_COST * float(min(changes[changes > 0].sum(), -changes[changes < 0].sum()))


def missed_ratio(ours: Work, theirs: Work, games: Sequence[Hashable], comparisons: int = 1) -> Estimate:
    """Of the misses a cutoff. It is NaN if either side missed nothing."""
    own, other = ours.miss_rates, theirs.miss_rates
    if not (ours.missed.any() and theirs.missed.any()):
        return Estimate(len(games), math.nan)
    logs = math.log(own.mean() / other.mean()) + own / own.mean() - other / other.mean()
    return paired.estimate(logs, games, comparisons)


class Strength(NamedTuple):
    """The fields are `compare`'s columns. The Elo is at equal nodes."""

    strength: str
    elo: float
    elo_low: float = math.nan
    elo_high: float = math.nan
    timed_elo: float = math.nan  # at equal time
    strength_positions_needed: int | None = None


NO_CALL = Strength("unknown", math.nan)


def _margin(estimate: Estimate) -> float:
    return math.log(estimate.high / estimate.ratio) if estimate.high else math.inf


def judge(ours: Work, theirs: Work, time: Estimate, games: Sequence[Hashable], comparisons: int = 1) -> Strength:
    """A call needs the same sign at equal nodes and at equal time, beyond both the sample's and the model's error."""
    nodes, misses = _parts(ours, theirs)
    effective = paired.estimate(nodes + misses, games, comparisons)
    cost = math.log(effective.ratio)
    if effective.low is None or time.low is None:
        return Strength("unknown", -ELO_PER_LOG * cost)
    slowness = math.log(time.ratio * max(theirs.nodes.sum(), 1) / max(ours.nodes.sum(), 1))  # of a node
    doubt = DOUBT * math.hypot(nodes.mean(), misses.mean())
    margin = math.hypot(_margin(effective), doubt)
    elo, low, high, timed = (-ELO_PER_LOG * (cost + shift) for shift in (0, margin, -margin, slowness))

    least = min(cost, cost + slowness, key=abs) if cost * (cost + slowness) > 0 else 0
    if abs(least) > margin:
        return Strength("stronger" if cost < 0 else "weaker", elo, low, high, timed)
    verdicts = {paired.estimate(part, games, comparisons).verdict for part in (nodes, misses)}
    verdicts |= {effective.verdict, time.verdict}
    if abs(least) <= doubt and {"better", "worse"} <= verdicts:  # no number of positions would settle it
        return Strength("trade-off", elo, low, high, timed)
    needed = None
    if abs(least) > doubt:
        needed = math.ceil(2 * len(games) * _margin(effective) ** 2 / (least**2 - doubt**2))  # four times out of five
    return Strength("unknown", elo, low, high, timed, needed)
