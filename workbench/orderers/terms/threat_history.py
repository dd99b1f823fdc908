"""The main history of 2026: by whether a move's squares are attacked, and taught at every moment."""

from workbench.kernel.compiler import inline
from workbench.kernel.constants import KING, MAX_EVALUATION
from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.term import term
from workbench.orderers.terms._memory import GRADED, nudge, penalty, reward
from workbench.orderers.views import Move, Node, Own
from workbench.parameters import Parameter

TEMPO = 30  # by which the evaluations before and after an idle move add up to more than 0


@inline
def _cell(side: int, origin: int, target: int, attacked: int) -> int:
    return (side << 2 | (attacked >> origin & 1) << 1 | attacked >> target & 1) << 12 | origin << 6 | target


@inline
def _teach(node: Node, move: Move, own: Own, amount: int) -> None:
    if not move.is_tactical:
        nudge(own, _cell(node.side, move.origin, move.target, node.threats(KING)), amount)


@inline
def _teach_previous(node: SearchNode, own: Own, amount: int) -> None:
    last = node.previous(1)
    if last.piece and not last.victim:
        nudge(own, _cell(node.side ^ 1, last.origin, last.target, node.parent_threats), amount)


@term(parameters={**GRADED, "evaluation": Parameter(10, 0, 60)}, memory={"scores": 8 * 64 * 64})
def threat_history(node: Node, move: Move, own: Own) -> int:
    """A quiet move's history, indexed by its origin and target squares and by which of the two the opponent attacks.

    `bonus` and `malus` are what a move gains or loses per ply of depth, up to `bonus_cap` and `malus_cap`. In the
    selective search, a move also gets `fail_low` percent of the bonus when the node after it fails low. There it also
    gains or loses `evaluation` points for each centipawn by which it raised or lowered the static evaluation.
    """
    return 0 if move.is_tactical else own.scores[_cell(node.side, move.origin, move.target, node.threats(KING))]


@threat_history.on_cutoff
def _reward(node: Node, move: Move, own: Own) -> None:
    _teach(node, move, own, reward(own, node.depth))


@threat_history.on_failure
def _punish(node: Node, move: Move, own: Own) -> None:
    _teach(node, move, own, penalty(own, node.depth))


@threat_history.on_table_cutoff
def _reward_stored(node: SearchNode, move: SearchMove, own: Own) -> None:
    _teach(node, move, own, reward(own, node.depth) // 2)


@threat_history.on_enter
def _judge_by_evaluation(node: SearchNode, own: Own) -> None:
    if min(node.static, node.parent.static) >= -MAX_EVALUATION:
        _teach_previous(node, own, own.evaluation * min(max(TEMPO - node.static - node.parent.static, -100), 100))


@threat_history.on_leave
def _judge_by_result(node: SearchNode, own: Own) -> None:
    if not node.has_best_move:
        _teach_previous(node, own, reward(own, node.depth) * own.fail_low // 100)
    elif node.score < node.beta:
        _teach(node, node.best_move, own, reward(own, node.depth))
