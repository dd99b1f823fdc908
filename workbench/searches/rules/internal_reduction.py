"""Internal reduction."""

from workbench.orderers.search_views import SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule("lower", parameters={"depth": Parameter(4, 2, 10)})
def internal_reduction(node: SearchNode, own: Own) -> int:
    """Internal iterative reduction: search a PV node or a cut node one ply less deeply if it has no hash move.

    The rule applies from a remaining depth of `depth`.
    """
    return node.depth >= own.depth and not node.has_hash_move and (node.principal or node.cut_node)
