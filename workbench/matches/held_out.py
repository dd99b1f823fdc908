"""The match that checks a finding: a candidate against its baseline, on openings that had no part in choosing it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from workbench import documents
from workbench.errors import InputError
from workbench.files import digest
from workbench.matches import match
from workbench.matches.conditions import LIMITS, Conditions
from workbench.matches.games import Arena, Side, opening_of
from workbench.matches.score import MatchFigures, Score
from workbench.measure.runner import Runner
from workbench.measure.searcher import as_released, lasting_identity
from workbench.suites import Position, Suite, twin_identity
from workbench.suites.looks import record_look
from workbench.uci.external import without_timeout

OPENINGS, SPRT = "openings-test", (0, 10)


def confirming(value: object, place: str, limit: Mapping[str, object] | None = None) -> Conditions:
    """From the key `confirm`: true, or a table. A limit in the table replaces `limit`."""
    given = documents.table({} if value is True else value, place, (*LIMITS, "games", "sprt"))
    try:
        return Conditions.parse({"sprt": SPRT, **(limit if limit and not given.keys() & LIMITS else {}), **given})
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@dataclass(frozen=True)
class HeldOutMatch:
    """It is made before any other work, so that what cannot be played is refused at once."""

    conditions: Conditions
    suite: Suite
    openings: list[Position]

    @classmethod
    def of(cls, conditions: Conditions, suite: Suite, place: str, played: Sequence[Position] = ()) -> Self:
        used, games = set(map(twin_identity, played)), conditions.games or 2
        openings = [position for position in match.openings(suite, None) if twin_identity(position) not in used]
        if 2 * len(openings) < games:
            has = f"has openings{' left' if used else ''} for {2 * len(openings):,} games"
            raise InputError(f"{place}: {suite.name} {has}, not {games:,}")
        return cls(conditions, suite, openings)

    def _record_name(self, sides: Sequence[Side]) -> str:
        players = [(without_timeout(side.name), lasting_identity(side)) for side in sides]
        return f"match-{digest(players, self.conditions.limit, list(map(opening_of, self.openings)))[:8]}"

    def play(
        self, sides: Sequence[Side], folder: Path | None, runner: Runner, name: str, study: str = ""
    ) -> tuple[Score, MatchFigures]:
        """It is a look, under `name`. The same call goes on from the games in `folder`, for any length or SPRT."""
        conditions, record = self.conditions, self._record_name(list(map(as_released, sides)))
        if not (folder and (folder / record).exists()):
            record = self._record_name(sides)
        games = conditions.games or 2 * len(self.openings)
        looks = record_look(self.suite, name, f"{study} {record} {conditions.sprt}".lstrip(), games)
        arena = Arena(sides, [side.name for side in sides], conditions)
        score = match.play(arena, self.openings[: games // 2], folder and folder / record, runner)
        return score, {**score.figures, "openings": self.suite.provenance, "looks": looks, "folder": record}
