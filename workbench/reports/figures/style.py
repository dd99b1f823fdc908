"""One style for every figure. It is applied axes by axes, so the user's own matplotlib settings stay as they are."""

import math
import textwrap
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike
from pandas import DataFrame

from workbench.rows import printable

# The first five are Okabe and Ito's, which stay apart under colour blindness. Markers repeat what colours say.
# There is no green and no red, since a report keeps those for its decision.
BLUE, ORANGE, PURPLE, SKY = "#0072B2", "#E69F00", "#CC79A7", "#56B4E9"
INK, GREY, FAINT = "#222222", "#777777", "#E6E6E6"
COLOURS = (BLUE, ORANGE, PURPLE, SKY, INK, "#8C510A", "#7B3FE4", "#B8B000", "#1B2A6B", "#9AA5B1", "#E3B9FF")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
# Paul Tol's muted colours, for rules and kinds of move, which must not pass for orderers.
PARTS = ("#332288", "#DDCC77", "#117733", "#CC6677", "#999933", "#882255", "#44AA99", "#BBBBBB")

WIDTH, HEIGHT, ROW = 5.2, 3.2, 0.3  # inches: narrow enough to be read on a phone
FONT = 10
LEGEND_LETTERS = 62  # that fit across a figure


def prepare(ax: Axes | None, height: float = HEIGHT, grid: str = "y") -> Axes:
    """Style the axes, or new ones. A figure that was made without a size gets the one that suits it."""
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(figsize=(WIDTH, height), layout="constrained")[1]
    elif ax.figure.get_label() == "unsized":
        ax.figure.set_size_inches(WIDTH, height)  # type: ignore[union-attr]
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(color=GREY, labelcolor=INK, labelsize=FONT)
    ax.set_axisbelow(True)
    ax.grid(False)
    if grid:
        ax.grid(True, axis=grid, color=FAINT)  # type: ignore[arg-type]
    return ax


def prepare_rows(
    ax: Axes | None, names: Iterable[object], pitch: float = ROW, margin: float = 1.1, width: int = 24
) -> Axes:
    """Axes with a named row for each name, the first on top."""
    labels = [literal(name, width, lines=2) for name in names]
    pitch = max(pitch, 0.38) if any("\n" in label for label in labels) else pitch
    ax = prepare(ax, margin + pitch * max(len(labels), 1.5), grid="x")
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(max(len(labels), 1) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    return ax


def literal(name: object, width: int = 24, lines: int = 1) -> str:
    """A user's text, cut in the middle to fit one line or two, and never read as a formula."""
    text = " ".join(printable(str(name)).split())
    room = width * lines
    if len(text) > room:
        text = f"{text[: room // 2 - 1]}…{text[-(room // 2) :]}"
    wrapped = textwrap.wrap(text, width)
    if len(wrapped) > lines:
        ends = [at for at in range(len(text) - width, width + 1) if text[at - 1] in " ._=-"]
        cut = max(ends, default=width)
        wrapped = [text[:cut], text[cut:]]
    return "\n".join(wrapped).replace("$", r"\$")


def series(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)], "markersize": 5}


def looks(names: Iterable[Any], order: Sequence[str] = ()) -> dict[Any, dict[str, Any]]:
    """Each orderer's colour and marker, by its place in `order` or else among the names. One not in `order` is grey."""
    names = list(dict.fromkeys(names))
    places = {name: place for place, name in enumerate(order or names)}
    return {name: series(places[name]) if name in places else series(0) | {"color": GREY} for name in names}


def colours(names: Iterable[Any], order: Sequence[str] = ()) -> list[str]:
    """A colour for each of these orderers, which are all different."""
    return [look["color"] for look in looks(names, order).values()]


def label(ax: Axes, x: str = "", y: str = "") -> Axes:
    ax.set_xlabel(x, color=INK, fontsize=FONT, loc="right")  # it can then run on under the rows' names
    ax.set_ylabel(y, color=INK, fontsize=FONT)
    return ax


def legend(ax: Axes, entries: dict[Any, Any]) -> None:
    """Above the axes, where it hides nothing. `entries` maps names to what was drawn."""
    names = [literal(name, 44) for name in entries]
    if names:
        widths = [len(name) + 5 for name in names]
        for rows in range(1, len(names) + 1):
            columns = math.ceil(len(names) / rows)
            if sum(map(max, np.array_split(widths, columns))) <= LEGEND_LETTERS:
                break
        place: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 1), "ncols": columns}
        spacing: dict[str, Any] = {"columnspacing": 1, "handlelength": 1.3, "handletextpad": 0.4, "borderaxespad": 0.1}
        ax.legend(entries.values(), names, frameon=False, fontsize=FONT - 1, labelcolor=INK, **place, **spacing)
        if ax.figure.get_label() == "unsized":
            ax.figure.set_figheight(ax.figure.get_figheight() + 0.18 * (rows - 1))  # type: ignore[union-attr]


def short_number(value: float, _position: int | None = None) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.4g}{letter}"
    return f"{value:.5g}"


def log_axis(ax: Axes, which: str, values: ArrayLike, margin: float = 0.07) -> tuple[float, float]:
    """A log scale that takes in these values, with plain numbers however narrow it is."""
    shown = np.asarray(values, float).ravel()
    shown = shown[np.isfinite(shown) & (shown > 0)]
    low, high = (shown.min(), shown.max()) if len(shown) else (1, 1)
    room = max((high / low) ** margin, 1.002 if high > low else 1.1)
    low = low / room
    high = high * room
    ax.set(**{f"{which}scale": "log", f"{which}lim": (low, high)})
    axis = getattr(ax, f"{which}axis")
    steps = (1, 2, 5) if high / low < 100 else (1, 3) if high / low < 2000 else (1,)
    narrow = MaxNLocator(6, steps=[1, 2, 5, 10])
    axis.set_major_locator(narrow if high / low < 5 else LogLocator(subs=steps, numticks=7))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(short_number))
    return low, high


def stacked(ax: Axes, table: DataFrame, fills: Sequence[Any]) -> dict[Hashable, BarContainer]:
    """A bar for each row of `table`, in a part and a fill for each column. Negative parts stack to the left."""
    right = np.zeros(len(table))
    left = np.zeros(len(table))
    bars = {}
    for name, colour in zip(table, fills, strict=False):
        sizes = table[name].to_numpy(float)
        starts = np.where(sizes < 0, left, right)
        bars[name] = ax.barh(range(len(table)), sizes, 0.7, starts, color=colour, edgecolor="white", linewidth=0.5)
        right = right + sizes.clip(min=0)
        left = left + sizes.clip(max=0)
    return bars


def note(ax: Axes, text: str) -> Axes:
    """Say why there is nothing to draw."""
    ax.text(0.5, 0.5, text, ha="center", va="center", color=GREY, fontsize=FONT, transform=ax.transAxes)
    ax.set_axis_off()
    return ax
