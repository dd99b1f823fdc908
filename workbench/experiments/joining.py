"""Joining the rows of an experiment's cells into one frame, with a column for each key of the grid."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from workbench import columns
from workbench.columns import Columns
from workbench.experiments.findings import Label, ListedCell


class Joined(NamedTuple):
    frame: pd.DataFrame
    keys: list[str]  # the columns that tell the cells apart


def _levels(cell: ListedCell) -> dict[str, Label]:
    return {"case": cell.case, **cell.levels} if cell.case else cell.levels


def joined(cells: Sequence[ListedCell], parts: Sequence[Columns]) -> Joined:
    """Join `parts`, which has some rows for each cell, and put the cell's values of the grid in front of each row.

    A key of the grid may have the name of a column of the rows. If both say the same, one column is kept. If they
    differ, the key's column is named `grid.KEY`.
    """
    rows = columns.joined([part for part in parts if part])
    cell_of_each_row = [number for number, part in enumerate(parts) for _ in range(columns.height(part))]
    grid = pd.DataFrame([_levels(cell) for cell in cells], index=range(len(cells)))
    grid = grid.iloc[cell_of_each_row].reset_index(drop=True).rename(columns={"positions": "suite"})
    for key in grid.columns.intersection(rows.columns):
        is_given = grid[key].notna()  # a case may lack the key
        if key == "suite":
            grid[key] = grid[key].where(is_given, rows.pop(key))
        elif grid[key][is_given].tolist() == rows[key][is_given].tolist():
            grid[key] = rows.pop(key)
        else:
            grid = grid.rename(columns={key: f"grid.{key}"})
    return Joined(pd.concat([grid, rows], axis=1), list(grid.columns))
