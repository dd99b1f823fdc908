"""Figures of what happens inside the tree, at the deepest depth. `order` gives the orderers their colours."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from pandas import DataFrame

from workbench.kernel.constants import CUTOFF_INDICES, MOVE_KINDS
from workbench.reports.figures import style
from workbench.reports.figures.paired import deepest

MAX_RULES = 7


def cutoffs_by_index(cutoffs: DataFrame, ax: Axes | None = None, *, order: Sequence[str] = ()) -> Axes:
    """Plot how early in the move order the cutoffs come, from `Counts.cutoffs_by_index`."""
    rows = deepest(cutoffs)
    ax = style.prepare(ax)
    entries = {}
    if not rows.cutoffs.any():
        return style.note(ax, "There was no cutoff.")
    rows = rows.assign(share=100 * rows.cutoffs / rows.groupby("orderer").cutoffs.transform("sum"))
    for name, look in style.looks(rows.orderer, order).items():
        of_side = rows[rows.orderer == name]
        entries[name] = ax.plot(of_side.move, of_side.share.where(of_side.share > 0), linewidth=1.1, **look)[0]
    ticks = [1, *range(2, CUTOFF_INDICES, 2)]
    ax.set_xticks([*ticks, CUTOFF_INDICES], [*map(str, ticks), f"{CUTOFF_INDICES}+"])
    style.log_axis(ax, "y", [100, *rows.share])
    style.legend(ax, entries)
    return style.label(ax, "place in the order of the move that cuts off", "share of cutoffs (%, log scale)")


def cutoffs_by_rule(cutoffs: DataFrame, ax: Axes | None = None) -> Axes:
    """Plot each rule's share of the cutoffs, from `Counts.cutoffs_by_rule`."""
    if not cutoffs.cutoffs.any():
        return style.note(style.prepare(ax), "There was no cutoff.")
    table = deepest(cutoffs).pivot_table("cutoffs", "orderer", "rule", aggfunc="sum", fill_value=0, sort=False)
    shares = 100 * table.div(table.sum(axis=1), axis=0)
    shares = shares[shares.sum().sort_values(ascending=False).index]
    if len(shares.columns) > MAX_RULES + 1:
        shares = shares.iloc[:, :MAX_RULES].assign(**{"(others)": shares.iloc[:, MAX_RULES:].sum(axis=1)})
    ax = style.prepare_rows(ax, shares.index)
    style.legend(ax, style.stacked(ax, shares, style.PARTS))
    ax.set_xlim(0, 100)
    return style.label(ax, "share of cutoffs (%)")


def cutoffs_by_depth(cutoffs: DataFrame, ax: Axes | None = None, *, order: Sequence[str] = ()) -> Axes:
    """Plot the share of all nodes that is wasted before cutoffs, by depth left, from `Counts.cutoffs_by_depth`."""
    rows = deepest(cutoffs).dropna(subset="waste_share")
    ax = style.prepare(ax)
    entries = {}
    if rows.empty:
        return style.note(ax, "No nodes before a cutoff were counted.")
    for name, look in style.looks(rows.orderer, order).items():
        of_side = rows[rows.orderer == name]
        entries[name] = ax.plot(of_side.depth_left, 100 * of_side.waste_share, linewidth=1.3, clip_on=False, **look)[0]
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set_ylim(0, 110 * rows.waste_share.max() or 1)
    style.legend(ax, entries)
    return style.label(ax, "depth left at the cutoff (plies)", "wasted nodes (% of all nodes)")


def _waste_shares(waste: DataFrame) -> DataFrame:
    rows = deepest(waste)
    return rows.assign(share=100 * rows.waste / rows.groupby("orderer").oracle_nodes.transform("sum"))


def waste_by_ply(waste: DataFrame, ax: Axes | None = None, *, order: Sequence[str] = ()) -> Axes:
    """Plot each orderer's nodes minus the oracle's, by distance from the root, from `Comparison.waste`."""
    rows = _waste_shares(waste)
    ax = style.prepare(ax)
    entries = {}
    last = rows.depth.max() + 6  # captures run on for long, and add little
    ax.axhline(0, color=style.INK, linewidth=1)
    for name, look in style.looks(rows.orderer, order).items():
        of_side = rows[rows.orderer == name]
        shares = of_side.share.groupby(of_side.ply.clip(upper=last)).sum()
        entries[name] = ax.plot(shares, linewidth=1.3, **look)[0]
    entries["horizon"] = ax.axvline(rows.depth.max(), color=style.GREY, linestyle=":", zorder=1)
    ticks = range(0, last + 1, 1 + last // 14)
    ax.set_xticks(ticks, [f"{ply}+" if ply == last else str(ply) for ply in ticks])
    style.legend(ax, entries)
    return style.label(ax, "plies from the root, in all iterations", "waste (% of the oracle's nodes)")


def waste_by_kind(waste: DataFrame, ax: Axes | None = None) -> Axes:
    """Plot each orderer's nodes minus the oracle's, by the kind of move that led to them, from `Comparison.waste`."""
    rows = _waste_shares(waste)
    table = rows.pivot_table("share", "orderer", ["past_horizon", "kind"], aggfunc="sum", fill_value=0, sort=False)
    parts = [(past, kind) for past in (False, True) for kind in MOVE_KINDS if (past, kind) in table]
    colours = [to_rgba(style.PARTS[MOVE_KINDS.index(kind)], 0.4 if past else 1) for past, kind in parts]
    ax = style.prepare_rows(ax, table.index)
    ax.use_sticky_edges = False
    ax.axvline(0, color=style.INK, linewidth=1)
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    style.stacked(ax, table[parts], colours)
    kinds = {kind: Patch(color=colour) for kind, colour in zip(MOVE_KINDS, style.PARTS, strict=False)}
    style.legend(ax, kinds | {"pale: past the horizon": Patch(color=style.GREY, alpha=0.4)})
    return style.label(ax, "waste (% of the oracle's nodes)")
