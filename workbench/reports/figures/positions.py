"""Figures of the rows of a count: `orderer, depth, nodes, main_nodes, quiescence_nodes`, one for each position.

Those that show one depth show the deepest.
"""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator
from pandas import DataFrame

from workbench.reports.figures import style
from workbench.reports.figures.paired import deepest

MAX_VECTOR_POINTS = 200  # more make a smaller file as pixels


def scatter(rows: DataFrame, baseline: str, orderer: str, ax: Axes | None = None) -> Axes:
    """A point for each position. Below the diagonal, `orderer` needs fewer nodes."""
    rows, ax, entries = deepest(rows), style.prepare(ax, 3.8, grid="both"), {}
    theirs, ours = (rows.nodes[rows.orderer == name].to_numpy().clip(min=1) for name in (baseline, orderer))
    look = {"markersize": np.clip(40 / len(ours) ** 0.4, 1.2, 6), "alpha": 0.6, "markeredgewidth": 0}
    for name, chosen, colour in (
        ("fewer", ours < theirs, style.BLUE),
        ("the same", ours == theirs, style.GREY),
        ("more", ours > theirs, style.VERMILION),
    ):
        if chosen.any():
            ax.plot(theirs[chosen], ours[chosen], "o", color=colour, rasterized=len(ours) > MAX_VECTOR_POINTS, **look)
            entries[f"{name} in {chosen.sum():,}"] = ax.plot([], [], "o", color=colour, markersize=5)[0]
    for which in "xy":
        ends = style.log_axis(ax, which, [theirs, ours])
    ax.plot(ends, ends, color=style.INK, linewidth=0.8)
    style.legend(ax, entries)
    unit = f"nodes at depth {rows.depth.max()} (log scale)"
    return style.label(ax, f"{style.literal(baseline, 20)}: {unit}", f"{style.literal(orderer, 32)}:\n{unit}")


def node_spread(rows: DataFrame, ax: Axes | None = None) -> Axes:
    """The share of the positions that need at most so many nodes."""
    rows, ax, entries = deepest(rows), style.prepare(ax, grid="both"), {}
    shares = np.linspace(0, 1, 201)
    for index, (name, nodes) in enumerate(rows.groupby("orderer", sort=False).nodes):
        quantiles = np.quantile(nodes.clip(lower=1), shares, method="inverted_cdf")
        entries[name] = ax.plot(quantiles, 100 * shares, markevery=[100], **style.series(index))[0]
    style.log_axis(ax, "x", rows.nodes.clip(lower=1))
    style.legend(ax, entries)
    return style.label(ax, f"nodes at depth {rows.depth.max()} (log scale)", "positions that need no more (%)")


def branching_factor(rows: DataFrame, ax: Axes | None = None) -> Axes:
    """The effective branching factor: the geometric mean over the positions of nodes^(1/depth)."""
    logs = np.log(rows.nodes.clip(lower=1)) / rows.depth
    factors = np.exp(logs.groupby([rows.orderer, rows.depth], sort=False).mean())
    if rows.depth.nunique() == 1:
        ax = style.prepare_rows(ax, rows.orderer.unique(), margin=0.8)
        bars = ax.barh(range(len(factors)), factors, 0.7, color=style.BLUE)
        ax.bar_label(bars, fmt="%.2f", padding=3, fontsize=style.FONT)
        ax.margins(x=0.18)
        return style.label(ax, f"effective branching factor at depth {rows.depth.max()}")
    ax, entries = style.prepare(ax), {}
    for index, name in enumerate(rows.orderer.unique()):
        entries[name] = ax.plot(factors[name].sort_index(), linewidth=1.3, **style.series(index))[0]
    ax.set_xticks(rows.depth.unique())
    style.legend(ax, entries)
    return style.label(ax, "depth (plies)", "effective branching factor")


def main_and_quiescence(rows: DataFrame, ax: Axes | None = None) -> Axes:
    """The mean nodes of a position, before and past the horizon."""
    means = deepest(rows).groupby("orderer", sort=False)[["main_nodes", "quiescence_nodes"]].mean()
    ax = style.prepare_rows(ax, means.index)
    for row in np.flatnonzero(means.quiescence_nodes.isna()).tolist():
        ax.text(0.01, row, "unknown", va="center", color=style.GREY, transform=ax.get_yaxis_transform())
    means = means.fillna(0)
    style.legend(ax, style.stacked(ax, means.set_axis(["main", "quiescence"], axis=1), (style.BLUE, style.SKY)))
    ax.xaxis.set(major_locator=MaxNLocator(5), major_formatter=FuncFormatter(style.short_number))
    return style.label(ax, f"mean nodes a position at depth {rows.depth.max()}")
