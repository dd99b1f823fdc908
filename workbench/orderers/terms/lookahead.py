"""Terms that look at the position after the move. They cost the most, and know the most."""

import numpy as np

from workbench.kernel.constants import LOWER, UPPER
from workbench.kernel.records import MAX_MOVES
from workbench.orderers.term import term
from workbench.orderers.views import Move, Node

LOG2 = np.round(100 * np.log2(1 + np.arange(MAX_MOVES))).astype(np.int64)


@term
def lead(node: Node, move: Move) -> int:
    """The static evaluation after the move, minus beta."""
    return move.evaluation - node.beta


@term
def counter_exchange(node: Node, move: Move) -> int:
    """The most that the opponent wins after the move by one capture or promotion, by static exchange evaluation."""
    return move.after.best_exchange


@term
def margin(node: Node, move: Move) -> int:
    """The static evaluation after the move, minus what the opponent's best exchange wins, minus beta."""
    after = move.after
    return -after.evaluation - after.best_exchange - node.beta


@term
def replies(node: Node, move: Move) -> int:
    """The number of legal replies that the opponent has after the move."""
    return move.after.move_count


@term
def horizon_replies(node: Node, move: Move) -> int:
    """The number of the opponent's replies that the quiescence search would try.

    These are all legal moves after a check, and otherwise the captures and queen promotions that lose no material.
    """
    after = move.after
    return after.move_count if after.in_check else after.sound_captures


@term
def log_replies(node: Node, move: Move) -> int:
    """100 * log2(1 + n), where n is the number of the opponent's legal replies."""
    return LOG2[move.after.move_count]


@term
def table_verdict(node: Node, move: Move) -> int:
    """1 if the transposition table already decides that the move reaches beta, -1 if it decides otherwise; else 0."""
    stored = move.after.stored
    return (1 if -stored.score >= node.beta else -1) if stored.settles else 0


@term
def table_bound(node: Node, move: Move) -> int:
    """The depth of the transposition table's entry after the move, negated if the move's score is below beta.

    The term is 0 if there is no entry, or if its bound does not show on which side of beta the score lies.
    """
    stored = move.after.stored
    if -stored.score >= node.beta:
        return 0 if stored.bound == LOWER else stored.depth
    return 0 if stored.bound == UPPER else -stored.depth


@term
def table_lead(node: Node, move: Move) -> int:
    """The move's score according to the transposition table's entry after it, minus beta; 0 without an entry."""
    stored = move.after.stored
    return -stored.score - node.beta if stored.depth else 0
