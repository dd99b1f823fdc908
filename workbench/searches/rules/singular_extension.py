"""Singular extension."""

from workbench.kernel.constants import MAX_EVALUATION, UPPER
from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule(
    "extend", parameters={"depth": Parameter(6, 3, 12), "margin": Parameter(2, 0, 12), "slack": Parameter(3, 0, 6)}
)
def singular_extension(node: SearchNode, move: SearchMove, own: Own) -> int:
    """Singular extension: extend the hash move by one ply if, at half the depth, no other move comes near its score.

    The rule applies from a remaining depth of `depth`, if the transposition table's entry is at most `slack` plies
    shallower than that node. Every other move must score below the hash move's stored score by more than `margin`
    centipawns for each remaining ply.
    """
    if node.depth < own.depth or not move.is_hash_move:
        return 0
    stored = node.stored
    if stored.depth < max(node.depth - own.slack, 1) or stored.bound == UPPER or abs(stored.score) > MAX_EVALUATION:
        return 0
    bar = stored.score - own.margin * node.depth
    return node.score_without(move, (node.depth - 1) // 2, bar) < bar
