"""SEE pruning, by the reduced depth."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule
from workbench.searches.rules._late import reduced_depth


@search_rule("skip", parameters={"quiet": Parameter(20, 0, 100), "tactical": Parameter(90, 0, 300)})
def reduced_see_pruning(node: SearchNode, move: SearchMove, own: Own) -> bool:
    """Skip a move that loses too much by static exchange evaluation. A late quiet move is allowed to lose less.

    A capture or a promotion may lose `tactical` centipawns for each remaining ply. A quiet move may lose
    `quiet * (d + 1)²`, where `d` is its estimated depth after late move reduction.
    """
    depth = reduced_depth(node, move) + 1
    return not move.see_at_least(-own.tactical * node.depth if move.is_tactical else -own.quiet * depth * depth)
