"""Delta pruning."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule("horizon_skip", parameters={"margin": Parameter(150, 0, 600)})
def delta_pruning(node: SearchNode, move: SearchMove, own: Own) -> bool:
    """Past the horizon, skip a capture that stays below alpha even with `margin` on top of what it wins."""
    if node.in_check or move.promotion or move.gives_check:
        return False
    needed = node.alpha - node.static - own.margin
    return needed > 0 and not move.see_at_least(needed)
