"""Static exchange evaluation."""

from workbench.orderers.term import term
from workbench.orderers.views import Move, Node


@term
def see(node: Node, move: Move) -> int:
    """What the exchange on the target square wins, in centipawns; 0 or less for a quiet move.

    This is the static exchange evaluation (SEE).
    """
    return move.see


@see.at_least
def _reaches(node: Node, move: Move, threshold: int) -> bool:
    return move.see_at_least(threshold)
