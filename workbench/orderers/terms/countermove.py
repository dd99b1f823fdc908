"""The move that last refuted the opponent's move."""

from workbench.orderers.term import term
from workbench.orderers.terms._memory import ADMIT, admits
from workbench.orderers.views import Move, Node, Own


@term(parameters={"by_side": True, "admit": ADMIT}, memory={"replies": (2, 64, 64)})
def countermove(node: Node, move: Move, own: Own) -> int:
    """1 for the countermove: the move that last caused a cutoff in reply to the opponent's previous move.

    The previous move is indexed by its two squares. With `by_side`, White and Black have separate tables.
    """
    last = node.previous(1)
    return own.replies[node.side & own.by_side, last.origin, last.target] == move.code


@countermove.on_cutoff
def _remember(node: Node, move: Move, own: Own) -> None:
    last = node.previous(1)
    if last.piece and admits(own.admit, move):
        own.replies[node.side & own.by_side, last.origin, last.target] = move.code
