"""Deeper or shallower after a reduced search."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule("search_again", parameters={"deeper": Parameter(40, 0, 200), "shallower": Parameter(6, 0, 50)})
def do_deeper(node: SearchNode, move: SearchMove, own: Own) -> int:
    """Re-search a reduced move one ply deeper if it beat the best score by far, and one ply less deep if only barely.

    The re-search is deeper if the move's lead over the best score so far is above `deeper` plus twice the remaining
    depth. It is shallower if that lead is below `shallower`.
    """
    lead = move.score - node.score
    return 1 if lead > own.deeper + 2 * node.depth else -1 if lead < own.shallower else 0
