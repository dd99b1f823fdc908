"""Effective nodes: a pruning search's nodes, corrected for the refutations that it misses."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.measure import paired
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Count, Searcher


def audited(searcher: Searcher) -> Searcher:
    """A searcher whose counts carry the audit, in `profile.counters`."""
    if not (isinstance(searcher, KernelSearcher) and searcher.settings.selective):
        raise InputError(f"{searcher.name}: cannot be audited; only an orderer in a search such as `engine` can")
    return searcher


def log_costs(counts: Sequence[Count], base: Sequence[Count]) -> NDArray[np.float64]:
    """A figure a position, whose mean is the log of the ratio of effective nodes. Each may depend on all the counts."""
    return paired.log_ratios(counts, base)
