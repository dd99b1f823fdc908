"""The figures of an experiment."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from workbench.errors import InputError
from workbench.reports.figures import style
from workbench.reports.figures.paired import in_percent

UNITS = {"ratio": "ratio (log scale)", "nodes": "total nodes (log scale)", "elo": "Elo"}
PAGE_HEIGHT = 7.5  # inches, that a figure may take of a paper's page
MARGIN = 1.2


def _word(name: str, value: object) -> str:
    if value is True:
        return name
    return value if isinstance(value, str) else f"{name}={value}"


def _words(row: dict[str, object], short_names: Mapping[str, str]) -> str:
    """Name a cell. A switch is named only where it is on."""
    shown = {key: value for key, value in row.items() if value is not False and value == value}
    return ", ".join(_word(short_names.get(key, key), value) for key, value in shown.items()) or "none"


def effects(frame: DataFrame, ax: Axes | None = None, *, by: str = "depth", unit: str = "nodes") -> Axes:
    """Plot the columns `alone` and `last` of a frame from `workbench.effects`.

    Each effect gets a marker for each value of the column `by`, such as one for each depth.
    """
    rows = frame[frame["with"].isna()]
    if rows.duplicated(["effect", by]).any():
        raise InputError(f"an effect has several rows for one {by}; keep the rows of one suite, or of one case")
    names = list(rows.effect.unique())
    levels = list(rows[by].unique())
    settings = ["alone"] if rows["alone"].equals(rows["last"]) else ["alone", "last"]
    labels = [f"{name}, {setting}" if len(settings) > 1 else name for name in names for setting in settings]
    pitch = min(max(0.11 * len(levels) + 0.08, style.ROW), (PAGE_HEIGHT - MARGIN) / len(labels))
    ax = style.prepare_rows(ax, labels, pitch, MARGIN)
    for place in range(0, len(labels), 2 * len(settings)):
        ax.axhspan(place - 0.5, place + len(settings) - 0.5, color=style.FAINT, alpha=0.45, linewidth=0, zorder=0)
    ax.axvline(1, color=style.INK, linewidth=1)

    entries = {}
    for number, level in enumerate(levels):
        series = rows[rows[by] == level]
        look = style.series(number)
        offset = 0.8 * ((number + 0.5) / len(levels) - 0.5)
        for line, setting in enumerate(settings):
            places = series.effect.map(names.index) * len(settings) + line + offset
            ax.hlines(places, series[f"{setting}_low"], series[f"{setting}_high"], colors=look["color"], linewidth=1.5)
            name = level if isinstance(level, str) else f"{by} {level}"
            [entries[name]] = ax.plot(series[setting], places, linestyle="", **look)
    style.legend(ax, entries)
    ratios = rows[settings].to_numpy()
    ends = rows.filter(regex="^(alone|last)").clip(ratios.min() / 3, ratios.max() * 3)  # a vast interval runs off
    style.log_axis(ax, "x", [1, *ends.to_numpy().ravel()])
    return style.label(in_percent(ax), f"change in {unit} (log scale)")


def panels(
    rows: DataFrame,
    value: str,
    names: Sequence[str] = (),
    by: Sequence[str] = (),
    ax: Axes | None = None,
    *,
    short_names: Mapping[str, str] | None = None,
) -> Axes:
    """Plot one column of `Experiment.summary`. `value` names that column: `ratio`, `nodes` or `elo`.

    `names` lists the columns that label the rows. `by` lists the columns whose values each get a separate panel.
    """
    groups = list(rows.groupby(list(by), sort=False)) if by else [((), rows)]
    labels: list[str] = []
    places: list[int] = []
    headings = {}
    for panel, group in groups:
        if by:
            headings[len(labels)] = ", ".join(f"{key} {level}" for key, level in zip(by, panel, strict=True))
            labels.append("")
        places += range(len(labels), len(labels) + len(group))
        cells = group[list(names)].to_dict("records")
        labels += [_words(cell, short_names or {}) for cell in cells] if names else [""] * len(group)
    shown = rows.loc[[index for _, group in groups for index in group.index]]
    ax = style.prepare_rows(ax, labels, width=30)
    for place, heading in headings.items():
        ax.axhspan(place - 0.4, place + 0.4, color=style.FAINT, zorder=3)
        middle = {"ha": "center", "va": "center", "transform": ax.get_yaxis_transform()}
        ax.text(0.5, place, style.literal(heading, 40), fontsize=style.FONT, zorder=4, **middle)  # type: ignore[arg-type]
    ends = shown.filter([value, "low", "high"]).astype(float).replace([np.inf, -np.inf], np.nan)
    if "low" in ends:
        ax.hlines(places, ends.low, ends.high, colors=style.BLUE, linewidth=1.8)
        ax.axvline(0 if value == "elo" else 1, color=style.INK, linewidth=1)
    ax.plot(ends[value], places, "o", color=style.BLUE)
    if value != "elo":
        style.log_axis(ax, "x", [*ends.to_numpy().ravel(), *([1] if value == "ratio" else [])])
    return style.label(ax, UNITS[value])


def claims(studies: DataFrame, ax: Axes | None = None) -> Axes:
    """Plot each study's saving on its training set beside its saving on its test set, to show overfitting.

    `studies` is the `Experiment.summary` of a grid of studies. They are grouped by the column `case`.
    """
    ax = style.prepare(ax, 3.6)
    cases = list(studies.case.unique())
    entries = {}
    for place, case in enumerate(cases):
        group = studies[studies.case == case]
        claimed, gained = (100 * (1 - group[column].to_numpy()) for column in ("train_ratio", "ratio"))
        ends = [place - 0.22, place + 0.22]
        ax.plot(ends, [claimed, gained], color=style.GREY, linewidth=0.5, alpha=0.5)
        entries["claimed on train"] = ax.plot([ends[0]] * len(group), claimed, "o", color=style.ORANGE, markersize=4)[0]
        entries["gained on test"] = ax.plot([ends[1]] * len(group), gained, "^", color=style.BLUE, markersize=4)[0]
    ax.axhline(0, color=style.INK, linewidth=1)
    ax.set_xticks(range(len(cases)), [style.literal(case, 10) for case in cases])
    style.legend(ax, entries)
    return style.label(ax, "training positions", "nodes saved (%)")
