"""Figures of matches. `pairs` holds each pair's score in half points, from 0 to 4, in the order of play.

`weight` is what a pair counts for, where openings come from one game.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from workbench.measure import elo
from workbench.reports.figures import style

POINTS = 60  # along a line


def _along(
    pairs: Sequence[int], figure: Callable[[list[float]], object], weight: float
) -> tuple[list[int], np.ndarray]:
    """Some numbers of games, and a figure of the tally after each."""
    ends = sorted({round(end) for end in np.linspace(1, len(pairs), POINTS)})
    return [2 * end for end in ends], np.array(
        [figure(list(weight * np.bincount(pairs[:end], minlength=5))) for end in ends]
    )


def elo_over_games(pairs: Sequence[int], ax: Axes | None = None, *, weight: float = 1) -> Axes:
    """Plot the Elo estimate as a match goes on, with its 95% confidence interval.

    `pairs` holds each game pair's score in half points (0 to 4), in the order of play. `weight` is how much each pair
    counts, which is less than 1 if several openings come from one game.
    """
    ax = style.prepare(ax, 2.8)
    (games, found) = _along(pairs, elo.estimate, weight)
    gain, low, high = found.clip(-2000, 2000).T
    ax.axhline(0, color=style.INK, linewidth=1)
    ax.fill_between(games, low, high, color=style.BLUE, alpha=0.18, linewidth=0)
    ax.plot(games, gain, color=style.BLUE, marker="o", markevery=[-1], clip_on=len(games) > 1)
    room = max(high[-1] - low[-1], 1) / 2
    ax.set_ylim(max(min(low[-1], 0) - room, -1000), min(max(high[-1], 0) + room, 1000))
    ax.set_xlim(0, 1.03 * games[-1])
    return style.label(ax, "games", "Elo")


def llr_over_games(pairs: Sequence[int], sprt: elo.Sprt, ax: Axes | None = None, *, weight: float = 1) -> Axes:
    """Plot the SPRT's log-likelihood ratio as a match goes on, between the two bounds that end the test.

    `pairs` and `weight` are as in `elo_over_games`.
    """
    ax = style.prepare(ax, 2.8)
    (games, found) = _along(pairs, sprt.llr, weight)
    for bound, gain, side in zip(sprt.bounds, (sprt.elo0, sprt.elo1), ("bottom", "top"), strict=True):
        ax.axhline(bound, color=style.INK, linewidth=1, linestyle="--")
        ax.annotate(f" accepts {gain:+g} Elo", (0, bound), va=side, fontsize=style.FONT - 1, color=style.GREY)
    ax.plot([0, *games], [0, *found], color=style.BLUE, marker="o", markevery=[-1])
    ax.set_xlim(0, 1.03 * games[-1])
    return style.label(ax, "games", "LLR")


def pair_scores(pairs: Sequence[int], ax: Axes | None = None) -> Axes:
    """Plot how many game pairs gave the first player 0, 0.5, 1, 1.5 and 2 points."""
    ax = style.prepare(ax, 2.8)
    bars = ax.bar(["0", "0.5", "1", "1.5", "2"], np.bincount(pairs, minlength=5), color=style.BLUE)
    ax.bar_label(bars, fontsize=style.FONT - 1)
    ax.margins(y=0.1)
    return style.label(ax, "points in a pair of games", "pairs")


def gains(rows: pd.DataFrame, ax: Axes | None = None, *, unit: str = "Elo", spec: str = "+z.0f") -> Axes:
    """Plot gains with their intervals, such as the Elo of matches at several node limits.

    `rows` needs the columns `name, gain, low, high`.
    """
    rows = pd.DataFrame(rows)
    ax = style.prepare_rows(ax, rows.name, pitch=0.4)
    shown = rows[["gain", "low", "high"]].astype(float).clip(-1000, 1000)
    ax.axvline(0, color=style.INK, linewidth=1)
    ax.hlines(range(len(rows)), shown.low, shown.high, color=style.BLUE, linewidth=1.8)
    ax.plot(shown.gain, range(len(rows)), "o", color=style.BLUE)
    for row, gain in enumerate(rows.gain):
        ax.text(1.02, row, format(gain, spec), va="center", fontsize=style.FONT, transform=ax.get_yaxis_transform())
    return style.label(ax, unit)
