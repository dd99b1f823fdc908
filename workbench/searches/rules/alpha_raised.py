"""Less depth once alpha is raised."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule


@search_rule("reduce_finely", parameters={"more": Parameter(70, 0, 200)})
def alpha_raised(node: SearchNode, move: SearchMove, own: Own) -> int:
    """Once a move has raised alpha, reduce the node's later moves by `more` hundredths of a ply."""
    return own.more if node.has_best_move else 0
