"""What is kept of the games that an engine's fault lost, and when there are too many to go on."""

import math
from collections.abc import Iterable
from typing import Self

from workbench.errors import InputError
from workbench.runs import layout
from workbench.runs.run import Run


class FaultLog:
    """Each fault is a message, and then the commands that led to it. Leaving the block writes them all."""

    def __init__(self, run: Run, earlier: Iterable[str], is_timed: bool) -> None:
        self.is_timed = is_timed
        self.run = run
        self.faults = list(filter(None, earlier))
        self.games = 0  # this and the next are of this command alone, since the engine's timeout may have been mended
        self.lost = 0

    def add(self, faults: Iterable[str]) -> None:
        """One for each game of a pair; empty where there was none. Stops once clearly most games end so."""
        for fault in faults:
            self.games += 1
            if fault:
                self.lost += 1
                self.faults.append(fault)
        if self.lost > self.games / 2 + 1.5 * math.sqrt(self.games):
            last = self.faults[-1].partition("\n")[0].removeprefix("# ")
            cause = " The time for a move may be too short for these engines." if self.is_timed else ""
            too_many = (
                f"{self.lost:,} of {self.games:,} games ended in a fault (a crash, a hang or an illegal move), "
                "which is too many to continue."
            )
            raise InputError(f"{too_many}{cause} The last fault: {last}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_details: object) -> None:
        if self.faults:
            self.run.write(layout.FAULTS, "\n\n".join(self.faults) + "\n")
