"""Pieces that a lesser piece attacks."""

from workbench.kernel.compiler import inline
from workbench.kernel.constants import BISHOP, KING, PAWN, QUEEN
from workbench.orderers.term import term
from workbench.orderers.views import Move, Node, piece_value


@inline
def _at_risk(node: Node, piece: int, square: int) -> int:
    if not PAWN < piece < KING:
        return 0
    lesser = PAWN if piece <= BISHOP else piece - 1
    return piece_value(piece) if node.threats(lesser) >> square & 1 else 0


@term
def threat_left(node: Node, move: Move) -> int:
    """The moving piece's value, if it leaves a square that a less valuable enemy piece attacks; else 0."""
    return _at_risk(node, move.piece, move.origin)


@term
def threat_entered(node: Node, move: Move) -> int:
    """The moving piece's value, if it moves to a square that a less valuable enemy piece attacks; else 0."""
    return _at_risk(node, move.piece, move.target)


@term
def threat_made(node: Node, move: Move) -> int:
    """The value of the most valuable enemy piece that the moved piece threatens; else 0.

    An attacked piece counts as threatened if it is undefended, or worth over 50 centipawns more than the moved piece.
    """
    attacked = node.attacks(move.promotion or move.piece, move.target) & node.theirs
    for victim in range(QUEEN, 0, -1):
        found = attacked & node.pieces(victim)
        if found and (piece_value(victim) > piece_value(move.piece) + 50 or found & ~node.threats(KING)):
            return piece_value(victim)
    return 0
