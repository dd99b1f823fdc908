"""Aspiration."""

from workbench.orderers.search_views import SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule(
    "window",
    parameters={"depth": Parameter(4, 2, 12), "width": Parameter(20, 4, 100), "growth": Parameter(60, 10, 300)},
)
def aspiration(node: SearchNode, own: Own) -> int:
    """Aspiration windows: search the root with a narrow window around the previous iteration's score.

    The rule applies to iterations of at least `depth` plies. The window reaches `width` centipawns to either side, and
    that width grows by `growth` percent after each fail high or fail low.
    """
    width = own.width
    for _ in range(node.failures):
        width += width * own.growth // 100 + 1
    return width if node.depth >= own.depth else 0
