"""Probes, which are the searches of our own methods: `climb`, and the growth of an order.

A probe searches a few groups of the training set with one point. A group is one position, or all the positions of one
game if the search keeps its memory along a game. Each probe goes into a journal, and no point is searched twice on a
group, unless it must be timed again.

That journal is also how a study resumes. The method runs again from its beginning, and gets the stored probes without a
search. It is charged their stored cost, so it takes the same decisions as before.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from time import perf_counter
from typing import NamedTuple

import numpy as np

from workbench.errors import InputError, SideFailed
from workbench.measure.estimates import Floats
from workbench.runs import layout
from workbench.runs.run import Run
from workbench.sides.pairing import ByDepth
from workbench.sides.side import Side
from workbench.suites.position import Position, by_game
from workbench.tuning.methods.allowance import Allowance
from workbench.tuning.methods.measuring import Measurer
from workbench.tuning.planning.splits import mixed
from workbench.tuning.spaces.space import Point
from workbench.tuning.spec import Objective

FORMAT = 1
DIGITS = 7  # of a log
AT_ONCE = 16  # points that are searched in one batch, after which the clock is read
AT_ONCE_WITH_BUILDS = 4
KEPT_SIDES = 256
KEPT_KEYS = 4096
PILOT_WEIGHT = 200  # searches: as much counts the pace that was measured before the first probe

Groups = Sequence[int]


class Spent(Exception):
    """The budget has no room for a probe, or the study was told to stop."""


@dataclass(frozen=True)
class Probe:
    """A line of the journal."""

    point: str  # the hash of its values
    groups: list[int]
    nodes: list[float | None]  # for each group, the mean log; None where a search ended short, or failed
    times: list[float | None]  # likewise, of the seconds; empty unless the study needs times
    seconds: float  # on the wall clock, since the probe before it
    error: str = ""  # why these values failed
    budget_hits: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if len(self.nodes) != len(self.groups) or len(self.times) not in (0, len(self.groups)):
            raise ValueError("a figure is missing")


class Logs(NamedTuple):
    """Each array has a row for each point and a column for each group, with NaN where there is no count."""

    nodes: Floats
    times: Floats


class _Cell(NamedTuple):
    """One group of one probe."""

    probe: Probe
    place: int

    @property
    def logs(self) -> tuple[float | None, float | None]:
        return self.probe.nodes[self.place], self.probe.times[self.place] if self.probe.times else None


class Sample:
    """Groups that a method has not used before, as many as it asks for. A small training set is begun again."""

    def __init__(self, prober: "Prober", first_groups: Groups = ()) -> None:
        self._prober = prober
        self._groups = dict.fromkeys(first_groups)

    def first(self, size: int) -> list[int]:
        while len(self._groups) < min(size, len(self._prober.groups)):
            self._groups[self._prober.next_group()] = None
        return list(self._groups)[:size]


def _group_means(figures: Sequence[Sequence[float]], sizes: Sequence[int]) -> list[float | None]:
    """From a figure for each depth and position, to the mean log of each group."""
    by_position = np.log(figures).mean(axis=0)
    means = [float(part.mean()) for part in np.split(by_position, np.cumsum(sizes)[:-1])]
    return [None if math.isnan(mean) else round(mean, DIGITS) for mean in means]


class Prober:
    def __init__(self, measurer: Measurer, run: Run, on_progress: Callable[[], None]) -> None:
        self.measurer = measurer
        self.plan = plan = measurer.plan
        self.groups = by_game(mixed(plan.sets["train"].positions, plan.spec.seed), plan.start.searcher.carries_memory)
        self.is_timed = plan.grows or plan.objective == Objective.TIME
        self.is_stopped = False
        self.errors: dict[str, str] = {}  # of the points that failed, by their keys
        self._on_progress = on_progress
        self._journal = run.journal(layout.PROBES_JOURNAL, FORMAT, Probe)
        self.probes = self._journal.entries  # it grows with the journal
        self._stored = defaultdict[str, dict[int, _Cell]](dict)  # by a point's key and a group
        for probe in self.probes:
            self._store(probe)
        self._journal.begin()
        self._used = defaultdict[str, dict[int, _Cell]](dict)  # those that the method has been given, and charged for
        self._points: dict[str, Point] = {}
        self._side_of = lru_cache(KEPT_SIDES)(self._make_side)
        self._key_of = lru_cache(KEPT_KEYS)(self._make_key)
        self._next_group = 0
        self.begin(Allowance(searches=0))

    def begin(self, allowance: Allowance) -> None:
        """Give the method a new allowance. What is left of the last one is forgotten."""
        self.allowance = allowance
        self.searches = 0  # this and the next are spent of the allowance
        self.seconds = 0.0
        self._last_probe = perf_counter()

    def next_group(self) -> int:
        """Once the training set is begun again, a group has its old number, so that its old counts are found.

        But times compare only if they are taken together. If the study needs times, the numbers go on rising.
        """
        self._next_group += 1
        return self._next_group - 1 if self.is_timed else (self._next_group - 1) % len(self.groups)

    def _group(self, number: int) -> list[Position]:
        return self.groups[number % len(self.groups)]

    def size_of(self, groups: Groups) -> int:
        """The positions in these groups."""
        return sum(len(self._group(group)) for group in groups)

    @property
    def searches_left(self) -> float:
        allowance = self.allowance
        left = math.inf if allowance.searches is None else allowance.searches - self.searches
        if allowance.seconds is None or self.plan.pace is None:
            return left
        pilot = self.plan.pace.seconds / len(self.plan.depths)
        seconds_per_search = (self.seconds + PILOT_WEIGHT * pilot) / (self.searches + PILOT_WEIGHT)
        return min(left, (allowance.seconds - self.seconds) / seconds_per_search)

    @property
    def left(self) -> int:
        """About how many more groups can be searched, with one point each."""
        searches_per_group = len(self.plan.depths) * len(self.plan.sets["train"].positions) / len(self.groups)
        return 0 if self.is_stopped else max(int(self.searches_left / searches_per_group), 0)

    def key(self, point: Point) -> str:
        return self._key_of(tuple(point), tuple(point.values()))

    def _make_key(self, names: tuple[str, ...], values: tuple[object, ...]) -> str:
        return self.plan.space.key(dict(zip(names, values, strict=True)))

    def groups_of(self, point: Point) -> list[int]:
        """The groups on which the method has measured a point."""
        return list(self._used[self.key(point)])

    def measure(self, points: Sequence[Point], groups: Groups) -> Logs:
        """Raise `Spent` if the allowance has no room for what is new in this."""
        keys = [self.key(point) for point in points]
        self._points |= dict(zip(keys, points, strict=True))
        wanted = {key: [group for group in groups if group not in self._used[key]] for key in keys}
        new = {key: unused for key, unused in wanted.items() if unused and key not in self.errors}
        batch_size = AT_ONCE_WITH_BUILDS if self.plan.start.build_seconds else AT_ONCE
        while new:
            searches = sum(map(self.size_of, new.values())) * len(self.plan.depths)
            if self.is_stopped or searches > self.searches_left:
                raise Spent
            batch = list(new) if self.is_timed else list(new)[:batch_size]  # times compare only within a batch
            self._take({key: new.pop(key) for key in batch})
        logs = np.full((len(keys), len(groups), 2), np.nan)
        for row, key in enumerate(keys):
            if key not in self.errors and groups:
                logs[row] = np.array([self._used[key][group].logs for group in groups], float)
        return Logs(logs[..., 0], logs[..., 1])

    def costs(self, points: Sequence[Point], groups: Groups) -> Floats:
        """The logs of what the study minimises. For growth, that is the geometric mean of nodes and time."""
        logs = self.measure(points, groups)
        if self.plan.grows:
            return (logs.nodes + logs.times) / 2
        return logs.times if self.is_timed else logs.nodes

    def _take(self, batch: dict[str, list[int]]) -> None:
        """Charge the method for these groups of each point, and search those that the journal lacks."""
        keys_by_missing = defaultdict[tuple[int, ...], list[str]](list)
        for key, groups in batch.items():
            if missing := tuple(group for group in groups if group not in self._stored[key]):
                keys_by_missing[missing].append(key)
        for missing, keys in keys_by_missing.items():
            self._probe(keys, list(missing))
        for key, groups in batch.items():
            for group in groups:
                cell = self._used[key][group] = self._stored[key][group]
                self.seconds += cell.probe.seconds / len(cell.probe.groups)
                if cell.probe.error:
                    self.errors[key] = cell.probe.error
            self.searches += self.size_of(groups) * len(self.plan.depths)
        if keys_by_missing:
            self._on_progress()

    def _store(self, probe: Probe) -> None:
        for place, group in enumerate(probe.groups):
            self._stored[probe.point][group] = _Cell(probe, place)

    def _make_side(self, key: str) -> Side:
        point = self._points[key]
        return self.plan.side(point) if self.is_timed else self.plan.trial_side(point)

    def _search(self, sides: dict[str, Side], groups: Groups) -> dict[str, ByDepth | str]:
        """Return each side's counts, or why it failed. Only a failure of the start ends the study."""
        positions = [position for group in groups for position in self._group(group)]
        try:
            counts = self.measurer.search(
                list(sides.values()), positions, cache=False, progress=False, alike=not self.is_timed
            )
            return dict(zip(sides, counts, strict=True))
        except SideFailed as error:
            if len(sides) > 1:
                return {key: self._search({key: side}, groups)[key] for key, side in sides.items()}
            if self.plan.start in sides.values():
                raise
            return dict.fromkeys(sides, str(error))

    def _probe(self, keys: list[str], groups: list[int]) -> None:
        sides = {}
        outcomes: dict[str, ByDepth | str] = {}
        for key in keys:
            try:
                sides[key] = self._side_of(key)
            except InputError as error:  # its values are each in range, but do not fit together
                outcomes[key] = str(error)
        outcomes |= self._search(sides, groups)
        now = perf_counter()
        seconds = round((now - self._last_probe) / len(keys), 5)
        self._last_probe = now
        for key in keys:
            probe = self._line(key, groups, outcomes[key], seconds)
            self._journal.add(probe)
            self._store(probe)

    def _line(self, key: str, groups: list[int], outcome: ByDepth | str, seconds: float) -> Probe:
        if isinstance(outcome, str):
            return Probe(key, groups, [None] * len(groups), [], seconds, error=outcome)
        sizes = [len(self._group(group)) for group in groups]
        nodes = [[math.nan if count.is_short else max(count.nodes, 1) for count in counts] for counts in outcome]
        times = [[max(count.seconds or 0, 1e-9) for count in counts] for counts in outcome]
        time_logs = _group_means(times, sizes) if self.is_timed else []
        return Probe(key, groups, _group_means(nodes, sizes), time_logs, seconds, "", self.measurer.take_budget_hits())
