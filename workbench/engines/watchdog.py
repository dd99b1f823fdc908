"""What makes sure that other programs end: when their time is up, when a run stops, or when this process is killed."""

import functools
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from workbench.measure.searcher import Stop

POLL_SECONDS = 0.05

_due: dict[object, tuple[float, Stop, Callable[[], None]]] = {}


def _patrol() -> None:
    while True:
        time.sleep(POLL_SECONDS)
        for key, (deadline, stop, action) in _due.copy().items():
            if (stop.is_set() or time.monotonic() > deadline) and cancel(key):
                action()


@functools.cache
def _start() -> None:
    threading.Thread(target=_patrol, name="watchdog", daemon=True).start()


def after(seconds: float, stop: Stop, action: Callable[[], None]) -> object:
    """Have one thread, which serves all engines, take this action then, or as soon as the run stops."""
    _start()
    _due[key := object()] = time.monotonic() + seconds, stop, action
    return key


def cancel(key: object) -> bool:
    """Whether this came before the action."""
    return _due.pop(key, None) is not None


class _PosixGroup:
    """A process group. Its leader ends it when its own input closes: so also when this process is killed."""

    def __init__(self) -> None:
        command = "/bin/sh", "-c", "read -r line; kill -s KILL 0"
        self._leader = Popen(command, stdin=PIPE, stdout=DEVNULL, process_group=0)

    def start(self, command: str | Sequence[str], **how: Any) -> "Popen[bytes]":
        return Popen(command, process_group=self._leader.pid, **how)

    def kill(self) -> None:
        if self._leader.returncode is None:
            with suppress(OSError):
                os.killpg(self._leader.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._leader.communicate()


if sys.platform == "win32":
    from workbench.engines.windows import Job as Group
else:
    Group = _PosixGroup
