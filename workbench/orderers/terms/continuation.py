"""History by an earlier move on the path."""

from workbench.kernel.compiler import inline
from workbench.kernel.constants import PAWN
from workbench.orderers.term import term
from workbench.orderers.terms._memory import HISTORY, NO_CELL, age, learn, piece_to
from workbench.orderers.views import Move, Node, Own
from workbench.parameters import Parameter


@inline
def _cell(node: Node, move: Move, own: Own) -> int:
    earlier = node.previous(own.plies)
    if move.is_tactical or not earlier.piece:
        return NO_CELL
    return 768 * (64 * (earlier.piece - PAWN) + earlier.target) + piece_to(node, move)


@term(parameters={"plies": Parameter(1, 1, 8), **HISTORY}, memory={"scores": 384 * 768})
def continuation(node: Node, move: Move, own: Own) -> int:
    """Continuation history: a quiet move's history after the move that was made `plies` plies ago.

    Both moves are indexed by piece and target square. With `plies` = 1, the earlier move is the opponent's last.
    """
    cell = _cell(node, move, own)
    return 0 if cell == NO_CELL else own.scores[cell]


@continuation.on_cutoff
def _reward(node: Node, move: Move, own: Own) -> None:
    learn(own, _cell(node, move, own), node.depth, True)


@continuation.on_failure
def _punish(node: Node, move: Move, own: Own) -> None:
    learn(own, _cell(node, move, own), node.depth, False)


@continuation.on_new_search
def _age(node: Node, own: Own) -> None:
    age(own)
