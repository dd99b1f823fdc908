"""Delta pruning."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule("horizon_skip", parameters={"margin": Parameter(150, 0, 600)})
def delta_pruning(node: SearchNode, move: SearchMove, own: Own) -> bool:
    """Delta pruning: in the quiescence search, skip a capture that cannot raise the score to alpha.

    A capture is skipped if the static evaluation, plus what the exchange wins, plus `margin`, is below alpha. Checks,
    promotions and moves out of check are never skipped.
    """
    if node.in_check or move.promotion or move.gives_check:
        return False
    needed = node.alpha - node.static - own.margin
    return needed > 0 and not move.see_at_least(needed)
