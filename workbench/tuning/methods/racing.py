"""Races. Points are searched on the same groups, and those that fall behind drop out before the sample grows."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, Self

import numpy as np

from workbench.measure.estimates import Estimate, Floats
from workbench.tuning.methods.probes import Groups, Prober, Sample, Spent
from workbench.tuning.spaces.space import Point

GROWTH = 2.5  # of a sample, from one part of a race to the next
CLEAR = 2.5  # standard errors, at which a gap needs no larger sample
NEGLIGIBLE = 0.0003  # a gap in log costs that is not worth more searches
STEADY = 1e-5  # a standard error below this is only rounding
ERRORS_IN_AN_INTERVAL = 1.96

Costs = Callable[[Sequence[Point], Groups], Floats]


class Gap(NamedTuple):
    """By how much one point's log cost lies above another's, on the same groups."""

    mean: float
    error: float  # the standard error; infinite for a single group
    groups: int

    @classmethod
    def between(cls, ours: Floats, theirs: Floats) -> Self:
        gaps = ours - theirs
        gaps = gaps[np.isfinite(gaps)]
        if len(gaps) < 2:
            return cls(float(gaps.sum()), math.inf, len(gaps))
        return cls(float(gaps.mean()), float(gaps.std(ddof=1)) / math.sqrt(len(gaps)), len(gaps))

    def is_ahead(self, errors: float = CLEAR) -> bool:
        """Whether the first point is cheaper, by more than so many standard errors."""
        return self.mean < 0 and (not errors or self.mean < -errors * self.error)

    def is_behind(self, errors: float = CLEAR) -> bool:
        return self.mean > errors * self.error

    def is_settled(self, negligible: float) -> bool:
        """Whether more groups could hardly show the first point to be cheaper, by more than a negligible gap."""
        return self.mean + negligible > CLEAR * self.error

    def estimate(self, positions: int) -> Estimate:
        """As a ratio, with a rough 95% interval."""
        ratio = math.exp(self.mean)
        if math.isinf(self.error):
            return Estimate(positions, ratio)
        margin = math.exp(ERRORS_IN_AN_INTERVAL * self.error)
        return Estimate(positions, ratio, ratio / margin, ratio * margin)

    def followed_by(self, other: "Gap") -> "Gap":
        """The gap over two steps, which were measured on different groups."""
        return Gap(self.mean + other.mean, math.hypot(self.error, other.error), self.groups + other.groups)


def sizes(first: int, last: int) -> Iterator[int]:
    """The sizes of a race's sample, part by part."""
    size = first
    while size * math.sqrt(GROWTH) < last:
        yield size
        size = math.ceil(size * GROWTH)
    yield max(last, first)


def shared_groups(prober: Prober, point: Point, other: Point) -> list[int]:
    """The groups that both points have been measured on."""
    of_other = set(prober.groups_of(other))
    return [group for group in prober.groups_of(point) if group in of_other]


def gap_so_far(prober: Prober, point: Point, other: Point) -> Gap:
    """Compare two points on all their shared groups. This searches nothing."""
    return Gap.between(*prober.costs([point, other], shared_groups(prober, point, other)))


def _ranked(rows: Floats) -> list[int]:
    """The places of the rows, the cheapest first. A point that failed is left out."""
    counted = np.flatnonzero(np.isfinite(rows).any(axis=1))
    if not len(counted):
        return []
    reference = max(rows, key=lambda row: np.isfinite(row).sum())
    return sorted(counted.tolist(), key=lambda place: Gap.between(rows[place], reference).mean)


def race(
    costs: Costs, points: Sequence[Point], sample: Sample, first: int, last: int, negligible: float = NEGLIGIBLE
) -> list[Point]:
    """Return the points that were still in the race at its end, the best first. `first` and `last` are its sizes.

    After each part, the worse half drops out, and so does any point that is clearly behind the best. Of points with
    the very same counts, only the first in `points` stays. A race that runs out of budget ends where it is.
    """
    running = list(points)
    with suppress(Spent):
        for size in sizes(first, last):
            if len(running) < 2:
                break
            rows = costs(running, sample.first(size))
            unlike: dict[bytes, int] = {}
            for place in _ranked(rows):
                unlike.setdefault(rows[place].tobytes(), place)
            places = list(unlike.values())[: max(len(unlike) // 2, 2)]
            gaps = {place: Gap.between(rows[place], rows[places[0]]) for place in places[1:]}
            hopeful = [place for place, gap in gaps.items() if not gap.is_settled(negligible)]
            running = [running[place] for place in places[:1] + hopeful]
    return running


def duel(
    prober: Prober, challenger: Point, holder: Point, first: int, last: int, negligible: float = NEGLIGIBLE
) -> list[int]:
    """Search both points on fresh groups until the gap between them is clear, and return those groups.

    The winner of a race is flattered by the groups that chose it. These groups had no part in that.
    """
    sample = Sample(prober)
    groups: list[int] = []
    with suppress(Spent):
        for size in sizes(first, last):
            gap = Gap.between(*prober.costs([challenger, holder], sample.first(size)))
            groups = sample.first(size)
            if gap.is_ahead() or gap.is_settled(negligible):
                break
    return groups
