"""Static exchange evaluation."""

from workbench.orderers.term import term
from workbench.orderers.views import Move, Node


@term
def see(node: Node, move: Move) -> int:
    """The static exchange evaluation (SEE) of the move, in centipawns. It is 0 or less for a quiet move."""
    return move.see


@see.at_least
def _reaches(node: Node, move: Move, threshold: int) -> bool:
    return move.see_at_least(threshold)
