"""Numbers on a chessboard."""

import chess
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike

from workbench.reports.figures.style import FONT, INK, literal, prepare, short_number

DARK_SHARE = 0.6  # of the scale, from which a square needs light text


def heat_map(values: ArrayLike, fen: str, title: str, ax: Axes | None = None) -> Axes:
    """8 ranks of 8 files from a1, seen from White: blue above 0 and red below, with the position's pieces."""
    cells = np.asarray(values).reshape(8, 8)
    board = chess.Board(fen)
    reach = max(np.abs(cells).max(), 1)
    ax = prepare(ax, 5.2, grid="")
    edges = np.arange(9) - 0.5
    ax.pcolormesh(edges, edges, cells, cmap="RdBu", vmin=-reach, vmax=reach, edgecolors="#D5D5D5", linewidth=0.5)
    for (rank, file), value in np.ndenumerate(cells):
        colour = "white" if abs(value) > DARK_SHARE * reach else INK
        if piece := board.piece_at(chess.square(file, rank)):
            shown = ax.text(file, rank + 0.13, piece.unicode_symbol(), ha="center", va="center", color=INK, fontsize=19)
            shown.set_path_effects([withStroke(linewidth=2, foreground="white")] if colour != INK else [])
        if value:
            number = short_number(float(f"{value:.3g}"))
            ax.text(file, rank - 0.33, number, ha="center", va="center", color=colour, fontsize=FONT - 2)
    ax.set_xticks(range(8), chess.FILE_NAMES)
    ax.set_yticks(range(8), chess.RANK_NAMES)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.set_aspect("equal")
    ax.set_title(literal(title, 56, lines=2), color=INK, fontsize=FONT)
    return ax
