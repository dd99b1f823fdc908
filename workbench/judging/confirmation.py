"""The games that end a comparison. A patch to an engine plays at equal time, at growing sizes, until they decide."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from workbench import documents, suites
from workbench.judging.evidence import Games
from workbench.judging.ladders import trend
from workbench.matches.conditions import LIMITS
from workbench.matches.games import Side
from workbench.matches.held_out import KEYS, OPENINGS, HeldOutMatch, confirming
from workbench.matches.score import MatchFigures
from workbench.measure.runner import Runner
from workbench.uci.external import UciEngine

SIZES = (5_000, 20_000, 80_000)  # nodes a move
SCREEN_GAMES, SCREEN_SHARE = 400, 0.2  # the most games, and the most of the time, that the first size gets


def _needs_larger(played: Sequence[MatchFigures]) -> bool:
    screen, last = ladder = [Games.of(match) for match in played]
    if last.outcome == "won":
        return screen.outcome == "lost" or trend(ladder).word == "fades"
    return last.outcome == "lost" and screen.outcome == "won"


@dataclass(frozen=True)
class Confirmation:
    """The first size is only a screen. The third size is played if the first two disagree, or if the gain fades."""

    rungs: Sequence[HeldOutMatch]
    seconds: float  # for each side that plays the baseline

    @classmethod
    def of(cls, confirm: bool | Mapping[str, Any], sides: Sequence[Side], folder: Path | None) -> Self:
        """`sides` begin with the baseline. A match at one size that was begun in `folder` goes on as it is."""
        given, openings = documents.table({} if confirm is True else confirm, "confirm", KEYS), suites.load(OPENINGS)
        rungs = [HeldOutMatch.of(confirming(given, "confirm"), openings, "confirm")]
        is_begun = any(rungs[0].as_begun(folder, [it, sides[0]]) for it in sides[1:])
        if all(isinstance(it, UciEngine) for it in sides) and not (given.keys() & LIMITS or is_begun):
            sized = [{"nodes": size, "equal_time": "odds" not in given} | given for size in SIZES]
            sized[0]["games"] = min(rungs[0].conditions.games or SCREEN_GAMES, SCREEN_GAMES)
            rungs = [
                replace(rungs[0], conditions=confirming({"games": rungs[0].conditions.games} | it, "confirm"))
                for it in sized
            ]
        rivals = len(sides) - 1
        for at, rung in enumerate(rungs):
            sprt = None if at == 0 and len(rungs) > 1 else rung.conditions.sprt  # stopping early inflates an Elo
            rungs[at] = replace(rung, conditions=replace(rung.conditions, sprt=sprt and sprt.among(rivals)))
        return cls(rungs, rungs[0].conditions.seconds / rivals)

    def play(self, sides: Sequence[Side], folder: Path | None, runner: Runner) -> list[MatchFigures]:
        """The last of them decides."""
        played, deadline = list[MatchFigures](), time.monotonic() + self.seconds
        for rung in self.rungs:
            seconds = (deadline - time.monotonic()) * (1 if played or len(self.rungs) == 1 else SCREEN_SHARE)
            if len(played) == 2 and (seconds <= 0 or not _needs_larger(played)):
                break
            timed = replace(rung, conditions=replace(rung.conditions, seconds=seconds))
            played.append(timed.play(sides, folder, runner, sides[0].name)[1])
        return played
