"""Races. Points are searched on the same groups, and those that fall behind drop out before the sample grows."""

import math
from collections.abc import Iterator, Sequence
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
RELIABLE = 16  # groups
ERRORS_IN_AN_INTERVAL = 1.96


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

    @property
    def is_reliable(self) -> bool:
        """Whether its error can be trusted. A few positions often miss the rare ones on which an order does badly."""
        return self.groups >= RELIABLE or self.error < STEADY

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


class Sizes(NamedTuple):
    """The groups in the first part of a race, and in all its parts together."""

    first: int
    last: int

    def parts(self) -> Iterator[int]:
        size = self.first
        while size * math.sqrt(GROWTH) < self.last:
            yield size
            size = math.ceil(size * GROWTH)
        yield max(self.last, self.first)


def shared_groups(prober: Prober, point: Point, other: Point) -> list[int]:
    """The groups that both points have been measured on."""
    of_other = set(prober.groups_of(other))
    return [group for group in prober.groups_of(point) if group in of_other]


def gap_on(prober: Prober, point: Point, other: Point, groups: Groups) -> Gap:
    """Compare two points on these groups, and search whatever is missing for that."""
    return Gap.between(*prober.costs([point, other], groups))


def gap_so_far(prober: Prober, point: Point, other: Point) -> Gap:
    """Compare two points on all their shared groups. This searches nothing."""
    return gap_on(prober, point, other, shared_groups(prober, point, other))


def _ranked(rows: Floats) -> list[int]:
    """The places of the rows, the cheapest first. A point that failed is left out."""
    counted = np.flatnonzero(np.isfinite(rows).any(axis=1))
    if not len(counted):
        return []
    reference = max(rows, key=lambda row: np.isfinite(row).sum())
    return sorted(counted.tolist(), key=lambda place: Gap.between(rows[place], reference).mean)


def _survivors(rows: Floats, holder: int | None, negligible: float) -> list[int]:
    """The places of the rows that go on, the best first."""
    unlike: dict[bytes, int] = {}
    for place in _ranked(rows):
        unlike.setdefault(rows[place].tobytes(), place)
    if not unlike:
        return []
    best, *others = unlike.values()
    better_half = others[: max(len(unlike) // 2 - 1, 1)]
    survivors = [best]
    for place in others:
        gap = Gap.between(rows[place], rows[best])
        is_out = gap.is_reliable and gap.is_settled(negligible)
        if not is_out and (place in better_half or place == holder):
            survivors.append(place)
    return survivors


def race(
    prober: Prober,
    points: Sequence[Point],
    sample: Sample,
    sizes: Sizes,
    holder: Point | None = None,
    negligible: float = NEGLIGIBLE,
) -> list[Point]:
    """Return the points that were still in the race at its end, the best first.

    After each part, any point that is clearly behind the best drops out. So does the worse half, except for the
    `holder`, which is the point to beat. Of points with the very same counts, only the first in `points` stays. A race
    that runs out of budget ends where it is. If it could not even begin, the holder stays the best.
    """
    running = list(points)
    finalists = [holder] if holder is not None and holder in points else running[:1]
    with suppress(Spent):
        for size in sizes.parts():
            if len(running) < 2:
                break
            rows = prober.costs(running, sample.first(size))
            place_of_holder = running.index(holder) if holder in running else None
            running = [running[place] for place in _survivors(rows, place_of_holder, negligible)]
            finalists = running
    return finalists


def duel(prober: Prober, challenger: Point, holder: Point, sizes: Sizes, negligible: float = NEGLIGIBLE) -> list[int]:
    """Search both points on fresh groups until the gap between them is clear, and return those groups.

    The winner of a race is flattered by the groups that chose it. These groups had no part in that.
    """
    sample = Sample(prober)
    groups: list[int] = []
    with suppress(Spent):
        for size in sizes.parts():
            gap = gap_on(prober, challenger, holder, sample.first(size))
            groups = sample.first(size)
            if gap.is_ahead() or gap.is_settled(negligible):
                break
    return groups
