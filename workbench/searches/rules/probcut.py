"""ProbCut."""

from workbench.orderers.search_views import SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule(
    "exit", parameters={"depth": Parameter(5, 4, 12), "margin": Parameter(160, 0, 500), "reduction": Parameter(4, 2, 7)}
)
def probcut(node: SearchNode, own: Own) -> int | None:
    """ProbCut: fail high if a capture beats beta by `margin` in a shallow search.

    The rule applies from a remaining depth of `depth`. The position after the capture is searched to the node's depth
    minus `reduction`.
    """
    bar, depth = node.beta + own.margin, node.depth - own.reduction
    if node.depth < own.depth or (node.stored.depth > depth and node.stored.score < bar):
        return None
    for index in range(node.capture_count):
        move = node.capture(index)
        if move.see_at_least(bar - node.static) and node.score_after(move, 0, bar) >= bar:
            score = node.score_after(move, depth, bar)
            if score >= bar:
                return score
    return None
