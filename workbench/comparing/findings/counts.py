"""What a count finds: a `Series` of figures for each side and depth, on the same positions."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from workbench.comparing.findings.setup import Setup
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure import cutoffs, noise, timing
from workbench.measure.estimates import Floats, clusters
from workbench.measure.paired import Measured, Paired, SampledStretches
from workbench.measure.searcher import Profile
from workbench.suites import Position

Number: TypeAlias = int | float  # a searcher of the user's own may count in fractions


@dataclass(frozen=True)
class CountedPosition:
    id: str
    fen: str
    phase: str
    game: str
    suite: str = ""  # it has a name only if there are several


@dataclass(frozen=True)
class Series:
    """One side's searches at one depth. Each list has an item for each position, and None stands for no figure."""

    orderer: str  # the side's name
    depth: int
    nodes: list[Number]
    quiescence_nodes: list[Number | None]  # of `nodes`
    scores: list[Number | None]
    best_moves: list[str]
    path_draws: list[int | None]
    budget_hits: list[bool]
    seconds: list[float | None]  # a count from the cache has none: see `CountFindings.seconds_of`
    solved: list[bool | None]
    first_move_rates: list[float | None]
    reached: list[int | None]  # the last whole depth, where a number of nodes stood in place of a depth
    missed: list[int | None]  # this and the next are the audit's
    audited_cutoffs: list[int | None]
    profile: Profile | None  # summed over the positions
    counters: dict[str, list[Number]] = field(default_factory=dict)  # those that a user's own search returned

    @property
    def main_nodes(self) -> list[Number | None]:
        pairs = zip(self.nodes, self.quiescence_nodes, strict=True)
        return [None if past_horizon is None else nodes - past_horizon for nodes, past_horizon in pairs]

    def searched_like(self, other: "Series") -> bool:
        """Whether every search had the same nodes and the same outcome."""
        ours = (self.nodes, self.scores, self.best_moves, self.reached)
        return ours == (other.nodes, other.scores, other.best_moves, other.reached)


@dataclass(frozen=True)
class Total:
    """The sums of a series, over one suite or over all. A sum with an unknown part is None."""

    suite: str
    orderer: str
    depth: int
    positions: int
    nodes: Number
    main_nodes: Number | None
    quiescence_nodes: Number | None
    budget_hits: int
    solved: int | None  # None if no position has a known solution
    seconds: float | None
    first_move_rate: float | None  # None if no cutoff was counted, and for one suite of several


@dataclass(frozen=True)
class Yardstick:
    """How soon an engine, or a known order, finds its cutoffs."""

    orderer: str
    depth: int
    first_move_rate: float
    stage: str | None  # whose moves have the most waste before them


def first_move_rate(profile: Profile | None) -> float | None:
    """The share of the cutoffs that the first move made. None if no cutoff was counted."""
    rate = cutoffs.first_move_rate(profile)
    return None if math.isnan(rate) else rate


def _sum(cells: Sequence[Any]) -> Any:
    return sum(cells) if cells and None not in cells else None


@dataclass(frozen=True, eq=False)
class CountFindings:
    positions: list[CountedPosition]
    series: list[Series]  # all the depths of the first side, then those of the second, and so on
    setup: Setup | None  # a count that was read from a CSV file has none
    sample: timing.Sample | None = None  # timed afresh, if counts came from the cache; its rows follow `series`
    are_times_estimated: bool = False
    short: list[str] = field(default_factory=list)  # the positions that were left out, since a search ended short
    restarted: list[str] = field(default_factory=list)  # the engines that remember, and got a process a position
    yardsticks: list[Yardstick] = field(default_factory=list)  # only a stored count has any

    def __post_init__(self) -> None:
        """A file may be damaged in ways that the types of its values do not show."""
        lists = [cells for series in self.series for cells in vars(series).values() if isinstance(cells, list)]
        lists += [cells for series in self.series for cells in series.counters.values()]
        if {len(cells) for cells in lists} != {len(self.positions)} or not self.positions:
            raise ValueError("each side needs a count for each position")

    @property
    def names(self) -> list[str]:
        """The sides' names."""
        return list(dict.fromkeys(series.orderer for series in self.series))

    @property
    def depths(self) -> list[int]:
        return list(dict.fromkeys(series.depth for series in self.series))

    @property
    def counter_names(self) -> list[str]:
        """The names of the counters that a user's own searches returned."""
        return list(dict.fromkeys(name for series in self.series for name in series.counters))

    @property
    def is_by_nodes(self) -> bool:
        """Whether a number of nodes ended each search, in place of a depth."""
        return self.depths == [MAX_DEPTH]

    @cached_property
    def _by_key(self) -> dict[tuple[str, int], Series]:
        return {(series.orderer, series.depth): series for series in self.series}

    def series_of(self, name: str, depth: int) -> Series:
        return self._by_key[name, depth]

    @property
    def profiles(self) -> dict[tuple[str, int], Profile]:
        return {key: series.profile for key, series in self._by_key.items() if series.profile}

    @cached_property
    def suites(self) -> dict[str, list[int]]:
        """The places of each suite's positions."""
        places = defaultdict(list)
        for place, position in enumerate(self.positions):
            places[position.suite].append(place)
        return dict(places)

    @cached_property
    def games(self) -> list[Hashable]:
        """The game of each position. Positions of one game are not independent."""
        return clusters([Position(position.fen, game=position.game) for position in self.positions])

    def _timed(self, series: Series) -> list[float]:
        """The seconds of the sample's positions."""
        assert self.sample
        row = list(self._by_key).index((series.orderer, series.depth))
        return self.sample.seconds[row]

    @cached_property
    def _sampled(self) -> SampledStretches | None:
        if not self.sample:
            return None
        timed_games = [self.games[place] for place in self.sample.places]
        of_timed = dict(zip(timed_games, noise.stretches(timed_games), strict=True))
        total = len(set(of_timed.values()))
        of_all = {game: place % total for place, game in enumerate(self.games)}
        return SampledStretches(of_all | of_timed, total)

    def seconds_of(self, series: Series) -> Sequence[float | None]:
        """Each search's time. If a sample was timed, that is the search's nodes at the sample's time per node."""
        if not self.sample:
            return series.seconds
        nodes = [max(nodes, 1) for nodes in series.nodes]
        seconds_per_node = sum(self._timed(series)) / sum(nodes[place] for place in self.sample.places)
        return [count * seconds_per_node for count in nodes]

    def total(self, series: Series, suite: str = "") -> Total:
        """Sum a series over one suite, or by default over all the positions."""

        def among(cells: Sequence[Any]) -> Sequence[Any]:
            return [cells[place] for place in self.suites[suite]] if suite else cells

        return Total(
            suite=suite,
            orderer=series.orderer,
            depth=series.depth,
            positions=len(among(series.nodes)),
            nodes=sum(among(series.nodes)),
            main_nodes=_sum(among(series.main_nodes)),
            quiescence_nodes=_sum(among(series.quiescence_nodes)),
            budget_hits=sum(among(series.budget_hits)),
            solved=_sum([solved for solved in among(series.solved) if solved is not None]),
            seconds=_sum(among(self.seconds_of(series))),
            first_move_rate=None if suite else first_move_rate(series.profile),
        )

    @cached_property
    def totals(self) -> list[Total]:
        """One for each suite, side and depth."""
        return [self.total(series, suite) for suite in self.suites for series in self.series]

    def _seconds_for_intervals(self, series: Series) -> Floats:
        """Give each search a time for the ratio of times. Without a sample, that is its measured time.

        With a sample, the times have the same total as `seconds_of`. But each timed position also gets its own
        departure from the mean time per node, scaled up to the whole set. That widens the interval as it should be.
        """
        if not (self.sample and self._sampled):
            return np.array(series.seconds, float)
        return timing.spread(series.nodes, self._timed(series), self.sample.places, self._sampled.total)

    def _measured(self, name: str) -> Measured:
        by_depth = [self.series_of(name, depth) for depth in self.depths]
        return Measured(
            nodes=np.array([series.nodes for series in by_depth], float),
            seconds=np.array([self._seconds_for_intervals(series) for series in by_depth]),
            reached=np.array([series.reached for series in by_depth], float),
            missed=np.array([series.missed for series in by_depth], float),
            audited_cutoffs=np.array([series.audited_cutoffs for series in by_depth], float),
            scores=np.array([series.scores for series in by_depth], float),
            budget_hits=np.array([series.budget_hits for series in by_depth], float),
        )

    def paired(self, name: str, baseline: str, comparisons: int = 1) -> Paired:
        """Pair one side with another. `comparisons` is the number of intervals that must hold together."""
        return Paired(self._measured(name), self._measured(baseline), self.games, comparisons, self._sampled)
