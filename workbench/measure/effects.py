"""A grid's *factor* is a key that takes several values, such as killers off and on. The *effect* of a value is the
ratio of the nodes with that value to the nodes with the factor's first value. For a switch, the effect is always that
of turning the switch on. An effect usually depends on the other factors, so it is given in three ways:

| column | meaning |
|---|---|
| `alone` | the effect while all the other factors have their first values, so that the other switches are off |
| `last` | the effect while all the other factors have their last values, so that the other switches are on |
| `ratio` | the mean of the effect over every combination of the other factors' values |

The *interaction* of two values A and B is the effect of A with B, divided by the effect of A without B. Two values
*overlap* if together they do less than their separate effects suggest.

Every ratio is a geometric mean over paired positions. A position is recognised by its `fen`, `id` and `suite`, as far
as the frame has those columns. If it has several rows for the same values, such as those of several depths, their
logarithms are averaged. Positions of the same `game` count as one sample. The confidence intervals are widened by
Bonferroni's rule, so that the 95% confidence applies to all the intervals of `ratio` together. The intervals of `alone`
and `last` form a second group, which is widened in the same way.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.measure.estimates import Floats, estimate

POSITION = ("suite", "id", "fen")
COLUMNS = ["effect", "with", "positions", "ratio", "low", "high", "verdict"]
SETTINGS = ("alone", "last")  # of the other factors
BY_SETTING = [f"{setting}{end}" for setting in SETTINGS for end in ("", "_low", "_high")]


class _Cube(NamedTuple):
    logs: Floats  # an axis for the positions, and then one for each factor
    levels: list[list[Any]]  # of each factor
    games: list[Any]


def _levels(column: pd.Series) -> list[Any]:
    """List a factor's values in their order. A switch is always off first, so that its effect is of turning it on."""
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
    codes = [pd.Index(values).get_indexer(frame[name]) for name, values in zip(factors, levels, strict=True)]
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
    """Compare groups of rows with a baseline group, position by position, and return a row for each comparison.

    The column `by` says which group a row belongs to, and the column `value` holds the figures to compare. By default,
    the baseline is the first group. `frame` needs a row for each position and group, as the frame of `count` has. The
    confidence intervals are widened, so that the 95% confidence applies to all of them together.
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


class Contrast(NamedTuple):
    """An effect or an interaction, in each position."""

    names: list[str]  # of its value, or of its two values
    logs: Floats  # a row for each position, and a column for each combination of the other factors' values
    games: list[Any]

    @property
    def mean(self) -> Floats:
        return self.logs.mean(axis=1)

    @property
    def by_setting(self) -> dict[str, Floats]:
        return {"alone": self.logs[:, 0], "last": self.logs[:, -1]}


def _name(factor: str, level: Any) -> str:
    """A switch is named by its factor alone, and the value of a factor without a name stands alone."""
    if isinstance(level, bool | np.bool_):
        return factor
    return f"{factor}={level}" if factor else str(level)


def contrasts(
    frame: pd.DataFrame, factors: Sequence[str], value: str, names: Mapping[str, str], size: int
) -> Iterator[Contrast]:
    """Yield the effects if `size` is 1, and the interactions if it is 2."""
    varied = [factor for factor in factors if factor not in frame or frame[factor].nunique() > 1]
    cube = _cube(frame, varied, value)
    steps = [(axis, place) for axis, levels in enumerate(cube.levels) for place in range(1, len(levels))]
    for chosen in itertools.combinations(steps, size):
        if len({axis for axis, _ in chosen}) < size:
            continue
        logs = cube.logs
        words = []
        for axis, place in chosen:
            logs = logs.take([place], axis + 1) - logs.take([0], axis + 1)
            words.append(_name(names.get(varied[axis], varied[axis]), cube.levels[axis][place]))
        yield Contrast(words, logs.reshape(len(logs), -1), cube.games)


def _alone_and_last(effect: Contrast, comparisons: int) -> dict[str, float | None]:
    cells: dict[str, float | None] = {}
    for setting, logs in effect.by_setting.items():
        found = estimate(logs, effect.games, comparisons)
        cells |= {setting: found.ratio, f"{setting}_low": found.low, f"{setting}_high": found.high}
    return cells


def _kind_of_interaction(interaction: Contrast, effects: Sequence[Contrast]) -> str:
    first, second = (np.sign(effect.mean.mean()) for effect in effects if effect.names[0] in interaction.names)
    if first != second:
        return "interact"
    return "strengthen each other" if np.sign(interaction.mean.mean()) == first else "overlap"


class _Panel(NamedTuple):
    cells: dict[str, Any]  # its value of each of the columns `within`
    effects: list[Contrast]
    interactions: list[Contrast]


def effects(
    frame: pd.DataFrame,
    factors: str | Sequence[str],
    within: str | Sequence[str] = (),
    value: str = "nodes",
    names: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Work out [the effects](methods.md#effects) of the columns `factors` on the column `value`, as ratios.

    The result has a row for each effect, with the columns `alone`, `last` and `ratio` (the mean effect). It also has a
    row for each interaction of two effects, which the columns `effect` and `with` name. These rows are repeated for
    each value of the columns `within`, such as `depth`. `names` can give the factors shorter names.
    """
    within = documents.listed(within)
    groups = frame.groupby(within, sort=False, dropna=False) if within else [((), frame)]
    panels = []
    for levels, rows in groups:
        singles, pairs = (list(contrasts(rows, documents.listed(factors), value, names or {}, size)) for size in (1, 2))
        panels.append(_Panel(dict(zip(within, levels, strict=True)), singles, pairs))
    effect_count = sum(len(panel.effects) for panel in panels)
    row_count = effect_count + sum(len(panel.interactions) for panel in panels)

    table = []
    for panel in panels:
        for effect in panel.effects:
            row = panel.cells | {"effect": effect.names[0]} | _row(effect.mean, effect.games, row_count)
            table.append(row | _alone_and_last(effect, len(SETTINGS) * effect_count))
        for interaction in panel.interactions:
            row = panel.cells | {"effect": interaction.names[0], "with": interaction.names[1]}
            row |= _row(interaction.mean, interaction.games, row_count)
            if row["verdict"] != "inconclusive":
                row["verdict"] = _kind_of_interaction(interaction, panel.effects)
            table.append(row)
    types = dict.fromkeys(["low", "high", *BY_SETTING], float)
    return pd.DataFrame(table, columns=[*within, *COLUMNS, *BY_SETTING]).astype(types)
