"""Deeper or shallower after a reduced search."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule("search_again", parameters={"deeper": Parameter(40, 0, 200), "shallower": Parameter(6, 0, 50)})
def do_deeper(node: SearchNode, move: SearchMove, own: Own) -> int:
    """A reduced move gets a ply more if it is far above the best so far, and a ply less if it is barely above."""
    lead = move.score - node.score
    return 1 if lead > own.deeper + 2 * node.depth else -1 if lead < own.shallower else 0
