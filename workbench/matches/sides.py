"""Who can play."""

from workbench.errors import InputError
from workbench.matches.games import Side
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Adopted, Searcher
from workbench.uci.external import UciEngine


def as_side(searcher: Searcher, name: str | None = None) -> Side:
    """The searcher as it plays, with its memory kept through a game, and perhaps under another name."""
    inner, name = searcher.inner if isinstance(searcher, Adopted) else searcher, name or searcher.name
    if isinstance(inner, UciEngine):
        return inner.named(name)
    if type(inner) is KernelSearcher:  # not the oracle, which is a subclass
        return KernelSearcher(inner.orderer.named(name), inner.definition.extended({"memory": "game"}))
    raise InputError(f"{searcher.name}: only an orderer or a UCI engine can play a match")
