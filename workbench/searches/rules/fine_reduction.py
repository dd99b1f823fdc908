"""Late move reduction, in fractions of a ply."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule
from workbench.searches.rules._late import lateness


@search_rule(
    "reduce_finely",
    parameters={
        "base": Parameter(130, 0, 300),
        "growth": Parameter(42, 0, 120),
        "tactical": Parameter(130, 0, 300),
        "principal": Parameter(80, 0, 300),
        "cut_node": Parameter(130, 0, 300),
        "worsening": Parameter(60, 0, 200),
        "check": Parameter(90, 0, 300),
        "history": Parameter(11000, 2000, 30000),
    },
)
def fine_reduction(node: SearchNode, move: SearchMove, own: Own) -> int:
    """Late move reduction in fractions of a ply: search late moves less deeply, and promising ones more deeply.

    The constants mean the same as in `late_move_reduction`, but the result is not rounded, and may be negative.
    """
    if node.principal and move.number <= 2:
        return 0
    plies = own.base + own.growth * lateness(node, move) // 10_000 - 100 * move.history // own.history
    plies += own.cut_node * node.cut_node + own.worsening * (not node.improving) - own.principal * node.principal
    return plies - own.tactical * move.is_tactical - own.check * (node.in_check or move.gives_check)
