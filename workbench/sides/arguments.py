"""The types of what a user may pass to the public calls."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import chess

from workbench import suites
from workbench.measure.searcher import Count, Stop
from workbench.orderers.orderer import Orderer
from workbench.orderers.term import Term
from workbench.searches.search import Search


class Searching(Protocol):
    """The least that stands in for a `Searcher`."""

    def search(self, positions: Sequence[suites.Position], depth: int, stop: Stop, /) -> Sequence[Count]: ...


# A preset's name, a path, a dictionary laid out like a file, or one term or plain function that scores a move.
OrdererSource: TypeAlias = str | Path | Orderer | Mapping[str, Any] | Term | Callable[[chess.Board, chess.Move], float]

# An orderer, "oracle", an engine ("uci:COMMAND", "git:REVISION" or its file), or a search of the user's own.
SearcherSource: TypeAlias = OrdererSource | Searching
SearcherSources: TypeAlias = SearcherSource | Sequence[SearcherSource]

# A bundled search's name, a path, or a dictionary laid out like a file, such as settings by name.
SearchSource: TypeAlias = str | Path | Search | Mapping[str, Any] | Callable[..., Any]

# A bundled set's name, a file, a folder, a FEN, a `chess.Board`, a `Position`, or any iterable of these.
Positions: TypeAlias = suites.Source

# 6, [4, 5, 6] or "4,5,6".
Depths: TypeAlias = int | Sequence[int] | str
