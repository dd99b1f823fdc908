"""The search space: a searcher's parameters, chosen by name or wildcard, as Optuna's distributions.

In the experiment file of a study, the table `[parameters]` says which parameters to tune, and over which ranges. Each
key selects parameters in one of three ways: by a full dotted name, by the first parts of a name such as
`mvv_lva.table`, or by a pattern with the wildcards `*`, `?` and `[…]`. A key that is a parameter's exact name is never
read as a pattern. If several keys match a parameter, the last one applies. `parameters` can also be a plain list of
names, which gives each its default range. A study can tune at most 1,000 parameters.

| value of a key | meaning |
|---|---|
| `[low, high]` | a range. It need not include the starting value, except when tuning by games |
| `{ spread = 300 }` | a range that reaches 300 to either side of the starting value |
| `{ low = 1, high = 4096, log = true }` | a range on a log scale |
| `{ spread = 300, step = 50 }` | only the values that are a multiple of 50 away from the starting value |
| `{ low = 0, high = 400, c_end = 20, r_end = 0.002 }` | a range with SPSA's final shift and rate, as in OpenBench |
| `{ choices = [1, 2, 4] }` | one of the listed values |
| `true` | a number's default range, all the values of a switch or a choice, or for `order`, any order of the rules |
| `false` | do not tune the parameter, even though an earlier key matches it |

A number's default range is the range that its term or its engine declares, unless that is too wide to be useful. A
declared range is too wide if, ignoring signs, one of its ends is at least 10,000 and over 100 times the default value.
The default range is then as follows:

- A single number ranges from 0 to twice its starting value, or from -10 to 10 if it starts at 0.
- A cell of a table may move up or down by half the distance between the table's lowest and highest cells. If necessary,
  this range is widened so that the cell can become the table's highest or lowest.

Without `parameters`, all of an orderer's numbers are tuned, except `tie_seed`, `stage_floor` and weights of 1 or -1. If
the values of a trial are each in range but are not valid together, the trial is marked `failed`.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
from optuna.distributions import BaseDistribution
from optuna.trial import BaseTrial

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.files import digest
from workbench.measure.searcher import Searcher
from workbench.parameters import LIMIT, Parameter, cell_range
from workbench.searches.search import PREFIX
from workbench.sides.side import Side
from workbench.tuning.spaces.axes import DECIMALS, Axis, Choice, Range

RANGE_KEYS = ("low", "high", "spread", "step", "log", "choices", "c_end", "r_end")
MAX_AXES = 1000
ZERO_SPREAD = 10
FAR = 10_000  # a declared end this large is only a limit, if it is also `FAR_TIMES` the default
FAR_TIMES = 100

Point = dict[str, Any]  # a value for each axis


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _usual_names(parameters: Mapping[str, Any]) -> list[str]:
    """An orderer's numbers, less those that order nothing, and the weights of 1 that set a sum's scale."""
    return [
        name
        for name, value in parameters.items()
        if not name.startswith(PREFIX)
        if _is_number(value) and name not in ("tie_seed", "stage_floor") and not (".add." in name and abs(value) == 1)
    ]


def _usual_ends(name: str, searcher: Searcher, declared: Parameter) -> tuple[float, float]:
    """Say how far a number may move by default. The declared range may narrow that."""
    if _is_for_tuning(declared):
        return declared.low, declared.high
    parameters = searcher.parameters
    start = parameters[name]
    table = name.split(".")[:2]
    if name.count(".") > 1 and table[0] not in ("rule", "horizon", "at_once", "search"):
        cells = [value for other, value in parameters.items() if other.split(".")[:2] == table and _is_number(value)]
        if max(cells) - min(cells) >= 2:
            return cell_range(start, cells)
    spread = abs(start) or ZERO_SPREAD
    return start - spread, start + spread


def _is_for_tuning(declared: Parameter) -> bool:
    """Whether a declared range says where good values lie, and not just which values are valid."""
    reach = max(abs(declared.low), abs(declared.high))
    return reach < FAR or reach <= min(FAR_TIMES * np.abs(declared.default).max(), LIMIT - 1)


def _on_grid(start: float, low: float, high: float, step: float) -> tuple[float, float]:
    """Narrow a range to a grid that runs through the starting value."""
    first = start + step * math.ceil(round((low - start) / step, 6))
    last = start + step * math.floor(round((high - start) / step, 6))
    return max(round(first, DECIMALS), low) + 0, min(round(last, DECIMALS), high) + 0  # adding 0 turns -0.0 into 0.0


def _range(name: str, given: dict[str, Any], searcher: Searcher, place: str) -> Range:
    start = searcher.parameters[name]
    declared = searcher.declarations.get(name, Parameter(start))
    whole = isinstance(start, Integral)
    check = documents.integer if whole else documents.number
    least, most = _usual_ends(name, searcher, declared)
    if "spread" in given:
        spread = documents.number(given["spread"], f"{place}.spread", 0)
        least, most = start - spread, start + spread
    if whole:
        least = math.ceil(max(math.floor(least), declared.low))
        most = math.floor(min(math.ceil(most), declared.high))
    else:
        least = max(least, declared.low)
        most = min(most, declared.high)
    low = check(given.get("low", least), f"{place}.low", declared.low, declared.high)
    high = check(given.get("high", most), f"{place}.high", declared.low, declared.high)
    step = check(given["step"], f"{place}.step", 1e-6, 1e12) if "step" in given else None
    log = documents.switch(given.get("log", False), f"{place}.log")
    if log and (min(low, start) <= 0 or step):
        raise InputError(f"{place}: a log scale needs a range and a starting value above 0, and no step")
    if low > high:
        raise InputError(f"{place}: the range of {name} is empty, since it runs from {low} down to {high}")
    if step:
        low, high = _on_grid(start, low, high, step)
        if low > high:
            raise InputError(f"{place}: no value in the range is a whole number of steps from {name}'s start, {start}")
    kind = int if whole else float
    ends = {key: documents.number(given[key], f"{place}.{key}", 1e-9) for key in ("c_end", "r_end") if key in given}
    return Range(kind(start), kind(low), kind(high), step or (1 if whole else None), log, **ends)


def _choice(name: str, given: dict[str, Any], searcher: Searcher, place: str) -> Choice:
    start = searcher.parameters[name]
    declared = searcher.declarations.get(name, Parameter(start))
    if extra := set(given) - {"choices"}:
        raise InputError(f"{place}: {name} is tuned over a list of choices, so it takes no {min(extra)}")
    if not given and not declared.choices and not isinstance(start, bool):
        raise InputError(f"{place}: {name} is not a number or a switch, so it needs `choices`")
    choices = documents.listed(given.get("choices", declared.choices or (False, True)))
    if isinstance(start, str):  # an engine's choices keep their letter case
        spelled = {choice.lower(): choice for choice in declared.choices}
        choices = [documents.text(choice, f"{place}.choices") for choice in choices]
        choices = [spelled[documents.choice(item, place, spelled)] if spelled else item for item in choices]
    else:
        choices = [declared.check(choice, f"{place}.choices") for choice in choices]
    if not choices:
        raise InputError(f"{place}: `choices` is empty")
    return Choice(start, tuple(dict.fromkeys(choices)))


def _request(value: object, place: str) -> dict[str, Any] | None:
    """Read `[low, high]`, a table, `true` or `false` as the keys of a range. For `false`, return None."""
    if isinstance(value, list | tuple) and len(value) == 2:
        return {"low": value[0], "high": value[1]}
    if isinstance(value, Mapping):
        return documents.table(value, place, RANGE_KEYS)
    if str(value).strip().lower() not in documents.SWITCHES:
        raise InputError(f"{place}: expected [low, high], true, false or a table such as {{ spread = 10 }}")
    return {} if documents.switch(value, place) else None


def _matches(pattern: str, known: Collection[str]) -> list[str]:
    """Find the parameters that a key names: by their whole name, or else by its first parts, or else by wildcards."""
    if pattern in known:
        return [pattern]
    by_first_parts = [name for name in known if name.startswith((f"{pattern}.", f"{pattern}["))]
    return by_first_parts or [name for name in known if fnmatchcase(name, pattern)]


def _requests(wanted: Mapping[str, Any], known: Collection[str], place: str) -> dict[str, tuple[dict[str, Any], str]]:
    """For each parameter to tune, return the keys of its range and their place. Of several patterns, the last holds."""
    requests: dict[str, tuple[dict[str, Any], str]] = {}
    for pattern, value in documents.flattened(wanted, RANGE_KEYS):
        matches = _matches(pattern, known)
        if not matches:
            hint = (
                " A term that a rule lacks must first be added with `set`, at weight 0." if ".add." in pattern else ""
            )
            raise InputError(f"{place}: {unknown('parameter', pattern, known)}{hint}")
        here = f"{place}.{pattern}"
        given = _request(value, here)
        for name in matches:
            if given is None:
                requests.pop(name, None)
            else:
                requests[name] = (given, here)
    return requests


def _order_axes(name: str, items: Sequence[str]) -> dict[str, Axis]:
    """Give each item of an order a number to be sorted by. The odd numbers at the start leave room between any two."""
    return {f"{name}.{item}": Range(2 * place + 1, 0, 2 * len(items), 1) for place, item in enumerate(items)}


@dataclass(frozen=True)
class Space:
    names: tuple[str, ...]  # of the tuned parameters
    axes: dict[str, Axis]  # one a parameter; but an order has one for each item's place
    orders: dict[str, tuple[str, ...]]  # the parameters that are an order of names, with their starting order

    @classmethod
    def of(
        cls, searcher: Searcher, wanted: Mapping[str, Any] | None, place: str, usual: Mapping[str, Any] | None = None
    ) -> "Space":
        """Make the space that the table `wanted` asks for. Without a table, an orderer's usual numbers are tuned.

        `usual` has the ends of ranges that take the place of the default ones.
        """
        if wanted is None:
            wanted = dict.fromkeys(_usual_names(searcher.parameters), True)
        requests = _requests(wanted, searcher.parameters, place)
        names = tuple(name for name in searcher.parameters if name in requests)
        axes = dict[str, Axis]()
        orders = {}
        for name in names:
            start = searcher.parameters[name]
            given, here = requests[name]
            if isinstance(start, tuple | list):
                if given or not all(isinstance(item, str) for item in start):
                    raise InputError(
                        f"{here}: {name} is a list, which can be tuned only if it is an order of names, "
                        "and only with the value `true`"
                    )
                orders[name] = tuple(start)
                axes |= _order_axes(name, start)
            elif _is_number(start) and "choices" not in given:
                if usual and "spread" not in given:
                    given = usual.get(name, {}) | given
                axes[name] = _range(name, given, searcher, here)
            else:
                axes[name] = _choice(name, given, searcher, here)
        if all(axis.distribution.single() and axis.holds(axis.start) for axis in axes.values()):
            raise InputError(f"{place}: nothing to tune: no parameter can take any value but its starting value")
        if len(axes) > MAX_AXES:
            raise InputError(f"{place}: {len(axes):,} parameters; the limit is {MAX_AXES:,}")
        return cls(names, axes, orders)

    @property
    def start(self) -> Point:
        return {name: axis.start for name, axis in self.axes.items()}

    @property
    def holds_the_start(self) -> bool:
        return all(axis.holds(axis.start) for axis in self.axes.values())

    def key(self, point: Point) -> str:
        """A hash that is the same for two points if they give the same values."""
        return digest(self.values(point))

    def as_trial(self, point: Point) -> tuple[Point, dict[str, BaseDistribution]]:
        """Its parameters and their distributions, for Optuna. A starting value outside its range is left out."""
        params = {name: value for name, value in point.items() if self.axes[name].holds(value)}
        return params, {name: self.distributions[name] for name in params}

    @cached_property
    def distributions(self) -> dict[str, BaseDistribution]:
        return {name: axis.distribution for name, axis in self.axes.items()}

    def suggest(self, trial: BaseTrial) -> None:
        try:
            for name, axis in self.axes.items():
                axis.suggest(trial, name)
        except (ValueError, ImportError) as error:  # as when a grid lacks a parameter
            raise InputError(f"sampler: cannot sample these parameters: {error}", key="sampler") from None

    def side(self, start: Side, point: Point) -> Side:
        values = self.values(point)
        changes = {name: value for name, value in values.items() if value != self._start_values[name]}
        if not changes:
            return start
        return start.with_parameters(changes if start.kernel else values)  # an orderer is quicker to make with fewer

    @cached_property
    def _start_values(self) -> dict[str, Any]:
        return self.values(self.start)

    def values(self, point: Point) -> dict[str, Any]:
        """The parameters at a point. Those that the point lacks have their starting values."""
        moved = {name: value for name, value in point.items() if value != self.axes[name].start}
        point = self.start | {name: self.axes[name].nearest(value) for name, value in moved.items()}  # onto the grids
        values = {}
        for name in self.names:
            if name in self.orders:
                places = {item: point[f"{name}.{item}"] for item in self.orders[name]}
                values[name] = tuple(sorted(places, key=places.__getitem__))
            else:
                values[name] = point[name]
        return values

    def plain_values(self, point: Point) -> dict[str, Any]:
        """The same as `values`, but with an order as one word."""
        return {name: ",".join(value) if name in self.orders else value for name, value in self.values(point).items()}

    def changed(self, point: Point) -> list[str]:
        return [name for name, value in self.values(point).items() if value != self._start_values[name]]

    def only(self, point: Point, names: Collection[str]) -> Point:
        """The start, with these parameters as they are at a point."""
        axes = [*names, *(f"{name}.{item}" for name in names for item in self.orders.get(name, ()))]
        return self.start | {axis: point[axis] for axis in axes if axis in point}

    def document(self) -> dict[str, Any]:
        """The `parameters` of an experiment file, with nothing left to a wildcard or a default."""
        return {name: name in self.orders or self.axes[name].document() for name in self.names}
