"""A change of depth in hindsight."""

from workbench.kernel.constants import MAX_EVALUATION
from workbench.orderers.search_views import SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule("lower", parameters={"reduction": Parameter(3, 1, 8), "margin": Parameter(90, 0, 400)})
def hindsight(node: SearchNode, own: Own) -> int:
    """Adjust the depth after a reduced move, by what that move did to the static evaluation of the side that made it.

    If the evaluation rose, and the move was reduced by at least `reduction` plies, the node is searched one ply deeper.
    If the evaluation fell by more than `margin` centipawns, the node is searched one ply less deeply.
    """
    parent = node.parent
    if node.in_check or parent.static < -MAX_EVALUATION or not parent.reduction:
        return 0
    loss = parent.static + node.static
    return -1 if loss < 0 and parent.reduction >= own.reduction else int(loss > own.margin)
