"""`climb`, the default sampler. It needs only counts, and most of its trials are probes of a few positions each.

An order changes only where two scores cross, so the nodes are a staircase in each value. There are two kinds of gain,
and a stage for each.

1. **A narrow window.** Each value is set to both ends of its range, on a few positions. For up to four of the ends
   that change the counts most, bisection finds the threshold at which the counts begin to change. Where more than eight
   ends change the counts, only those that change them by over 8% are taken. Candidates stand just past each threshold,
   and ever further. They race on new positions: half of them go on, to twice as many positions. A clear winner is kept.
2. **Many small gains.** All the other numbers are shifted at once, and then the opposite way, on new positions. The
   values drift toward the better of the two points. The shifts are rows of a Hadamard matrix, so one value's effect
   does not blur another's. The result is the mean of the second half of the path.

The point that each stage ends with is a whole trial, and goes to validation. A probe has no value that Optuna could
rank, so it is recorded as pruned. Once the probes have used the whole training set, they begin it again.
"""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

import numpy as np
from optuna.trial import FrozenTrial

from workbench.measure.estimates import Floats
from workbench.tuning.methods.trial_notes import notes_of
from workbench.tuning.methods.walker import Proposal, Proposals, Walker
from workbench.tuning.spaces.axes import AxisValue, Choice, Range
from workbench.tuning.spaces.space import Point, Space

# All sizes here count groups of training positions. `walker.py` says what a group is.

# The first stage
FIRST_SAMPLE = 8  # groups, on which each value is set to its ends and its threshold is found
STEEP = 0.08  # a change of counts, as a mean of logs, that leaves room for a large gain
MOST_BISECTED = 4
THRESHOLD_SHARE = 0.01  # the counts begin to change once they differ by this share of their change at the end
FINEST = 2**-14  # the bisection's last step, as a share of the way to an end
# How far candidates stand past a threshold. A step is `FINEST`, or one step of the value's grid if that is larger.
STEPS_PAST = (-1, 0, 1, 2, 3, 4, 6, 16, 64, 256, 1024, 4096)
RACE_SIZES = (32, 64, 128, 256)  # groups, of each part of a race
COST_OF_A_BISECTION = 700  # groups, about, with the first two parts of its candidates' race
CLEAR = 2  # standard errors, by which a race's winner must lead

# The second stage
SHIFT = 0.15  # as a share of a value's range
PACE = 4.0  # sets the drift of each step: luck alone moves a value by about this many shifts over the whole stage
PAIR = 20  # groups, for each point of a mirrored pair
TAMED = 3  # no group's difference counts for more than this many times the usual difference
MOST_PAIRS = 1024

Found = TypeVar("Found")
Stage = Generator[list[Proposal], list[FrozenTrial], Found]  # like `Proposals`, but it ends by returning what it found


class NewValue(NamedTuple):
    """Another value for one parameter."""

    name: str
    value: AxisValue


class _Spent(Exception):
    """A stage has spent its share of the budget."""


def _standard_error(logs: Floats) -> float:
    return float(logs.std(ddof=1)) / math.sqrt(len(logs))


def _mean_distances(rows: Floats, base: Floats) -> Floats:
    """How far each row of logs lies from `base`, on average. A missing count makes no difference."""
    return np.abs(np.nan_to_num(rows - base)).mean(axis=1)


def _tamed_mean(logs: Floats, usual: float) -> float:
    """A mean in which no single group outweighs the rest."""
    return float(np.clip(logs, -TAMED * usual, TAMED * usual).mean())


def _signs(size: int, generator: np.random.Generator) -> Iterator[Floats]:
    """Yield rows of `size` signs without end. Over each block of rows, any two columns agree as often as not."""
    from scipy.linalg import hadamard

    power_of_two = 1 << max(size - 1, 1).bit_length()
    matrix = hadamard(power_of_two)
    while True:
        columns = matrix[:, generator.permutation(len(matrix))[:size]] * generator.choice([-1, 1], size)
        yield from generator.permutation(columns)


class ClimbSampler(Walker):
    def __init__(self, space: Space, budgets: Sequence[int], seed: int, pair: int = PAIR) -> None:
        """It runs both stages once for each of `budgets`, which is a number of groups.

        An extended study has several.
        """
        super().__init__(space)
        self.budgets = budgets
        self.pair = pair
        self.generator = np.random.default_rng(seed)
        self.centre = space.start  # the best point so far
        self.shifts: dict[str, float] = {}  # for the second stage, as shares of the ranges
        self.left = 0  # the groups that this stage may still search
        self.next_group = 0

    def walk(self) -> Proposals:
        yield [Proposal(self.centre)]
        for budget in self.budgets:
            self.shifts = dict.fromkeys(self.space.axes, SHIFT)
            self.left = budget // 2
            before = self.centre
            with suppress(_Spent):
                yield from self._find_windows()
            if self.centre != before:
                yield [Proposal(self.centre)]

            self.left += budget - budget // 2
            before = self.centre
            yield from self._drift()
            if self.centre != before:
                yield [Proposal(self.centre)]

    def _next_groups(self, size: int) -> range:
        groups = range(self.next_group, self.next_group + size)
        self.next_group += size
        return groups

    def _probe(self, points: Sequence[Point], groups: range) -> Stage[Floats]:
        """Return the logs of the points' nodes: a row for each point, a column for each group, and NaN for no count."""
        cost = len(points) * len(groups)
        if cost > self.left:
            raise _Spent
        self.left -= cost
        trials = yield [Proposal(point, groups) for point in points]
        no_counts = [math.nan] * len(groups)
        return np.array([notes_of(trial).logs or no_counts for trial in trials])

    def _points(self, new_values: Sequence[NewValue]) -> list[Point]:
        """For each new value, the centre with that one value changed."""
        return [self.centre | {new.name: new.value} for new in new_values]

    # The first stage

    def _find_windows(self) -> Stage[None]:
        """Look for a narrow range in which one value gains much. Such a value is left out of the second stage."""
        extremes = self._extremes()
        groups = self._next_groups(FIRST_SAMPLE)
        logs = yield from self._probe([self.centre, *self._points(extremes)], groups)
        centre_logs = logs[0]
        effects = dict(zip(extremes, _mean_distances(logs[1:], centre_logs), strict=True))

        candidates = [extreme for extreme in extremes if isinstance(self.space.axes[extreme.name], Choice)]
        ends = self._ends_to_bisect({end: effects[end] for end in extremes if end not in candidates})
        least_effects = [THRESHOLD_SHARE * effects[end] for end in ends]
        thresholds = yield from self._thresholds(ends, least_effects, centre_logs, groups)
        for end, threshold in zip(ends, thresholds, strict=True):
            candidates += self._candidates_past(end, threshold)

        while candidates:
            winner = yield from self._race(candidates)
            if winner is None:
                return
            [self.centre] = self._points([winner])
            del self.shifts[winner.name]
            candidates = [candidate for candidate in candidates if candidate.name != winner.name]

    def _extremes(self) -> list[NewValue]:
        """Set each number to both ends of its range, and each other parameter to each of its choices."""
        extremes = []
        for name, axis in self.space.axes.items():
            values = axis.choices if isinstance(axis, Choice) else (axis.low, axis.high)
            extremes += [NewValue(name, value) for value in values if value != self.centre[name]]
        return extremes

    def _ends_to_bisect(self, effects: dict[NewValue, float]) -> list[NewValue]:
        """Pick the ends of ranges that change the counts most, as many as the budget allows.

        If many ends change the counts, only the steep ones are picked. Their values also get shorter shifts in the
        second stage, where they would drown the others.
        """
        ends = sorted((end for end in effects if effects[end]), key=lambda end: -effects[end])
        if len(ends) > 2 * MOST_BISECTED:
            steep = [end for end in ends if effects[end] > STEEP]
            for end in reversed(steep):  # so that the steeper of a value's two ends decides
                self.shifts[end.name] = SHIFT * STEEP / effects[end]
            ends = steep[:MOST_BISECTED]
        return ends[: self.left // COST_OF_A_BISECTION]

    def _toward(self, end: NewValue, share: float) -> NewValue:
        """Go this share of the way from the centre to an end."""
        axis = self.space.axes[end.name]
        here = axis.to_unit(self.centre[end.name])
        there = axis.to_unit(end.value)  # type: ignore[arg-type]
        return NewValue(end.name, axis.from_unit(here + share * (there - here)))

    def _finest(self, end: NewValue) -> float:
        """The smallest step toward this end that is worth taking, as a share of the way there."""
        grid_step = getattr(self.space.axes[end.name], "step", None) or 0
        return max(grid_step / abs(end.value - self.centre[end.name]), FINEST)

    def _thresholds(
        self, ends: list[NewValue], least: list[float], centre_logs: Floats, groups: range
    ) -> Stage[Floats]:
        """For each end, find by bisection the share of the way there at which the counts have changed by `least`."""
        thresholds = np.ones(len(ends))
        width = 1.0
        while width > min(map(self._finest, ends), default=1):
            width /= 2
            middles = [self._toward(end, share) for end, share in zip(ends, thresholds - width, strict=True)]
            logs = yield from self._probe(self._points(middles), groups)
            is_unchanged = _mean_distances(logs, centre_logs) < least
            thresholds = np.where(is_unchanged, thresholds, thresholds - width)
        return thresholds

    def _candidates_past(self, end: NewValue, threshold: float) -> list[NewValue]:
        """Make values around a threshold, then ever further past it, and the end itself."""
        shares = [min(max(threshold + steps * self._finest(end), 0), 1) for steps in STEPS_PAST]
        distinct = dict.fromkeys([*(self._toward(end, share) for share in shares), end])
        return [candidate for candidate in distinct if candidate.value != self.centre[candidate.name]]

    def _race(self, candidates: list[NewValue]) -> Stage[NewValue | None]:
        """Return the candidate that is clearly better than the centre, if there is one."""
        gaps = np.zeros((len(candidates), 0))  # each candidate's logs less the centre's, in all the groups so far
        for size in RACE_SIZES:
            if gaps.size and (len(candidates) + 1) * size > self.left:
                break
            logs = yield from self._probe([self.centre, *self._points(candidates)], self._next_groups(size))
            gaps = np.hstack([gaps, np.nan_to_num(logs[1:] - logs[0])])
            _, unlike = np.unique(gaps, axis=0, return_index=True)  # candidates with the same counts race as one
            hopeful = [place for place in unlike if gaps[place].mean() < _standard_error(gaps[place])]
            hopeful.sort(key=lambda place: gaps[place].mean())
            kept = hopeful[: max(len(candidates) // 2, 2)]
            if not kept:
                return None
            candidates = [candidates[place] for place in kept]
            gaps = gaps[kept]
        is_clear = gaps[0].mean() < -CLEAR * _standard_error(gaps[0])
        return candidates[0] if is_clear else None

    # The second stage

    def _drift(self) -> Stage[None]:
        """Probe mirrored pairs of points, and drift toward the better point of each pair."""
        axes = {name: axis for name in self.shifts if isinstance(axis := self.space.axes[name], Range)}
        pairs = min(self.left // (2 * self.pair), MOST_PAIRS)
        if not (axes and pairs):
            return
        size = self.left // (2 * pairs)
        half_steps = [(axis.step or 0) / axis.span / 2 for axis in axes.values()]
        shifts = np.maximum([self.shifts[name] for name in axes], half_steps)

        def point_at(units: Floats) -> Point:
            return self.centre | {name: axes[name].from_unit(unit) for name, unit in zip(axes, units, strict=True)}

        path = [np.array([axis.to_unit(self.centre[name]) for name, axis in axes.items()])]  # as shares of the ranges
        spreads = []  # of each pair: how far its two points' counts lie apart in a group
        leads = []  # of each pair: by how much its first point is better
        for _, signs in zip(range(pairs), _signs(len(axes), self.generator), strict=False):
            shift = signs * shifts
            points = [point_at(path[-1] + shift), point_at(path[-1] - shift)]
            up, down = yield from self._probe(points, self._next_groups(size))
            gaps = np.nan_to_num(down - up)
            spreads.append(np.abs(gaps).mean())
            leads.append(_tamed_mean(gaps, float(np.mean(spreads))))
            usual_lead = math.sqrt(np.mean(np.square(leads))) or 1
            drift = shift * leads[-1] / usual_lead * PACE / math.sqrt(pairs)
            path.append(np.clip(path[-1] + drift, 0, 1))
        if any(leads):
            self.centre = point_at(np.mean(path[len(path) // 2 :], axis=0))
