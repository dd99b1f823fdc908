"""Correction history."""

from workbench.kernel.constants import MATE_BOUND, PAWN
from workbench.orderers.search_views import SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule

SLOTS, LIMIT = 8191, 1024  # a prime spreads bitboards well


@search_rule(
    "correct",
    parameters={"pawns": Parameter(80, 0, 300), "pieces": Parameter(60, 0, 300), "rate": Parameter(16, 1, 64)},
    memory={"errors": (3, 2, SLOTS)},
)
def correction_history(node: SearchNode, own: Own) -> int:
    """Correction history: adjust the static evaluation by its past error in positions with the same pawns or pieces.

    The errors are kept in three tables. One is indexed by the squares of all the pawns, and `pawns` is its weight. Each
    side also has a table that is indexed by the squares of its other pieces, and `pieces` is the weight of these two.
    `rate` is how fast the tables learn.
    """
    errors, pawns = own.errors, node.pieces(PAWN)
    by_pieces = (
        errors[1, node.side, (node.ours & ~pawns) % SLOTS] + errors[2, node.side, (node.theirs & ~pawns) % SLOTS]
    )
    return (own.pawns * errors[0, node.side, pawns % SLOTS] + own.pieces * by_pieces) // LIMIT


@correction_history.on_leave
def _learn(node: SearchNode, own: Own) -> None:
    error, pawns = node.score - node.static, node.pieces(PAWN)
    if node.in_check or abs(node.score) > MATE_BOUND or (node.has_best_move and node.best_move.is_tactical):
        return
    if (error > 0 and not node.has_best_move) or (error < 0 and node.score >= node.beta):
        return  # the score is only a bound, and says nothing this way
    bonus = min(max(error * node.depth * own.rate // 128, -LIMIT // 4), LIMIT // 4)
    for table, squares in enumerate((pawns, node.ours & ~pawns, node.theirs & ~pawns)):
        known = own.errors[table, node.side, squares % SLOTS]
        own.errors[table, node.side, squares % SLOTS] = known + bonus - known * abs(bonus) // LIMIT
