"""Keeps an engine running between two batches of positions, since a start can cost more than a batch."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from workbench.measure.searcher import Stop
from workbench.uci.client import Client
from workbench.uci.process import POLL_SECONDS

IDLE_SECONDS = 2

_idle: dict[object, tuple[Hashable, Client]] = {}  # by ticket: whoever takes the ticket out owns the engine


def _take(key: Hashable) -> Client | None:
    for ticket, (kept_key, client) in reversed(_idle.copy().items()):
        if kept_key == key and _idle.pop(ticket, None) is not None:
            return client
    return None


def _retire(ticket: object, stop: Stop) -> None:
    deadline = time.monotonic() + IDLE_SECONDS
    while ticket in _idle and not stop.is_set() and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    if kept := _idle.pop(ticket, None):
        kept[1].close()


@contextmanager
def borrowed(key: Hashable, start: Callable[[Stop], Client], stop: Stop) -> Iterator[Client]:
    """An idle engine of this key, or a new one. It ends after a fault, when it idles, or when the run stops."""
    client = _take(key) or start(stop)
    try:
        yield client
    except BaseException:
        client.close()
        raise
    ticket = object()
    _idle[ticket] = key, client
    threading.Thread(target=_retire, args=(ticket, stop), daemon=True).start()
