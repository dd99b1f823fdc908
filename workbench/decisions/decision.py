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
    """The conclusion of a comparison, a study, a training or a match, which its result has as `decision`.

    A decision says what was measured, how far that can be trusted, and what to do next. `str(decision)` gives all
    three as the sentences that end the command's output.
    """

    action: Action  # what to do next, as a fixed phrase such as "use it", "play a match" or "keep the original"
    basis: Literal["games", "nodes"]  # the kind of evidence that decided: "games" or "nodes"
    worse: bool  # whether the evidence shows that a candidate is worse. If so, `--fail-if-worse` exits with status 1
    measured: str  # the sentences that say what was measured
    trust: str  # the sentences that say how far the measurement can be trusted
    advice: str  # the action as it is printed, which may name a side or be more specific, as in "use classical"

    @property
    def reason(self) -> str:
        """The reason for the advice: `measured`, followed by `trust`."""
        return f"{self.measured} {self.trust}".strip()

    def __str__(self) -> str:
        return f"{self.reason} Decision: {self.advice}."


def decide(evidence: Evidence, as_tuned: bool = False) -> Decision:
    """Games decide where there are any, and else nodes. `as_tuned` names no side in the advice.

    In an exact search, the nodes still decide if the games are inconclusive.
    """
    basis: Literal["games", "nodes"] = "nodes"
    ruling = ruling_by_nodes(evidence)
    measured = cost_sentence(evidence)
    if evidence.games:
        by_games = ruling_by_games(evidence)
        if by_games.action == Action.PLAY and evidence.exact and ruling.action != Action.PLAY:
            measured += f" Its match was inconclusive: {evidence.games[-1]}."
            measured += " The match was stopped before its end." if evidence.games[-1].stopped else ""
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
