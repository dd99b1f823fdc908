"""The picture of a search's tree."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator
from pandas import DataFrame

from workbench.reports.figures import style

MOST_MOVES = 14  # that get a row of their own
LETTERS = 52  # that fit across one panel
THINNEST = 0.004  # of the axis: a reply under this is drawn without an edge
OTHERS = "the others"


def _panel(ax: Axes, rows: DataFrame, moves: list[str], widest: float) -> None:
    tried = {move: number for number, move in enumerate(rows.move.unique(), 1)}
    for place, move in enumerate(moves):
        replies = rows[rows.row == move]
        if move == OTHERS:
            replies = replies.groupby("move", sort=False)[["nodes", "wasted"]].sum().rename_axis("reply").reset_index()
        starts = replies.nodes.cumsum() - replies.nodes
        ax.barh(place, replies.nodes - replies.wasted, 0.8, starts, color=style.SKY, linewidth=0)
        ax.barh(place, replies.wasted, 0.8, starts + replies.nodes - replies.wasted, color=style.ORANGE, linewidth=0)
        ax.vlines(starts[replies.nodes > THINNEST * widest], place - 0.4, place + 0.4, color="white", linewidth=0.8)
        small: dict[str, Any] = {"va": "center", "fontsize": style.FONT - 2}
        for start, size, reply in zip(starts, replies.nodes, replies.reply, strict=True):
            if size / widest * LETTERS > len(reply) + 0.5:
                ax.text(start + size / 2, place, reply, ha="center", color=style.INK, **small)
        if move in tried:
            ax.text(replies.nodes.sum(), place, f" #{tried[move]}", color=style.GREY, **small)
    share = rows.wasted.sum() / max(rows.nodes.sum(), 1)
    title = f"{style.literal(rows.orderer.iloc[0], 40)}\n{rows.nodes.sum():,} nodes, {share:.0%} wasted"
    ax.set_title(title, fontsize=style.FONT, loc="left", color=style.INK)
    ax.set_xlim(0, widest * 1.1)
    ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    ax.xaxis.set_major_formatter(FuncFormatter(style.short_number))
    style.label(ax, "nodes (#: place in the move order)")


def tree(rows: DataFrame, ax: Axes | None = None) -> Axes:
    """Plot where a search spent its nodes, from `Explanation.tree`: a bar for each root move, divided by reply.

    Two orderers are drawn side by side.
    """
    if rows.empty:
        return style.note(style.prepare(ax, 1.5), "There is no tree: the game is over, or the search was cut short.")
    sizes = rows.groupby(["orderer", "move"], sort=False).nodes.sum()
    dearest = set(sizes.groupby("move").max().nlargest(MOST_MOVES).index)
    rows = rows.assign(row=rows.move.where(rows.move.isin(dearest), OTHERS))
    moves = sorted(rows.row.unique(), key=lambda move: move == OTHERS)
    is_ours = ax is None or ax.figure.get_label() == "unsized"
    ax = style.prepare_rows(ax, moves, margin=1.6)
    figure: Any = ax.figure
    figure.set_label("")
    panels = [ax]
    if rows.orderer.nunique() > 1:
        halves = ax.get_subplotspec().subgridspec(1, 2)  # type: ignore[union-attr]
        ax.set_subplotspec(halves[0])
        panels.append(style.prepare_rows(figure.add_subplot(halves[1]), [""] * len(moves)))
        if is_ours:
            figure.set_figwidth(2 * style.WIDTH - 1)
    widest = rows.groupby(["orderer", "row"]).nodes.sum().max()
    for panel, (_, replies) in zip(panels, rows.groupby("orderer", sort=False), strict=True):
        _panel(panel, replies, moves, widest)
    fills = [Patch(color=style.SKY, label="needed"), Patch(color=style.ORANGE, label="wasted before a cutoff")]
    panels[-1].legend(
        handles=fills, loc="upper left", bbox_to_anchor=(0, -0.1), ncols=2, frameon=False, fontsize=style.FONT - 1
    )
    return ax
