"""Terms that look at the position after the move. They cost the most, and know the most."""

import numpy as np

from workbench.kernel.constants import LOWER, UPPER
from workbench.kernel.records import MAX_MOVES
from workbench.orderers.term import term
from workbench.orderers.views import Move, Node

LOG2 = np.round(100 * np.log2(1 + np.arange(MAX_MOVES))).astype(np.int64)


@term
def lead(node: Node, move: Move) -> int:
    """The evaluation after the move, less beta."""
    return move.evaluation - node.beta


@term
def counter_exchange(node: Node, move: Move) -> int:
    """The most that the opponent then wins by one exchange.

    This is the best static exchange evaluation among the opponent's captures and promotions after the move.
    """
    return move.after.best_exchange


@term
def margin(node: Node, move: Move) -> int:
    """The evaluation after the move, less the opponent's best exchange, less beta."""
    after = move.after
    return -after.evaluation - after.best_exchange - node.beta


@term
def replies(node: Node, move: Move) -> int:
    """The number of the opponent's legal replies."""
    return move.after.move_count


@term
def horizon_replies(node: Node, move: Move) -> int:
    """The number of replies that the horizon would try: all after a check, else the sound captures.

    These are the opponent's moves in the quiescence search. A sound capture is a capture or a queen promotion whose
    static exchange evaluation is not negative.
    """
    after = move.after
    return after.move_count if after.in_check else after.sound_captures


@term
def log_replies(node: Node, move: Move) -> int:
    """100 times log2 of one more than the number of replies."""
    return LOG2[move.after.move_count]


@term
def table_verdict(node: Node, move: Move) -> int:
    """1 if the table already shows that the move holds beta, -1 if it settles the move otherwise; else 0.

    The term probes the transposition table for the position after the move. It is 0 unless the entry there would end
    the search of that position, and otherwise says whether the move's score reaches beta.
    """
    stored = move.after.stored
    return (1 if -stored.score >= node.beta else -1) if stored.settles else 0


@term
def table_bound(node: Node, move: Move) -> int:
    """The depth of the child's table entry: positive if it says the move held beta, negative if it says it failed.

    The child is the position after the move. The term is 0 if the transposition table has no entry for it, or if the
    entry's bound does not show on which side of beta the move's score lies.
    """
    stored = move.after.stored
    if -stored.score >= node.beta:
        return 0 if stored.bound == LOWER else stored.depth
    return 0 if stored.bound == UPPER else -stored.depth


@term
def table_lead(node: Node, move: Move) -> int:
    """The move's score by the child's table entry, less beta; 0 without an entry.

    The child is the position after the move, and the table is the transposition table.
    """
    stored = move.after.stored
    return -stored.score - node.beta if stored.depth else 0
