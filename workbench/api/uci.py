"""`engine`: an orderer as a UCI engine."""

from collections.abc import Mapping
from typing import Any

from workbench.api import resolving
from workbench.errors import InputError
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.uci.server import Server
from workbench.uci.thinker import AT_PLAY


def engine(orderer: Any = "classical", *, search: Mapping[str, Any] | None = None) -> Server:
    """A UCI engine that plays with this orderer. Its `serve()` speaks on standard input and output."""
    made = resolving.searcher(
        orderer if hasattr(orderer, "search") else resolving.orderer(orderer), AT_PLAY | dict(search or {})
    )
    if type(made) is not KernelSearcher:
        raise InputError(f"{made.name}: this needs an orderer")
    return Server(made.with_settings(**AT_PLAY | dict(search or {})) if made is orderer else made)
