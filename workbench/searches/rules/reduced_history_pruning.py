"""History pruning, by the reduced depth."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule
from workbench.searches.rules._late import reduced_depth


@search_rule("skip", parameters={"depth": Parameter(3, 0, 8), "margin": Parameter(3000, 0, 12000)})
def reduced_history_pruning(node: SearchNode, move: SearchMove, own: Own) -> bool:
    """History pruning: skip a quiet move with a strongly negative history, if its reduced search would be shallow.

    The estimated depth after late move reduction must be at most `depth`. The history must be below zero by more than
    `margin` for each remaining ply of the node.
    """
    return not move.is_tactical and reduced_depth(node, move) <= own.depth and move.history < -own.margin * node.depth
