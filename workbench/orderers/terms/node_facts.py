"""Terms about the node, the same for all its moves. They let a rule apply to a part of the search."""

from workbench.orderers.term import term
from workbench.orderers.views import Node


@term
def depth(node: Node) -> int:
    """The remaining depth, in plies. It is 0 in the quiescence search."""
    return node.depth


@term
def odd_depth(node: Node) -> int:
    """1 if the remaining depth is odd, so that the side to move has the last move before the horizon."""
    return node.depth & 1


@term
def ply(node: Node) -> int:
    """The distance from the root, in plies."""
    return node.ply


@term
def phase(node: Node) -> int:
    """The game phase, 24 at the start: each minor piece on the board counts 1, each rook 2 and each queen 4."""
    return node.phase


@term
def alpha(node: Node) -> int:
    """The lower end of the search window."""
    return node.alpha


@term
def beta(node: Node) -> int:
    """The upper end of the search window."""
    return node.beta


@term
def zero_window(node: Node) -> int:
    """1 at a zero-window node, where the search only asks whether some move reaches beta."""
    return node.beta - node.alpha == 1


@term
def cut_node(node: Node) -> int:
    """1 at a cut node, which is a zero-window node that is expected to fail high.

    In a line that leaves the principal variation, the first node is a cut node, the second is not, and so on.
    """
    return node.cut_node


@term
def in_check(node: Node) -> int:
    """1 if the side to move is in check."""
    return node.in_check


@term
def has_hash_move(node: Node) -> int:
    """1 if the transposition table has a move for this node."""
    return node.has_hash_move


@term
def static_eval(node: Node) -> int:
    """The static evaluation, in centipawns for the side to move."""
    return node.evaluation


@term
def surplus(node: Node) -> int:
    """The static evaluation minus beta."""
    return node.evaluation - node.beta


@term
def stored_surplus(node: Node) -> int:
    """The node's score in the transposition table minus beta, or 0 if the node has no entry."""
    stored = node.stored
    return stored.score - node.beta if stored.depth else 0
