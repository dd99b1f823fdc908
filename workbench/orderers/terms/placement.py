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
    """A score for the rank that the piece moves to, counted from its own side of the board.

    Pawns use the table `pawn`, and other pieces the table `piece`. The defaults are those of the Rust crate
    chess-move-gen.
    """
    reached = (move.target ^ 56 * node.side) >> 3
    return own.pawn[reached] if move.piece == PAWN else own.piece[reached]


@term
def piece_square(node: Node, move: Move) -> int:
    """The moving piece's piece-square value on its target, minus its value on its origin."""
    return move.placement_gain
