"""What a move is."""

from workbench.kernel.constants import KNIGHT, PAWN, PIECE_NAMES, QUEEN
from workbench.orderers.term import term
from workbench.orderers.views import Move, Node, Own
from workbench.parameters import Parameter


@term
def tactical(node: Node, move: Move) -> int:
    """1 for a capture or a promotion."""
    return move.is_tactical


@term
def capture(node: Node, move: Move) -> int:
    """1 for a capture, en passant too."""
    return move.victim != 0


@term
def castling(node: Node, move: Move) -> int:
    """1 for castling."""
    return move.is_castling


@term
def promotion(node: Node, move: Move) -> int:
    """The type of the piece promoted to, from 2 for a knight to 5 for a queen; else 0."""
    return move.promotion


@term(parameters={"table": Parameter([320, 330, 500, 900], labels=(PIECE_NAMES[1:5],))})
def promotion_piece(node: Node, move: Move, own: Own) -> int:
    """The value in `table` for the piece that a pawn promotes to; else 0."""
    return own.table[move.promotion - KNIGHT] if move.promotion else 0


@term(parameters={"table": Parameter([1, 2, 3, 4, 5, 6], labels=(PIECE_NAMES,))})
def piece(node: Node, move: Move, own: Own) -> int:
    """The value in `table` for the moving piece: by default from 1 for a pawn to 6 for the king."""
    return own.table[move.piece - PAWN]


@term
def material_gain(node: Node, move: Move) -> int:
    """The value of the captured piece plus the gain from a promotion, in centipawns."""
    return move.material_gain


@term
def recapture(node: Node, move: Move) -> int:
    """1 for capturing the piece that has just made a capture."""
    last = node.previous(1)
    return last.victim != 0 and last.target == move.target


@term
def queen_trade(node: Node, move: Move) -> int:
    """1 for any capture of a queen. With a queen off the board, the move's subtree is smaller."""
    return move.victim == QUEEN


@term
def is_hash_move(node: Node, move: Move) -> int:
    """1 for the hash move, which the transposition table holds for this node."""
    return move.is_hash_move
