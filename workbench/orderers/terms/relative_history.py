"""Winands's relative history: successes divided by tries."""

from workbench.orderers.term import term
from workbench.orderers.terms._memory import ADMIT, admits
from workbench.orderers.views import Move, Node, Own
from workbench.parameters import LIMIT, Parameter


@term(
    parameters={"scale": Parameter(1000, 1, 10**6), "prior": Parameter(1, 1, 10**6), "admit": ADMIT},
    memory={"cutoffs": (2, 64, 64), "tries": (2, 64, 64)},
)
def relative_history(node: Node, move: Move, own: Own) -> int:
    """The relative history heuristic: `scale * cutoffs / (prior + tries)`.

    `cutoffs` is how often the move has caused a cutoff. `tries` is how often it was searched at a node that ended in a
    cutoff, by this move or another.
    """
    cell = node.side, move.origin, move.target
    return own.scale * own.cutoffs[cell] // (own.prior + own.tries[cell])


@relative_history.on_cutoff
def _succeed(node: Node, move: Move, own: Own) -> None:
    cell = node.side, move.origin, move.target
    if admits(own.admit, move) and own.tries[cell] < LIMIT:
        own.cutoffs[cell] += 1
        own.tries[cell] += 1


@relative_history.on_failure
def _fail(node: Node, move: Move, own: Own) -> None:
    cell = node.side, move.origin, move.target
    if admits(own.admit, move) and own.tries[cell] < LIMIT:
        own.tries[cell] += 1
