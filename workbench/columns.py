"""A frame as plain columns. These can be stored as JSON, and are far quicker to make and to join than a frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

from workbench.rows import Row, cells_of

if TYPE_CHECKING:
    from pandas import DataFrame

TEXT = "text"


@dataclass(frozen=True)
class Column:
    type: str  # `TEXT`, or the name that pandas has for it
    values: list[Any]  # None stands for a missing value

    @classmethod
    def of(cls, values: list[Any]) -> Self:
        """Give the values the type that pandas would."""
        first = next((value for value in values if value is not None), "")
        if isinstance(first, str):
            return cls(TEXT, values)
        if isinstance(first, bool):
            return cls("bool", values)
        kinds = set(map(type, values))
        return cls("int64" if all(issubclass(kind, Integral) for kind in kinds) else "float64", values)


Columns = dict[str, Column]


def from_rows(rows: Sequence[Row], types: Mapping[str, str]) -> Columns:
    """Turn rows into columns. A column that `types` does not name gets the type of its values."""
    columns = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        values = [row.get(name) for row in rows]
        columns[name] = Column(types[name], values) if name in types else Column.of(values)
    return columns


def from_frame(frame: "DataFrame") -> Columns:
    columns = {}
    for name, series in frame.items():
        kind = TEXT if series.dtype.kind == "O" else str(series.dtype)
        columns[str(name)] = Column(kind, cells_of(series))
    return columns


def to_frame(columns: Columns) -> "DataFrame":
    import pandas as pd

    arrays = {}
    for name, column in columns.items():
        arrays[name] = pd.array(column.values, dtype=str if column.type == TEXT else column.type)
    return pd.DataFrame(arrays)


def only(columns: Columns, names: Sequence[str]) -> Columns:
    """Keep the named columns that are there, in the order of the names."""
    return {name: columns[name] for name in names if name in columns}


def height(columns: Columns) -> int:
    return len(next(iter(columns.values())).values) if columns else 0


def joined(parts: Sequence[Columns]) -> "DataFrame":
    """Make one frame of the rows of all the parts."""
    import pandas as pd

    shapes = {tuple((name, column.type) for name, column in part.items()) for part in parts}
    if len(shapes) > 1:
        return pd.concat(map(to_frame, parts), ignore_index=True)
    whole = {}
    for name, kind in next(iter(shapes), ()):
        whole[name] = Column(kind, [value for part in parts for value in part[name].values])
    return to_frame(whole)
