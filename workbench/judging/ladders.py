"""Whether a gain grows, holds or fades with the size of the games."""

import math
from collections.abc import Mapping
from dataclasses import replace
from statistics import NormalDist

from workbench.judging.decision import Decision, decide
from workbench.judging.evidence import Evidence, Games

Z = NormalDist().inv_cdf(0.975)


def trend(ladder: Mapping[int, Games]) -> tuple[str, float, float]:
    """grows, holds, fades or unknown; and the Elo that a doubling of the nodes adds, with its margin of error."""
    rungs = [
        (math.log2(size), it.elo, (2 * Z / (it.high - it.low)) ** 2)
        for size, it in ladder.items()
        if it.high - it.low < math.inf
    ]
    if len(rungs) < 2:
        return "unknown", math.nan, math.nan
    middle = sum(weight * size for size, _, weight in rungs) / sum(weight for *_, weight in rungs)
    spread = sum(weight * (size - middle) ** 2 for size, _, weight in rungs)
    slope, margin = sum(weight * (size - middle) * elo for size, elo, weight in rungs) / spread, Z / math.sqrt(spread)
    if abs(slope) > margin:
        return "grows" if slope > 0 else "fades", slope, margin
    return "holds" if ladder[max(ladder)].low > 0 else "unknown", slope, margin


def decide_ladder(name: str, baseline: str, ladder: Mapping[int, Games]) -> Decision:
    """The largest games decide, since they are the nearest to real ones."""
    decision, (word, slope, margin) = decide(Evidence(name, baseline, games=ladder[max(ladder)])), trend(ladder)
    if len(ladder) == 1:
        return decision
    said = "These games do not show whether a gain grows, holds or fades" if word == "unknown" else f"The gain {word}"
    if word != "unknown" and all(it.low <= 0 for it in ladder.values()):
        said = f"No size shows a gain, and the score {'rises' if slope > 0 else 'falls'}"
    doubling = f": {slope:+z.0f} ± {margin:.0f} Elo for each doubling" if math.isfinite(slope) else ""
    return replace(decision, measured=f"{decision.measured} {said} with size{doubling}.")
