"""Singular extension, from double and triple to negative."""

from workbench.kernel.constants import MAX_EVALUATION, UPPER
from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule(
    "extend",
    parameters={
        "depth": Parameter(6, 3, 12),
        "margin": Parameter(12, 0, 60),
        "double": Parameter(20, 0, 200),
        "triple": Parameter(120, 0, 400),
    },
)
def graded_extension(node: SearchNode, move: SearchMove, own: Own) -> int:
    """Singular extension by up to three plies: the further the hash move leads all others, the more it is extended.

    The rule applies from a remaining depth of `depth`. The other moves are searched to half the depth, against a
    threshold: the hash move's stored score, minus a tenth of `margin` for each remaining ply. If they all stay below
    the threshold, the hash move is extended by one ply. Outside PV nodes, it gets another ply if they all fall short by
    more than `double`, and a quiet hash move gets one more if they fall short by more than `triple`. If another move
    reaches the threshold, the hash move loses a ply, but only at a cut node or if its stored score is at least beta.
    """
    if node.depth < own.depth or not move.is_hash_move:
        return 0
    stored = node.stored
    if stored.depth < max(node.depth - 3, 1) or stored.bound == UPPER or abs(stored.score) > MAX_EVALUATION:
        return 0
    bar = stored.score - own.margin * node.depth // 10
    lead = bar - node.score_without(move, (node.depth - 1) // 2, bar)
    if lead <= 0:
        return -1 if stored.score >= node.beta or node.cut_node else 0
    return 1 if node.principal else 1 + (lead > own.double) + (lead > own.triple and not move.is_tactical)
