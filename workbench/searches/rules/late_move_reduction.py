"""Late move reduction."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule
from workbench.searches.rules._late import lateness


@search_rule(
    "reduce",
    parameters={
        "depth": Parameter(2, 2, 6),
        "base": Parameter(60, 0, 250),
        "growth": Parameter(45, 0, 120),
        "tactical": Parameter(200, 0, 300),
        "principal": Parameter(100, 0, 300),
        "cut_node": Parameter(100, 0, 300),
        "worsening": Parameter(50, 0, 200),
        "check": Parameter(100, 0, 300),
        "history": Parameter(6000, 500, 30000),
    },
)
def late_move_reduction(node: SearchNode, move: SearchMove, own: Own) -> int:
    """Search a late move less deeply. The constants are hundredths of a ply; `history` is what saves one ply."""
    if node.depth < own.depth or (node.principal and move.number <= 2):
        return 0
    plies = own.base + own.growth * lateness(node, move) // 10_000 - 100 * move.history // own.history
    plies += own.cut_node * node.cut_node + own.worsening * (not node.improving) - own.principal * node.principal
    plies -= own.tactical * move.is_tactical + own.check * (node.in_check or move.gives_check)
    return max(plies // 100, 0)
