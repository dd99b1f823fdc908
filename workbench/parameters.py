"""A tunable number, switch, choice or table, declared once: its default, its range and its names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench import documents
from workbench.errors import InputError

LIMIT = 10**9  # of any number in an orderer

Value: TypeAlias = float | str | np.number[Any] | NDArray[Any] | Sequence["Value"]


@dataclass(frozen=True)
class Parameter:
    """A number, a switch, one of `choices`, or a table of numbers whose rows and columns may have `labels`.

    The default sets the kind: with 16 it takes whole numbers only, and with 16.0 any number, from `low` to `high`.
    """

    default: Any  # a `Value`, of the kind that whoever declared it knows
    low: float = -LIMIT
    high: float = LIMIT
    choices: tuple[str, ...] = ()  # compiled code sees the index of the one chosen
    labels: tuple[tuple[str, ...], ...] = ()

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return np.shape(self.default)

    @cached_property
    def dtype(self) -> str:
        return "f8" if np.asarray(self.default).dtype.kind == "f" else "i8"

    def cells(self) -> dict[str, tuple[int, ...]]:
        """The index of each cell, by the dotted name that follows the parameter's own."""
        labels = self.labels or [[str(index) for index in range(size)] for size in self.shape]
        return {
            "".join(f".{axis[at]}" for axis, at in zip(labels, index, strict=True)): index
            for index in np.ndindex(self.shape)
        }

    def check(self, value: object, place: str, axis: int = 0) -> Any:
        """The value in this parameter's own kind, or an `InputError` that names `place`."""
        if axis < len(self.shape):
            rows = value.tolist() if isinstance(value, np.ndarray) else value
            if not isinstance(rows, list | tuple) or len(rows) != self.shape[axis]:
                found = len(rows) if isinstance(rows, list | tuple) else repr(rows)
                kind = "rows" if axis + 1 < len(self.shape) else "numbers"
                raise InputError(f"{place}: expected {self.shape[axis]} {kind}, not {found}")
            names = self.labels[axis] if self.labels else range(len(rows))
            return [self.check(row, f"{place}.{name}", axis + 1) for name, row in zip(names, rows, strict=True)]
        if self.choices:
            return documents.choice(value, place, self.choices)
        if isinstance(self.default, bool):
            return documents.switch(value, place)
        if self.dtype == "f8":
            return float(documents.number(value, place, self.low, self.high))
        return documents.integer(value, place, self.low, self.high)

    def encode(self, value: Value) -> Value:
        """As compiled code sees it."""
        return self.choices.index(value) if self.choices else value


def one_of(*choices: str) -> Parameter:
    """A choice, whose default is the first."""
    return Parameter(choices[0], choices=choices)


def cell_range(cell: float, cells: Sequence[float]) -> tuple[float, float]:
    """The default range of a table's cell: half of the table's span to either side, and past all the other cells."""
    span = max(cells) - min(cells)
    margin = 1 if isinstance(cell, int) else span / 100
    return min(cell - span / 2, min(cells) - margin), max(cell + span / 2, max(cells) + margin)
