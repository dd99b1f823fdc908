"""A change of depth in hindsight."""

from workbench.kernel.constants import MAX_EVALUATION
from workbench.orderers.search_views import SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule("lower", parameters={"reduction": Parameter(3, 1, 8), "margin": Parameter(90, 0, 400)})
def hindsight(node: SearchNode, own: Own) -> int:
    """A reduced move gets a ply back if it improved the evaluation, and loses one more if it spoilt it."""
    parent = node.parent
    if node.in_check or parent.static < -MAX_EVALUATION or not parent.reduction:
        return 0
    loss = parent.static + node.static
    return -1 if loss < 0 and parent.reduction >= own.reduction else int(loss > own.margin)
