"""The models that `train` fits, in NumPy: each has `arrays`, a forward pass and that pass's gradient."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

Arrays = dict[str, Any]
Backward = Callable[[Any], Arrays]  # from the scores' gradient to the arrays'


class Model(Protocol):
    arrays: Arrays

    def prepare(self, features: Any) -> Any: ...

    def forward(self, inputs: Any) -> tuple[Any, Backward]: ...


def typical_sizes(features: Any) -> Any:
    """Each feature's median size where it is not 0."""
    sizes = [np.abs(column[column != 0]) for column in features[:200_000].T]
    return np.array([np.median(size) if len(size) else 1 for size in sizes], np.float32)


class Linear:
    """A weighted sum, as a rule adds terms."""

    def __init__(self, features: Any) -> None:
        self.scales = np.maximum(features[:200_000].std(axis=0), 1e-3).astype(np.float32)
        self.arrays: Arrays = {"weights": np.zeros(features.shape[1], np.float32)}

    @property
    def factors(self) -> Any:
        """Of the terms' own values."""
        return self.arrays["weights"] / self.scales

    def prepare(self, features: Any) -> Any:
        return features.astype(np.float32) / self.scales

    def forward(self, inputs: Any) -> tuple[Any, Backward]:
        return inputs @ self.arrays["weights"], lambda slope: {"weights": slope @ inputs}


class Network:
    """One rectified hidden layer over squashed terms: the forward pass of the term `network`."""

    def __init__(self, features: Any, units: int, random: np.random.Generator) -> None:
        self.scales = typical_sizes(features)
        inputs = features.shape[1]
        self.arrays: Arrays = {
            "hidden_weights": random.normal(0, 2 / inputs**0.5, (inputs, units)).astype(np.float32),
            "hidden_bias": np.zeros(units, np.float32),
            "output_weights": random.normal(0, 0.5 / units**0.5, units).astype(np.float32),
        }

    def prepare(self, features: Any) -> Any:
        inputs = features.astype(np.float32)
        inputs /= np.abs(inputs) + self.scales
        return inputs

    def forward(self, inputs: Any) -> tuple[Any, Backward]:
        output_weights = self.arrays["output_weights"]
        hidden = inputs @ self.arrays["hidden_weights"]
        hidden += self.arrays["hidden_bias"]
        np.maximum(hidden, 0, out=hidden)

        def backward(slope: Any) -> Arrays:
            inner = (hidden > 0) * slope[:, None]
            return {
                "hidden_weights": inputs.T @ inner * output_weights,
                "hidden_bias": inner.sum(axis=0) * output_weights,
                "output_weights": slope @ hidden,
            }

        return hidden @ output_weights, backward
