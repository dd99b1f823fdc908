"""`engine`: an orderer as a UCI engine."""

from typing import Any

from workbench.matches.thinker import AT_PLAY
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.searches import search as searches
from workbench.serving.server import Server
from workbench.serving.spec import EngineSpec
from workbench.sides.resolving import kernel_searcher
from workbench.specs.spec import command


@command(EngineSpec)
def engine(spec: EngineSpec) -> Server:
    """Make a UCI engine that plays with this orderer. Call its `serve()` to speak UCI on standard input and output."""
    orderer: Any = spec.orderer
    search = spec.search
    if isinstance(orderer, KernelSearcher):
        search = search or orderer.definition
        orderer = orderer.orderer
    return Server(kernel_searcher(orderer, searches.load(search).with_defaults(AT_PLAY), spec))
