"""Two optimisers, and the loop that stops on validation."""

import copy
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from workbench.learning.models import Arrays


class Adam:
    def __init__(self, arrays: Arrays, rate: float, decay: float) -> None:
        self.arrays = arrays
        self.rate = rate
        self.decay = decay
        self.steps = 0
        self.moments = {name: (np.zeros_like(array), np.zeros_like(array)) for name, array in arrays.items()}

    def step(self, gradient: Arrays) -> None:
        self.steps += 1
        for name, (mean, square) in self.moments.items():
            mean += 0.1 * (gradient[name] - mean)
            square += 0.01 * (gradient[name] ** 2 - square)
            direction = mean / (1 - 0.9**self.steps) / (np.sqrt(square / (1 - 0.99**self.steps)) + 1e-9)
            self.arrays[name] -= self.rate * (direction + self.decay * self.arrays[name])


class Rprop:
    """iRprop-: each weight has a step of its own, which grows while its gradient keeps its sign. Needs full batches."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.sizes = {name: np.full_like(array, 0.01) for name, array in arrays.items()}
        self.signs = {name: np.zeros_like(array) for name, array in arrays.items()}

    def step(self, gradient: Arrays) -> None:
        for name, size in self.sizes.items():
            sign = np.sign(gradient[name])
            agreement = sign * self.signs[name]
            size[:] = np.clip(size * np.where(agreement > 0, 1.2, np.where(agreement < 0, 0.5, 1)), 1e-6, 0.5)
            self.signs[name] = np.where(agreement < 0, 0, sign)
            self.arrays[name] -= self.signs[name] * size


def fit(arrays: Arrays, epochs: Iterable[float], validate: Callable[[], float], patience: int) -> list[dict[str, Any]]:
    """Run `epochs`, which yields each one's training loss, and leave `arrays` as they were at the best validation."""
    history: list[dict[str, Any]] = []
    with threadpool_limits(1, "blas"):  # a product that is split over threads rounds differently
        best = copy.deepcopy(arrays)
        best_loss = validate()
        best_epoch = 0
        for epoch, train_loss in enumerate(epochs, 1):
            loss = validate()
            history.append({"epoch": epoch, "train_loss": train_loss, "validation_loss": loss})
            if loss < best_loss:
                best = copy.deepcopy(arrays)
                best_loss = loss
                best_epoch = epoch
            elif epoch - best_epoch >= patience:
                break
    arrays.update(best)
    return [row | {"kept": row["epoch"] == best_epoch} for row in history]
