"""Where a move takes its piece."""

from workbench.kernel.constants import PAWN
from workbench.orderers.term import term
from workbench.orderers.views import Move, Node, Own
from workbench.parameters import Parameter

RANKS = (tuple("12345678"),)


@term(
    parameters={
        "piece": Parameter([0, 3, 4, 5, 6, 7, 8, 9], labels=RANKS),
        "pawn": Parameter([0, 0, 2, 3, 4, 10, 11, 0], labels=RANKS),
    }
)
def rank(node: Node, move: Move, own: Own) -> int:
    """A score for the rank reached, as the mover sees it. The defaults are those of the crate chess-move-gen.

    Pawns use the table `pawn`, and all other pieces use the table `piece`.
    """
    reached = (move.target ^ 56 * node.side) >> 3
    return own.pawn[reached] if move.piece == PAWN else own.piece[reached]


@term
def piece_square(node: Node, move: Move) -> int:
    """What the moving piece gains in the evaluation's piece-square tables."""
    return move.placement_gain
