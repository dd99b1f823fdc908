"""`engine`: an orderer as a UCI engine."""

from workbench.api import resolving
from workbench.api.arguments import OrdererSource, SearchSource
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Searcher
from workbench.uci.server import Server
from workbench.uci.thinker import AT_PLAY


def engine(orderer: OrdererSource | Searcher = "classical", *, search: SearchSource | None = None) -> Server:
    """A UCI engine that plays with this orderer. Its `serve()` speaks on standard input and output."""
    settings = AT_PLAY | dict(search or {})
    if type(orderer) is KernelSearcher:
        return Server(orderer.with_settings(**settings))
    made = resolving.searcher(resolving.orderer(orderer), settings)
    assert isinstance(made, KernelSearcher)
    return Server(made)
