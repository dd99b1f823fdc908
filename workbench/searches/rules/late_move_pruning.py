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
    """Late move pruning: skip a node's remaining quiet moves once enough moves have been tried.

    The number of moves allowed is `base + growth * d² / 100` at a remaining depth of `d`, or half of that if the
    evaluation is not improving. The rule applies up to a remaining depth of `depth`, and not in check.
    """
    allowed = (own.base + own.growth * node.depth * node.depth // 100) >> (0 if node.improving else 1)
    return node.depth <= own.depth and move.number > allowed and not node.in_check and not move.is_tactical
