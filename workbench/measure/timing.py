"""The cache stores node counts but no times. So when counts come from the cache, their times are estimated: a sample of
the positions is searched again, and its time per node is applied to all the positions.

The sample takes all the positions of one game at a time, with the games in a fixed random order, until 1.5 seconds have
been spent. A game whose positions need more than ten million nodes in all is skipped, unless every game is that
expensive. The estimated total time is the total of the nodes, multiplied by the sample's time per node.
"""

import math
import random
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from workbench.measure.estimates import Floats, clusters
from workbench.measure.runner import Runner
from workbench.measure.searcher import Count, Searcher
from workbench.suites import Position

SECONDS = 1.5  # of searching, all searchers and depths together
DEAR = 10_000_000  # nodes, likewise: a game that takes more would spend that time alone


@dataclass
class Sample:
    places: list[int]  # of its positions in the set
    seconds: list[list[float]]  # a row for each searcher and depth, a column for each place


def time_sample(
    runner: Runner,
    searches: Sequence[tuple[Searcher, int]],
    positions: Sequence[Position],
    counts: Sequence[Sequence[Count]],
) -> Sample | None:
    """Whole games in a fixed random order, side by side, until the time is spent. None if every count has its time."""
    if all(count.seconds is not None for own in counts for count in own):
        return None
    games: dict[Hashable, list[int]] = {}
    for place, key in enumerate(clusters(positions)):
        games.setdefault(key, []).append(place)
    costs = [(sum(max(own[at].nodes, 1) for own in counts for at in game), game) for game in games.values()]
    waiting = [(cost, game) for cost, game in costs if cost <= DEAR] or [min(costs)]
    random.Random(0).shuffle(waiting)
    sample = Sample([], [[] for _ in searches])
    nodes = 0
    spent = 0.0
    while waiting and spent < SECONDS:
        cost, batch = waiting.pop()
        room = min(nodes, nodes * (SECONDS - spent) / spent) if spent else nodes  # at most double the sample
        while waiting and cost + waiting[-1][0] <= room:
            more, game = waiting.pop()
            cost = cost + more
            batch = batch + game
        found = runner.run_all(searches, [positions[at] for at in batch], cache=False, progress=False)
        for seconds, fresh in zip(sample.seconds, found, strict=True):
            seconds += [round(count.seconds or 0, 9) for count in fresh]
        sample.places += batch
        nodes = nodes + cost
        spent = sum(map(sum, sample.seconds))
    return sample


def spread(nodes: ArrayLike, seconds: ArrayLike, places: Sequence[int], stretches: int) -> Floats:
    """A stand-in for each position's time, from the `seconds` of a sample of so many `stretches`.

    They sum to all the nodes at the sample's time a node. Each sampled position also carries its own departure from
    that rate, scaled up to the whole set, so that an interval over these values takes in the sample's error.
    """
    all_nodes = np.maximum(np.asarray(nodes, float), 1)
    timed = np.asarray(seconds, float)
    sampled = all_nodes[places].sum()
    times = all_nodes * timed.sum() / sampled
    lost_freedom = stretches / (stretches - 1) if stretches > 1 and len(places) < len(times) else 1
    times[places] += (timed - times[places]) * all_nodes.sum() / sampled * math.sqrt(lost_freedom)
    return times
