"""A study's figures after each step, for the report that follows it. They are written anew from the journal."""

import time
from collections.abc import Iterable, Mapping

from workbench.rows import as_csv, frame_of
from workbench.runs import layout
from workbench.runs.run import Run

MOST_ROWS = 500
SECONDS = 2  # between two writes


class Trail:
    def __init__(self, run: Run, rows: Iterable[Mapping[str, float]]) -> None:
        self.run = run
        self.rows = list(rows)
        self._due = 0.0

    def add(self, row: Mapping[str, float]) -> None:
        self.rows.append(row)
        if time.monotonic() > self._due:
            stride = len(self.rows) // MOST_ROWS + 1
            self.run.write(layout.PROGRESS, as_csv(frame_of([*self.rows[:-1:stride], row])))
            self._due = time.monotonic() + SECONDS
