"""`train --model movemap` trains a Neural MoveMap: a network that predicts the best move's two squares from a position.

The network has 385 inputs: one for each of the six kinds of piece on each square, and one for the side to move. It has
1,792 outputs, one for each pair of squares that a queen's move or a knight's move can join.

The other details are our own choice, and do not come from the published method. There is one hidden layer of rectified
units, 32 by default. The loss is the cross-entropy of the best move that a search finds. The optimiser is full-batch
Rprop with weight decay.

The preset `movemap` blends the network's output into the scores of quiet moves, as `history + movemap / divide`. If the
starting orderer does not have the term `movemap`, `train` adds it to a rule with a weight of 0.01, which you can tune.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import chess
import numpy as np

from workbench.learning.fitting import Rprop, fit
from workbench.learning.losses import Labels, cross_entropy
from workbench.learning.models import Arrays, Backward
from workbench.orderers.terms.movemap import INPUTS, OUTPUT_OF, OUTPUTS, SIDE_INPUT

DECAY = 1e-3
PATIENCE = 20


def inputs_of(board: chess.Board) -> Any:
    inputs = np.zeros(INPUTS, np.float32)
    for square, piece in board.piece_map().items():
        inputs[6 * square + piece.piece_type - 1] = 1 if piece.color == chess.WHITE else -1
    inputs[SIDE_INPUT] = 1 if board.turn == chess.WHITE else -1
    return inputs


@dataclass(frozen=True)
class Examples:
    inputs: Any  # a row a position
    outputs: Any  # a row a legal move: its output's index
    labels: Labels

    @staticmethod
    def of(boards: Sequence[chess.Board], best_moves: Sequence[chess.Move]) -> "Examples":
        legal = [
            sorted({OUTPUT_OF[move.from_square, move.to_square] for move in board.legal_moves}) for board in boards
        ]
        sizes = np.array(list(map(len, legal)))
        outputs = np.concatenate(legal)
        best = np.repeat([OUTPUT_OF[move.from_square, move.to_square] for move in best_moves], sizes)
        labels = Labels(np.cumsum(sizes) - sizes, outputs == best, None)
        return Examples(np.array(list(map(inputs_of, boards))), outputs, labels)


class MoveMap:
    """The forward pass of the term `movemap`."""

    def __init__(self, units: int, random: np.random.Generator) -> None:
        self.arrays: Arrays = {
            "hidden_weights": random.normal(0, 0.1, (INPUTS, units)).astype(np.float32),
            "hidden_bias": np.zeros(units, np.float32),
            "output_weights": random.normal(0, 0.01, (OUTPUTS, units)).astype(np.float32),
            "output_bias": np.zeros(OUTPUTS, np.float32),
        }

    def forward(self, examples: Examples) -> tuple[Any, Backward]:
        from scipy.sparse import csr_array

        arrays = self.arrays
        outputs = examples.outputs
        starts = examples.labels.starts
        hidden = np.maximum(examples.inputs @ arrays["hidden_weights"] + arrays["hidden_bias"], 0)
        by_move = hidden[examples.labels.spread(np.arange(len(hidden)))]

        def backward(slope: Any) -> Arrays:
            slopes = csr_array((slope, outputs, np.append(starts, len(outputs))), shape=(len(hidden), OUTPUTS))
            inner = slopes @ arrays["output_weights"] * (hidden > 0)
            return {
                "hidden_weights": examples.inputs.T @ inner,
                "hidden_bias": inner.sum(axis=0),
                "output_weights": slopes.T @ hidden,
                "output_bias": slopes.sum(axis=0),
            }

        products = np.einsum("mu,mu->m", by_move, arrays["output_weights"][outputs])
        return products + arrays["output_bias"][outputs], backward


def fit_movemap(model: MoveMap, train: Examples, validation: Examples, epochs: int) -> list[dict[str, Any]]:
    optimiser = Rprop(model.arrays)

    def run() -> Iterator[float]:
        for _ in range(epochs):
            scores, backward = model.forward(train)
            loss, slope = cross_entropy(scores, train.labels)
            gradient = backward(slope.astype(np.float32))
            optimiser.step({name: gradient[name] + DECAY * array for name, array in model.arrays.items()})
            yield loss

    return fit(model.arrays, run(), lambda: cross_entropy(model.forward(validation)[0], validation.labels)[0], PATIENCE)
