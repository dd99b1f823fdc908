"""Less reduction where the principal variation once ran."""

from workbench.orderers.search_views import SearchMove, SearchNode
from workbench.orderers.views import Own
from workbench.parameters import Parameter
from workbench.searches.rule import search_rule

SLOTS = 2**13


@search_rule("reduce_finely", parameters={"less": Parameter(60, 0, 200)}, memory={"keys": SLOTS})
def was_principal(node: SearchNode, move: SearchMove, own: Own) -> int:
    """If this position has been searched as a PV node before, reduce its moves by `less` hundredths of a ply less."""
    return -own.less if own.keys[node.key % SLOTS] == node.key >> 32 else 0


@was_principal.on_leave
def _remember(node: SearchNode, own: Own) -> None:
    if node.principal:
        own.keys[node.key % SLOTS] = node.key >> 32
