"""What games decide."""

import math

from workbench.decisions.evidence import Evidence, Games
from workbench.decisions.ladders import trend
from workbench.decisions.rulings import Action, Ruling
from workbench.decisions.wording import faults_sentence

MOST_PER_DOUBLING = 200  # Elo for twice the time: an upper bound, by which a difference in speed is doubted
PROOF_NODES = 20_000  # a move. Smaller games are a screen
CLEAR = 2  # standard errors


def _has_faults_of_its_own(games: Games) -> bool:
    """Whether the candidate has faults that it does not just share with the baseline."""
    if not games.baseline_faults:
        return games.faults > 0
    return games.faults - games.baseline_faults > CLEAR * math.sqrt(games.faults + games.baseline_faults)


def _by_faults(evidence: Evidence) -> Ruling | None:
    """The candidate's own faults count at any size. Faults that both sides have count only in the largest games."""
    for games in evidence.games:
        if _has_faults_of_its_own(games):
            return Ruling(Action.MEND, True, faults_sentence(games, evidence))
    games = evidence.games[-1]
    if games.faults:
        shared = "The cause is probably in code that both sides share."
        if games.nodes is None:
            shared = "The cause is probably in code that both sides share, or the time for a move is too short."
        return Ruling(Action.MEND, False, f"{faults_sentence(games, evidence)} {shared}", "mend both sides")
    if games.baseline_faults and games.outcome == "undecided" and not games.stopped:
        return Ruling(Action.MEND, False, faults_sentence(games, evidence), f"mend {evidence.baseline}")
    return None


def ruling_by_games(evidence: Evidence) -> Ruling:
    """The largest games decide, since they are the nearest to real ones."""
    if ruling := _by_faults(evidence):
        return ruling
    games = evidence.games[-1]
    if games.idle:
        alike = "The candidate changed nothing: in every pair of games, the two games were identical."
        return Ruling(Action.KEEP, False, f"{alike} A difference in speed alone shows only in games at equal time.")
    if games.stopped:
        return Ruling(
            Action.PLAY, False, "The match was stopped before its end, so it decides nothing.", "play more games"
        )
    if games.outcome == "undecided":
        more = f" About {games.needed:,} games in total would probably settle it." if games.needed else ""
        return Ruling(Action.PLAY, False, f"The result is not yet conclusive.{more}", "play more games")
    is_small = (games.nodes or PROOF_NODES) < PROOF_NODES
    screen = f"Games under {PROOF_NODES:,} nodes a move can mislead, so they are not a proof." if is_small else ""
    if games.outcome == "lost":
        return Ruling(Action.KEEP, games.elo < 0, screen)
    if is_small:
        return Ruling(Action.PLAY, False, screen, "play larger games")
    if trend(evidence.games).word == "fades":
        return Ruling(
            Action.PLAY, False, "A gain that fades can become a loss in still larger games.", "play larger games"
        )
    slowness = games.slowness or 0
    if slowness and games.low < MOST_PER_DOUBLING * math.log2(slowness):
        return Ruling(
            Action.PLAY, False, f"But it takes {slowness:.2f} times as long per move, so play the match at equal time."
        )
    return Ruling(Action.USE)
