"""A table of counts in a quarter of the memory that lists take. A run keeps one for each position and orderer."""

from array import array
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


class PackedRows(Sequence[list[int]]):
    """Reads and compares like the list of equally long rows that it is made from."""

    __slots__ = ("_cells", "_height")

    def __init__(self, rows: ArrayLike) -> None:
        table = np.asarray(rows, np.uint64)
        code = "I" if table.max(initial=0) < 2**32 else "Q"
        self._cells = array(code, table.astype(code).tobytes())
        self._height = len(table)

    def __len__(self) -> int:
        return self._height

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        row = range(self._height)[index]
        width = len(self._cells) // self._height
        return self._cells[width * row : width * (row + 1)].tolist()

    def __iter__(self) -> Iterator[list[int]]:
        cells = self._cells.tolist()
        width = len(cells) // max(self._height, 1)
        return (cells[width * row : width * (row + 1)] for row in range(self._height))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))
