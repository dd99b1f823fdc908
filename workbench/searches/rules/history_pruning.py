"""History pruning."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule("skip", parameters={"depth": Parameter(4, 1, 8), "margin": Parameter(500, 0, 8000)})
def history_pruning(node: SearchNode, move: SearchMove, own: Own) -> bool:
    """History pruning: near the horizon, skip a quiet move whose history is strongly negative.

    The rule applies up to a remaining depth of `depth`. The history must be below zero by more than `margin` for each
    remaining ply.
    """
    return node.depth <= own.depth and not move.is_tactical and move.history < -own.margin * node.depth
