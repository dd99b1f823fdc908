"""History by pawn structure."""

from workbench.kernel.compiler import inline
from workbench.orderers.term import term
from workbench.orderers.terms._memory import HISTORY, NO_CELL, age, learn, piece_to
from workbench.orderers.views import Move, Node, Own

PAWN_STRUCTURES = 256


@inline
def _cell(node: Node, move: Move, own: Own) -> int:
    return NO_CELL if move.is_tactical else 768 * (node.pawn_key % PAWN_STRUCTURES) + piece_to(node, move)


@term(parameters=HISTORY, memory={"scores": PAWN_STRUCTURES * 768})
def pawn_history(node: Node, move: Move, own: Own) -> int:
    """A quiet move's history by piece and target square, kept separately for each pawn structure."""
    cell = _cell(node, move, own)
    return 0 if cell == NO_CELL else own.scores[cell]


@pawn_history.on_cutoff
def _reward(node: Node, move: Move, own: Own) -> None:
    learn(own, _cell(node, move, own), node.depth, True)


@pawn_history.on_failure
def _punish(node: Node, move: Move, own: Own) -> None:
    learn(own, _cell(node, move, own), node.depth, False)


@pawn_history.on_new_search
def _age(node: Node, own: Own) -> None:
    age(own)
