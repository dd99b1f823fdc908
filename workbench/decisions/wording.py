"""What was measured, in sentences.

A table gives a change with its sign, and a sentence gives it with "fewer" or "more". A sentence never has both.
"""

from collections.abc import Sequence

from workbench.decisions.evidence import Evidence, Games, NewValue
from workbench.decisions.ladders import trend_sentence
from workbench.measure.estimates import Estimate
from workbench.measure.paired import SearchTally
from workbench.rows import listed

MOST_CHANGES = 3  # that a sentence names


def depths_text(depths: Sequence[int]) -> str:
    is_a_run = len(depths) > 2 and list(depths) == list(range(depths[0], depths[-1] + 1))
    if is_a_run:
        return f"depths {depths[0]} to {depths[-1]}"
    return f"depth{'s' if len(depths) > 1 else ''} {listed(depths, 8)}"


def _change(ratio: float, unit: str) -> str:
    fewer = "less" if unit == "time" else "fewer"
    return f"{abs(ratio - 1):.1%} {'more' if ratio > 1 else fewer}"


def _interval(cost: Estimate, unit: str) -> str:
    if not (cost.low and cost.high):
        return ""
    if cost.verdict == "inconclusive":
        return f" (from {_change(cost.low, unit)} to {_change(cost.high, unit)})"
    least, most = sorted((cost.low, cost.high), key=lambda end: abs(end - 1))
    return f" ({abs(least - 1):.1%} to {_change(most, unit)})"


def amount(cost: Estimate, unit: str) -> str:
    if cost.ratio == 1:
        return f"the same {unit}"
    return f"{_change(cost.ratio, unit)} {unit}{_interval(cost, unit)}"


def times_as_long(time: Estimate) -> str:
    interval = f" ({time.low:.2f} to {time.high:.2f})" if time.low and time.high else ""
    return f"{time.ratio:.2f} times as long{interval}"


def _time_clause(evidence: Evidence) -> str:
    """Name a clear difference in time if it goes against the nodes, or if it could change the decision."""
    if evidence.slower:
        return f", {'but' if evidence.verdict == 'better' else 'and'} takes {times_as_long(evidence.slower)}"
    if evidence.quicker and evidence.verdict != "better":
        return f", but it is quicker: it takes {times_as_long(evidence.quicker)}"
    return ""


def _fading_sentence(evidence: Evidence) -> str:
    if not evidence.fading:
        return ""
    shallow = evidence.fading.shallow
    deep = evidence.fading.deep
    unit = evidence.unit
    return (
        f"The gain shrinks with depth, from {_change(shallow.ratio, unit)} at {depths_text(shallow.depths)} "
        f"to {_change(deep.ratio, unit)} at {depths_text(deep.depths)}."
    )


def cost_sentence(evidence: Evidence) -> str:
    name = evidence.name
    if evidence.idle:
        return f"{name} had no effect at this size."
    if evidence.deeper:
        plies, low, high = evidence.deeper
        return f"{name} gets {plies:+z.2f} plies deeper ({low:+z.2f} to {high:+z.2f}) in the same nodes."
    if not evidence.cost or evidence.is_cost_unknown:
        return ""
    where = f" at {depths_text(evidence.depths)}" if evidence.depths else ""
    if evidence.left_out:
        where += f", on the {evidence.cost.positions:,} positions that had no part in choosing either side"
    sentence = f"{name} needs {amount(evidence.cost, evidence.unit)}{where}{_time_clause(evidence)}."
    return f"{sentence} {_fading_sentence(evidence)}".strip()


def changes_sentence(changes: Sequence[NewValue]) -> str:
    words = [f"{change.name} from {change.before} to {change.after}" for change in changes]
    if len(words) > MOST_CHANGES + 1:
        words[MOST_CHANGES:] = [f"{len(words) - MOST_CHANGES:,} more values"]
    return f"It changes {listed(words)}."


def cut_off_sentence(evidence: Evidence) -> str:
    searches = evidence.searches
    if not (searches.cut_off or searches.baseline_cut_off):
        return ""
    of_all = f"of {searches.total:,} searches"
    if not searches.cut_off:
        facts = f"The node budget cut off {evidence.baseline} in {searches.baseline_cut_off:,} {of_all}."
    else:
        also = f", and {evidence.baseline} in {searches.baseline_cut_off:,}" if searches.baseline_cut_off else ""
        facts = f"{evidence.name} was cut off by its node budget in {searches.cut_off:,} {of_all}{also}."
    if evidence.is_cost_unknown:
        return f"{facts} The true counts of those searches would be higher, so the nodes cannot be compared."
    return f"{facts} So the true difference is even larger than the one measured."


def scores_sentence(searches: SearchTally) -> str:
    if not searches.scored:
        return ""
    return f"The score changed in {searches.scores_changed:,} of {searches.scored:,} searches."


def games_sentence(evidence: Evidence) -> str:
    games = evidence.games[-1]
    if games.is_spoiled:
        return f"{evidence.name} has no Elo from its match, since too many games were forfeited."
    if games.stopped or games.outcome == "undecided":
        said = f"{evidence.name} scored {games}."
    elif games.outcome == "won":
        said = f"{evidence.name} won its match: {games}."
    elif games.elo < 0:
        said = f"{evidence.name} lost its match: {games}."
    else:
        said = f"{evidence.name} did not show the gain that was asked for: {games}."
    return f"{said} {trend_sentence(evidence.games)}" if len(evidence.games) > 1 else said


def faults_sentence(games: Games, evidence: Evidence) -> str:
    return (
        f"{evidence.name} lost {games.faults:,} of {games.games:,} games at {games.limit} by {games.fault_text}, "
        f"and {evidence.baseline} lost {games.baseline_faults:,} in that way."
    )
