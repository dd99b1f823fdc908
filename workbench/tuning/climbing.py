"""`climb`, the default sampler. It needs only counts, and its trials search a few positions each.

An order changes only where two scores cross, so a cost is a staircase. There are two kinds of gain, and a stage for
each.

1. **A narrow window.** Each value is moved to both ends of its range, on a few positions. Where that changes the counts
   most, and by over 8%, bisection finds the place at which they begin to change. Candidates stand just past it, and
   ever further. They race on fresh positions: half of them go on, to twice as many. A clear winner is kept.
2. **Many small gains.** All the other numbers are shifted at once, and the opposite way, on fresh positions. The values
   move toward the better of the two. The shifts are rows of a Hadamard matrix, so one value's effect does not blur
   another's. The result is the mean of the second half of the path.

What each stage ends with is a whole trial, and goes to validation. The others count as pruned.
"""

import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

import numpy as np
from optuna.trial import FrozenTrial

from workbench.measure.estimates import Floats
from workbench.tuning.axes import Choice, Range, Value
from workbench.tuning.space import Point, Space
from workbench.tuning.walker import Probe, Walk, Walker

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
    name: str
    value: Value


class _Spent(Exception):
    """A stage's share of the searches."""


def _error(logs: Floats) -> float:
    return float(logs.std(ddof=1)) / math.sqrt(len(logs))


def _tamed(logs: Floats, usual: float) -> float:
    """A mean in which no single position outweighs the rest."""
    return float(np.clip(logs, -TAMED * usual, TAMED * usual).mean())


def _signs(size: int, generator: np.random.Generator) -> Iterator[Floats]:
    from scipy.linalg import hadamard

    matrix = hadamard(1 << max(size - 1, 1).bit_length())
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
        self.centre = space.start
        self.shifts: dict[str, float] = {}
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
                yield [Probe(before := self.centre)]
            self.left += games - games // 2
            yield from self._mirrored()
            if self.centre != before:
                yield [Probe(self.centre)]

    def _fresh(self, size: int) -> range:
        self.used += size
        return range(self.used - size, self.used)

    def _logs(self, points: Sequence[Point], games: range) -> Stage[Floats]:
        """The logs of the nodes, with a row for each point. NaN stands for no count, and makes no difference."""
        if len(points) * len(games) > self.left:
            raise _Spent
        self.left -= len(points) * len(games)
        trials = yield [Probe(point, games) for point in points]
        return np.array([trial.user_attrs.get("logs", [math.nan] * len(games)) for trial in trials])

    def _moved(self, moves: Sequence[Move]) -> list[Point]:
        return [self.centre | {move.name: move.value} for move in moves]

    def _windows(self) -> Stage[None]:
        """It also shortens the shifts of steep values, and takes away that of a value in its window."""
        ends = [
            Move(name, value)
            for name, axis in self.space.axes.items()
            for value in (axis.choices if isinstance(axis, Choice) else (axis.low, axis.high))
            if value != self.centre[name]
        ]
        games = self._fresh(FEW)
        logs = yield from self._logs([self.centre, *self._moved(ends)], games)
        changes = dict(zip(ends, np.abs(np.nan_to_num(logs[1:] - logs[0])).mean(axis=1), strict=True))
        candidates = [end for end in ends if isinstance(self.space.axes[end.name], Choice)]
        lines = sorted((end for end in ends if changes[end] and end not in candidates), key=lambda end: -changes[end])
        if len(lines) > 2 * MOST_LINES:
            steep = [end for end in lines if changes[end] > STEEP]
            self.shifts |= {end.name: SHIFT * STEEP / changes[end] for end in reversed(steep)}
            lines = steep[:MOST_LINES]
        lines = lines[: self.left // LINE_GAMES]
        edges = yield from self._edges(lines, [BEGINNING * changes[end] for end in lines], logs[0], games)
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
        axis = self.space.axes[end.name]
        here = axis.to_unit(self.centre[end.name])
        there = axis.to_unit(end.value)  # type: ignore[arg-type]
        return Move(end.name, axis.from_unit(here + share * (there - here)))

    def _finest(self, end: Move) -> float:
        """One step of its grid, as a share of the way to this end."""
        step = getattr(self.space.axes[end.name], "step", None) or 0
        return max(step / abs(end.value - self.centre[end.name]), FINEST)

    def _edges(self, ends: list[Move], least: list[float], base: Floats, games: range) -> Stage[Floats]:
        """For each end, the share of the way there at which the counts have changed by its `least`."""
        edges = np.ones(len(ends))
        width = 1.0
        while width > min(map(self._finest, ends), default=1):
            width /= 2
            logs = yield from self._logs(self._moved(list(map(self._toward, ends, edges - width))), games)
            is_same = np.abs(np.nan_to_num(logs - base)).mean(axis=1) < least
            edges = np.where(is_same, edges, edges - width)
        return edges

    def _ladder(self, end: Move, edge: float) -> list[Move]:
        shares = [min(max(edge + rung * self._finest(end), 0), 1) for rung in RUNGS]
        moves = dict.fromkeys([*(self._toward(end, share) for share in shares), end])
        return [move for move in moves if move.value != self.centre[move.name]]

    def _race(self, moves: list[Move]) -> Stage[Move | None]:
        """The move that is clearly better than the centre, if there is one."""
        gaps = np.zeros((len(moves), 0))
        for size in HEATS:
            if gaps.size and (len(moves) + 1) * size > self.left:
                break
            logs = yield from self._logs([self.centre, *self._moved(moves)], self._fresh(size))
            gaps = np.hstack([gaps, np.nan_to_num(logs[1:] - logs[0])])
            unlike = np.unique(gaps, axis=0, return_index=True)[1]  # those on one stair count once
            hopeful = [place for place in unlike if gaps[place].mean() < _error(gaps[place])]
            kept = sorted(hopeful, key=lambda place: gaps[place].mean())[: max(len(moves) // 2, 2)]
            if not kept:
                return None
            moves = [moves[place] for place in kept]
            gaps = gaps[kept]
        return moves[0] if gaps[0].mean() < -CLEAR * _error(gaps[0]) else None

    def _mirrored(self) -> Stage[None]:
        axes = {name: axis for name in self.shifts if isinstance(axis := self.space.axes[name], Range)}
        pairs = min(self.left // (2 * self.pair), MOST_PAIRS)
        if not (axes and pairs):
            return
        size = self.left // (2 * pairs)
        shifts = np.array([max(self.shifts[name], (axis.step or 0) / axis.span / 2) for name, axis in axes.items()])

        def at(units: Floats) -> Point:
            return self.centre | {name: axes[name].from_unit(unit) for name, unit in zip(axes, units, strict=True)}

        path = [np.array([axis.to_unit(self.centre[name]) for name, axis in axes.items()])]
        spreads = []
        leads = []
        for _, signs in zip(range(pairs), _signs(len(axes), self.generator), strict=False):
            shift = signs * shifts
            up, down = yield from self._logs([at(path[-1] + shift), at(path[-1] - shift)], self._fresh(size))
            gaps = np.nan_to_num(down - up)
            spreads.append(np.abs(gaps).mean())
            leads.append(_tamed(gaps, float(np.mean(spreads))))
            usual = math.sqrt(np.mean(np.square(leads))) or 1
            path.append(np.clip(path[-1] + shift * leads[-1] / usual * PACE / math.sqrt(pairs), 0, 1))
        if any(leads):
            self.centre = at(np.mean(path[len(path) // 2 :], axis=0))
