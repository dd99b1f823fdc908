"""Keeps a long run's report fresh. A process of its own draws it, at a low priority, so that no game waits."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FOLLOWER = "workbench.browsing.follower"
FIRST_SECONDS = 5


@contextmanager
def followed(folder: str | Path | None) -> Iterator[None]:
    """A short run starts no process. After an error or a kill, the last report says that the run was stopped."""
    started: list[subprocess.Popen[bytes]] = []

    def start() -> None:
        if folder:
            command = [sys.executable, "-m", FOLLOWER, str(folder)]
            quiet = subprocess.DEVNULL
            started.append(
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)
            )

    timer = threading.Timer(FIRST_SECONDS, start)
    timer.daemon = True
    timer.start()
    is_whole = False
    try:
        yield
        is_whole = True
    finally:
        timer.cancel()
        timer.join()
        for process in started:
            if is_whole:
                process.kill()  # the run writes the last report itself
            process.communicate()
