"""Terms about the node, the same for all its moves. They let a rule apply to a part of the search."""

from workbench.orderers.term import term
from workbench.orderers.views import Node


@term
def depth(node: Node) -> int:
    """Plies left; 0 at the horizon and past it."""
    return node.depth


@term
def odd_depth(node: Node) -> int:
    """1 where the side to move has the last move before the horizon."""
    return node.depth & 1


@term
def ply(node: Node) -> int:
    """Plies from the root."""
    return node.ply


@term
def phase(node: Node) -> int:
    """Pieces left, with minor pieces 1, rooks 2 and queens 4: 24 at the start."""
    return node.phase


@term
def alpha(node: Node) -> int:
    """The window's lower end."""
    return node.alpha


@term
def beta(node: Node) -> int:
    """The window's upper end."""
    return node.beta


@term
def zero_window(node: Node) -> int:
    """1 where the only question is whether some move holds beta."""
    return node.beta - node.alpha == 1


@term
def cut_node(node: Node) -> int:
    """1 where a cutoff is expected: at every second zero-window node below the principal variation."""
    return node.cut_node


@term
def in_check(node: Node) -> int:
    """1 if the side to move is in check."""
    return node.in_check


@term
def has_hash_move(node: Node) -> int:
    """1 if the node's table entry holds a move."""
    return node.has_hash_move


@term
def static_eval(node: Node) -> int:
    """The evaluation, for the side to move."""
    return node.evaluation


@term
def surplus(node: Node) -> int:
    """The evaluation less beta."""
    return node.evaluation - node.beta


@term
def stored_surplus(node: Node) -> int:
    """The score in the node's table entry less beta; 0 without an entry."""
    stored = node.stored
    return stored.score - node.beta if stored.depth else 0
