"""What is kept of the games that an engine's fault lost, and when there are too many to go on."""

import math
from collections.abc import Iterable
from pathlib import Path

from workbench.errors import InputError
from workbench.files import write_whole

FAULTS = "faults.txt"


class FaultLog:
    """Each fault is a message, and then the commands that led to it."""

    def __init__(self, folder: Path | None, earlier: Iterable[str]) -> None:
        self.path, self.faults = folder and folder / FAULTS, list(filter(None, earlier))
        self.games = self.lost = 0  # in this run alone, since its engine or its timeout may have been mended

    def add(self, faults: Iterable[str]) -> None:
        """One for each game of a pair; empty where there was none. Stops once clearly most games end so."""
        for fault in faults:
            self.games, self.lost = self.games + 1, self.lost + bool(fault)
            self.faults += [fault] if fault else []
        if self.lost > self.games / 2 + 1.5 * math.sqrt(self.games):
            last = self.faults[-1].partition("\n")[0].removeprefix("# ")
            raise InputError(
                f"{self.lost:,} of {self.games:,} games ended in a fault, too many to go on. The last: {last}"
            )

    def save(self) -> None:
        if self.path and self.faults:
            write_whole(self.path, "\n\n".join(self.faults) + "\n")
