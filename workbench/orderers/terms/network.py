"""A small network over other terms."""

import numpy as np

from workbench.orderers.term import term
from workbench.orderers.terms._vectors import OUTPUT_UNIT, add_row, rectified_dot
from workbench.orderers.views import Move, Node, Own
from workbench.orderers.weights import Weights


@term
def network(node: Node, move: Move, own: Own) -> int:
    """1000 times the output of a small neural network whose inputs are other terms.

    It has one hidden layer of ReLU units. The key `weights` names its weights file, which lists the inputs.
    """
    for at in range(len(own.inputs)):
        own.inputs[at] /= abs(own.inputs[at]) + own.scales[at]
    for unit in range(len(own.hidden)):
        own.hidden[unit] = own.hidden_bias[unit]
    for at in range(len(own.inputs)):
        add_row(own.hidden, own.hidden_weights, at, own.inputs[at])
    return int(np.floor(OUTPUT_UNIT * rectified_dot(own.hidden, own.output_weights, 0)))


def _layout(weights: Weights) -> dict[str, tuple[int, ...]]:
    inputs, units = len(weights.inputs), weights.hidden_units
    return {"scales": (inputs,), "hidden_weights": (inputs, units), "hidden_bias": (units,), "output_weights": (units,)}


network.layout = _layout
