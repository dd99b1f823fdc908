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
    """A searcher has found that its earlier counts were wrong, and has fixed the cause. A `Runner` begins again."""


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
    """The result of searching one position, which a search of your own returns. Only `nodes` is required."""

    nodes: int  # the number of nodes that the search visited
    score: int | None = None  # the root score, in centipawns for the side to move
    best_move: str = ""  # the best move, in UCI notation
    quiescence_nodes: int | None = 0  # how many of `nodes` were in the quiescence search; None if unknown
    path_draws: int = 0  # how many nodes were scored as a draw by rule, such as a repetition
    budget_hit: bool = False  # whether the node budget stopped the search
    seconds: float | None = None  # the time that the search took; if it is None, the workbench measures the time
    profile: Profile | None = None
    reached: int | None = None  # the last depth that the search finished, if the node budget stopped it
    is_short: bool = False  # whether the search stopped short of its depth for no known reason, making `nodes` invalid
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
    """The interface through which the workbench counts, compares and tunes any search, including one of your own.

    An object needs only `name` and `search`. Subclass `Searcher` to get defaults for the other members.
    """

    name: str  # the name that results show
    fingerprint: str | None = None  # if set, counts are cached under this key, so change it when the search changes
    exact_search: str | None = None  # names its search, if exact. Searchers that share this name must agree on scores
    carries_memory: bool = False  # if true, the positions of one game are passed to `search` together, in order
    parameters: Mapping[str, Any] = MappingProxyType({})  # the values that `tune` can change, by name
    declarations: Mapping[str, Parameter] = MappingProxyType({})  # the parameters' valid ranges, where known
    chosen_on: ChosenOn = NOWHERE  # the positions that it was tuned or selected on; a study sets this in its winner

    def search(self, positions: Sequence[Position], depth: int, stop: Stop) -> Sequence[Count]:
        """Search each position to this depth, and return a `Count` for each.

        Several threads call this at once. A long search should check `stop.is_set()`, which becomes true when the user
        interrupts.
        """
        ...

    def warm_up(self, position: Position, depth: int, stop: Stop) -> None:
        """Do any one-off work, such as compiling, that should not be timed as part of the first search.

        By default this runs a shallow search.
        """
        with suppress(Exception):  # it may refuse this depth; any other fault will stop the real search
            self.search([position], min(depth, WARM_UP_DEPTH), stop)

    def with_parameters(self, values: Mapping[str, Any]) -> "Searcher":
        """Return a copy with these values for its `parameters`. `tune` needs this; the default raises `InputError`."""
        raise InputError(f"{self.name}: has no parameters to change")

    def reference(self) -> "Searcher":
        """Return the searcher whose best moves and scores are taken as correct when inexact searches are compared.

        That reference searches one ply deeper than the compared searches. By default it is this searcher itself.
        """
        return self

    def self_audited(self) -> "Searcher | None":
        """Return a version of this searcher that audits its own pruning, or None if there is none.

        That version must report `audited_cutoffs` and `missed` among the counters of each count's `profile`.
        """
        return None

    def describe(self) -> dict[str, Any]:
        """Return what a result should record about this searcher so that it can be repeated, as JSON values only."""
        return {"parameters": dict(self.parameters)}

    @contextmanager
    def spot_searches(self, stop: Stop, is_first: bool) -> Iterator[SearchOne]:
        """A context manager for a spot check. It yields a function of `(position, depth)` that runs one search.

        A spot check is a few searches that are repeated later, to detect that the searcher has changed. `is_first` is
        true when they are first run, and false when they are repeated.
        """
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
