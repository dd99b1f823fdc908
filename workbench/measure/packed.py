"""A table of counts in a quarter of the memory that lists take. A run keeps one for each position and orderer."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any


class PackedRows(Sequence[list[int]]):
    """Reads and compares like the list of equally long rows that it is made from."""

    __slots__ = ("_cells", "_height")

    def __init__(self, rows: Sequence[Sequence[int]]) -> None:
        cells = list(chain.from_iterable(rows))
        self._cells = array("I" if max(cells, default=0) < 2**32 else "Q", cells)
        self._height = len(rows)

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
