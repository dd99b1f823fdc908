"""Fits a model to sampled nodes, so that it puts the right move first."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from workbench.learning.fitting import Adam, fit
from workbench.learning.losses import LOSSES, Labels
from workbench.learning.models import Backward, Model
from workbench.learning.sampling import Samples

NODES_A_BATCH = 128
RATE = 0.02
DECAY = 0.01
PATIENCE = 8


def fit_ranking(
    model: Model,
    train: Sequence[Samples],
    validation: Sequence[Samples],
    label: str,
    epochs: int,
    random: np.random.Generator,
) -> list[dict[str, Any]]:
    """`train` and `validation` are in batches."""
    loss_of = LOSSES[label]
    optimiser = Adam(model.arrays, RATE, DECAY)

    def forward(batch: Samples) -> tuple[float, Any, Backward]:
        scores, backward = model.forward(model.prepare(batch.features))
        return *loss_of(scores, Labels(np.flatnonzero(batch.first), batch.chosen, batch.cost)), backward

    def run() -> Iterator[float]:
        for epoch in range(epochs):
            optimiser.rate = RATE * (1 - epoch / epochs)
            losses = []
            for index in random.permutation(len(train)):
                loss, slope, backward = forward(train[index])
                optimiser.step(backward(slope.astype(np.float32)))
                losses.append(loss)
            yield float(np.mean(losses))

    def validate() -> float:
        return float(np.mean([forward(batch)[0] for batch in validation]))

    return fit(model.arrays, run(), validate, PATIENCE)
