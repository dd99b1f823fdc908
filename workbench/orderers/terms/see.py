"""Static exchange evaluation."""

from workbench.orderers.term import term
from workbench.orderers.views import Move, Node


@term
def see(node: Node, move: Move) -> int:
    """The static exchange evaluation (SEE) of the move, in centipawns.

    A quiet move scores 0, or below 0 if the opponent can win material on its target square.
    """
    return move.see


@see.at_least
def _reaches(node: Node, move: Move, threshold: int) -> bool:
    return move.see_at_least(threshold)
