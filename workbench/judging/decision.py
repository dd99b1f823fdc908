"""The one place that says what a result means. The terminal, the reports and the exit status only read it."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from workbench.judging.evidence import Evidence, Games, elo_text
from workbench.judging.strength import RECORD, Strength
from workbench.matches.elo import MOST_PER_DOUBLING

PROOF_NODES = 20_000  # a move. Smaller games are a screen
SLOWER = 1.05  # a time a move that games at equal nodes should not pass over


class Action(StrEnum):
    USE = "use it"
    PLAY = "play a match"
    TEST = "test it on unseen positions"
    KEEP = "keep the original"


@dataclass(frozen=True)
class Decision:
    """What was measured, how far that can be trusted in this search, and what to do next.

    `basis` is the evidence that decided. `worse` says that it shows a loss, and is what `--fail-if-worse` reads.
    """

    action: Action
    basis: Literal["games", "audit", "nodes"]
    worse: bool
    measured: str
    trust: str
    advice: str  # the action, with the sides' names

    @property
    def reason(self) -> str:
        return f"{self.measured} {self.trust}".strip()

    def __str__(self) -> str:
        return f"{self.reason} Decision: {self.advice}."


Ruling = tuple[Action, bool, str]  # the action, whether a loss is shown, and the trust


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


def _by_games(games: Games) -> Ruling:
    if games.outcome == "undecided":
        more = f" About {games.needed:,} in all would." if games.needed else ""
        return Action.PLAY, False, f"These games do not decide it.{more}"
    size = games.limit.partition(" nodes")[0].replace(",", "")
    is_small = size.isdecimal() and int(size) < PROOF_NODES
    screen = f"Games under {PROOF_NODES:,} nodes a move are a screen, not a proof." if is_small else ""
    if games.outcome == "lost":
        return Action.KEEP, games.elo < 0, screen
    if (slowness := games.slowness or 0) > SLOWER and games.low < MOST_PER_DOUBLING * math.log2(slowness):
        return Action.PLAY, False, f"But it takes {slowness:.2f} times as long a move, so play it at equal time."
    return Action.USE, False, screen


def _by_audit(strength: Strength) -> Ruling:
    if math.isnan(strength.elo):
        return Action.PLAY, False, "The audit makes no call here, and a search that prunes can save by seeing less."
    guess = f"Its nodes and misses suggest {elo_text(strength.elo, strength.elo_low, strength.elo_high)}"
    if math.isfinite(strength.timed_elo):
        guess += f", and {strength.timed_elo:+z.0f} at equal time"
    if strength.strength == "weaker":
        return Action.KEEP, True, f"{guess}: it looks weaker. The audit is only a screen. {RECORD}"
    if strength.strength == "stronger":
        return Action.PLAY, False, f"{guess}: it looks stronger. The audit is only a screen. {RECORD}"
    return Action.PLAY, False, f"{guess}: that is no call."


def _by_nodes(evidence: Evidence) -> Ruling:
    verdict, dearer = evidence.cost.verdict if evidence.cost else "inconclusive", evidence.dearer_at
    worse = verdict == "worse" or bool(dearer)
    prunes = "A search that prunes can save by seeing less, so only games can say which is stronger."
    if not (evidence.exact or evidence.tuned):
        return Action.PLAY, worse, prunes
    if evidence.objection:
        return Action.KEEP, worse, evidence.objection
    if verdict == "worse":
        return Action.KEEP, True, ""
    if dearer:
        return Action.KEEP, True, f"It is clearly worse at depth {' and '.join(map(str, dearer))}."
    if verdict == "inconclusive":
        has_interval = evidence.cost and evidence.cost.low
        return Action.KEEP, False, "No gain is shown." if has_interval else "One game or position gives no interval."
    if not evidence.held_out:
        return Action.TEST, False, "These positions chose it, which flatters it."
    if not evidence.exact:
        return Action.PLAY, False, prunes
    if evidence.slower:
        return Action.PLAY, False, "Games at equal time can say whether the nodes are worth it."
    return Action.USE, False, "In an exact search, that settles it."


def decide(evidence: Evidence, as_tuned: bool = False) -> Decision:
    """Games decide where there are any; else the audit; else nodes. `as_tuned` names no side in the advice."""
    games, measured = evidence.games, _cost(evidence)
    basis: Literal["games", "audit", "nodes"]
    if games and not (games.outcome == "undecided" and evidence.exact and evidence.cost):
        basis, (action, worse, trust) = "games", _by_games(games)
        lost = "lost its match" if games.elo < 0 else "did not show the gain that was asked for"
        result = {"won": "won its match", "lost": lost, "undecided": "scored"}[games.outcome]
        measured = f"{evidence.name} {result}{'' if games.outcome == 'undecided' else ':'} {games}."
    elif evidence.idle and not evidence.exact:
        larger = "That does not make it worth 0: it may act only in a larger search, or with memory through each game."
        basis, (action, worse, trust) = "nodes", (Action.PLAY, False, larger)
    elif evidence.strength:
        basis, (action, worse, trust) = "audit", _by_audit(evidence.strength)
    else:
        basis, (action, worse, trust) = "audit" if evidence.unit == "effective nodes" else "nodes", _by_nodes(evidence)
        measured += f" Its match decided nothing: {games}." if games else ""
    named = {Action.USE: f"use {evidence.name}", Action.KEEP: f"keep {evidence.baseline}"}
    if games and games.outcome == "undecided":
        named[Action.PLAY] = "play more games"
    return Decision(
        action, basis, worse, measured, trust, action.value if as_tuned else named.get(action, action.value)
    )
