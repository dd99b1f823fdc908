"""`memory`: what an orderer's terms remember after a search."""

from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from workbench import documents, suites
from workbench.errors import InputError, unknown, warn
from workbench.inside.arrays import Remembered, remembered
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure.runner import aside
from workbench.measure.searcher import Stop
from workbench.reports.page import Chart, table
from workbench.reports.result import Rows
from workbench.reports.writers import as_fragment
from workbench.sides import resolving
from workbench.sides.arguments import OrdererSource, Positions, SearchSource

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLUMNS = {"array": "", "axes": "", "cells": ",d", "used": ",d", "lowest": ",d", "highest": ",d"}


@dataclass(frozen=True, eq=False, repr=False)
class Memory(Rows):
    """The result of `memory`: the arrays, such as history tables and killers, that an orderer's terms have filled.

    `frame` has a row for each array, and `memory["history"]` returns the array of that name. If a term has several
    arrays, they are named `TERM.ARRAY`.

    Along an axis, White, the pawn and a1 each have index 0. On the axis `victim`, index 0 means no capture. The arrays
    of killers and countermoves hold moves, encoded as `origin << 9 | target << 3 | promotion`.
    """

    fen: str
    orderer: str
    depth: int
    _arrays: dict[str, Remembered]

    def _array(self, name: str) -> Remembered:
        if name not in self._arrays:
            raise InputError(f"{self.orderer}: {unknown('array', name, self._arrays)}")
        return self._arrays[name]

    def __getitem__(self, name: str) -> NDArray[np.int32]:
        return self._array(name).cells

    def board(self, name: str, *, by: str | None = None, **fixed: str | int) -> NDArray[np.int64]:
        """Sum an array for each square, and return an 8 by 8 array by rank and file, with a1 first.

        For killers and countermoves, the stored moves are counted. `by` names the axis that gives the square, by
        default the move's target. Other keywords select one value of an axis, as in `side="white", piece="knight"`.
        """
        return self._array(name).on_board(by, fixed)

    def heat_map(self, name: str, ax: "Axes | None" = None, *, by: str | None = None, **fixed: str | int) -> "Axes":
        """Draw the result of `board` as a heat map, under the pieces of the position."""
        from workbench.reports.figures.boards import heat_map

        values = self.board(name, by=by, **fixed)
        square = by or self._array(name).squares[0]
        title = ", ".join([f"{name} by {square}", *(f"{axis} {value}" for axis, value in fixed.items())])
        return heat_map(values, self.fen, title, ax)

    def _drawn(self) -> list[str]:
        return [name for name, array in self._arrays.items() if array.squares]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the heat map of the array that has the most cells in use."""
        if not (names := self._drawn()):
            raise InputError(f"{self.orderer}: no array has an axis of 64 squares to show on a board")
        return self.heat_map(max(names, key=lambda name: np.count_nonzero(self[name])), ax)

    def _repr_html_(self) -> str:
        rows = table(self.frame, {name: (name, spec) for name, spec in COLUMNS.items()})
        charts = [Chart(name, "", partial(self.heat_map, name)) for name in self._drawn()]
        return as_fragment([rows, charts], f"{self.orderer}, after a search to depth {self.depth}")


def _row(name: str, array: Remembered) -> tuple[object, ...]:
    ends = (None, None) if array.holds_moves else (array.cells.min(), array.cells.max())
    return name, ", ".join(array.axes), array.cells.size, np.count_nonzero(array.cells), *ends


def memory(orderer: OrdererSource, position: Positions, depth: int, *, search: SearchSource | None = None) -> Memory:
    """Search a position, and return what the orderer's terms then remember, such as history tables, as a `Memory`.

    If `position` names several positions, only the first is searched. With the search setting `memory=game`, the
    following positions of the same game are searched too, in turn.
    """
    import pandas as pd

    depth = documents.integer(depth, "depth", 1, MAX_DEPTH)
    searcher = resolving.kernel_searcher(orderer, search)
    searcher = searcher.with_all_terms()
    if not any(term.memory for term in searcher.program.terms):
        raise InputError(f"{searcher.name}: none of its terms has memory")
    first, *later = suites.load(position, limit=None if searcher.carries_memory else 1).positions
    game = [first, *takewhile(lambda position: first.game and position.game == first.game, later)]

    def run(stop: Stop) -> tuple[bool, dict[str, Remembered]]:
        player = searcher.player(stop)  # this thread's, which `search` takes too
        counts = searcher.search(game, depth, stop)
        return any(count.budget_hit for count in counts), dict(remembered(player))

    budget_hit, arrays = aside(run)
    if budget_hit:
        warn(
            f"depth {depth} needs more nodes than search.max_nodes allows; the memory is shown as it was at that limit"
        )
    frame = pd.DataFrame([_row(*named) for named in arrays.items()], columns=list(COLUMNS))
    return Memory(
        frame.astype({"lowest": "Int64", "highest": "Int64"}), game[-1].root_fen, searcher.name, depth, arrays
    )
