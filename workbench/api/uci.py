"""`engine`: an orderer as a UCI engine."""

from workbench.api import resolving
from workbench.api.arguments import OrdererSource, SearchSource
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Searcher
from workbench.searches import search as searches
from workbench.uci.server import Server
from workbench.uci.thinker import AT_PLAY


def engine(orderer: OrdererSource | Searcher = "classical", *, search: SearchSource | None = None) -> Server:
    """A UCI engine that plays with this orderer. Its `serve()` speaks on standard input and output."""
    if isinstance(orderer, KernelSearcher):
        return Server(
            KernelSearcher(orderer.orderer, searches.load(search or orderer.definition).with_defaults(AT_PLAY))
        )
    return Server(resolving.kernel_searcher(orderer, searches.load(search).with_defaults(AT_PLAY)))
