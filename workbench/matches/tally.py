"""The pairs of a match by their scores, with an allowance for openings that come from one game."""

from collections import Counter
from collections.abc import Iterable

from workbench.matches.games import Pair


class Tally:
    def __init__(self, pairs: Iterable[Pair] = ()) -> None:
        self.counts = [0] * 5  # of the pairs that scored 0, 0.5, 1, 1.5 and 2
        self._by_game = Counter[str]()
        self._squares = 0  # the sum, over those games, of the square of the number of pairs
        for pair in pairs:
            self.add(pair)

    def add(self, pair: Pair) -> None:
        self.counts[pair.half_points] += 1
        self._squares += 2 * self._by_game[pair.source or ""] + 1
        if pair.source:
            self._by_game[pair.source] += 1

    @property
    def weight(self) -> float:
        """What a pair counts for, if those from one game tell no more than one does. This is Kish's effective size."""
        return sum(self.counts) / self._squares

    @property
    def weighted(self) -> list[float]:
        return [count * self.weight for count in self.counts]
