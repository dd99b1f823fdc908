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
    """Make a function of a `chess.Board`, a depth and an `Ordering` a search, which `search=` takes, or names.

    The function returns a `Count`, or just its number of nodes. To report anything else that it counts, it returns
    `Count(nodes, counters={"stand_pats": 12})`, and each counter becomes a column of the result's frame. `exact` says that its score is the same under every order. That is then
    checked, and fewer nodes decide a comparison.
    """

    def register(given: Callable[..., Any]) -> OwnSearch:
        own = OwnSearch(given, exact)
        OWN_SEARCHES[own.name] = own
        return own

    return register(function) if function else register
