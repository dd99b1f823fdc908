"""The figure of an experiment."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from workbench.reports.figures import style

UNITS = {"ratio": "ratio (log scale)", "nodes": "total nodes (log scale)", "elo": "Elo"}


def _word(key: str, value: object) -> str:
    if value is True:
        return key.removeprefix("rule.").removesuffix(".enabled")
    return value if isinstance(value, str) else f"{key.rpartition('.')[2]}={value}"


def _words(row: dict[str, object]) -> str:
    """A switch is named where it is on, and a number has the end of its key."""
    words = [_word(key, value) for key, value in row.items() if value is not False and value == value]
    return ", ".join(words) or "none"


def panels(
    rows: DataFrame, value: str, names: Sequence[str] = (), by: Sequence[str] = (), ax: Axes | None = None
) -> Axes:
    """An experiment's `summary`: its `ratio`, `nodes` or `elo`, named by some columns, in a panel for each of `by`."""
    groups = list(rows.groupby(list(by), sort=False)) if by else [((), rows)]
    labels: list[str] = []
    places: list[int] = []
    headings = {}
    for panel, group in groups:
        if by:
            headings[len(labels)] = ", ".join(f"{key} {level}" for key, level in zip(by, panel, strict=True))
            labels.append("")
        places += range(len(labels), len(labels) + len(group))
        labels += map(_words, group[list(names)].to_dict("records")) if names else [""] * len(group)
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
    """An experiment's `summary` of studies, by `case`: the saving that each claims on train, and its gain on test."""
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
