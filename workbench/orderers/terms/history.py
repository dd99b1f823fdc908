"""The history heuristic: a running score of the moves that caused cutoffs."""

from workbench.kernel.compiler import inline
from workbench.orderers.term import term
from workbench.orderers.terms._memory import ADMIT, HISTORY, NO_CELL, admits, age, learn, piece_to
from workbench.orderers.views import Move, Node, Own
from workbench.parameters import LIMIT, Parameter, one_of

SIDE_FROM_TO, FROM_TO, PIECE_TO = range(3)

CLASSIC = HISTORY | {
    "update": one_of("capped", "bounded"),
    "limit": Parameter(1_000_000, 1, LIMIT),
    "bonus_square": Parameter(1, 0, 10_000),
    "bonus_linear": Parameter(0, 0, 100_000),
    "penalty": Parameter(0, 0, 1000),
}


@inline
def _cell(node: Node, move: Move, index: int) -> int:
    if index == PIECE_TO:
        return piece_to(node, move)
    return (node.side if index == SIDE_FROM_TO else 0) << 12 | move.origin << 6 | move.target


@term(
    parameters={"index": one_of("side-from-to", "from-to", "piece-to"), "admit": ADMIT, **CLASSIC},
    memory={"scores": 2 * 64 * 64},
)
def history(node: Node, move: Move, own: Own) -> int:
    """The history heuristic: a score that grows whenever the move causes a cutoff, by default by depth squared.

    `index` says what the table is indexed by: `side-from-to`, `from-to` or `piece-to`.
    """
    return own.scores[_cell(node, move, own.index)]


@inline
def _learning_cell(node: Node, move: Move, own: Own) -> int:
    return _cell(node, move, own.index) if admits(own.admit, move) else NO_CELL


@history.on_cutoff
def _reward(node: Node, move: Move, own: Own) -> None:
    learn(own, _learning_cell(node, move, own), node.depth, True)


@history.on_failure
def _punish(node: Node, move: Move, own: Own) -> None:
    learn(own, _learning_cell(node, move, own), node.depth, False)


@history.on_new_search
def _age(node: Node, own: Own) -> None:
    age(own)
