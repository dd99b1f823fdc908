"""What measuring and tuning need of a search, whoever wrote it."""

import ctypes
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from types import MappingProxyType
from typing import Any, Protocol

from workbench.chosen import NOWHERE, ChosenOn
from workbench.errors import InputError
from workbench.parameters import Parameter
from workbench.suites import Position

WARM_UP_DEPTH = 2


class SearchAgain(InputError):
    """A searcher has found that its earlier counts were wrong, and has mended the cause. A `Runner` begins again."""


@dataclass(frozen=True, slots=True)
class Profile:
    """Where a search spent its nodes, and what caused its cutoffs."""

    nodes_by_ply: Sequence[
        Sequence[int]
    ] = ()  # a row a ply: main nodes by `MOVE_KINDS`, then quiescence nodes likewise
    cutoffs_by_index: Sequence[int] = ()
    cutoffs_by_rule: Mapping[str, int] = field(default_factory=dict)
    counters: Mapping[str, int] = field(default_factory=dict)  # any others, by dotted names

    @staticmethod
    def total(profiles: Iterable["Profile"]) -> "Profile":
        def add(rows: Iterable[Sequence[int]]) -> list[int]:
            return list(map(sum, zip_longest(*rows, fillvalue=0)))

        parts = list(profiles)
        rules = Counter[str]()
        counters = Counter[str]()
        for part in parts:
            rules.update(part.cutoffs_by_rule)
            counters.update(part.counters)
        plies = zip_longest(*(part.nodes_by_ply for part in parts), fillvalue=())
        by_index = add(part.cutoffs_by_index for part in parts)
        return Profile(list(map(add, plies)), by_index, dict(rules), dict(counters))


@dataclass(frozen=True, slots=True)
class Count:
    """One position's search. Only `nodes` is required."""

    nodes: int
    score: int | None = None
    best_move: str = ""  # UCI
    quiescence_nodes: int | None = 0  # of `nodes`; None where the search does not tell
    path_draws: int = 0
    budget_hit: bool = False
    seconds: float | None = None
    profile: Profile | None = None
    reached: int | None = None  # the last depth that it finished, if the budget stopped it
    is_short: bool = False  # it ended before its depth, with nothing to explain that, so `nodes` is no count
    counters: Mapping[str, float] | None = None  # anything else that your search counts; each name becomes a column


class Stop:
    """Set when the user interrupts. Compiled code watches `flag`; a copy on another machine is never set."""

    def __init__(self) -> None:
        self.flag = ctypes.c_int64()

    def set(self) -> None:
        self.flag.value = 1

    def is_set(self) -> bool:
        return bool(self.flag.value)


SearchOne = Callable[[Position, int], Count]  # one position, to a depth


class Searcher(Protocol):
    """Needs only `name` and `search`. Subclass it for the defaults of the rest."""

    name: str
    fingerprint: str | None = None  # if given, counts are cached under it
    exact_search: str | None = None  # searchers that share this must reach the same root scores
    carries_memory: bool = False  # along a game: its positions then come together, in order
    parameters: Mapping[str, Any] = MappingProxyType({})  # what `tune` can change
    declarations: Mapping[str, Parameter] = MappingProxyType({})  # their valid ranges, where known
    chosen_on: ChosenOn = NOWHERE  # a study sets this in its winner

    def search(self, positions: Sequence[Position], depth: int, stop: Stop) -> Sequence[Count]:
        """A count for each position. Several threads call this at once; a long search should watch `stop`."""
        ...

    def warm_up(self, position: Position, depth: int, stop: Stop) -> None:
        """Do what a first search would be charged for, such as compiling. By default this is a shallow search."""
        with suppress(Exception):  # it may refuse this depth; any other fault will stop the real search
            self.search([position], min(depth, WARM_UP_DEPTH), stop)

    def with_parameters(self, values: Mapping[str, Any]) -> "Searcher":
        raise InputError(f"{self.name}: has no parameters to change")

    def reference(self) -> "Searcher":
        """The search that, one ply deeper, judges this one's moves and scores where it is not exact."""
        return self

    def self_audited(self) -> "Searcher | None":
        """The same search with `audited_cutoffs` and `missed` among its counters, if it can audit itself."""
        return None

    def describe(self) -> dict[str, Any]:
        """What a result should record so that it can be made again. JSON values only."""
        return {"parameters": dict(self.parameters)}

    @contextmanager
    def spot_searches(self, stop: Stop, is_first: bool) -> Iterator[SearchOne]:
        """How a spot check searches. `is_first` is false when an earlier check is searched again."""
        yield lambda position, depth: self.search([position], depth, stop)[0]


class Adopted(Searcher):
    """Any object with a `search` method, given the defaults that it lacks, and perhaps another name."""

    def __init__(self, inner: Any, name: str | None = None) -> None:
        self.inner = inner
        self.name = name or getattr(inner, "name", type(inner).__name__)
        for attribute in (
            "fingerprint",
            "exact_search",
            "carries_memory",
            "parameters",
            "declarations",
            "chosen_on",
            "reference",
            "self_audited",
            "describe",
            "warm_up",
        ):
            if hasattr(inner, attribute):
                setattr(self, attribute, getattr(inner, attribute))

    def search(self, positions: Sequence[Position], depth: int, stop: Stop) -> Sequence[Count]:
        return self.inner.search(positions, depth, stop)

    def with_parameters(self, values: Mapping[str, Any]) -> Searcher:
        if not hasattr(self.inner, "with_parameters"):
            return super().with_parameters(values)
        changed = Adopted(self.inner.with_parameters(values), self.name)
        changed.chosen_on = self.chosen_on
        return changed


def lasting_key(searcher: Searcher) -> object:
    """What a stored run remembers of a searcher, so as to go on only with the same one, under any release."""
    return getattr(searcher, "lasting_key", searcher.fingerprint) or [searcher.name, searcher.describe()]
