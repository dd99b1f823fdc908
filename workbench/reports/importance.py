"""A parameter's importance shows how strongly it was associated with the results of a study's trials.

The trials are ranked by their results. For each parameter on its own, a parabola is fitted that predicts a trial's rank
from the rank of the parameter's value. If the parameter is not a number, the fit has a separate constant for each of
its values instead. The importance is the share of the variance in the trials' ranks that this fit explains, corrected
for what it would explain by chance.

A sampler's values drift while its trials improve, which would make every parameter look important. So the trend over
the course of the study is fitted first, and a parameter is credited only with what it explains beyond that trend. With
fewer than 10 trials that have a result, every importance is 0.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# The columns of a study's trials that are no parameters.
OWN_COLUMNS = ("number", "value", "time", "state", "train_ratio", "positions", "budget_hits", "seconds")
MIN_TRIALS = 10


def _features(values: pd.Series) -> NDArray[np.float64]:
    if values.dtype.kind not in "if":
        return pd.get_dummies(values).to_numpy(float)
    ranks = values.rank(pct=True).fillna(0.5).to_numpy()
    return np.column_stack([ranks, ranks**2])


def _unexplained(target: NDArray[np.float64], features: NDArray[np.float64]) -> float:
    """The variance that a least-squares fit leaves, corrected for what its freedom gains by chance."""
    weights, _, rank, _ = np.linalg.lstsq(features, target)
    return (
        float(((target - features @ weights) ** 2).sum() / (len(target) - rank)) if len(target) > 2 * rank else np.inf
    )


def importances(trials: pd.DataFrame) -> pd.Series:
    """The share of the variance in the trials' ranks that a parabola in each parameter explains, largest first.

    A sampler drifts and its trials improve, which would credit every parameter: that trend is fitted first.
    """
    scored = trials.dropna(subset="value")
    shares = pd.Series(0.0, [name for name in trials if name not in OWN_COLUMNS])
    if len(scored) >= MIN_TRIALS:
        target = scored.value.rank().to_numpy()
        trend = np.column_stack([np.ones(len(scored)), _features(scored.number)])
        if (variance := _unexplained(target, trend)) > 1e-9:
            for name in shares.index:
                shares[name] = 1 - _unexplained(target, np.column_stack([trend, _features(scored[name])])) / variance
    return shares.where(shares > 1e-9, 0).sort_values(ascending=False)
