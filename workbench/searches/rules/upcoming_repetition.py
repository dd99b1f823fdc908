"""Upcoming repetition."""

from workbench.kernel.constants import PAWN
from workbench.orderers.search_views import SearchNode
from workbench.searches.rule import search_rule


@search_rule("exit")
def upcoming_repetition(node: SearchNode) -> int | None:
    """Fail high with a draw score if beta is at most 0 and the side to move can repeat a position.

    The rule detects only the simplest repetition: the opponent has just moved a piece back to where it came from, and
    the side to move can do the same.
    """
    if node.beta > 0 or node.ply < 4:
        return None
    last, ours, first = node.previous(1), node.previous(2), node.previous(3)
    if last.origin != first.target or last.target != first.origin or last.victim or ours.victim or first.victim:
        return None
    if min(last.piece, ours.piece, first.piece) <= PAWN or node.piece_at(ours.origin):
        return None
    return 0 if node.attacks(ours.piece, ours.target) >> ours.origin & 1 else None
