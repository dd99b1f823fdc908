"""`climb` is the default sampler of `tune`. It spends few searches on plainly bad values, and many on close calls.

`climb` keeps a *leader*, which is the best set of values so far. The starting values are the first leader. It repeats
three stages for as long as they gain and the budget lasts.

1. **The scan** finds the parameters that matter. Each parameter in turn is set to both ends of its range and to a few
   values between them. Each of these settings is searched on eight positions.
2. **Line searches** tune, one at a time, the parameters that clearly changed the node counts. A move order changes only
   where one move's score passes another's, so the node count is a staircase in each parameter: all the values on one
   *stair* give the same counts. Bisection finds the edges of the stair that holds the best value, down to the
   parameter's smallest step. That stair and its neighbours are then compared on more and more positions, and those that
   fall behind drop out. This finds a narrow window of good values in a wide range. Where the node count changes
   gradually instead, it finds the value at which the count stops falling.
3. **The drift** tunes the numbers together, except for any that a line search has placed in a narrow window. All are
   shifted at once, first one way and then the opposite way, and they move toward the better of the two settings. This
   finds many gains that are each too small to measure alone. If the drift gains, `climb` tries going further in the
   same direction.

To become the leader, a candidate must beat the present leader on positions that had no part in choosing the candidate.
If the budget has no room left for that test, the candidate must be ahead by four standard errors on the positions that
were already searched.

At the end, two leaders are measured on the validation set: the leader after the first line searches, and the last
leader. The winner is picked by those measurements.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from workbench.tuning.methods.climb.drift import Drift
from workbench.tuning.methods.climb.lines import LARGE_GAIN, Line, distance
from workbench.tuning.methods.leaders import Leader, Leaders
from workbench.tuning.methods.probes import Sample, Spent
from workbench.tuning.methods.racing import (
    NEGLIGIBLE,
    STEADY,
    Gap,
    Sizes,
    duel,
    gap_on,
    gap_so_far,
    race,
    shared_groups,
)
from workbench.tuning.spaces.axes import Axis, Choice, Range
from workbench.tuning.spaces.space import Point, Space

# A size counts groups of training positions. `probes.py` says what a group is.

MOST_PASSES = 8
FIRST_SAMPLE = 8  # groups, on which values are scanned and stairs are told apart
SCAN_SHARE = 0.07  # of the budget
MOST_SCANNED = 24  # values of one parameter
MOST_SCANNED_WITH_BUILDS = 4
SCANNED_AT_ONCE = 24  # points

FEW = 6  # where no more values than this change the counts, each gets a line search
STEEP = 0.08  # a change of counts, as a mean of logs, that leaves room for a large gain
SURE = 4  # standard errors, by which a scanned value must differ from the leader to get a line search
GAIN_WEIGHT = 4
LEAST_LINES = 4  # that are searched in a pass, whatever they cost
LINE_SHARE = 0.2  # of the budget, for line searches that find nothing, or only a slope that the drift could climb
RACE_SIZES = (32, 1000)  # the least and the most, for the last part of a line's race
LEAST_DUEL = 100  # so that a leader's figure on train is not mere luck
LEAD = 1.5  # standard errors, by which the best value of a line must beat the leader

SHIFT = 0.15  # of the drift, as a share of a value's range
DUEL_SHARE = 0.04  # of the budget, for each side of the duel after a drift
STRIDES = (0.5, 1.5, 2, 3, 5)  # along a direction that has gained, as multiples of the step that gained


class Scan(NamedTuple):
    """What the scan has shown of one parameter."""

    name: str
    values: list[Any]
    reach: float  # the largest change of the counts
    gain: float  # the largest gain that is sure
    is_sure: bool  # whether any value surely differs from the leader

    @property
    def promise(self) -> float:
        """A steep value may hide a window. But a gain that shows already is worth more than steepness alone."""
        return max(GAIN_WEIGHT * self.gain, self.reach)


def _scanned_values(axis: Axis, number: int, offset: float) -> list[Any]:
    """Both ends of a range, and evenly spaced values between them. `offset` moves those by a share of their spacing."""
    if isinstance(axis, Choice):
        return list(axis.choices)
    between = [axis.from_unit((place + offset) / (number - 2)) for place in range(number - 2)]
    return list(dict.fromkeys([axis.low, *between, axis.high]))


class Climb:
    def __init__(self, leaders: Leaders, space: Space, seed: int) -> None:
        self.leaders = leaders
        self.prober = leaders.prober
        self.space = space
        self.generator = np.random.default_rng(seed)
        self.milestones: list[Leader] = []  # the leader after each stage that found a new one
        self.budget = 0  # in groups, when this run began
        self.first_groups: list[int] = []
        self.is_steady = False  # whether every position shows the same gaps, so that one sample settles everything
        self.in_windows: set[str] = set()  # the values that the drift would only push out of their windows
        self.points: list[Point] = []  # those that were searched on the first groups
        self.effects: dict[str, bool] = {}  # for each value that was scanned, whether any count changed

    @property
    def centre(self) -> Point:
        return self.leaders.leader.point

    @property
    def idle(self) -> list[str]:
        """Name the parameters that changed no count alone, unless they have shown an effect together."""
        idle = [name for name, has_effect in self.effects.items() if not has_effect and name in self.space.names]
        act_only_together = len(idle) == len(self.space.names) and self.leaders.leader.trial > 0
        return [] if act_only_together else idle

    def run(self) -> bool:
        """Spend the prober's allowance. Return whether it ended early, since it found nothing more."""
        self.budget = self.prober.left
        size = min(max(self.budget // (8 * len(self.space.axes)), 2), FIRST_SAMPLE)
        self.first_groups = Sample(self.prober).first(size)
        self.points = []
        with suppress(Spent):
            for number in range(MOST_PASSES):
                before = self.leaders.leader
                self._pass(offset=0.5 if number == 0 else self.generator.random())
                if number > 0 and before.gap.mean - self.leaders.leader.gap.mean < NEGLIGIBLE:
                    break
        self._take_any_better_point()
        self._mark_milestone()
        return self.prober.left > self.budget * SCAN_SHARE

    def _pass(self, offset: float) -> None:
        before = self.leaders.leader
        scans = self._scan(offset)
        settled = self._search_lines(scans)
        for scan in scans:
            self.leaders.show([before.point | {scan.name: value} for value in scan.values], before, is_survey=True)
        self._mark_milestone()
        if self.is_steady:
            self._go_further(before.point)
        active = [scan for scan in scans if scan.reach and isinstance(self.space.axes[scan.name], Range)]
        free = [scan.name for scan in active if scan.name not in self.in_windows]
        has_seen_it_all = active and len(free) <= 1 and settled.issuperset(free)
        if not has_seen_it_all:
            self._drift(active)

    def _mark_milestone(self) -> None:
        if self.leaders.leader.trial and self.leaders.leader not in self.milestones:
            self.milestones.append(self.leaders.leader)

    def _challenge(self, point: Point, size: int, lead: float) -> bool:
        """Let a point duel with the leader, and promote it if it wins by `lead` standard errors."""
        least = len(self.first_groups) if self.is_steady else min(LEAST_DUEL, size // 2)
        groups = duel(
            self.prober, point, self.centre, Sizes(max(min(least, self.prober.left // 2), len(self.first_groups)), size)
        )
        if not groups:  # the budget is spent, so only what is known already can speak for it
            groups = shared_groups(self.prober, point, self.centre)
            lead = SURE
        gap = gap_on(self.prober, point, self.centre, groups)
        wins = gap.is_ahead(lead)
        if wins:
            self.leaders.promote(point, groups)
        return wins

    # The scan

    def _scan(self, offset: float) -> list[Scan]:
        most = MOST_SCANNED_WITH_BUILDS if self.prober.plan.start.build_seconds else MOST_SCANNED
        affordable = int(SCAN_SHARE * self.budget / (len(self.first_groups) * len(self.space.axes)))
        number = min(max(affordable, 2), most)
        values = {name: _scanned_values(axis, number, offset) for name, axis in self.space.axes.items()}
        points = [self.centre | {name: value} for name in values for value in values[name]]
        self.prober.measure([self.centre], self.first_groups)
        with suppress(Spent):  # then the values that were reached in time get their line searches
            for first in range(0, len(points), SCANNED_AT_ONCE):
                self.prober.measure(points[first : first + SCANNED_AT_ONCE], self.first_groups)
        reached = {name: [value for value in values[name] if self._is_scanned(name, value)] for name in values}
        measured = [self.centre | {name: value} for name in reached for value in reached[name]]
        self.points += measured
        changing = [gap for gap in map(self._first_gap, measured) if gap.mean]
        self.is_steady = bool(changing) and all(gap.error < STEADY for gap in changing)
        return [self._summary(name, reached[name]) for name in reached if reached[name]]

    def _is_scanned(self, name: str, value: Any) -> bool:
        return set(self.first_groups) <= set(self.prober.groups_of(self.centre | {name: value}))

    def _first_gap(self, point: Point) -> Gap:
        return gap_on(self.prober, point, self.centre, self.first_groups)

    def _summary(self, name: str, values: list[Any]) -> Scan:
        points = [self.centre | {name: value} for value in values]
        centre_row, *rows = self.prober.measure([self.centre, *points], self.first_groups).nodes
        reach = max(distance(row, centre_row) for row in rows)
        if any(point != self.centre for point in points):
            self.effects[name] = self.effects.get(name, False) or reach > 0
        gaps = [self._first_gap(point) for point in points]
        gain = max((-gap.mean for gap in gaps if gap.is_ahead(SURE)), default=0)
        return Scan(name, values, reach, gain, gain > 0 or any(gap.is_behind(SURE) for gap in gaps))

    # Line searches

    def _search_lines(self, scans: Sequence[Scan]) -> set[str]:
        """Search the most promising values alone. Return the names of the numbers that hold nothing more to find."""
        active = [scan for scan in scans if scan.reach]
        if len(active) > FEW:
            is_choice = {name for name, axis in self.space.axes.items() if isinstance(axis, Choice)}
            active = [scan for scan in active if scan.is_sure or scan.reach > STEEP or scan.name in is_choice]
        least, most = RACE_SIZES
        size = min(max(self.prober.left // (16 * min(len(active) or 1, FEW)), least), most)
        allowed = LINE_SHARE * self.prober.left
        settled = set()
        for number, scan in enumerate(sorted(active, key=lambda scan: -scan.promise)):
            axis = self.space.axes[scan.name]
            if allowed <= 0 and number >= LEAST_LINES and isinstance(axis, Range):
                continue
            left_before = self.prober.left
            line = Line(self.prober, self.centre, scan.name, axis, self.first_groups)
            has_gained = self._search_line(line, scan.values, size)
            if isinstance(axis, Range) and line.is_settled:
                settled.add(scan.name)
            is_on_a_stair = has_gained and isinstance(axis, Range) and line.is_staircase
            if is_on_a_stair and line.is_in_a_window(SHIFT):
                self.in_windows.add(scan.name)
            if not (is_on_a_stair or (has_gained and self.is_steady)):
                allowed -= left_before - self.prober.left
        return settled

    def _search_line(self, line: Line, values: list[Any], size: int) -> bool:
        best = line.search(values, size)
        self.points += line.points
        is_promising = best != self.centre and gap_so_far(self.prober, best, self.centre).is_ahead(1)
        has_gained = is_promising and self._challenge(best, 2 * size, LEAD)
        self.leaders.show([point for point in line.points if point[line.name] not in values], self.leaders.leader)
        return has_gained

    # Moves of many values

    def _drift(self, scans: Sequence[Scan]) -> None:
        axes = {}
        for name, axis in self.space.axes.items():
            if isinstance(axis, Range) and axis.holds(self.centre[name]) and name not in self.in_windows:
                axes[name] = axis
        active = [scan for scan in scans if scan.name in axes]
        shifts = dict.fromkeys(axes, SHIFT)
        if len(active) > FEW:  # a steep value would drown the others
            shifts |= {scan.name: SHIFT * STEEP / scan.reach for scan in active if scan.reach > STEEP}
        duel_size = max(int(DUEL_SHARE * self.budget), len(self.first_groups))
        budget = self.prober.left - 2 * duel_size
        if self.is_steady or len(active) <= FEW:  # then another pass of line searches can gain too
            budget //= 4 if self.is_steady else 2
        if not axes or budget < duel_size:
            return
        before = self.leaders.leader
        drift = Drift(self.prober, self.centre, axes, shifts)
        point = drift.run(budget, self.generator, self.first_groups if self.is_steady else ())
        self.points += drift.points if self.is_steady else []
        lead = 1 if before.gap.mean < -LARGE_GAIN else 0  # a few changes that gain much are not given up lightly
        if point != self.centre and self._challenge(point, duel_size, lead):
            self._go_further(before.point)
        self.leaders.show([point], before)

    def _go_further(self, origin: Point) -> None:
        """Try shorter and longer strides in the direction from `origin` to the leader."""
        before = self.leaders.leader
        points = [self._stride(origin, stride) for stride in STRIDES]
        size = min(self.prober.left // 8, RACE_SIZES[1])
        sample = Sample(self.prober, self.first_groups)
        finalists = race(self.prober, [self.centre, *points], sample, Sizes(len(self.first_groups), size), self.centre)
        if finalists and gap_so_far(self.prober, finalists[0], self.centre).is_ahead(1):
            self._challenge(finalists[0], max(size, len(self.first_groups)), LEAD)
        self.points += points
        self.leaders.show(points, before)

    def _stride(self, origin: Point, stride: float) -> Point:
        point = dict(self.centre)
        for name, axis in self.space.axes.items():
            has_moved = origin[name] != self.centre[name] and name not in self.in_windows
            if has_moved and isinstance(axis, Range):
                first, last = axis.to_unit(origin[name]), axis.to_unit(self.centre[name])
                point[name] = axis.from_unit(first + stride * (last - first))
        return point

    def _take_any_better_point(self) -> None:
        """Do not end on a point while another that was measured is surely better, as when the budget cut a race."""
        gaps = [gap_so_far(self.prober, point, self.centre) for point in self.points]
        better = [(gap.mean, place) for place, gap in enumerate(gaps) if gap.is_ahead(SURE)]
        if better:
            _, place = min(better)
            self._challenge(self.points[place], RACE_SIZES[1], LEAD)
