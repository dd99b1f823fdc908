"""The process that keeps a long run's report fresh: `python -m workbench.browsing.follower FOLDER`."""

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from workbench.browsing.loading import load_result, page_of
from workbench.errors import InputError
from workbench.matches.page import with_held_out_games
from workbench.runs import layout
from workbench.runs.cards import write_report

LEAST_SECONDS = 5  # between two reports
REST = 30  # it rests so many times as long as it draws


def _draw(folder: Path, state: str) -> None:
    with suppress(InputError, OSError):  # a file may be gone for a moment
        write_report(with_held_out_games(page_of(load_result(folder)).in_state(state), folder), folder)


def _sizes(folder: Path) -> list[int]:
    with suppress(OSError):
        return [path.stat().st_size for path in layout.data_files(folder)]
    return []


def follow(folder: Path) -> None:
    """Until standard input is closed, as it is when the run ends in any way."""
    listening = threading.Thread(target=sys.stdin.read, daemon=True)
    listening.start()
    drawn = None
    while listening.is_alive():
        began = time.process_time()
        rest = 0.0
        if (sizes := _sizes(folder)) != drawn:
            _draw(folder, "running")
            rest = 0 if drawn is None else REST * (time.process_time() - began)  # the first drawing imports
            drawn = sizes
        listening.join(max(rest, LEAST_SECONDS))
    _draw(folder, "stopped")


if __name__ == "__main__":
    with suppress(AttributeError):
        os.nice(5)
    follow(Path(sys.argv[1]))
