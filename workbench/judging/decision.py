"""The one place that says what a result means. The terminal, the reports and the exit status only read it."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

from workbench.judging.evidence import Evidence
from workbench.judging.ladders import trend, trend_sentence
from workbench.matches.elo import MOST_PER_DOUBLING

PROOF_NODES = 20_000  # a move. Smaller games are a screen


class Action(StrEnum):
    USE = "use it"
    PLAY = "play a match"
    TEST = "test it on unseen positions"
    KEEP = "keep the original"
    MEND = "mend it"


@dataclass(frozen=True)
class Decision:
    """What was measured, how far that can be trusted in this search, and what to do next.

    `basis` is the evidence that decided. `worse` says that it shows a loss, and is what `--fail-if-worse` reads.
    """

    action: Action
    basis: Literal["games", "nodes"]
    worse: bool
    measured: str
    trust: str
    advice: str  # the action, with the sides' names

    @property
    def reason(self) -> str:
        return f"{self.measured} {self.trust}".strip()

    def __str__(self) -> str:
        return f"{self.reason} Decision: {self.advice}."


class Ruling(NamedTuple):
    action: Action
    worse: bool = False  # a loss is shown
    trust: str = ""
    advice: str = ""  # where it says more than the action does


def _cost(evidence: Evidence) -> str:
    if evidence.idle:
        return f"{evidence.name} had no effect at this size."
    if evidence.deeper:
        return "{} gets {:+z.2f} plies deeper ({:+z.2f} to {:+z.2f}) in the same nodes.".format(
            evidence.name, *evidence.deeper
        )
    if not (cost := evidence.cost):
        return ""
    more, less = "more", "less" if evidence.unit == "time" else "fewer"
    amount = f"{abs(cost.ratio - 1):.1%} {less if cost.ratio < 1 else more} {evidence.unit}"
    if cost.ratio == 1:
        amount = f"the same {evidence.unit}"
    elif cost.low and cost.high:
        low, high = sorted(100 * (end - 1) * math.copysign(1, cost.ratio - 1) for end in (cost.low, cost.high))
        amount += f" ({low:z.1f} to {high:z.1f})"
    time = f", and takes {evidence.slower:.2f} times as long" if evidence.slower else ""
    return f"{evidence.name} needs {amount}{time}."


def _faults(evidence: Evidence, side: int) -> str:
    """A sentence on the games that the candidate (0) or the baseline (1) lost by its faults, if there are any."""
    lost = sum(games.faults[side] for games in evidence.games)
    played = sum(games.games for games in evidence.games)
    name = evidence.baseline if side else evidence.name
    return f"{name} lost {lost:,} of {played:,} games by a crash, a hang or an illegal move." if lost else ""


def _by_games(evidence: Evidence) -> Ruling:
    """The largest games decide, since they are the nearest to real ones."""
    games = evidence.games[-1]
    if faults := _faults(evidence, 0):
        return Ruling(Action.MEND, True, faults)
    if games.stopped:
        return Ruling(Action.PLAY, False, "It was stopped before its end, so it decides nothing.", "play more games")
    if games.outcome == "undecided":
        if faults := _faults(evidence, 1):
            return Ruling(Action.MEND, False, faults, f"mend {evidence.baseline}")
        more = f" About {games.needed:,} in all would." if games.needed else ""
        return Ruling(Action.PLAY, False, f"These games do not decide it.{more}", "play more games")
    is_small = (games.nodes or PROOF_NODES) < PROOF_NODES
    screen = f"Games under {PROOF_NODES:,} nodes a move are a screen, not a proof." if is_small else ""
    if games.outcome == "lost":
        return Ruling(Action.KEEP, games.elo < 0, screen)
    if is_small:
        return Ruling(Action.PLAY, False, screen, "play larger games")
    if trend(evidence.games).word == "fades":
        return Ruling(Action.PLAY, False, "A gain that fades can end as a loss.", "play larger games")
    slowness = games.slowness or 0
    if slowness and games.low < MOST_PER_DOUBLING * math.log2(slowness):
        return Ruling(
            Action.PLAY, False, f"But it takes {slowness:.2f} times as long a move, so play it at equal time."
        )
    return Ruling(Action.USE)


def _by_nodes(evidence: Evidence) -> Ruling:
    if evidence.idle and not evidence.exact:
        larger = "That does not make it worth 0: it may act only in a larger search, or with memory through each game."
        return Ruling(Action.PLAY, False, larger)
    prunes = "A search that prunes can save by seeing less, so only games can say which is stronger."
    if not (evidence.exact or evidence.tuned):
        return Ruling(Action.PLAY, False, prunes)
    verdict = evidence.cost.verdict if evidence.cost else "inconclusive"
    worse = evidence.exact and (verdict == "worse" or bool(evidence.dearer_at))
    if evidence.objection:
        return Ruling(Action.KEEP, worse, evidence.objection)
    if verdict == "worse":
        return Ruling(Action.KEEP, worse)
    if evidence.dearer_at:
        return Ruling(Action.KEEP, worse, f"It is clearly worse at depth {' and '.join(map(str, evidence.dearer_at))}.")
    if verdict == "inconclusive":
        has_interval = evidence.cost and evidence.cost.low
        return Ruling(
            Action.KEEP, False, "No gain is shown." if has_interval else "One game or position gives no interval."
        )
    if not evidence.held_out:
        return Ruling(Action.TEST, False, "These positions chose it, which flatters it.")
    if not evidence.exact:
        return Ruling(Action.PLAY, False, prunes)
    if evidence.slower:
        return Ruling(Action.PLAY, False, "Games at equal time can say whether the nodes are worth it.")
    return Ruling(Action.USE, False, "In an exact search, that settles it.")


def _played(evidence: Evidence) -> str:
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


def decide(evidence: Evidence, as_tuned: bool = False) -> Decision:
    """Games decide where there are any, and else nodes. `as_tuned` names no side in the advice.

    In an exact search, nodes keep their word against games that say nothing.
    """
    basis: Literal["games", "nodes"] = "nodes"
    ruling = _by_nodes(evidence)
    measured = _cost(evidence)
    if evidence.games:
        by_games = _by_games(evidence)
        if by_games.action == Action.PLAY and evidence.exact and ruling.action != Action.PLAY:
            measured += f" Its match decided nothing: {evidence.games[-1]}."
            measured += " It was stopped before its end." if evidence.games[-1].stopped else ""
        else:
            basis = "games"
            ruling = by_games
            measured = _played(evidence)
    named = {
        Action.USE: f"use {evidence.name}",
        Action.KEEP: f"keep {evidence.baseline}",
        Action.MEND: f"mend {evidence.name}",
    }
    usual = ruling.action.value if as_tuned else named.get(ruling.action, ruling.action.value)
    return Decision(ruling.action, basis, ruling.worse, measured, ruling.trust, ruling.advice or usual)
