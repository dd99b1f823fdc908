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
    """Late move reduction: the later a move comes in the order, the less deeply it is searched.

    The reduction is `base + growth * ln(depth) * ln(move number)`, in hundredths of a ply. `cut_node` is added at a cut
    node, and `worsening` if the evaluation is not improving. `principal` is subtracted at a PV node, `tactical` for a
    capture or a promotion, and `check` when in check or giving check. `history` is the history score that takes one ply
    off the reduction. The first two moves of a PV node are not reduced. The rule applies from a remaining depth of
    `depth`, and rounds down to whole plies.
    """
    if node.depth < own.depth or (node.principal and move.number <= 2):
        return 0
    plies = own.base + own.growth * lateness(node, move) // 10_000 - 100 * move.history // own.history
    plies += own.cut_node * node.cut_node + own.worsening * (not node.improving) - own.principal * node.principal
    plies -= own.tactical * move.is_tactical + own.check * (node.in_check or move.gives_check)
    return max(plies // 100, 0)
