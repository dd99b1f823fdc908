"""Keeps an engine running between two batches of positions or games, since a start can cost more than a batch."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress

from workbench.engines import watchdog
from workbench.engines.client import Client
from workbench.measure.searcher import Stop

IDLE_SECONDS = 2

_idle = defaultdict[Hashable, list[tuple[object, Stop, Client]]](list)  # whoever cancels an engine's end owns it


def _take(key: Hashable) -> Client | None:
    with suppress(IndexError):
        while True:
            end, stop, client = _idle[key].pop()
            if not stop.is_set() and watchdog.cancel(end):  # one of an earlier command has read its files too early
                return client
    return None


@contextmanager
def borrowed(key: Hashable, start: Callable[[Stop], Client], stop: Stop) -> Iterator[Client]:
    """An idle engine of this key, or a new one. It ends after a fault, when it idles, or when the run stops."""
    client = _take(key) or start(stop)
    try:
        yield client
    except BaseException:
        client.close()
        raise

    def retire() -> None:
        client.close()
        for kept in list(_idle[key]):
            if kept[2] is client:
                with suppress(ValueError):
                    _idle[key].remove(kept)

    _idle[key].append((watchdog.after(IDLE_SECONDS, stop, retire), stop, client))
