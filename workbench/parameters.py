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
    """The declaration of a value that users can set and tune: a number, a switch, a choice, or a table of numbers.

    The type of the default decides which values are allowed. With the default 16, the parameter takes only whole
    numbers. With 16.0, it takes any number. In both cases the number must lie between `low` and `high`.
    """

    default: Any  # the value if none is set: a number, a bool, one of `choices`, or a table as nested lists or an array
    low: float = -LIMIT  # the lowest number that is allowed
    high: float = LIMIT  # the highest number that is allowed
    choices: tuple[str, ...] = ()  # the words that a choice allows. Compiled code sees the index of the chosen word
    labels: tuple[tuple[str, ...], ...] = ()  # for a table, the names of its rows, then those of its columns, and so on

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The size of each dimension of a table. For a single value it is `()`."""
        return np.shape(self.default)

    @cached_property
    def dtype(self) -> str:
        """The NumPy type in which the value is stored: `f8` if the default has floats, and otherwise `i8`."""
        return "f8" if np.asarray(self.default).dtype.kind == "f" else "i8"

    def cells(self) -> dict[str, tuple[int, ...]]:
        """Map the name of each cell of a table to its index. The name is a suffix, such as `.pawn.knight` or `.0.1`."""
        labels = self.labels or [[str(index) for index in range(size)] for size in self.shape]
        return {
            "".join(f".{axis[at]}" for axis, at in zip(labels, index, strict=True)): index
            for index in np.ndindex(self.shape)
        }

    def check(self, value: object, place: str, axis: int = 0) -> Any:
        """Return `value` converted to this parameter's type. If it is invalid, raise an `InputError` naming `place`.

        Leave `axis` at 0. The method uses it to check the rows of a table.
        """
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
        """Return `value` as compiled code sees it: a choice becomes its index, and any other value is unchanged."""
        return self.choices.index(value) if self.choices else value


def one_of(*choices: str) -> Parameter:
    """A choice, whose default is the first."""
    return Parameter(choices[0], choices=choices)


def cell_range(cell: float, cells: Sequence[float]) -> tuple[float, float]:
    """The default range of a table's cell: half of the table's span to either side, and past all the other cells."""
    span = max(cells) - min(cells)
    margin = 1 if isinstance(cell, int) else span / 100
    return min(cell - span / 2, min(cells) - margin), max(cell + span / 2, max(cells) + margin)
