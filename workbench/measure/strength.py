"""Effective nodes: a pruning search's nodes, corrected for the refutations that it misses.

The constants are fitted by results/calibration/fit.py, on the design half of the variants.

They are a weighted sum of the log of the nodes, and of the miss rate above a knee, below which fewer misses bought no
Elo. Where a search's own constants are tuned, misses that only moved from one rule to another are charged too: a
tuner that was free to swap them lost 120 Elo.
"""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from workbench.measure import paired
from workbench.measure.paired import Estimate, Floats
from workbench.measure.searcher import Count, Profile

AUDIT = ("missed", "audited_cutoffs")  # the counters, and columns, of an audited search
KNEE = 0.038  # misses a cutoff. Games showed no gain from having fewer
MISS_COST = 44  # in log nodes, of one more miss a cutoff above that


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


def cost_parts(ours: Work, theirs: Work) -> tuple[Floats, Floats]:
    """What the nodes and the misses each add to the log of the effective nodes' ratio, by position."""
    nodes = np.log(np.maximum(ours.nodes, 1) / np.maximum(theirs.nodes, 1)).mean(axis=0)
    own, other = ours.miss_rates, theirs.miss_rates
    excess = max(own.mean(), KNEE) - max(other.mean(), KNEE)
    # Near the knee the sample cannot tell which side of it a rate lies on, so the spread is always the whole one.
    return nodes, MISS_COST * (excess + own - own.mean() - (other - other.mean()))


def log_costs(counts: Sequence[Count], base: Sequence[Count]) -> Floats:
    """A figure a position, whose mean is the log of the ratio of effective nodes. Each depends on all the counts."""
    return np.add(*cost_parts(Work.of(counts), Work.of(base)))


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
