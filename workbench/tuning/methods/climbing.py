"""`climb`, the default sampler. It needs only counts, and its trials search a few positions each.

An order changes only where two scores cross, so a cost is a staircase. There are two kinds of gain, and a stage for
each.

1. **A narrow window.** Each value is moved to both ends of its range, on a few positions. Where that changes the counts
   most, and by over 8%, bisection finds the place at which they begin to change. Candidates stand just past it, and
   ever further. They race on fresh positions: half of them go on, to twice as many. A clear winner is kept.
2. **Many small gains.** All the other numbers are shifted at once, and the opposite way, on fresh positions. The values
   move toward the better of the two. The shifts are rows of a Hadamard matrix, so one value's effect does not blur
   another's. The result is the mean of the second half of the path.

The point that each stage ends with is a whole trial, and goes to validation. The other trials are probes, and count
as pruned. A game here is a group of training positions that is searched together, which is usually one position.
"""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

import numpy as np
from optuna.trial import FrozenTrial

from workbench.measure.estimates import Floats
from workbench.tuning.methods.trial_notes import notes_of
from workbench.tuning.methods.walker import Probe, Walk, Walker
from workbench.tuning.spaces.axes import Choice, Range, Value
from workbench.tuning.spaces.space import Point, Space

FEW = 8  # games, on which a change of counts is looked for
STEEP = 0.08  # a change of counts, as a mean of logs, that leaves room for a large gain
MOST_LINES = 4  # that are bisected
BEGINNING = 0.01  # of the change at a range's end: where it begins
FINEST = 2**-14  # of the way to an end
RUNGS = (-1, 0, 1, 2, 3, 4, 6, 16, 64, 256, 1024, 4096)  # of the finest steps, past the place where counts change
HEATS = (32, 64, 128, 256)  # games
LINE_GAMES = 700  # about what one line takes, from its bisection to its second heat
CLEAR = 2  # standard errors
SHIFT = 0.15  # of a range
PACE = 4.0  # the shifts that a value with no effect wanders in all
PAIR = 20  # games for each side of a mirrored pair
TAMED = 3  # times the usual difference: the most that one position counts for
MOST_PAIRS = 1024

Found = TypeVar("Found")
Stage = Generator[list[Probe], list[FrozenTrial], Found]


class Move(NamedTuple):
    """A new value for one parameter."""

    name: str
    value: Value


class _Spent(Exception):
    """A stage has spent its share of the searches."""


def _error(logs: Floats) -> float:
    """The standard error of their mean."""
    return float(logs.std(ddof=1)) / math.sqrt(len(logs))


def _mean_distances(rows: Floats, base: Floats) -> Floats:
    """How far each row of logs lies from `base`, on average. A missing count makes no difference."""
    return np.abs(np.nan_to_num(rows - base)).mean(axis=1)


def _tamed(logs: Floats, usual: float) -> float:
    """A mean in which no single position outweighs the rest."""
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
    def __init__(self, space: Space, rounds: Sequence[int], seed: int, pair: int = PAIR) -> None:
        """Each of `rounds` is a number of games to search. A study that was extended has several."""
        super().__init__(space)
        self.rounds = rounds
        self.pair = pair
        self.generator = np.random.default_rng(seed)
        self.centre = space.start  # the best point so far
        self.shifts: dict[str, float] = {}  # for the second stage, as shares of the ranges
        self.left = 0  # games, of this round
        self.used = 0  # the games before this one are no longer fresh

    def walk(self) -> Walk:
        yield [Probe(self.centre)]
        for games in self.rounds:
            before = self.centre
            self.left = games // 2
            self.shifts = dict.fromkeys(self.space.axes, SHIFT)
            with suppress(_Spent):
                yield from self._windows()
            if self.centre != before:
                yield [Probe(self.centre)]
            before = self.centre
            self.left += games - games // 2
            yield from self._mirrored()
            if self.centre != before:
                yield [Probe(self.centre)]

    def _fresh(self, size: int) -> range:
        """Take the numbers of games that no probe has searched yet."""
        self.used += size
        return range(self.used - size, self.used)

    def _logs(self, points: Sequence[Point], games: range) -> Stage[Floats]:
        """Probe the points, and return the logs of their nodes.

        A row is a point, a column is a game, and NaN is no count.
        """
        if len(points) * len(games) > self.left:
            raise _Spent
        self.left -= len(points) * len(games)
        trials = yield [Probe(point, games) for point in points]
        no_counts = [math.nan] * len(games)
        return np.array([notes_of(trial).logs or no_counts for trial in trials])

    def _moved(self, moves: Sequence[Move]) -> list[Point]:
        return [self.centre | {move.name: move.value} for move in moves]

    def _ends(self) -> list[Move]:
        """Move each number to both ends of its range, and each other parameter to each of its choices."""
        ends = []
        for name, axis in self.space.axes.items():
            values = axis.choices if isinstance(axis, Choice) else (axis.low, axis.high)
            ends += [Move(name, value) for value in values if value != self.centre[name]]
        return ends

    def _windows(self) -> Stage[None]:
        """The first stage: look for a narrow range in which one value gains much.

        A value that is found there is left out of the second stage. A value whose counts change steeply gets a shorter
        shift in that stage.
        """
        ends = self._ends()
        games = self._fresh(FEW)
        logs = yield from self._logs([self.centre, *self._moved(ends)], games)
        centre_logs = logs[0]
        changes = dict(zip(ends, _mean_distances(logs[1:], centre_logs), strict=True))
        candidates = [end for end in ends if isinstance(self.space.axes[end.name], Choice)]
        lines = [end for end in ends if changes[end] and end not in candidates]  # each runs from the centre to an end
        lines.sort(key=lambda end: -changes[end])
        if len(lines) > 2 * MOST_LINES:
            steep = [end for end in lines if changes[end] > STEEP]
            for end in reversed(steep):  # so that the steeper of a value's two ends decides
                self.shifts[end.name] = SHIFT * STEEP / changes[end]
            lines = steep[:MOST_LINES]
        lines = lines[: self.left // LINE_GAMES]
        edges = yield from self._edges(lines, [BEGINNING * changes[end] for end in lines], centre_logs, games)
        for end, edge in zip(lines, edges, strict=True):
            candidates += self._ladder(end, edge)
        while candidates:
            winner = yield from self._race(candidates)
            if winner is None:
                return
            self.centre = self._moved([winner])[0]
            del self.shifts[winner.name]
            candidates = [move for move in candidates if move.name != winner.name]

    def _toward(self, end: Move, share: float) -> Move:
        """Go this share of the way from the centre to an end."""
        axis = self.space.axes[end.name]
        here = axis.to_unit(self.centre[end.name])
        there = axis.to_unit(end.value)  # type: ignore[arg-type]
        return Move(end.name, axis.from_unit(here + share * (there - here)))

    def _finest(self, end: Move) -> float:
        """One step of its grid, as a share of the way to this end."""
        step = getattr(self.space.axes[end.name], "step", None) or 0
        return max(step / abs(end.value - self.centre[end.name]), FINEST)

    def _edges(self, ends: list[Move], least: list[float], base: Floats, games: range) -> Stage[Floats]:
        """For each end, find by bisection the share of the way there at which the counts have changed by `least`."""
        edges = np.ones(len(ends))
        width = 1.0
        while width > min(map(self._finest, ends), default=1):
            width /= 2
            middles = [self._toward(end, share) for end, share in zip(ends, edges - width, strict=True)]
            logs = yield from self._logs(self._moved(middles), games)
            is_same = _mean_distances(logs, base) < least
            edges = np.where(is_same, edges, edges - width)
        return edges

    def _ladder(self, end: Move, edge: float) -> list[Move]:
        """Make the candidates of one line: values around its edge, then ever further past it, and the end itself."""
        shares = [min(max(edge + rung * self._finest(end), 0), 1) for rung in RUNGS]
        moves = dict.fromkeys([*(self._toward(end, share) for share in shares), end])
        return [move for move in moves if move.value != self.centre[move.name]]

    def _race(self, moves: list[Move]) -> Stage[Move | None]:
        """Race the moves in heats, and return the one that is clearly better than the centre, if there is one."""
        gaps = np.zeros((len(moves), 0))  # each move's logs less the centre's, in all the games so far
        for size in HEATS:
            if gaps.size and (len(moves) + 1) * size > self.left:
                break
            logs = yield from self._logs([self.centre, *self._moved(moves)], self._fresh(size))
            gaps = np.hstack([gaps, np.nan_to_num(logs[1:] - logs[0])])
            _, unlike = np.unique(gaps, axis=0, return_index=True)  # moves with the same counts race as one
            hopeful = [place for place in unlike if gaps[place].mean() < _error(gaps[place])]
            hopeful.sort(key=lambda place: gaps[place].mean())
            kept = hopeful[: max(len(moves) // 2, 2)]
            if not kept:
                return None
            moves = [moves[place] for place in kept]
            gaps = gaps[kept]
        return moves[0] if gaps[0].mean() < -CLEAR * _error(gaps[0]) else None

    def _mirrored(self) -> Stage[None]:
        """The second stage: probe mirrored pairs of points, and drift toward the better point of each pair."""
        axes = {name: axis for name in self.shifts if isinstance(axis := self.space.axes[name], Range)}
        pairs = min(self.left // (2 * self.pair), MOST_PAIRS)
        if not (axes and pairs):
            return
        size = self.left // (2 * pairs)
        half_steps = [(axis.step or 0) / axis.span / 2 for axis in axes.values()]
        shifts = np.maximum([self.shifts[name] for name in axes], half_steps)

        def point_at(units: Floats) -> Point:
            return self.centre | {name: axes[name].from_unit(unit) for name, unit in zip(axes, units, strict=True)}

        path = [np.array([axis.to_unit(self.centre[name]) for name, axis in axes.items()])]
        spreads = []  # of each pair: how far its two points' counts lie apart in a game
        leads = []  # of each pair: by how much its first point is better
        for _, signs in zip(range(pairs), _signs(len(axes), self.generator), strict=False):
            shift = signs * shifts
            up, down = yield from self._logs(
                [point_at(path[-1] + shift), point_at(path[-1] - shift)], self._fresh(size)
            )
            gaps = np.nan_to_num(down - up)
            spreads.append(np.abs(gaps).mean())
            leads.append(_tamed(gaps, float(np.mean(spreads))))
            usual_lead = math.sqrt(np.mean(np.square(leads))) or 1
            drift = shift * leads[-1] / usual_lead * PACE / math.sqrt(pairs)
            path.append(np.clip(path[-1] + drift, 0, 1))
        if any(leads):
            self.centre = point_at(np.mean(path[len(path) // 2 :], axis=0))
