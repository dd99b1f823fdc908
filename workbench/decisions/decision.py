"""The one place that says what a result means. The terminal, the reports and the exit status only read it."""

from dataclasses import dataclass
from typing import Literal

from workbench.decisions.by_games import ruling_by_games
from workbench.decisions.by_nodes import ruling_by_nodes
from workbench.decisions.evidence import Evidence
from workbench.decisions.rulings import Action
from workbench.decisions.wording import changes_sentence, cost_sentence, games_sentence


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


def decide(evidence: Evidence, as_tuned: bool = False) -> Decision:
    """Games decide where there are any, and else nodes. `as_tuned` names no side in the advice.

    In an exact search, nodes keep their word against games that say nothing.
    """
    basis: Literal["games", "nodes"] = "nodes"
    ruling = ruling_by_nodes(evidence)
    measured = cost_sentence(evidence)
    if evidence.games:
        by_games = ruling_by_games(evidence)
        if by_games.action == Action.PLAY and evidence.exact and ruling.action != Action.PLAY:
            measured += f" Its match decided nothing: {evidence.games[-1]}."
            measured += " It was stopped before its end." if evidence.games[-1].stopped else ""
        else:
            basis = "games"
            ruling = by_games
            measured = games_sentence(evidence)
    if measured and evidence.changes:
        measured += f" {changes_sentence(evidence.changes)}"
    named = {
        Action.USE: f"use {evidence.name}",
        Action.KEEP: f"keep {evidence.baseline}",
        Action.MEND: f"mend {evidence.name}",
    }
    usual = ruling.action.value if as_tuned else named.get(ruling.action, ruling.action.value)
    return Decision(ruling.action, basis, ruling.worse, measured, ruling.trust, ruling.advice or usual)
