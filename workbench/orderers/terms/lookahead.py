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
    """The static exchange evaluation of the opponent's best capture or queen promotion after the move; at least 0."""
    return move.after.best_exchange


@term
def margin(node: Node, move: Move) -> int:
    """The static evaluation after the move, minus beta, minus what the opponent can then win (`counter_exchange`)."""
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
    """1 if the transposition table already shows that the move reaches beta, -1 if it shows the opposite; else 0.

    The term reads the entry of the position after the move, and only if that entry makes a search unnecessary.
    """
    stored = move.after.stored
    return (1 if -stored.score >= node.beta else -1) if stored.settles else 0


@term
def table_bound(node: Node, move: Move) -> int:
    """The depth of the transposition table's entry for the position after the move, with a sign.

    The term is positive if the entry shows that the move reaches beta, and negative if it shows that the move does not.
    It is 0 if there is no entry, or if the entry's bound shows neither.
    """
    stored = move.after.stored
    if -stored.score >= node.beta:
        return 0 if stored.bound == LOWER else stored.depth
    return 0 if stored.bound == UPPER else -stored.depth


@term
def table_lead(node: Node, move: Move) -> int:
    """The move's score minus beta, by the transposition table's entry for the position after the move; 0 if none."""
    stored = move.after.stored
    return -stored.score - node.beta if stored.depth else 0
