"""The noise in a ratio of times, which an interval over positions alone would miss.

A machine's speed drifts while it works, so searches that run close together in time err together. Therefore the sides
take turns, and the positions are cut into 10 *stretches* of whole games, in the order in which they are searched. The
interval of a time comes from leaving out each stretch in turn.

Some noise lasts for a whole run, such as where the system has put a program in memory. No run can measure that about
itself, so every interval also allows for a standard error of 2%. It is never narrower than about 4% to either side.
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
