"""Figures of the rows of a count: `orderer, depth, nodes, main_nodes, quiescence_nodes`, one for each position.

Those that show one depth show the deepest. `order` names the orderers in the order of their colours.
"""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator
from pandas import DataFrame

from workbench.reports.figures import style
from workbench.reports.figures.paired import deepest

MAX_VECTOR_POINTS = 200  # more make a smaller file as pixels


def scatter(rows: DataFrame, baseline: str, orderer: str, ax: Axes | None = None, *, order: Sequence[str] = ()) -> Axes:
    """Plot a point for each position of `Counts.frame`, with the baseline's nodes as x and the node ratio as y.

    Below 1, `orderer` needs fewer nodes than `baseline`.
    """
    rows = deepest(rows)
    ax = style.prepare(ax, 3.6, grid="both")
    theirs, ours = (rows.nodes[rows.orderer == name].to_numpy().clip(min=1) for name in (baseline, orderer))
    ratios = ours / theirs
    (colour,) = style.colours([orderer], order)
    look = {"markersize": np.clip(40 / len(ours) ** 0.4, 1.5, 6), "alpha": 0.6, "markeredgewidth": 0}
    ax.plot(theirs, ratios, "o", color=colour, rasterized=len(ours) > MAX_VECTOR_POINTS, **look)
    ax.axhline(1, color=style.INK, linewidth=1)
    mean = np.exp(np.log(ratios).mean())
    entries = {
        f"fewer in {(ours < theirs).sum():,}, more in {(ours > theirs).sum():,}": ax.plot([], [], "o", color=colour)[0],
        f"geometric mean {mean:.3f}": ax.axhline(mean, color=colour, linestyle="--", linewidth=1.2),
    }
    style.log_axis(ax, "x", theirs)
    style.log_axis(ax, "y", [1, *ratios])
    style.legend(ax, entries)
    unit = f"nodes at depth {rows.depth.max()} (log scale)"
    against = style.literal(baseline, 20)
    return style.label(ax, f"{against}: {unit}", f"{style.literal(orderer, 32)}:\nnodes / {against} (log scale)")


def node_spread(rows: DataFrame, ax: Axes | None = None, *, order: Sequence[str] = ()) -> Axes:
    """Plot the cumulative distribution of the nodes per position, from `Counts.frame`."""
    rows = deepest(rows)
    ax = style.prepare(ax, grid="both")
    entries = {}
    shares = np.linspace(0, 1, 201)
    for name, look in style.looks(rows.orderer, order).items():
        quantiles = np.quantile(rows.nodes[rows.orderer == name].clip(lower=1), shares, method="inverted_cdf")
        entries[name] = ax.plot(quantiles, 100 * shares, markevery=[100], **look)[0]
    style.log_axis(ax, "x", rows.nodes.clip(lower=1))
    style.legend(ax, entries)
    return style.label(ax, f"nodes at depth {rows.depth.max()} (log scale)", "cumulative share of positions (%)")


def branching_factor(rows: DataFrame, ax: Axes | None = None, *, order: Sequence[str] = ()) -> Axes:
    """Plot each orderer's effective branching factor, from `Counts.frame`.

    That is the geometric mean over the positions of nodes^(1/depth).
    """
    logs = np.log(rows.nodes.clip(lower=1)) / rows.depth
    factors = np.exp(logs.groupby([rows.orderer, rows.depth], sort=False).mean())
    if rows.depth.nunique() == 1:
        ax = style.prepare_rows(ax, rows.orderer.unique(), margin=0.8)
        bars = ax.barh(range(len(factors)), factors, 0.7, color=style.colours(rows.orderer, order))
        ax.bar_label(bars, fmt="%.2f", padding=3, fontsize=style.FONT)
        ax.margins(x=0.18)
        return style.label(ax, f"effective branching factor at depth {rows.depth.max()}")
    ax = style.prepare(ax)
    entries = {}
    for name, look in style.looks(rows.orderer, order).items():
        entries[name] = ax.plot(factors[name].sort_index(), linewidth=1.3, **look)[0]
    ax.set_xticks(rows.depth.unique())
    style.legend(ax, entries)
    return style.label(ax, "depth (plies)", "effective branching factor")


def main_and_quiescence(rows: DataFrame, ax: Axes | None = None, *, order: Sequence[str] = ()) -> Axes:
    """Plot the mean nodes per position, split into main search and quiescence search, from `Counts.frame`."""
    means = deepest(rows).groupby("orderer", sort=False)[["main_nodes", "quiescence_nodes"]].mean()
    ax = style.prepare_rows(ax, means.index)
    for row in np.flatnonzero(means.quiescence_nodes.isna()).tolist():
        ax.text(0.01, row, "unknown", va="center", color=style.GREY, transform=ax.get_yaxis_transform())
    shades = {"main": 1, "quiescence": 0.4}
    colours = style.colours(means.index, order)
    style.stacked(ax, means.fillna(0), [to_rgba_array(colours, alpha) for alpha in shades.values()])
    style.legend(ax, {name: Patch(color=style.GREY, alpha=alpha, linewidth=0) for name, alpha in shades.items()})
    ax.xaxis.set(major_locator=MaxNLocator(5), major_formatter=FuncFormatter(style.short_number))
    return style.label(ax, f"mean nodes per position at depth {rows.depth.max()}")
