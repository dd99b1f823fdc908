"""Null move, with a search against zugzwang."""

from workbench.kernel.constants import MATE_BOUND
from workbench.orderers.search_views import SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule

PER_PLY = 15  # by which the margin shrinks


@search_rule(
    "exit",
    parameters={
        "depth": Parameter(3, 1, 8),
        "margin": Parameter(140, -30_000, 400),
        "reduction": Parameter(2, 1, 7),
        "depth_divisor": Parameter(4, 1, 12),
        "lead_divisor": Parameter(150, 40, 600),
        "verify": Parameter(12, 2, 64),
    },
)
def verified_null_move(node: SearchNode, own: Own) -> int | None:
    """Null-move pruning with a verification search, which guards against zugzwang at high depths.

    From a remaining depth of `verify`, a reduced search of the node's real moves must reach beta too. The side passes
    only if the static evaluation is at least `beta + margin - 15 * d`, where `d` is the remaining depth. The other
    constants mean the same as in `null_move`.
    """
    if node.depth < own.depth or node.estimate < node.beta or node.after_pass or not node.has_piece:
        return None
    if node.static < node.beta + own.margin - PER_PLY * node.depth:  # so shallow a search sees too few threats
        return None
    for_lead = min((node.estimate - node.beta) // own.lead_divisor, 3)
    depth = node.depth - 1 - own.reduction - node.depth // own.depth_divisor - for_lead
    score = node.score_after_pass(depth)
    if score < node.beta or (node.depth >= own.verify and node.score_at(depth) < node.beta):
        return None
    return score if score < MATE_BOUND else node.beta
