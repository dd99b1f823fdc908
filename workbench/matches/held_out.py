"""The match that checks a finding: a candidate against its baseline, on openings that had no part in choosing it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from workbench import documents
from workbench.errors import InputError
from workbench.files import digest
from workbench.matches import match as matches
from workbench.matches.book import Book
from workbench.matches.conditions import GAME_KEYS, LIMITS, Conditions
from workbench.matches.games import Arena, Side, opening_of
from workbench.matches.score import MatchFigures, Score
from workbench.measure.kernel_searcher import with_square_ties
from workbench.measure.runner import Runner
from workbench.measure.searcher import as_released, lasting_identity
from workbench.suites import Position, Suite
from workbench.suites.looks import record_look
from workbench.uci.external import UciEngine, without_timeout

OPENINGS, SPRT = "openings-test", (0, 10)
KEYS = (*GAME_KEYS, "games", "minutes", "sprt", "equal_time", "odds")


def confirming(value: object, place: str, usual: Mapping[str, object] | None = None) -> Conditions:
    """From the key `confirm`: true, or a table. Its keys replace those of `usual`, and a limit replaces any other."""
    given = documents.table({} if value is True else value, place, KEYS)
    replaced = (*LIMITS, "time_margin") if given.keys() & LIMITS else ()
    try:
        return Conditions.parse(
            {"sprt": SPRT} | {key: it for key, it in (usual or {}).items() if key not in replaced} | given
        )
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@dataclass(frozen=True)
class HeldOutMatch:
    """It is made before any other work, so that what cannot be played is refused at once."""

    conditions: Conditions
    book: Book

    @classmethod
    def of(cls, conditions: Conditions, suite: Suite, place: str, played: Sequence[Position] = ()) -> Self:
        """With no number of games, there are two for each of the suite's own openings."""
        book = Book(suite, played)
        book.check(conditions.games or 2, f"{place}: ")
        return cls(replace(conditions, games=conditions.games or 2 * len(book.own or suite.positions)), book)

    def _record_name(self, sides: Sequence[Side]) -> str:
        players = [(without_timeout(side.name), lasting_identity(side)) for side in sides]
        rules = filter(None, (self.conditions.draw, self.conditions.time_margin))
        return f"match-{digest(players, self.conditions.limit, list(map(opening_of, self.book.own)), *rules)[:8]}"

    def as_begun(self, folder: Path | None, sides: Sequence[Side]) -> tuple[Self, Sequence[Side], str] | None:
        """The match, its sides and the name of its record, if the folder has it, perhaps from an earlier release."""
        by_square = list(map(with_square_ties, sides))
        seeded = [side if isinstance(side, UciEngine) else side.with_parameters({"tie_seed": 1}) for side in by_square]
        for match in (self, replace(self, conditions=self.conditions.at_earlier_size())):
            for players in (sides, by_square, seeded):
                for name in map(match._record_name, (list(map(as_released, players)), players)):
                    if folder and (folder / name).exists():
                        return match, players, name
        return None

    def play(
        self, sides: Sequence[Side], folder: Path | None, runner: Runner, name: str, study: str = ""
    ) -> tuple[Score, MatchFigures]:
        """It is a look, under `name`. The same call goes on from the games in `folder`, for any length or SPRT."""
        begun, sides, record = self.as_begun(folder, sides) or (self, sides, self._record_name(sides))
        conditions = begun.conditions
        looks = record_look(
            self.book.suite, name, f"{study} {record} {conditions.sprt}".lstrip(), conditions.games or 0
        )
        arena = Arena(sides, [side.name for side in sides], conditions)
        score = matches.play(arena, self.book, folder and folder / record, runner)
        return score, {**score.figures, "openings": self.book.suite.provenance, "looks": looks, "folder": record}
