"""What was measured, in a sentence."""

from workbench.decisions.evidence import Evidence
from workbench.decisions.ladders import trend_sentence
from workbench.measure.estimates import Estimate


def _amount(cost: Estimate, unit: str) -> str:
    if cost.ratio == 1:
        return f"the same {unit}"
    sign = 1 if cost.ratio > 1 else -1
    fewer = "less" if unit == "time" else "fewer"
    amount = f"{abs(cost.ratio - 1):.1%} {'more' if sign > 0 else fewer} {unit}"
    if not (cost.low and cost.high):
        return amount
    low, high = sorted(100 * sign * (end - 1) for end in (cost.low, cost.high))
    return f"{amount} ({low:z.1f} to {high:z.1f})"


def cost_sentence(evidence: Evidence) -> str:
    if evidence.idle:
        return f"{evidence.name} had no effect at this size."
    if evidence.deeper:
        plies, low, high = evidence.deeper
        return f"{evidence.name} gets {plies:+z.2f} plies deeper ({low:+z.2f} to {high:+z.2f}) in the same nodes."
    if not evidence.cost:
        return ""
    time = f", and takes {evidence.slower:.2f} times as long" if evidence.slower else ""
    return f"{evidence.name} needs {_amount(evidence.cost, evidence.unit)}{time}."


def games_sentence(evidence: Evidence) -> str:
    games = evidence.games[-1]
    if games.stopped or games.outcome == "undecided":
        said = f"{evidence.name} scored {games}."
    elif games.outcome == "won":
        said = f"{evidence.name} won its match: {games}."
    elif games.elo < 0:
        said = f"{evidence.name} lost its match: {games}."
    else:
        said = f"{evidence.name} did not show the gain that was asked for: {games}."
    return f"{said} {trend_sentence(evidence.games)}" if len(evidence.games) > 1 else said


def faults_sentence(name: str, faults: int, evidence: Evidence) -> str:
    played = sum(games.games for games in evidence.games)
    return f"{name} lost {faults:,} of {played:,} games by a crash, a hang or an illegal move."
