"""Reverse futility."""

from workbench.orderers.search_views import SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule(
    "exit",
    parameters={"depth": Parameter(5, 1, 12), "margin": Parameter(110, 0, 250), "improving": Parameter(60, 0, 200)},
)
def reverse_futility(node: SearchNode, own: Own) -> int | None:
    """Reverse futility pruning: near the horizon, fail high if the evaluation is far above beta.

    The rule applies up to a remaining depth of `depth`. The evaluation must be above beta by `margin` for each
    remaining ply. If the evaluation is improving, `improving` is taken off that total.
    """
    margin = own.margin * node.depth - own.improving * node.improving
    if node.depth <= own.depth and node.estimate - max(margin, 0) >= node.beta:
        return (node.estimate + node.beta) // 2
    return None
