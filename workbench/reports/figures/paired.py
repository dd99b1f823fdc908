"""Figures of a comparison's rows: `orderer, depth, baseline, ratio, low, high, verdict, time_ratio`.

Those that show one depth show the deepest.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter
from pandas import DataFrame

from workbench.reports.figures import style
from workbench.suites import PHASES


def deepest(frame: DataFrame) -> DataFrame:
    return frame[frame.depth == frame.depth.max()]


def _against(frame: DataFrame, what: str = "nodes") -> str:
    return f"{what} / {style.literal(frame.baseline.iloc[0], 20)}"


def _span(frame: DataFrame, *more: float) -> list[float]:
    """An interval from a handful of positions can be vast; it then runs off the axes."""
    ends = frame[["low", "high"]].astype(float).clip(frame.ratio.min() / 10, frame.ratio.max() * 10)
    return [1, *more, *frame.ratio, *ends.low, *ends.high]


def forest(
    frame: DataFrame, names: Iterable[str], ax: Axes | None, spell: Callable[[float], str], oracle: float | None = None
) -> Axes:
    """A row for each estimate, coloured by its verdict, with its ratio as `spell` writes it."""
    ax = style.prepare_rows(ax, names)
    ax.axvline(1, color=style.INK, linewidth=1)
    entries = {}
    for verdict, (colour, marker) in style.VERDICTS.items():
        rows = np.flatnonzero(frame.verdict == verdict)
        if len(rows):
            ax.hlines(rows, frame.low.iloc[rows], frame.high.iloc[rows], color=colour, linewidth=1.8)
            entries[verdict] = ax.plot(frame.ratio.iloc[rows], rows, marker, color=colour, markersize=5)[0]
    if oracle:
        entries["oracle"] = ax.axvline(oracle, color=style.GREEN, linestyle="--", linewidth=1.3)
    for row, ratio in enumerate(frame.ratio):
        ax.text(1.02, row, spell(ratio), va="center", fontsize=style.FONT, transform=ax.get_yaxis_transform())
    style.log_axis(ax, "x", _span(frame, oracle or 1))
    style.legend(ax, entries)
    return ax


def ratios(frame: DataFrame, ax: Axes | None = None, *, oracle: float | None = None) -> Axes:
    """Each orderer's ratio with its interval. `oracle` is the oracle's ratio, for a reference line."""
    rows = deepest(frame)
    ax = forest(rows, rows.orderer, ax, "{:.3f}".format, oracle)
    return style.label(ax, f"{_against(rows)} at depth {rows.depth.max()} (log scale)")


def ablation(frame: DataFrame, ax: Axes | None = None) -> Axes:
    """What the removal of each part costs, the dearest first."""
    rows = deepest(frame).sort_values("ratio", ascending=False)
    ax = forest(rows, rows.orderer.str.removeprefix("without "), ax, lambda ratio: f"{ratio - 1:+z.1%}")
    ax.xaxis.set_major_formatter(FuncFormatter(lambda ratio, _: f"{round(100 * (ratio - 1), 3):+g}%"))
    return style.label(ax, f"change in nodes without it, at depth {rows.depth.max()} (log scale)")


def ratio_by_depth(frame: DataFrame, ax: Axes | None = None) -> Axes:
    """A line for each orderer, with its intervals."""
    ax, entries = style.prepare(ax), {}
    ax.axhline(1, color=style.INK, linewidth=1)
    for index, (name, rows) in enumerate(frame.groupby("orderer", sort=False)):
        rows, look = rows.sort_values("depth"), style.series(index)
        ax.vlines(rows.depth, rows.low, rows.high, color=look["color"], linewidth=1.2)
        entries[name] = ax.plot(rows.depth, rows.ratio, linewidth=1.3, **look)[0]
    ax.set_xticks(frame.depth.unique())
    style.log_axis(ax, "y", _span(frame))
    style.legend(ax, entries)
    return style.label(ax, "depth (plies)", f"{_against(frame)}\n(log scale)")


def ratio_by_phase(frame: DataFrame, ax: Axes | None = None) -> Axes:
    """From `Comparison.by_phase`: each orderer's ratio in the opening, the middlegame and the endgame."""
    frame, entries = deepest(frame), {}
    names = list(frame.orderer.unique())
    ax = style.prepare_rows(ax, names, pitch=0.45)
    ax.axvline(1, color=style.INK, linewidth=1)
    for index, phase in enumerate(PHASES):
        rows, look = frame[frame.phase == phase], style.series(index + 2)
        if len(rows):
            heights = np.array([names.index(name) for name in rows.orderer]) + 0.22 * (index - 1)
            ax.hlines(heights, rows.low, rows.high, color=look["color"], linewidth=1.4)
            entries[phase] = ax.plot(rows.ratio, heights, linestyle="", **look)[0]
    style.log_axis(ax, "x", _span(frame))
    style.legend(ax, entries)
    return style.label(ax, f"{_against(frame)} at depth {frame.depth.max()} (log scale)")


def nodes_against_time(frame: DataFrame, ax: Axes | None = None) -> Axes:
    """Total nodes and total time. Above the diagonal, a node costs more than one of the baseline's."""
    rows, ax, entries = deepest(frame).dropna(subset="time_ratio"), style.prepare(ax, 3.6, grid="both"), {}
    if rows.empty:
        return style.note(ax, "These counts have no time.")
    ax.axvline(1, color=style.INK, linewidth=1)
    ax.axhline(1, color=style.INK, linewidth=1)
    for index, row in enumerate(rows.itertuples()):
        look: dict[str, Any] = style.series(index) | {"markersize": 7, "linestyle": "", "markeredgecolor": "white"}
        entries[row.orderer] = ax.plot(row.total_ratio, row.time_ratio, **look)[0]
    ends = style.log_axis(ax, "x", [1, *rows.total_ratio], margin=0.12)
    style.log_axis(ax, "y", [1, *rows.total_ratio, *rows.time_ratio], margin=0.12)
    entries["same time a node"] = ax.plot(ends, ends, color=style.GREY, linestyle=":", linewidth=1, zorder=1)[0]
    style.legend(ax, entries)
    return style.label(ax, f"{_against(rows, 'total nodes')} (log scale)", f"{_against(rows, 'time')}\n(log scale)")
