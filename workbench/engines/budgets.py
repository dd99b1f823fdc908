"""An engine's search under a budget of nodes."""

from dataclasses import replace

from workbench.engines.client import Answer
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure.searcher import Count

LATE_NODES = 4096  # by which an engine may pass its budget, since it looks at its limits only now and then


def limit_words(depth: int, budget: int | None) -> str:
    """The words after `go`."""
    if not budget:
        return f"depth {depth}"
    return f"nodes {budget}" if depth == MAX_DEPTH else f"depth {depth} nodes {budget}"


def under_budget(count: Count, answer: Answer, depth: int, budget: int, may_end_early: bool) -> Count:
    """Mark a search that its budget has stopped, and count it at that budget.

    Many engines print a line only when a depth is finished, so their last count leaves out the rest of the search.
    Others print the depth at which they were stopped as if it were finished.
    """
    last_depth = answer.counted_depth if answer.score is None else answer.depth
    ended_at_budget = budget <= answer.nodes <= budget + LATE_NODES
    is_whole = last_depth >= depth or (may_end_early and answer.nodes < budget)
    if is_whole and not ended_at_budget:
        return count
    return replace(count, nodes=max(answer.nodes, budget), budget_hit=True, reached=last_depth)
