"""The time that a study with a budget of time has left for its verdict."""

import math
from time import perf_counter


class Deadline:
    def __init__(self, seconds: float = math.inf) -> None:
        self.end = perf_counter() + seconds

    @property
    def left(self) -> float:
        return max(self.end - perf_counter(), 0)

    def part(self, share: float) -> "Deadline":
        """An earlier deadline, after this share of the time that is left."""
        return Deadline(share * self.left)
