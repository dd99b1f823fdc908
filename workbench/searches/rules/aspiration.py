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
    """Expect the last iteration's score, and widen the window by `growth` percent after each failure."""
    width = own.width
    for _ in range(node.failures):
        width += width * own.growth // 100 + 1
    return width if node.depth >= own.depth else 0
