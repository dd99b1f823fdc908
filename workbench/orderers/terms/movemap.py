"""The Neural MoveMap heuristic of Kocsis, Uiterwijk, Postma and van den Herik (2002)."""

import chess
import numpy as np

from workbench.kernel.constants import (
    PAWN,
    WHITE,
)
from workbench.kernel.native import lookup, lowest, without_lowest
from workbench.orderers.term import term
from workbench.orderers.terms._vectors import OUTPUT_UNIT, add_row, rectified_dot
from workbench.orderers.views import Move, Node, Own
from workbench.orderers.weights import Weights

INPUTS, SIDE_INPUT = 385, 384
_JOINED = np.array(
    [[bool(chess.BB_RAYS[a][b] or chess.BB_KNIGHT_ATTACKS[a] >> b & 1) for b in range(64)] for a in range(64)]
)
OUTPUTS = int(_JOINED.sum())
OUTPUT_OF = (np.cumsum(_JOINED) - 1).reshape(64, 64)  # by origin and target
_output_of = lookup("movemap_outputs", OUTPUT_OF, np.int16)


@term
def movemap(node: Node, move: Move, own: Own) -> int:
    """1000 times the logit that a Neural MoveMap network gives the move's origin and target squares.

    The network reads the board. The key `weights` names its weights file.
    """
    if own.key != node.key:  # the hidden layer is the same for all of a node's moves
        own.key = node.key
        for unit in range(len(own.hidden)):
            own.hidden[unit] = own.hidden_bias[unit]
        white = node.ours if node.side == WHITE else node.theirs
        squares = node.ours | node.theirs
        while squares:
            square, squares = lowest(squares), without_lowest(squares)
            add_row(
                own.hidden, own.hidden_weights, 6 * square + node.piece_at(square) - PAWN, 2 * (white >> square & 1) - 1
            )
        add_row(own.hidden, own.hidden_weights, SIDE_INPUT, 1 if node.side == WHITE else -1)
    output = _output_of(64 * move.origin + move.target)
    return int(
        np.floor(OUTPUT_UNIT * (rectified_dot(own.hidden, own.output_weights, output) + own.output_bias[output]))
    )


def _layout(weights: Weights) -> dict[str, tuple[int, ...]]:
    units = weights.hidden_units
    return {
        "hidden_weights": (INPUTS, units),
        "hidden_bias": (units,),
        "output_weights": (OUTPUTS, units),
        "output_bias": (OUTPUTS,),
    }


movemap.layout = _layout
