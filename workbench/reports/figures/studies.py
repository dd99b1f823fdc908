"""Figures of a study: its trials, which are `Tuning.frame`, and its `summary`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from workbench.kernel.constants import PIECE_NAMES
from workbench.reports.figures import style
from workbench.reports.figures.paired import forest, in_percent
from workbench.reports.figures.positions import MAX_VECTOR_POINTS
from workbench.reports.importance import importances

MAX_PATHS = 7
SHADES = LinearSegmentedColormap.from_list("shades", ["#FFFFFF", style.SKY])
WINNER = {"train": (1.1, style.BLUE, "o"), "validation": (1.16, style.ORANGE, "^"), "test": (1.22, style.PURPLE, "s")}


def _paths(steps: pd.DataFrame, summary: Mapping[str, Any], ax: Axes | None) -> Axes:
    """The values that moved furthest, each within its range."""
    ax, values = style.prepare(ax, 3.5), steps.iloc[:, 2:-2]  # between `lead` and `state`
    shares = {
        row["name"]: 100 * (values[column] - row["low"]) / ((row["high"] or 0) - (row["low"] or 0) or 1)
        for row, column in zip(summary["parameters"], values, strict=True)
    }
    furthest = sorted(shares, key=lambda name: -abs(shares[name].iloc[-1] - shares[name].iloc[0]))
    lines = {
        name: ax.plot(2 * steps.number, shares[name], markevery=max(len(steps) // 8, 1), **style.series(index))[0]
        for index, name in enumerate(furthest[:MAX_PATHS])
    }
    ax.set_ylim(-2, 102)
    style.legend(ax, lines)
    which = f"; the {len(lines)} of {len(shares)} values that moved furthest" * (len(lines) < len(shares))
    return style.label(ax, f"games{which}", "value, within its range (%)")


def progress(trials: pd.DataFrame, summary: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Plot a study's progress, from `Tuning.frame` and `Tuning.summary`.

    The figure shows the best trial so far on the training positions, its checks on the validation positions, and at the
    end the winner's ratio on each set. For a study that tunes by games, it shows how each parameter's value moved
    instead.
    """
    if summary["objective"] == "games":
        return _paths(trials, summary, ax)
    ax = style.prepare(ax, 3.5)
    last = max(trials.number.max(), 1)
    done = trials[trials.state == "complete"]
    curve = pd.DataFrame(summary["curve"], columns=["trial", "ratio", "low", "high"]).astype(float)
    best = done.train_ratio.where(done.value == done.value.cummin()).ffill()
    ax.axhline(1, color=style.INK, linewidth=1)
    ax.axvline(last * 1.04, color=style.GREY, linewidth=0.8, linestyle=":")
    ax.fill_between(curve.trial, curve.low, curve.high, color=style.ORANGE, alpha=0.2, linewidth=0)
    ax.plot(curve.trial, curve.ratio, "^--", color=style.ORANGE, markersize=4 if len(curve) < 40 else 0)
    ax.step([*done.number, last], [*best, *best[-1:]], where="post", color=style.BLUE)
    dots: dict[str, Any] = {
        "color": style.GREY,
        "markersize": 4,
        "alpha": 0.6,
        "rasterized": len(done) > MAX_VECTOR_POINTS,
    }
    entries = {"a trial": ax.plot(done.number, done.train_ratio, ".", zorder=1, **dots)[0]}
    band = np.clip([*curve.low, *curve.high], curve.ratio.min() * 0.9, curve.ratio.max() * 1.1)
    shown = [1, *best, *curve.ratio, *band, done.train_ratio.median()]
    for name, (place, colour, marker) in WINNER.items():
        figures: Any = summary.get(name)
        ratio, low, high = (figures[key] or figures["ratio"] for key in ("ratio", "low", "high"))
        ax.vlines(last * place, low, high, color=colour, linewidth=1.5)
        entries[name] = ax.plot(last * place, ratio, marker, color=colour, markersize=6)[0]
        shown += [max(low, ratio / 2), min(high, ratio * 2)]
    ticks = [
        tick for tick in MaxNLocator(5, steps=[1, 2, 5, 10], integer=True).tick_values(0, last) if 0 <= tick <= last
    ]
    ax.set_xticks([*ticks, last * 1.16], [*(f"{tick:.0f}" for tick in ticks), "winner"])
    style.log_axis(ax, "y", shown)
    style.legend(ax, entries)
    style.label(ax, y=f"{summary['objective']} relative to the start (log scale)")
    ax.set_xlabel("trial", loc="center")
    return ax


def estimates(rows: pd.DataFrame, ax: Axes | None = None, *, unit: str = "nodes") -> Axes:
    """Plot ratios with their intervals as changes in percent, such as a winner's ratio on each set of positions.

    `rows` needs the columns `name, ratio, low, high, verdict`.
    """
    rows = pd.DataFrame(rows).astype({"low": float, "high": float})
    ax = forest(rows, rows.name, [style.BLUE] * len(rows), ax, lambda ratio: f"{ratio - 1:+z.1%}")
    return style.label(in_percent(ax), f"change in {unit} (log scale)")


def front(trials: pd.DataFrame, checked: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Plot time against nodes for a study with both objectives: every trial, and the Pareto front.

    Pass `summary["finalists"]` as `checked`. These are the trials on the front, and each is drawn twice: with its
    result on the training set, and with its result on the validation set.
    """
    ax = style.prepare(ax, 3.5, grid="both")
    checked = pd.DataFrame(checked)
    ax.axhline(1, color=style.INK, linewidth=1)
    ax.axvline(1, color=style.INK, linewidth=1)
    for row in checked.itertuples():
        ax.plot([row.train, row.ratio], [row.train_time, row.time_ratio], color=style.GREY, linewidth=0.8)
    entries = {
        "a trial": ax.plot(trials.value, trials.time, ".", color=style.GREY, alpha=0.6)[0],
        "the front on train": ax.plot(checked.train, checked.train_time, "o", color=style.BLUE)[0],
        "on validation": ax.plot(checked.ratio, checked.time_ratio, "^", color=style.ORANGE)[0],
    }
    style.legend(ax, entries)
    return style.label(ax, "nodes relative to the start", "time relative to the start")


def paths(rows: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Plot how the values of an unfinished study have changed, each as a percentage of its starting value.

    The first column of `rows` is the x axis, and each other column is a value.
    """
    ax = style.prepare(ax, 3.5)
    (steps, *names) = rows.columns
    changes = 100 * (rows[names] - rows[names].iloc[0]) / rows[names].iloc[0].abs().replace(0, 1)
    furthest = changes.iloc[-1].abs().nlargest(MAX_PATHS).index
    look: dict[str, Any] = {"markevery": max(len(rows) // 8, 1)}
    style.legend(
        ax,
        {name: ax.plot(rows[steps], changes[name], **look, **style.series(at))[0] for at, name in enumerate(furthest)},
    )
    return style.label(ax, steps, "change from the start (%)")


def importance(trials: pd.DataFrame, ax: Axes | None = None, *, top: int = 15) -> Axes:
    """Plot the `top` most important parameters of a study, from `Tuning.frame`.

    A parameter's importance is the share of the variance in the trials' ranks that it explains on its own.
    """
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


def capture_table(
    table: ArrayLike, ax: Axes | None = None, *, other: ArrayLike | None = None, changes: bool = False
) -> Axes:
    """Plot a table of capture scores as a heat map, with a row for each victim and a column for each attacker.

    `other` is a second table, with which the colour scale is shared. With `changes`, each cell also shows how it
    differs from `other`.
    """
    ax = style.prepare(ax, 3.3, grid="")
    values = np.asarray(table)
    others = values if other is None else np.asarray(other)
    low = min(values.min(), others.min())
    high = max(values.max(), others.max())
    edges = [np.arange(size + 1) - 0.5 for size in values.shape[::-1]]
    ax.pcolormesh(*edges, values, cmap=SHADES, vmin=low, vmax=high, edgecolors="white", linewidth=1)
    for (row, column), value in np.ndenumerate(values):
        change = value - others[row, column] if changes else 0
        text: dict[str, Any] = {"ha": "center", "va": "center", "color": style.INK}
        ax.text(column, row - 0.17 * bool(change), f"{value}", size=style.FONT, weight=700 if change else 400, **text)
        if change:
            ax.text(column, row + 0.24, f"{change:+}", size=style.FONT - 2, **text)
    ax.set_xticks(range(values.shape[1]), PIECE_NAMES[: values.shape[1]])
    ax.set_yticks(range(len(values)), PIECE_NAMES[: len(values)])
    ax.set_ylim(len(values) - 0.5, -0.5)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return style.label(ax, "attacker (a cell is the move's score)", "victim")
