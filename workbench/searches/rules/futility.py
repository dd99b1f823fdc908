"""Futility."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule(
    "skip", parameters={"depth": Parameter(7, 1, 12), "base": Parameter(60, 0, 400), "margin": Parameter(70, 0, 300)}
)
def futility(node: SearchNode, move: SearchMove, own: Own) -> bool:
    """Futility pruning: skip a quiet move that gives no check if the static evaluation is far below alpha.

    The rule applies up to a remaining depth of `depth`, and not in check. The evaluation must be below alpha by at
    least `base`, plus `margin` for each remaining ply.
    """
    hopeless = node.static + own.base + own.margin * node.depth <= node.alpha
    return hopeless and node.depth <= own.depth and not (node.in_check or move.is_tactical or move.gives_check)
