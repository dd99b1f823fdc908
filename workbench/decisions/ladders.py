"""Whether a gain grows, holds or fades with the size of the games."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

from workbench.decisions.evidence import Games

Z = NormalDist().inv_cdf(0.975)


class Trend(NamedTuple):
    word: str  # grows, holds, fades or unknown
    slope: float = math.nan  # the Elo that a doubling of the nodes adds
    margin: float = math.nan


def trend(ladder: Sequence[Games]) -> Trend:
    """A line through the sizes' Elos, each weighted by its precision."""
    ladder = [games for games in ladder if not games.is_spoiled]
    rungs = [games for games in ladder if games.nodes and games.high - games.low < math.inf]
    if len(rungs) < 2:
        return Trend("fades" if len(ladder) > 1 and ladder[0].low > ladder[-1].high else "unknown")
    sizes = [math.log2(games.nodes or 1) for games in rungs]
    weights = [(2 * Z / (games.high - games.low)) ** 2 for games in rungs]
    middle = sum(weight * size for weight, size in zip(weights, sizes, strict=True)) / sum(weights)
    pulls = [weight * (size - middle) for weight, size in zip(weights, sizes, strict=True)]
    spread = sum(pull * (size - middle) for pull, size in zip(pulls, sizes, strict=True))
    slope = sum(pull * games.elo for pull, games in zip(pulls, rungs, strict=True)) / spread
    margin = Z / math.sqrt(spread)
    if abs(slope) > margin:
        return Trend("grows" if slope > 0 else "fades", slope, margin)
    return Trend("holds" if ladder[-1].low > 0 else "unknown", slope, margin)


def trend_sentence(ladder: Sequence[Games]) -> str:
    word, slope, margin = trend(ladder)
    if word == "unknown":
        said = "These games do not show whether a gain grows, holds or fades"
    elif all(games.low <= 0 for games in ladder):
        said = f"No size shows a gain, and the score {'rises' if word == 'grows' else 'falls'}"
    else:
        said = f"The gain {word}"
    doubling = (
        f": {slope:+z.0f} ± {margin:.0f} Elo for each doubling of the nodes a move" if math.isfinite(slope) else ""
    )
    return f"{said} as each move gets more search{doubling}."
