"""Figures of a comparison's rows: `orderer, depth, baseline, ratio, low, high, verdict, time_ratio`.

Those that show one depth show the deepest. `order` names the orderers in the order of their colours.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator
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
    frame: DataFrame,
    names: Iterable[str],
    colours: Sequence[str],
    ax: Axes | None,
    spell: Callable[[float], str] = "{:.3f}".format,
    oracle: float | None = None,
) -> Axes:
    """A row for each estimate, with its ratio as `spell` writes it. The marker of an inconclusive one is hollow."""
    ax = style.prepare_rows(ax, names)
    ax.axvline(1, color=style.INK, linewidth=1)
    ax.hlines(range(len(frame)), frame.low, frame.high, colors=colours, linewidth=1.8)
    entries = {}
    if oracle:
        entries["oracle"] = ax.axvline(oracle, color=style.INK, linestyle="--", linewidth=1.3)
    if (frame.verdict == "inconclusive").any():
        entries["no clear change"] = ax.plot([], [], "o", color=style.GREY, markerfacecolor="white")[0]
    for row, (ratio, verdict, colour) in enumerate(zip(frame.ratio, frame.verdict, colours, strict=True)):
        ax.plot(ratio, row, "o", color=colour, markerfacecolor="white" if verdict == "inconclusive" else colour)
        ax.text(1.02, row, spell(ratio), va="center", fontsize=style.FONT, transform=ax.get_yaxis_transform())
    style.log_axis(ax, "x", _span(frame, oracle or 1))
    style.legend(ax, entries)
    return ax


def in_percent(ax: Axes) -> Axes:
    """Spell the ratios on the x axis as changes."""
    if isinstance(locator := ax.xaxis.get_major_locator(), MaxNLocator):
        locator.set_params(nbins=4)  # percentages are wide
    ax.xaxis.set_major_formatter(FuncFormatter(lambda ratio, _: f"{round(100 * (ratio - 1), 3):+g}%"))
    return ax


def ratios(frame: DataFrame, ax: Axes | None = None, *, oracle: float | None = None, order: Sequence[str] = ()) -> Axes:
    """Plot each orderer's node ratio with its confidence interval, from `Comparison.frame`.

    `oracle` is the oracle's ratio, which is drawn as a reference line.
    """
    rows = deepest(frame)
    ax = forest(rows, rows.orderer, style.colours(rows.orderer, order), ax, oracle=oracle)
    return style.label(ax, f"{_against(rows)} at depth {rows.depth.max()} (log scale)")


def ablation(frame: DataFrame, ax: Axes | None = None, *, order: Sequence[str] = ()) -> Axes:
    """Plot how many nodes it costs to remove each part of an orderer, the most expensive removal first.

    Pass the `frame` of a comparison that was run with `ablate=True`.
    """
    rows = deepest(frame).sort_values("ratio", ascending=False)
    colours = style.colours(rows.orderer, order or list(frame.orderer.unique()))
    ax = forest(rows, rows.orderer.str.removeprefix("without "), colours, ax, lambda ratio: f"{ratio - 1:+z.1%}")
    return style.label(in_percent(ax), f"change in nodes if removed, at depth {rows.depth.max()} (log scale)")


def ratio_by_depth(frame: DataFrame, ax: Axes | None = None, *, order: Sequence[str] = ()) -> Axes:
    """Plot each orderer's node ratio against the depth, with confidence intervals, from `Comparison.frame`."""
    ax = style.prepare(ax)
    entries = {}
    ax.axhline(1, color=style.INK, linewidth=1)
    for name, look in style.looks(frame.orderer, order).items():
        rows = frame[frame.orderer == name].sort_values("depth")
        ax.vlines(rows.depth, rows.low, rows.high, color=look["color"], linewidth=1.2)
        entries[name] = ax.plot(rows.depth, rows.ratio, linewidth=1.3, **look)[0]
    ax.set_xticks(frame.depth.unique())
    style.log_axis(ax, "y", _span(frame))
    style.legend(ax, entries)
    return style.label(ax, "depth (plies)", f"{_against(frame)}\n(log scale)")


def ratio_by_phase(frame: DataFrame, ax: Axes | None = None, *, order: Sequence[str] = ()) -> Axes:
    """Plot each orderer's node ratio in the opening, the middlegame and the endgame, from `Comparison.by_phase`."""
    frame = deepest(frame)
    entries = {}
    names = list(frame.orderer.unique())
    ax = style.prepare_rows(ax, names, pitch=0.45)
    ax.axvline(1, color=style.INK, linewidth=1)
    colours = style.colours(names, order)
    for index, (phase, marker) in enumerate(zip(PHASES, "^ov", strict=True)):
        for row in frame[frame.phase == phase].itertuples():
            place = names.index(row.orderer)
            height = place + 0.24 * (index - 1)
            colour = colours[place]
            ax.hlines(height, row.low, row.high, color=colour, linewidth=1.4)
            ax.plot(row.ratio, height, marker, color=colour, markersize=5)
            entries[phase] = Line2D([], [], color=style.GREY, marker=marker, markersize=5, linestyle="")
    style.log_axis(ax, "x", _span(frame))
    style.legend(ax, entries)
    return style.label(ax, f"{_against(frame)} at depth {frame.depth.max()} (log scale)")


def nodes_against_time(frame: DataFrame, ax: Axes | None = None, *, order: Sequence[str] = ()) -> Axes:
    """Plot each orderer's ratio of total time against its ratio of total nodes, from `Comparison.frame`.

    Above the diagonal, an orderer takes more time per node than the baseline.
    """
    rows = deepest(frame).dropna(subset="time_ratio")
    ax = style.prepare(ax, 3.6, grid="both")
    entries = {}
    if rows.empty:
        return style.note(ax, "These counts have no time.")
    ax.axvline(1, color=style.INK, linewidth=1)
    ax.axhline(1, color=style.INK, linewidth=1)
    looks = style.looks(frame.orderer, order)
    for row in rows.itertuples():
        look: dict[str, Any] = looks[row.orderer] | {"markersize": 7, "linestyle": "", "markeredgecolor": "white"}
        entries[row.orderer] = ax.plot(row.total_ratio, row.time_ratio, **look)[0]
    ends = style.log_axis(ax, "x", [1, *rows.total_ratio], margin=0.12)
    style.log_axis(ax, "y", [1, *rows.total_ratio, *rows.time_ratio], margin=0.12)
    entries["same time per node"] = ax.plot(ends, ends, color=style.GREY, linestyle=":", linewidth=1, zorder=1)[0]
    style.legend(ax, entries)
    return style.label(ax, f"{_against(rows, 'total nodes')} (log scale)", f"{_against(rows, 'time')}\n(log scale)")
