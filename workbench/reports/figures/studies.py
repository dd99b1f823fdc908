"""Figures of a study: its trials, which are `Tuning.frame`, and its `summary`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from workbench.kernel.constants import PIECE_NAMES
from workbench.reports.figures import style
from workbench.reports.figures.paired import forest
from workbench.reports.figures.positions import MAX_VECTOR_POINTS
from workbench.reports.importance import importances

SHADES = LinearSegmentedColormap.from_list("shades", ["#FFFFFF", style.SKY])


def _held_out(ax: Axes, place: float, estimate: Mapping[str, Any], colour: str, marker: str) -> Any:
    if estimate["low"]:
        ax.vlines(place, estimate["low"], estimate["high"], color=colour, linewidth=1.5)
    return ax.plot(place, estimate["ratio"], marker, color=colour, markersize=6)[0]


def progress(trials: pd.DataFrame, summary: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """The best trial so far, on train and on validation, and at the end the winner on test."""
    ax, last = style.prepare(ax, 3.5), max(trials.number.max(), 1)
    done = trials[trials.state == "complete"]
    curve = pd.DataFrame(summary["curve"], columns=["trial", "ratio", "low", "high"]).astype(float)
    curve = pd.concat([curve, curve.tail(1).assign(trial=last)])
    best = done.train_ratio.where(done.value == done.value.cummin()).ffill()
    ax.axhline(1, color=style.INK, linewidth=1)
    ax.fill_between(curve.trial, curve.low, curve.high, step="post", color=style.ORANGE, alpha=0.2, linewidth=0)
    dots = {"color": style.GREY, "markersize": 4, "alpha": 0.6, "rasterized": len(done) > MAX_VECTOR_POINTS}
    entries = {
        "a trial": ax.plot(done.number, done.train_ratio, ".", **dots)[0],
        "train": ax.step([*done.number, last], [*best, *best[-1:]], where="post", color=style.BLUE)[0],
        "validation": ax.step(curve.trial, curve.ratio, "--", where="post", color=style.ORANGE)[0],
        "test": _held_out(ax, last * 1.12, summary["test"], style.GREEN, "s"),
    }
    ticks = [tick for tick in MaxNLocator(5, integer=True).tick_values(0, last) if 0 <= tick <= last]
    ax.set_xticks([*ticks, last * 1.12], [*(f"{tick:.0f}" for tick in ticks), "test"])
    ends = [summary["test"][key] or 1 for key in ("low", "ratio", "high")]
    style.log_axis(ax, "y", [1, *ends, *best, *curve.ratio, *curve.low, *curve.high, done.train_ratio.median()])
    style.legend(ax, entries)
    return style.label(ax, "trial", f"{summary['objective']} / the start's (log scale)")


def estimates(rows: pd.DataFrame, ax: Axes | None = None, *, unit: str = "nodes") -> Axes:
    """Any rows of `name, ratio, low, high, verdict`, such as a winner's on each set."""
    ax = forest(rows.astype({"low": float, "high": float}), rows.name, ax, "{:.3f}".format)
    return style.label(ax, f"{unit} / the start's (log scale)")


def importance(trials: pd.DataFrame, ax: Axes | None = None, *, top: int = 15) -> Axes:
    """The `top` parameters, by how much of the variance in the trials' ranks each explains alone."""
    shares = 100 * importances(trials)
    if not shares.any():
        return style.note(style.prepare(ax, 1.5), "No parameter explains more than chance would.")
    shown = shares[shares > 0].head(top)
    ax = style.prepare_rows(ax, [name.removeprefix("rule.") for name in shown.index], pitch=0.25, margin=0.9, width=30)
    bars = ax.barh(range(len(shown)), shown, 0.7, color=style.BLUE)
    ax.bar_label(bars, fmt="%.1f", padding=3, fontsize=style.FONT - 1)
    ax.margins(x=0.2)
    which = f"; the first {len(shown)} of {len(shares)} parameters" if len(shown) < len(shares) else ""
    return style.label(ax, f"variance explained (%){which}")


def capture_table(table: Any, ax: Axes | None = None, *, other: Any = None, changes: bool = False) -> Axes:
    """A capture table as a heat map: a row a victim, a column an attacker.

    `other` is a table whose colours should match; with `changes`, each cell also says how it differs from that.
    """
    ax, values = style.prepare(ax, 3.3, grid=""), np.asarray(table)
    others = values if other is None else np.asarray(other)
    low, high = min(values.min(), others.min()), max(values.max(), others.max())
    edges = [np.arange(size + 1) - 0.5 for size in values.shape[::-1]]
    ax.pcolormesh(*edges, values, cmap=SHADES, vmin=low, vmax=high, edgecolors="white", linewidth=1)
    for (row, column), value in np.ndenumerate(values):
        change = value - others[row, column] if changes else 0
        text = {"ha": "center", "va": "center", "color": style.INK}
        ax.text(column, row - 0.17 * bool(change), f"{value}", size=style.FONT, weight=700 if change else 400, **text)
        if change:
            ax.text(column, row + 0.24, f"{change:+}", size=style.FONT - 2, **text)
    ax.set_xticks(range(values.shape[1]), PIECE_NAMES[: values.shape[1]])
    ax.set_yticks(range(len(values)), PIECE_NAMES[: len(values)])
    ax.set_ylim(len(values) - 0.5, -0.5)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return style.label(ax, "attacker (a cell is the move's score)", "victim")
