"""A line search: the best value of one parameter, while the others stay as they are.

An order changes only where two scores cross, so the nodes are a staircase in each value. Two values on one stair give
the very same counts, and a few groups are enough to see that. So bisection finds the edge of a stair cheaply and
exactly, however wide the range is. Only the choice between different stairs needs a race.
"""

from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np

from workbench.measure.estimates import Floats
from workbench.tuning.methods.probes import Groups, Prober, Sample, Spent
from workbench.tuning.methods.racing import CLEAR, NEGLIGIBLE, STEADY, Sizes, gap_so_far, race
from workbench.tuning.spaces.axes import Axis, Choice, Range
from workbench.tuning.spaces.space import Point

ALIKE = 0.2  # a value is on a neighbour's stair, if its counts differ by less than this share of the two neighbours'
SHARP = 3  # bisections that stay on known stairs, after which the line counts as a staircase
NEW_STAIRS = 2  # that each round looks for on a slope, on each side of the best value
MOST_ROUNDS = 12
FINEST = 2**-20  # of a range that has no grid
ROOM = 6  # times the size of its races: once a line has cost that much, it goes on only toward a better stair
LEAST_ROOM = 100
FIRST_SPLITS = 6
SECOND_SPLITS = 20
LARGE_GAIN = 0.02
SECOND_CHANCE = 32  # groups


def distance(row: Floats, other: Floats) -> float:
    """How far apart two rows of logs lie, on average. A row with no counts is as far as can be from one with some."""
    gaps = np.abs(row - other)
    if np.isfinite(gaps).any():
        return float(np.nanmean(gaps))
    return float(np.isfinite(row).any() != np.isfinite(other).any())


class Line:
    def __init__(self, prober: Prober, centre: Point, name: str, axis: Axis, first_groups: Groups) -> None:
        self.prober = prober
        self.centre = centre
        self.name = name
        self.axis = axis
        self.first_groups = first_groups
        self.rows: dict[Any, Floats] = {}  # the logs of each value's nodes on the first groups
        self.best = centre[name]
        self._sharp_steps = 0

    def point(self, value: Any) -> Point:
        return self.centre | {self.name: value}

    @property
    def points(self) -> list[Point]:
        """All that it has measured, those nearest the centre first."""
        values = list(self.rows)
        if isinstance(self.axis, Range):
            values.sort(key=lambda value: abs(value - self.centre[self.name]))
        return [self.point(value) for value in values]

    @property
    def is_staircase(self) -> bool:
        """Whether the best value is on a flat stair, or next to a sharp edge. Else the line seems to be a slope."""
        return self._sharp_steps >= SHARP or len(self._stair_of(self.best)) > 1

    @property
    def is_settled(self) -> bool:
        """Whether small shifts around the best value could show nothing new."""
        values = self._values
        return self.is_staircase or all(self._middle(*neighbours) is None for neighbours in pairwise(values))

    def is_in_a_window(self, reach: float) -> bool:
        """Whether the best value has clearly worse stairs on both sides, within this share of the range."""
        here = self.axis.to_unit(self.best)
        sides = set()
        for value in self._values:
            offset = self.axis.to_unit(value) - here
            if abs(offset) <= reach and gap_so_far(self.prober, self.point(value), self.point(self.best)).is_behind():
                sides.add(offset > 0)
        return len(sides) == 2

    def search(self, values: Iterable[Any], size: int) -> Point:
        """Return the best point, beginning from these values and the centre's. A race has up to `size` groups."""
        with suppress(Spent):
            self._measure([self.centre[self.name], *values])
            if isinstance(self.axis, Range):  # a window may lie at the edge of the centre's stair
                self._look_beside(self.centre[self.name], always=True)
                self._split_narrow_gaps(self._values, FIRST_SPLITS)
            self._refine(Sample(self.prober, self.first_groups), Sizes(len(self.first_groups), size), doubt=1.5)
            gain = gap_so_far(self.prober, self.point(self.best), self.centre)
            if gain.mean < -LARGE_GAIN and gain.error > STEADY and self._sharp_steps >= SHARP:
                # A still better stair may lie on the way to the best one, or have been unlucky on the first groups.
                self._split_narrow_gaps([self.centre[self.name], self.best], SECOND_SPLITS)
                self._refine(Sample(self.prober), Sizes(SECOND_CHANCE, 2 * size), doubt=CLEAR)
        return self.point(self.best)

    def _refine(self, sample: Sample, sizes: Sizes, doubt: float) -> None:
        """Race, look beside the best value, and race again, until nothing new is found there."""
        least_left = self.prober.left - ROOM * max(sizes.last, LEAST_ROOM)
        for _ in range(MOST_ROUNDS):
            self._race(sample, sizes, doubt)
            is_hopeful = self.best != self.centre[self.name] and self._sharp_steps >= SHARP
            if isinstance(self.axis, Choice) or (self.prober.left < least_left and not is_hopeful):
                return
            known = len(self.rows)
            self._look_beside(self.best, always=self._sharp_steps >= SHARP)
            if len(self.rows) == known:
                return

    def _measure(self, values: list[Any]) -> None:
        rows = self.prober.measure([self.point(value) for value in values], self.first_groups).nodes
        self.rows |= dict(zip(values, rows, strict=True))

    def _race(self, sample: Sample, sizes: Sizes, doubt: float) -> None:
        """Race all the values, but for those that are behind the best already, by `doubt` standard errors."""
        gaps = [(point, gap_so_far(self.prober, point, self.point(self.best))) for point in self.points]
        points = [point for point, gap in gaps if not (gap.is_reliable and gap.is_behind(doubt))]
        if len(points) * sizes.first > self.prober.left:  # then a stair is raced by one of its values only
            stairs = {self.rows[point[self.name]].tobytes(): point for point in reversed(points)}
            points = [point for point in points if point in stairs.values() or point[self.name] == self.best]
        if finalists := race(self.prober, points, sample, sizes, holder=self.point(self.best)):
            self.best = finalists[0][self.name]

    def _distance(self, value: Any, other: Any) -> float:
        return distance(self.rows[value], self.rows[other])

    @property
    def _values(self) -> list[Any]:
        """Those that it has measured, in their order. A start that lies outside the range is left out."""
        return sorted(filter(self.axis.holds, self.rows))

    def _stair_of(self, value: Any) -> list[Any]:
        """The value, and its neighbours as far as they have the very same counts."""
        values = self._values
        if value not in values:
            return [value]
        first = last = values.index(value)
        while first > 0 and not self._distance(values[first - 1], value):
            first -= 1
        while last + 1 < len(values) and not self._distance(values[last + 1], value):
            last += 1
        return values[first : last + 1]

    def _middle(self, value: Any, other: Any) -> Any:
        """Return None if no value lies between the two."""
        units = self.axis.to_unit(value), self.axis.to_unit(other)
        if not getattr(self.axis, "step", None) and abs(units[0] - units[1]) < FINEST:
            return None
        middle = self.axis.from_unit(sum(units) / 2)
        return middle if min(value, other) < middle < max(value, other) else None

    def _look_beside(self, value: Any, always: bool) -> None:
        """Look for new stairs between a value's stair and its neighbours.

        Unless `always`, only look toward a neighbour that is clearly worse. Nearer to one that is not, a slope is too
        flat for a race to tell its values apart.
        """
        if not self.axis.holds(value):
            value = self.axis.nearest(value)
            self._measure([value])
        stair = self._stair_of(value)
        if len(stair) == 2 and (middle := self._middle(*stair)) is not None:  # they may be two sides of a valley
            self._measure([middle])
            stair = self._stair_of(value)
        below = [other for other in self._values if other < stair[0]]
        above = [other for other in self._values if other > stair[-1]]
        sides = [(stair[0], other) for other in below[-1:]] + [(stair[-1], other) for other in above[:1]]
        for edge, neighbour in sides:
            gap = gap_so_far(self.prober, self.point(neighbour), self.point(value))
            if always or not gap.groups or (gap.is_behind() and gap.mean > NEGLIGIBLE):
                self._bisect(edge, neighbour, is_flat=len(stair) > 1)

    def _split_narrow_gaps(self, span: list[Any], splits: int) -> None:
        """On a staircase, look for stairs between known ones, within the span of these values.

        The narrowest gaps come first, since the scores that a value must pass lie close together.
        """
        for _ in range(splits if self._sharp_steps >= SHARP else 0):
            values = [value for value in self._values if min(span) <= value <= max(span)]
            gaps = [gap for gap in pairwise(values) if self._distance(*gap) and self._middle(*gap) is not None]
            if not gaps:
                return
            self._measure([self._middle(*min(gaps, key=lambda gap: gap[1] - gap[0]))])

    def _bisect(self, near: Any, far: Any, is_flat: bool) -> None:
        """Close in on `near`, and meet the stairs on the way. If `near` is on a flat stair, go on to its edge."""
        new_stairs = 0
        while (is_flat or new_stairs < NEW_STAIRS) and (middle := self._middle(near, far)) is not None:
            self._measure([middle])
            alike = ALIKE * self._distance(near, far)
            to_near = self._distance(middle, near)
            if not to_near or (to_near <= alike and not is_flat):
                is_flat = is_flat or not to_near
                near = middle
                self._sharp_steps += 1
            elif self._distance(middle, far) <= alike:
                far = middle
                self._sharp_steps += 1
            else:
                far = middle
                new_stairs += 1
