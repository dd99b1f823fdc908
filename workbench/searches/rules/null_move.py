"""Null move."""

from workbench.kernel.constants import MATE_BOUND
from workbench.orderers.search_views import SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule(
    "exit",
    parameters={
        "depth": Parameter(2, 1, 8),
        "reduction": Parameter(2, 1, 7),
        "depth_divisor": Parameter(4, 1, 12),
        "lead_divisor": Parameter(400, 40, 600),
    },
)
def null_move(node: SearchNode, own: Own) -> int | None:
    """Null-move pruning: fail high if a reduced search still reaches beta after the side to move passes.

    The rule applies from a remaining depth of `depth`, if the evaluation is at least beta. The search is reduced by
    `reduction + d / depth_divisor + min(lead / lead_divisor, 3)` plies, where `d` is the remaining depth, `lead` is the
    evaluation minus beta, and each division rounds down. A side with only pawns never passes, because of zugzwang.
    """
    if node.depth < own.depth or node.estimate < node.beta or node.after_pass or not node.has_piece:
        return None
    for_lead = min((node.estimate - node.beta) // own.lead_divisor, 3)
    score = node.score_after_pass(node.depth - 1 - own.reduction - node.depth // own.depth_divisor - for_lead)
    if score >= node.beta:
        return score if score < MATE_BOUND else node.beta
    return None
