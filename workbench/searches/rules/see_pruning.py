"""See pruning."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule(
    "skip",
    parameters={"depth": Parameter(8, 1, 12), "quiet": Parameter(100, 0, 200), "tactical": Parameter(200, 0, 300)},
)
def see_pruning(node: SearchNode, move: SearchMove, own: Own) -> bool:
    """Skip a move that loses too much material by static exchange evaluation, given the remaining depth.

    For each remaining ply, a quiet move may lose `quiet` centipawns, and a capture or a promotion may lose `tactical`.
    The rule applies up to a remaining depth of `depth`.
    """
    allowed = (own.tactical if move.is_tactical else own.quiet) * node.depth
    return node.depth <= own.depth and not move.see_at_least(-allowed)
