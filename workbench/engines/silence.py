"""Why an engine gave no move in time: its search exploded, it is only slow, or it hangs."""

from collections.abc import Mapping
from typing import NamedTuple

# A sound search with no pruning stays far below `BASE_NODES * BRANCHING**depth` nodes.
BASE_NODES = 5_000
BRANCHING = 6
EXPLOSIVE_GROWTH = 50  # from one depth to the next, in nodes or in time
LEAST_NODES = 100_000  # below which a large growth means nothing
MORE_TIME = "If it only needs longer, raise uci.timeout"
CAUSES = "The usual cause is a bad order of captures, which `workbench diagnose` would show"


class Silence(NamedTuple):
    """What was seen of a process whose time ran out."""

    output: str  # the end of what it had printed
    seconds: float  # that it was waited for
    last_heard: float  # the seconds after which it last printed anything
    was_busy: bool  # it was still using the processor


def _has_exploded(silence: Silence, nodes_by_depth: Mapping[int, int]) -> bool:
    depth = max(nodes_by_depth)
    nodes = nodes_by_depth[depth]
    is_huge = nodes > BASE_NODES * BRANCHING ** min(depth, 20)
    has_leapt = nodes > max(LEAST_NODES, EXPLOSIVE_GROWTH * nodes_by_depth.get(depth - 1, nodes))
    next_depth_is_endless = silence.was_busy and silence.seconds > EXPLOSIVE_GROWTH * silence.last_heard
    return is_huge or has_leapt or next_depth_is_endless


def explanation(silence: Silence, nodes_by_depth: Mapping[int, int]) -> str:
    """Explain the silence of a search that had reported these nodes at these depths."""
    if nodes_by_depth:
        depth = max(nodes_by_depth)
        progress = f"it had reported {nodes_by_depth[depth]:,} nodes at depth {depth} after {silence.last_heard:.2g} s"
        if _has_exploded(silence, nodes_by_depth):
            return f"Its search exploded: {progress}. {CAUSES}"
        if silence.was_busy:
            return f"It was still searching: {progress}. Choose a smaller depth, or raise uci.timeout"
    if silence.was_busy:
        return f"It was still searching and had reported no depth, so its search may have exploded. {MORE_TIME}"
    return f"It used no processor time, so it seems to hang. {MORE_TIME}"
