"""Checks."""

from workbench.orderers.term import term
from workbench.orderers.views import Move, Node, Own


@term
def gives_check(node: Node, move: Move) -> int:
    """1 for a check, discovered ones too."""
    return move.gives_check


@term(parameters={"threshold": 0})
def safe_check(node: Node, move: Move, own: Own) -> int:
    """1 for a check whose SEE reaches `threshold`.

    SEE is the static exchange evaluation. With the default of 0, the check must not lose material.
    """
    return move.gives_check and move.see_at_least(own.threshold)
