"""More reduction where the children often cut off."""

from workbench.kernel.constants import MAX_PLY
from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule(
    "reduce_finely",
    parameters={"cutoffs": Parameter(3, 0, 10), "more": Parameter(70, 0, 200)},
    memory={"counts": MAX_PLY + 3},
)
def child_cutoffs(node: SearchNode, move: SearchMove, own: Own) -> int:
    """Reduce a move further if many nodes at the next ply have failed high, since it will probably be refuted too.

    The extra reduction is `more` hundredths of a ply. It applies once the number of such fail highs is above `cutoffs`.
    They are counted from the time that the search entered this node's parent.
    """
    return own.more if own.counts[node.ply + 1] > own.cutoffs else 0


@child_cutoffs.on_enter
def _forget(node: SearchNode, own: Own) -> None:
    own.counts[node.ply + 2] = 0


@child_cutoffs.on_leave
def _count(node: SearchNode, own: Own) -> None:
    own.counts[node.ply] = min(own.counts[node.ply] + (node.score >= node.beta), own.cutoffs + 1)
