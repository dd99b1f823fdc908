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
    """The piece promoted to, from knight 2 to queen 5; else 0."""
    return move.promotion


@term(parameters={"table": Parameter([320, 330, 500, 900], labels=(PIECE_NAMES[1:5],))})
def promotion_piece(node: Node, move: Move, own: Own) -> int:
    """A score for the piece promoted to; else 0."""
    return own.table[move.promotion - KNIGHT] if move.promotion else 0


@term(parameters={"table": Parameter([1, 2, 3, 4, 5, 6], labels=(PIECE_NAMES,))})
def piece(node: Node, move: Move, own: Own) -> int:
    """A score for the moving piece: by default from pawn 1 to king 6."""
    return own.table[move.piece - PAWN]


@term
def material_gain(node: Node, move: Move) -> int:
    """The victim's value, plus what a promotion gains."""
    return move.material_gain


@term
def recapture(node: Node, move: Move) -> int:
    """1 for taking the piece that has just captured."""
    last = node.previous(1)
    return last.victim != 0 and last.target == move.target


@term
def queen_trade(node: Node, move: Move) -> int:
    """1 for taking a queen, which shrinks the tree below."""
    return move.victim == QUEEN


@term
def is_hash_move(node: Node, move: Move) -> int:
    """1 for the move in the node's table entry."""
    return move.is_hash_move
