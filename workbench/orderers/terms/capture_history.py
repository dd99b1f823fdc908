"""History for captures and promotions."""

from workbench.kernel.compiler import inline
from workbench.orderers.term import term
from workbench.orderers.terms._memory import HISTORY, NO_CELL, age, learn, piece_to
from workbench.orderers.views import Move, Node, Own


@inline
def _cell(node: Node, move: Move, own: Own) -> int:
    return 6 * piece_to(node, move) + move.victim if move.is_tactical else NO_CELL


@term(parameters=HISTORY, memory={"scores": 768 * 6})
def capture_history(node: Node, move: Move, own: Own) -> int:
    """The history of a capture or promotion, by moving piece, target square and victim. A quiet move scores 0."""
    cell = _cell(node, move, own)
    return 0 if cell == NO_CELL else own.scores[cell]


@capture_history.on_cutoff
def _reward(node: Node, move: Move, own: Own) -> None:
    learn(own, _cell(node, move, own), node.depth, True)


@capture_history.on_failure
def _punish(node: Node, move: Move, own: Own) -> None:
    learn(own, _cell(node, move, own), node.depth, False)


@capture_history.on_new_search
def _age(node: Node, own: Own) -> None:
    age(own)
