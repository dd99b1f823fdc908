"""Check extension."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule("extend", parameters={"loss": Parameter(0, 0, 1000)})
def check_extension(node: SearchNode, move: SearchMove, own: Own) -> int:
    """Extend a check by one ply, unless it loses more than `loss` centipawns by static exchange evaluation."""
    return move.gives_check and move.see_at_least(-own.loss)
