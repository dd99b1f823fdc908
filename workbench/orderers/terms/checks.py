"""Checks."""

from workbench.orderers.term import term
from workbench.orderers.views import Move, Node, Own


@term
def gives_check(node: Node, move: Move) -> int:
    """1 if the move gives check, directly or by discovery."""
    return move.gives_check


@term(parameters={"threshold": 0})
def safe_check(node: Node, move: Move, own: Own) -> int:
    """1 for a check whose static exchange evaluation is at least `threshold`."""
    return move.gives_check and move.see_at_least(own.threshold)
