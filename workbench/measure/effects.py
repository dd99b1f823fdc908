"""Paired estimates from any frame of counts, which a user may have filtered or grouped.

A position is known by its `fen`, `id` and `suite`, as far as the frame has them. Its logs are averaged over all its
rows with the same values, such as those of several depths. Positions of one `game` are one cluster.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.measure.estimates import Floats, estimate

POSITION = ("suite", "id", "fen")
COLUMNS = ["effect", "with", "positions", "ratio", "low", "high", "verdict"]


class _Cube(NamedTuple):
    logs: Floats  # an axis for the positions, and then one for each factor
    levels: list[list[Any]]  # of each factor
    games: list[Any]


def _levels(column: pd.Series) -> list[Any]:
    """In their order, but for switches: what is measured is turning one on."""
    levels = list(column.unique())
    return sorted(levels) if all(isinstance(level, bool | np.bool_) for level in levels) else levels


def _cube(frame: pd.DataFrame, factors: Sequence[str], value: str) -> _Cube:
    for name in (*factors, value, "fen"):
        if name not in frame:
            raise InputError(unknown("column", name, map(str, frame.columns)))
    if frame.empty or frame[[*factors, value]].isna().any(axis=None):
        raise InputError(f"the frame has no rows, or lacks a value of {' or '.join([*factors, value])} in one")
    known_by = [name for name in POSITION if name in frame and name not in factors]
    positions = frame.groupby(known_by, sort=False, dropna=False).ngroup().to_numpy()
    levels = [_levels(frame[name]) for name in factors]
    codes = [pd.Index(own).get_indexer(frame[name]) for name, own in zip(factors, levels, strict=True)]
    sums = np.zeros((positions.max() + 1, *map(len, levels)))
    sizes = np.zeros(sums.shape)
    values = frame[value].to_numpy(float)
    np.add.at(sums, (positions, *codes), np.log(np.where(values > 0, values, 1)))
    np.add.at(sizes, (positions, *codes), 1)
    flat = sizes.reshape(len(sizes), -1)
    if uneven := int((flat != flat[:, :1]).any(axis=1).sum()):
        advice = "filter by what a position is, not by what its search found"
        raise InputError(f"{uneven:,} positions lack a row under some value of {', '.join(factors)}; {advice}")
    first = frame.iloc[np.unique(positions, return_index=True)[1]]
    games = first.game.fillna("") if "game" in first else [""] * len(first)
    return _Cube(sums / sizes, levels, [game or fen for game, fen in zip(games, first.fen, strict=True)])


def _row(logs: Floats, games: list[Any], comparisons: int) -> dict[str, Any]:
    figures = vars(estimate(logs, games, comparisons))
    return {name: value for name, value in figures.items() if name in COLUMNS}


def paired(frame: pd.DataFrame, by: str = "orderer", baseline: Any = None, value: str = "nodes") -> pd.DataFrame:
    """A row for each value of the column `by`, with its `ratio` to the baseline's. That is by default the first value.

    `frame` has a row for each position and value, as that of `count` has. The intervals hold together.
    """
    cube = _cube(frame, [by], value)
    [levels] = cube.levels
    if baseline is not None and baseline not in levels:
        raise InputError(f"baseline: {unknown(by, baseline, map(str, levels))}")
    base = 0 if baseline is None else levels.index(baseline)
    rows = [
        {by: level} | _row(cube.logs[:, place] - cube.logs[:, base], cube.games, len(levels) - 1)
        for place, level in enumerate(levels)
        if place != base
    ]
    return pd.DataFrame(rows, columns=[by, *COLUMNS[2:]]).astype({"low": float, "high": float})


def _contrasts(cube: _Cube) -> Iterator[tuple[list[tuple[int, int]], Floats]]:
    """For each value but a factor's first, and each two of different factors: their places, and each position's log."""
    steps = [(axis, place) for axis, levels in enumerate(cube.levels) for place in range(1, len(levels))]
    pairs = [[one, other] for one, other in itertools.combinations(steps, 2) if one[0] != other[0]]
    for chosen in [*([step] for step in steps), *pairs]:
        logs = cube.logs
        for axis, place in chosen:
            logs = logs.take([place], axis + 1) - logs.take([0], axis + 1)
        yield chosen, logs.reshape(len(logs), -1).mean(axis=1)


def _name(factor: str, level: Any) -> str:
    return factor if isinstance(level, bool | np.bool_) else f"{factor}={level}"


def effects(
    frame: pd.DataFrame, factors: str | Sequence[str], within: str | Sequence[str] = (), value: str = "nodes"
) -> pd.DataFrame:
    """Each factor's effect and each pair's interaction, as ratios, for each value of the columns `within`.

    An effect is that of a value against the factor's first, or of turning a switch on, averaged over the other factors.
    Two effects `overlap` if together they do less than their product. All the intervals hold together.
    """
    within = documents.listed(within)
    groups = frame.groupby(within, sort=False, dropna=False) if within else [((), frame)]
    found = []
    for panel, rows in groups:
        names = [name for name in documents.listed(factors) if name not in rows or rows[name].nunique() > 1]
        cube = _cube(rows, names, value)
        found += [(panel, names, cube, chosen, logs) for chosen, logs in _contrasts(cube)]
    table = []
    signs = {}
    for panel, names, cube, chosen, logs in found:
        words = [_name(names[axis], cube.levels[axis][place]) for axis, place in chosen]
        row = dict(zip(within, panel, strict=True)) | dict(zip(COLUMNS, words, strict=False))
        row |= _row(logs, cube.games, len(found))
        if len(words) == 1:
            signs[panel, words[0]] = np.sign(logs.mean())
        elif row["verdict"] != "inconclusive":
            first, second = (signs[panel, word] for word in words)
            is_less = np.sign(logs.mean()) != first
            row["verdict"] = "interact" if first != second else "overlap" if is_less else "strengthen each other"
        table.append(row)
    return pd.DataFrame(table, columns=[*within, *COLUMNS]).astype({"low": float, "high": float})
