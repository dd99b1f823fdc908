"""The one place that says what a result means. The terminal, the reports and the exit status only read it."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

from workbench.decisions.evidence import Evidence
from workbench.decisions.ladders import trend
from workbench.decisions.wording import cost_sentence, faults_sentence, games_sentence

MOST_PER_DOUBLING = 200  # Elo for twice the time: an upper bound, by which a difference in speed is doubted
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


def _by_games(evidence: Evidence) -> Ruling:
    """The largest games decide, since they are the nearest to real ones."""
    games = evidence.games[-1]
    if faults := sum(match.faults for match in evidence.games):
        return Ruling(Action.MEND, True, faults_sentence(evidence.name, faults, evidence))
    if games.idle:
        alike = "It changed nothing: in every pair, both games were the same."
        return Ruling(Action.KEEP, False, f"{alike} A change of speed alone shows only at equal time.")
    if games.stopped:
        return Ruling(Action.PLAY, False, "It was stopped before its end, so it decides nothing.", "play more games")
    if games.outcome == "undecided":
        if faults := sum(match.baseline_faults for match in evidence.games):
            return Ruling(
                Action.MEND, False, faults_sentence(evidence.baseline, faults, evidence), f"mend {evidence.baseline}"
            )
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


def _without_games(evidence: Evidence) -> Ruling:
    """For a search of the user's own, which no match of ours can run."""
    if evidence.exact:
        return Ruling(Action.KEEP, False, "It takes longer all the same, and at equal scores only time counts.")
    trust = "Nodes decide only where the score is the same under every order. If that is so, declare the search exact."
    return Ruling(Action.PLAY, False, trust, "declare it exact, or make it a UCI engine and play a match")


def decide(evidence: Evidence, as_tuned: bool = False) -> Decision:
    """Games decide where there are any, and else nodes. `as_tuned` names no side in the advice.

    In an exact search, nodes keep their word against games that say nothing.
    """
    basis: Literal["games", "nodes"] = "nodes"
    ruling = _by_nodes(evidence)
    measured = cost_sentence(evidence)
    if ruling.action == Action.PLAY and not evidence.can_play:
        ruling = _without_games(evidence)
    if evidence.games:
        by_games = _by_games(evidence)
        if by_games.action == Action.PLAY and evidence.exact and ruling.action != Action.PLAY:
            measured += f" Its match decided nothing: {evidence.games[-1]}."
            measured += " It was stopped before its end." if evidence.games[-1].stopped else ""
        else:
            basis = "games"
            ruling = by_games
            measured = games_sentence(evidence)
    named = {
        Action.USE: f"use {evidence.name}",
        Action.KEEP: f"keep {evidence.baseline}",
        Action.MEND: f"mend {evidence.name}",
    }
    usual = ruling.action.value if as_tuned else named.get(ruling.action, ruling.action.value)
    return Decision(ruling.action, basis, ruling.worse, measured, ruling.trust, ruling.advice or usual)
