"""A search that a user has written in Python, and that takes an orderer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workbench.files import code_digest

OWN_SEARCHES: dict[str, "OwnSearch"] = {}


@dataclass(frozen=True)
class OwnSearch:
    function: Callable[..., Any]
    exact: bool = False

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", "own")

    @property
    def key(self) -> str:
        return code_digest(self.function)

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)


def algorithm(function: Callable[..., Any] | None = None, *, exact: bool = False) -> Any:
    """Turn a Python function into a search of your own. To use it, pass the decorated function or its name as `search`.

    Use it as a decorator on a function of a `chess.Board`, a depth and an `Ordering`. The function returns a `Count`,
    or just its number of nodes. To report anything else that it counts, it returns
    `Count(nodes, counters={"stand_pats": 12})`, and each counter becomes a column of the result's frame.

    With `exact=True`, you promise that the search reaches the same score under every move order. The workbench then
    checks the scores, and decides a comparison by which orderer needs fewer nodes.
    """

    def register(given: Callable[..., Any]) -> OwnSearch:
        own = OwnSearch(given, exact)
        OWN_SEARCHES[own.name] = own
        return own

    return register(function) if function else register
