"""What the audit says of strength in games. Only in the search that its constants were fitted for does it say any."""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from workbench.measure import paired
from workbench.measure.paired import Estimate, Floats
from workbench.measure.strength import Work, cost_parts
from workbench.searches import search as searches

FITTED_FOR = "engine"
ELO_PER_LOG = 136  # that a search gains with e times the nodes
DOUBT = 0.27  # the model's own error, as a share of what nodes and misses each add to the estimate
# What results/calibration and results/screens found.
RECORD = "On unseen variants it called 5 of 6 clear results and got none wrong, but all were losses, in tiny games."
OUTSIDE = "The audit makes calls only in the bundled search `engine`. In real engines it has misled."


class Strength(NamedTuple):
    """The fields are `compare`'s columns. The Elo is at equal nodes."""

    strength: str
    elo: float
    elo_low: float = math.nan
    elo_high: float = math.nan
    timed_elo: float = math.nan  # at equal time
    strength_positions_needed: int | None = None


NO_CALL = Strength("unknown", math.nan)


def is_fitted(about: Mapping[str, Any]) -> bool:
    """Whether a searcher, by what it says of itself, has the very rules and evaluation of the fit."""
    fitted, own = searches.load(FITTED_FOR).document(), about.get("rules", {})
    return all(own.get(key) == fitted[key] for key in ("rules", "evaluation"))


def _margin(estimate: Estimate) -> float:
    return math.log(estimate.high / estimate.ratio) if estimate.high else math.inf


def pace_of(
    ours: Work,
    theirs: Work,
    seconds: Sequence[Floats],
    games: Sequence[Hashable],
    comparisons: int = 1,
    timed: int | None = None,
) -> Estimate:
    """Our time a node over theirs, from both sides' seconds in each position. `timed` games were really timed."""
    at_their_pace = seconds[1] * ours.nodes.sum(axis=0) / theirs.nodes.sum(axis=0).clip(min=1)
    return paired.ratio_of_totals(seconds[0], at_their_pace, games, comparisons, games=timed)


def judge(ours: Work, theirs: Work, pace: Estimate, games: Sequence[Hashable], comparisons: int = 1) -> Strength:
    """A call needs the same sign at equal nodes and at equal time, each beyond the sample's and the model's error."""
    nodes, misses = cost_parts(ours, theirs)
    effective = paired.estimate(nodes + misses, games, comparisons)
    cost = math.log(effective.ratio)
    if effective.low is None or pace.low is None:
        return Strength("unknown", -ELO_PER_LOG * cost)
    timed = cost + math.log(pace.ratio)
    doubt, error = DOUBT * math.hypot(nodes.mean(), misses.mean()), _margin(effective)
    margin, errors = math.hypot(error, doubt), {cost: error} | {timed: math.hypot(error, _margin(pace))}
    elo, low, high, timed_elo = (-ELO_PER_LOG * log for log in (cost, cost + margin, cost - margin, timed))
    found = Strength("unknown", elo, low, high, timed_elo)
    if cost * timed > 0 and min(map(abs, errors)) > doubt:
        wanting = max(own**2 / (log**2 - doubt**2) for log, own in errors.items())  # times the positions
        if wanting < 1:
            return found._replace(strength="stronger" if cost < 0 else "weaker")
        return found._replace(strength_positions_needed=math.ceil(2 * len(games) * wanting))  # four times out of five
    verdicts = {paired.estimate(part, games, comparisons).verdict for part in (nodes, misses)}
    pull_apart = {"better", "worse"} <= verdicts | {effective.verdict, pace.verdict}
    return found._replace(strength="trade-off") if pull_apart else found
