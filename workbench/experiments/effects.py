"""The effects of a grid's keys, in its counts and in its comparisons. `measure/effects.py` has the statistics."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from workbench.columns import Columns
from workbench.errors import InputError
from workbench.experiments.findings import CellRows, Label, ListedCell
from workbench.experiments.joining import joined
from workbench.measure.effects import BY_SETTING, COLUMNS, effects

# These columns change what is searched, so each of their values has its own effects. The last two are the options
# `limit`, a number of positions, and `nodes`.
PANELS = ("suite", "depth", "limit", "grid.nodes")
OF_SIDES = ("grid.orderer", "others", "orderer")  # these keys all name a side, and are one factor


def _side_labels(cell: ListedCell, names: list[str]) -> list[Label | None]:
    """Label the side of each search as the file does, since a side's own name may hold other keys' values.

    A comparison's baseline gets None.
    """
    sides = list(dict.fromkeys(names))
    changed = sides[1:] if cell.command == "compare" else sides
    labels = dict(zip(changed, cell.sides if len(cell.sides) == len(changed) else changed, strict=True))
    return [labels.get(name) for name in names]


def _costs(cell: ListedCell, searches: Columns) -> list[float]:
    """The nodes of each search. In a comparison, they are divided by the baseline's, whose searches come first."""
    nodes = [max(count, 1) for count in searches["nodes"].values]
    if cell.command != "compare":
        return nodes
    names = searches["orderer"].values
    searches_per_side = names.count(names[0])
    return [count / nodes[place % searches_per_side] for place, count in enumerate(nodes)]


@dataclass(frozen=True, eq=False)
class Design:
    """The searches of a grid, or of one case, that has every combination of its factors' values."""

    command: str
    rows: pd.DataFrame  # a row for each search, with its cost in the column `nodes`
    factors: list[str]
    panels: list[str]
    case: str = ""  # if the cases are no factor, and each has a design of its own

    @cached_property
    def effects(self) -> pd.DataFrame:
        return effects(self.rows, self.factors, within=["case", *self.panels] if self.case else self.panels)


def _without_holes(design: Design) -> list[Design]:
    """The cases are a factor if they fill the grid. Otherwise each case is a design, unless it has holes too."""
    try:
        return [design] if len(design.effects) else []
    except InputError:
        if "case" not in design.factors:
            return []
    factors = [factor for factor in design.factors if factor != "case"]
    designs = []
    for case, rows in design.rows.groupby("case", sort=False):
        designs += _without_holes(replace(design, rows=rows, factors=factors, case=str(case)))
    return designs


def _design(command: str, finished: Sequence[tuple[ListedCell, CellRows]]) -> Design:
    cells = [cell for cell, _ in finished]
    parts = [kept.nodes if command == "compare" else kept.rows for _, kept in finished]
    rows, keys = joined(cells, parts)
    labels = []
    costs = []
    for cell, searches in zip(cells, parts, strict=True):
        labels += _side_labels(cell, searches["orderer"].values)
        costs += _costs(cell, searches)
    rows = rows.assign(orderer=labels, nodes=costs).dropna(subset="orderer")
    factors = [key for key in keys if key not in (*OF_SIDES, *PANELS)]
    panels = [key for key in PANELS if key in keys or key == "depth"]
    return Design(command, rows, [*factors, "orderer"], panels)


def designs_of(finished: Sequence[tuple[ListedCell, CellRows]]) -> list[Design]:
    designs = []
    for command in ("count", "compare"):
        if of_command := [(cell, kept) for cell, kept in finished if cell.command == command]:
            designs += _without_holes(_design(command, of_command))
    return designs


def grid_effects(designs: Sequence[Design]) -> pd.DataFrame:
    if not designs:
        return pd.DataFrame(columns=[*COLUMNS, *BY_SETTING])
    return pd.concat([design.effects for design in designs], ignore_index=True)
