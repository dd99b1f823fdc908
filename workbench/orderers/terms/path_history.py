"""The continuation histories of 2026: by the moves 1, 2, 4 and 6 plies ago, in one table."""

from workbench.kernel.compiler import inline
from workbench.kernel.constants import PAWN
from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.term import term
from workbench.orderers.terms._memory import GRADED, nudge, penalty, piece_to, reward
from workbench.orderers.views import Move, Node, Own

PLIES = (1, 2, 4, 6)


@inline
def _row(node: Node, plies: int, since: int) -> int:
    """Of the move `plies` before the one that was made `since` plies ago. No move has a row too."""
    earlier = node.previous(plies + since)
    return 768 * (448 * (plies & 1) + 64 * earlier.piece + earlier.target)


@inline
def _nudge_all(node: Node, own: Own, column: int, since: int, amount: int) -> None:
    for plies in PLIES:
        nudge(own, _row(node, plies, since) + column, amount if plies <= 2 else amount // 2)


@inline
def _teach(node: Node, move: Move, own: Own, amount: int) -> None:
    if not move.is_tactical:
        _nudge_all(node, own, piece_to(node, move), 0, amount)


@term(parameters=GRADED, memory={"scores": 2 * 448 * 768})
def path_history(node: Node, move: Move, own: Own) -> int:
    """The sum of a quiet move's continuation histories for 1 and 2 plies ago, plus half of those for 4 and 6 plies ago.

    `bonus` and `malus` are what a move gains or loses per ply of depth, up to `bonus_cap` and `malus_cap`. When a node
    of the selective search fails low, the move that led to it gets `fail_low` percent of the bonus.
    """
    if move.is_tactical:
        return 0
    column, scores = piece_to(node, move), own.scores
    older = scores[_row(node, 4, 0) + column] + scores[_row(node, 6, 0) + column]
    return scores[_row(node, 1, 0) + column] + scores[_row(node, 2, 0) + column] + (older >> 1)


@path_history.on_cutoff
def _reward(node: Node, move: Move, own: Own) -> None:
    _teach(node, move, own, reward(own, node.depth))


@path_history.on_failure
def _punish(node: Node, move: Move, own: Own) -> None:
    _teach(node, move, own, penalty(own, node.depth))


@path_history.on_research
def _judge_again(node: SearchNode, move: SearchMove, own: Own) -> None:
    _teach(node, move, own, reward(own, node.depth) if move.score > node.alpha else penalty(own, node.depth))


@path_history.on_leave
def _judge_by_result(node: SearchNode, own: Own) -> None:
    last = node.previous(1)
    if not node.has_best_move and last.piece and not last.victim:
        column = 64 * (6 * (node.side ^ 1) + last.piece - PAWN) + last.target
        _nudge_all(node, own, column, 1, reward(own, node.depth) * own.fail_low // 100)
    elif node.has_best_move and node.score < node.beta:
        _teach(node, node.best_move, own, reward(own, node.depth))
