"""A spot check detects that an orderer or an engine has changed in a way that its files do not show. It is a few
searches that are stored with their results, and repeated later to see whether the results are still the same.

This is needed because no hash can cover a data file that an engine opens, or the helpers and global variables of a
Python function. A study, a match and a training therefore store a spot check of each orderer or engine that takes part.
They repeat it before they resume, and again before they report a result. `count` and `compare` do the same at the start
and the end of the command, for engines and for code in plain Python.

A spot check searches the run's own positions for about a second. It begins at depth 1, and goes deeper, up to the run's
depth, for as long as the searches are quick.

If the new results differ from the stored ones, the searches are run once more, a second later. The orderer or engine
counts as changed only if it gives the same new results both times. So a spot check cannot detect a change in an engine
whose results vary from run to run.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Self

from workbench.errors import InputError
from workbench.measure.runner import aside
from workbench.measure.searcher import Count, Searcher, Stop
from workbench.suites import Position

SECONDS = 1.0
QUICK_SHARE = 0.1  # of those seconds: after a search that took less, the next one is a ply deeper
MOST_SEARCHES = 64
MOST_DEPTH = 10
DEPTH_IN_GAMES = 6  # for a run that has no depth of its own
JITTER = 1e-4  # the share by which two counts of one search may differ: Toga II is one node out now and then
PAUSE_SECONDS = 1.0  # after which an engine that takes its random seed from the clock has another seed


@dataclass(frozen=True)
class SpotSearch:
    fen: str
    moves: str
    depth: int
    nodes: int
    answer: str  # the best move, its score, and the nodes past the horizon

    @classmethod
    def of(cls, position: Position, depth: int, count: Count) -> Self:
        answer = f"{count.best_move} {count.score} {count.quiescence_nodes}"
        return cls(position.fen, " ".join(position.moves), depth, int(count.nodes), answer)

    @property
    def position(self) -> Position:
        return Position(self.fen, tuple(self.moves.split()))

    def agrees_with(self, other: "SpotSearch") -> bool:
        return self.answer == other.answer and abs(self.nodes - other.nodes) <= self.nodes * JITTER


@dataclass(frozen=True)
class SpotCheck:
    searches: tuple[SpotSearch, ...] = ()  # none if the side failed in the first

    @classmethod
    def take(cls, searcher: Searcher, positions: Sequence[Position], depth: int, seconds: float = SECONDS) -> Self:
        """Search some of the positions, at no more than this depth."""
        searches: list[SpotSearch] = []
        depth = min(depth, MOST_DEPTH)

        def search_some(stop: Stop) -> None:
            spent = 0.0
            next_depth = 1
            with searcher.spot_searches(stop, is_first=True) as search:
                for position in islice(cycle(positions), min(len(positions) + depth - 1, MOST_SEARCHES)):
                    began = time.perf_counter()
                    count = search(Position(position.fen, position.moves), next_depth)
                    took = time.perf_counter() - began if count.seconds is None else count.seconds
                    searches.append(SpotSearch.of(position, next_depth, count))
                    spent += took
                    if spent > seconds:
                        return
                    if took < seconds * QUICK_SHARE:
                        next_depth = min(next_depth + 1, depth)

        with suppress(Exception):  # a side may refuse these depths; any other fault will stop the run itself
            aside(search_some)
        return cls(tuple(searches))

    def _again(self, searcher: Searcher) -> "SpotCheck":
        def search_all(stop: Stop) -> SpotCheck:
            searches = []
            with searcher.spot_searches(stop, is_first=False) as search:
                for earlier in self.searches:
                    count = search(earlier.position, earlier.depth)
                    searches.append(SpotSearch.of(earlier.position, earlier.depth, count))
            return SpotCheck(tuple(searches))

        return aside(search_all)

    def _agrees_with(self, other: "SpotCheck") -> bool:
        return all(map(SpotSearch.agrees_with, self.searches, other.searches))

    def holds_for(self, searcher: Searcher) -> bool:
        """Whether the searcher still gives these results, as far as searching again can tell."""
        if not self.searches:
            return True
        try:
            second = self._again(searcher)
            if self._agrees_with(second):
                return True
            time.sleep(PAUSE_SECONDS)
            return not second._agrees_with(self._again(searcher))
        except InputError:  # an engine that breaks down now and then has not changed for that
            return True
