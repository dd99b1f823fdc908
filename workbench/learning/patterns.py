"""The tables of the term `patterns`, fitted together with the weights of other terms."""

from typing import Any

import numpy as np

from workbench.learning.models import Backward, Linear
from workbench.orderers.terms._vectors import OUTPUT_UNIT
from workbench.orderers.terms.patterns import SHAPES
from workbench.orderers.weights import Weights

SIZES = [int(np.prod(shape)) for shape in SHAPES.values()]
STARTS = np.cumsum([0, *SIZES])


def _as_weights(cells: Any) -> Weights:
    tables = np.split(cells.astype(np.float32), STARTS[1:-1])
    return Weights({name: table.reshape(SHAPES[name]) for name, table in zip(SHAPES, tables, strict=True)})


def cell_readers() -> dict[str, Weights]:
    """For each table, weights with which the term's value is the number of the cell that it reads there."""
    cells = np.arange(STARTS[-1])
    return {
        f"{name}_cell": _as_weights(cells * (cells >= start) * (cells < end))
        for name, start, end in zip(SHAPES, STARTS, STARTS[1:], strict=False)
    }


class Patterns:
    """Its features are the other terms' values, and then those of `cell_readers`."""

    def __init__(self, features: Any) -> None:
        self.linear = Linear(features[:, : -len(SHAPES)])
        self.arrays = self.linear.arrays
        self.arrays["cells"] = np.zeros(STARTS[-1], np.float32)

    def prepare(self, features: Any) -> Any:
        return self.linear.prepare(features[:, : -len(SHAPES)]), features[:, -len(SHAPES) :].astype(np.int16)

    def forward(self, inputs: Any) -> tuple[Any, Backward]:
        values, cells = inputs
        scores, backward = self.linear.forward(values)
        return (
            scores + self.arrays["cells"][cells].sum(axis=1),
            lambda slope: (
                backward(slope) | {"cells": np.bincount(cells.ravel(), np.repeat(slope, len(SHAPES)), STARTS[-1])}
            ),
        )

    @property
    def weights(self) -> Weights:
        return _as_weights(np.round(OUTPUT_UNIT * self.arrays["cells"]).clip(-(2**15), 2**15 - 1).astype(np.int16))
