"""Razoring."""

from workbench.orderers.search_views import SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule(
    "exit", parameters={"depth": Parameter(1, 1, 8), "base": Parameter(250, 0, 600), "margin": Parameter(130, 0, 500)}
)
def razoring(node: SearchNode, own: Own) -> int | None:
    """Razoring: fail low if the evaluation is far below alpha, and a quiescence search does not beat alpha either.

    The rule applies up to a remaining depth of `depth`. The evaluation must be below alpha by at least `base`, plus
    `margin` for each remaining ply.
    """
    if node.depth <= own.depth and node.estimate + own.base + own.margin * node.depth <= node.alpha:
        score = node.score_at_horizon()
        if score <= node.alpha:
            return score
    return None
