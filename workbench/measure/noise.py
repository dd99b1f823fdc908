"""Measured times are noisy in ways that a confidence interval over positions alone would miss. The interval of a time
ratio therefore allows for two further kinds of noise.

First, a machine's speed drifts while it works, so searches that run close together in time have similar errors. The
orderers or engines that are compared therefore take turns. For the interval, the positions are split into 10
consecutive *stretches*, in the order in which they were searched. The positions of one game stay in the same stretch.
The interval comes from leaving out each stretch in turn (a jackknife).

Second, some noise lasts for a whole run, such as the effect of where the system has put a program in memory. A single
run cannot measure such noise, so every interval also includes a standard error of 2%. As a result, the interval of a
time ratio is never narrower than about 4% in either direction.
"""

from collections.abc import Hashable, Sequence

STRETCHES = 10
TURNS = 2 * STRETCHES  # that each side takes at least
BETWEEN_RUNS = 0.02  # the standard error of a log ratio of times, however long the run is


def stretches(games: Sequence[Hashable]) -> list[int]:
    """Number each position's stretch, given each position's game in the order of the search."""
    numbers = {game: number for number, game in enumerate(dict.fromkeys(games))}
    total = min(len(numbers), STRETCHES)
    return [numbers[game] * total // len(numbers) for game in games]
