"""Fits a model to sampled nodes, so that it puts the right move first."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from workbench.learning.fitting import Adam, fit
from workbench.learning.losses import LOSSES, Labels
from workbench.learning.models import Model
from workbench.learning.sampling import Samples

NODES_A_BATCH = 128
RATE, DECAY, PATIENCE = 0.02, 0.01, 8


def _batches(model: Model, samples: Samples, random: np.random.Generator) -> list[tuple[Any, Labels]]:
    starts = np.flatnonzero(samples.first)
    sizes, order, batches = np.diff(starts, append=len(samples.first)), random.permutation(len(starts)), []
    for nodes in np.array_split(order, len(order) // NODES_A_BATCH + 1):
        within = np.cumsum(sizes[nodes]) - sizes[nodes]
        rows = np.repeat(starts[nodes] - within, sizes[nodes]) + np.arange(sizes[nodes].sum())
        batches.append(
            (model.prepare(samples.features[rows]), Labels(within, samples.chosen[rows], samples.cost[rows]))
        )
    return batches


def fit_ranking(
    model: Model, train: Samples, validation: Samples, label: str, epochs: int, random: np.random.Generator
) -> list[dict[str, Any]]:
    loss_of, optimiser = LOSSES[label], Adam(model.arrays, RATE, DECAY)
    batches, held_out = _batches(model, train, random), _batches(model, validation, random)

    def run() -> Iterator[float]:
        for epoch in range(epochs):
            optimiser.rate, losses = RATE * (1 - epoch / epochs), []
            for index in random.permutation(len(batches)):
                scores, backward = model.forward(batches[index][0])
                loss, slope = loss_of(scores, batches[index][1])
                optimiser.step(backward(slope.astype(np.float32)))
                losses.append(loss)
            yield float(np.mean(losses))

    def validate() -> float:
        return float(np.mean([loss_of(model.forward(inputs)[0], labels)[0] for inputs, labels in held_out]))

    return fit(model.arrays, run(), validate, PATIENCE)
