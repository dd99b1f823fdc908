"""Keeps a long run's report fresh. A process of its own draws it, at a low priority, so that no game waits."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.errors import InputError
from workbench.results import reporting
from workbench.results.loading import load_result

FIRST_SECONDS, LEAST_SECONDS, REST = 5, 5, 30  # it rests 30 times as long as it draws


@contextmanager
def followed(folder: Path | None) -> Iterator[None]:
    """A short run starts no process. After an error or a kill, the last report says that the run was stopped."""
    started: list[subprocess.Popen[bytes]] = []

    def start() -> None:
        command, quiet = [sys.executable, "-m", __name__, str(folder)], subprocess.DEVNULL
        started.append(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)
        )

    timer = threading.Timer(FIRST_SECONDS, start if folder else lambda: None)
    timer.daemon, is_whole = True, False
    timer.start()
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


def follow(folder: Path) -> None:
    """Until standard input is closed, as it is when the run ends in any way."""
    (waiting := threading.Thread(target=sys.stdin.read, daemon=True)).start()
    drawn, due = None, 0.0
    while True:
        is_last, began = not waiting.is_alive(), time.process_time()
        with suppress(InputError, OSError):  # a file may be gone for a moment
            if is_last or (time.monotonic() > due and drawn != _sizes(folder)):
                drawn = _sizes(folder)
                reporting.write_report(load_result(folder), folder, "stopped" if is_last else "running")
                due = time.monotonic() + (REST * (time.process_time() - began) if due else 0)  # the first imports
            os.utime(folder / reporting.CARD)
        if is_last:
            return
        waiting.join(LEAST_SECONDS)


def _sizes(folder: Path) -> list[int]:
    return [path.stat().st_size for path in reporting.data_files(folder)]


if __name__ == "__main__":
    with suppress(AttributeError):
        os.nice(5)
    follow(Path(sys.argv[1]))
