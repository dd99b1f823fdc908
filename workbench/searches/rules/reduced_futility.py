"""Futility, by the reduced depth."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule
from workbench.searches.rules._late import reduced_depth


@search_rule(
    "skip", parameters={"depth": Parameter(8, 1, 12), "base": Parameter(110, 0, 400), "margin": Parameter(80, 0, 300)}
)
def reduced_futility(node: SearchNode, move: SearchMove, own: Own) -> bool:
    """Futility pruning by the depth left after late move reduction, so that later moves are skipped more readily.

    The constants mean the same as in `futility`, but an estimate of the move's reduced depth takes the place of the
    node's remaining depth.
    """
    if node.in_check or move.is_tactical:
        return False
    depth = reduced_depth(node, move)
    return depth <= own.depth and node.static + own.base + own.margin * depth <= node.alpha and not move.gives_check
