"""The effects of a grid's keys, in its counts and in its comparisons. `measure/effects.py` has the statistics."""

from collections.abc import Sequence

import pandas as pd

from workbench.columns import Columns
from workbench.errors import InputError
from workbench.experiments.findings import CellRows, Label, ListedCell
from workbench.experiments.joining import joined
from workbench.measure.effects import COLUMNS, effects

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


def _within_panels(rows: pd.DataFrame, factors: list[str], panels: list[str]) -> list[pd.DataFrame]:
    """Work out the effects. The cases are a factor if they fill the grid, and else each case is taken alone."""
    try:
        found = effects(rows, factors, within=panels)
    except InputError:  # the grid has holes
        if "case" not in factors:
            return []
        other_factors = [key for key in factors if key != "case"]
        by_case = []
        for _, of_case in rows.groupby("case", sort=False):
            by_case += _within_panels(of_case, other_factors, ["case", *panels])
        return by_case
    return [found] if len(found) else []


def _of_one_command(finished: Sequence[tuple[ListedCell, CellRows]]) -> list[pd.DataFrame]:
    cells = [cell for cell, _ in finished]
    parts = [kept.nodes if cell.command == "compare" else kept.rows for cell, kept in finished]
    rows, keys = joined(cells, parts)
    labels = []
    costs = []
    for cell, searches in zip(cells, parts, strict=True):
        labels += _side_labels(cell, searches["orderer"].values)
        costs += _costs(cell, searches)
    rows = rows.assign(orderer=labels, nodes=costs).dropna(subset="orderer")
    factors = [key for key in keys if key not in (*OF_SIDES, *PANELS)]
    panels = [key for key in PANELS if key in keys or key == "depth"]
    return _within_panels(rows, [*factors, "orderer"], panels)


def grid_effects(finished: Sequence[tuple[ListedCell, CellRows]]) -> pd.DataFrame:
    found = []
    for command in ("count", "compare"):
        if of_command := [(cell, kept) for cell, kept in finished if cell.command == command]:
            found += _of_one_command(of_command)
    return pd.concat(found, ignore_index=True) if found else pd.DataFrame(columns=COLUMNS)
