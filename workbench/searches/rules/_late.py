"""How late a move is, for the rules that reduce it and for those that prune by the depth that would be left."""

import numpy as np

from workbench.kernel.compiler import inline
from workbench.kernel.records import MAX_MOVES
from workbench.orderers.search_views import SearchMove, SearchNode

LOG = np.round(100 * np.log(np.arange(MAX_MOVES).clip(1))).astype(np.int16)


@inline
def lateness(node: SearchNode, move: SearchMove) -> int:
    """10,000 times the log of the depth times the log of the move's number."""
    return LOG[node.depth] * LOG[move.number]


@inline
def reduced_depth(node: SearchNode, move: SearchMove) -> int:
    """About what the move would be searched to."""
    return max(node.depth - 1 - (lateness(node, move) + 15_000) // 25_000, 0)
