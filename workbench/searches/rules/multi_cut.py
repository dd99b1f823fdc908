"""Multi-cut."""

from workbench.kernel.constants import MATE_BOUND, UPPER
from workbench.orderers.search_views import SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule("exit", parameters={"depth": Parameter(6, 3, 12), "margin": Parameter(12, 0, 60)})
def multi_cut(node: SearchNode, own: Own) -> int | None:
    """Multi-cut: fail high if the hash move's stored score reaches beta, and a second move seems to reach beta too.

    The rule applies from a remaining depth of `depth`. The other moves are searched to half the depth, and one of them
    must reach a threshold: the stored score, minus a tenth of `margin` for each remaining ply. That threshold must be
    at least beta.
    """
    if node.depth < own.depth or not node.has_hash_move:
        return None
    stored = node.stored
    bar = stored.score - own.margin * node.depth // 10
    if stored.depth < node.depth - 3 or stored.bound == UPPER or bar < node.beta or stored.score > MATE_BOUND:
        return None
    return bar if node.score_without(node.hash_move, (node.depth - 1) // 2, bar) >= bar else None
