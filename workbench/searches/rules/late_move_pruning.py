"""Late move pruning."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule(
    "skip_quiets",
    parameters={"depth": Parameter(8, 1, 12), "base": Parameter(5, 0, 20), "growth": Parameter(100, 0, 400)},
)
def late_move_pruning(node: SearchNode, move: SearchMove, own: Own) -> bool:
    """Stop trying quiet moves after `base + growth * depth² / 100` moves; half as many unless improving."""
    allowed = (own.base + own.growth * node.depth * node.depth // 100) >> (0 if node.improving else 1)
    return node.depth <= own.depth and move.number > allowed and not node.in_check and not move.is_tactical
