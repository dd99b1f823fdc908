"""The match that checks a finding: a candidate against its baseline, on openings that had no part in choosing it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NotRequired, Self, TypedDict

from workbench.decisions.evidence import Games, Outcome
from workbench.errors import InputError
from workbench.files import digest
from workbench.matches.book import Book
from workbench.matches.limits import Odds
from workbench.matches.playing import play
from workbench.matches.record import Record, parts_of
from workbench.matches.score import Score
from workbench.matches.spec import LIMITS, GameRules, Terms
from workbench.matches.speeds import playable
from workbench.measure.runner import Runner
from workbench.runs import layout
from workbench.runs.run import Run, obstacle
from workbench.sides.side import Side
from workbench.suites import Position, Suite
from workbench.suites.looks import record_look

OPENINGS = "openings-test"
SPRT = (0, 10)


class MatchFigures(TypedDict):
    """A held-out match as a summary holds it. An infinite Elo is None."""

    limit: str
    nodes: int | None
    games: int
    wins: int
    draws: int
    losses: int
    pair_scores: str
    verdict: str
    outcome: Outcome
    caveat: str
    elo: float | None
    low: float | None
    high: float | None
    slowness: float | None
    faults_a: int
    faults_b: int
    stopped: bool
    idle: NotRequired[bool]
    odds: NotRequired[float]
    sprt: NotRequired[dict[str, Any]]
    openings: dict[str, Any]
    looks: int
    folder: str


def _figures(score: Score, **facts: object) -> MatchFigures:
    found: Any = {key: score.row[key] for key in MatchFigures.__annotations__ if key in score.row and key != "sprt"}
    found |= {key: None for key in ("elo", "low", "high") if math.isinf(found[key])}
    found |= {"nodes": score.terms.size, "slowness": score.evidence.slowness, "idle": score.evidence.idle, **facts}
    if test := score.terms.test:
        found["sprt"] = vars(test) | {"llr": score.row["llr"], "bounds": list(test.bounds)}
    return found


def evidence_of(match: MatchFigures) -> Games:
    low = -math.inf if match["low"] is None else match["low"]
    high = math.inf if match["high"] is None else match["high"]
    elo = match["elo"]
    if elo is None:
        elo = low if match["low"] is None else high
    return Games(
        match["outcome"],
        elo,
        low,
        high,
        games=match["games"],
        limit=match["limit"],
        nodes=match["nodes"],
        slowness=match["slowness"],
        faults=match["faults_a"],
        baseline_faults=match["faults_b"],
        stopped=match["stopped"],
        idle=match.get("idle", False),
    )


def confirming(given: Mapping[str, Any], usual: Mapping[str, Any] | None = None) -> Terms:
    """The keys that were given replace those of `usual`, and a limit replaces any other."""
    replaced = (*LIMITS, "time_margin") if given.keys() & LIMITS else ()
    kept = {key: value for key, value in (usual or {}).items() if key not in replaced}
    try:
        return Terms.of({"sprt": SPRT, **kept, **given})
    except InputError as error:
        raise InputError(f"confirm: {error}") from None


@dataclass(frozen=True)
class HeldOutMatch:
    """It is made before any other work, so that what cannot be played is refused at once."""

    terms: Terms
    book: Book

    @classmethod
    def of(cls, terms: Terms, suite: Suite, place: str, played: Sequence[Position] = ()) -> Self:
        """With no number of games, there are two for each of the suite's own openings."""
        book = Book(suite, played)
        book.check(terms.games or 2, f"{place}: ")
        return cls(replace(terms, games=terms.games or 2 * len(book.own or suite.positions)), book)

    def _as_the_run_has_them(self, run: Run, sides: Sequence[Side]) -> tuple[list[Side], Terms]:
        defaults = run.header.defaults
        values = defaults.get("in matches", {})
        players = [side.with_parameters(values) if values and side.kernel else side for side in sides]
        players = [side.for_play() for side in players]
        return players, playable(players, self.terms.under(defaults))

    def begun_in(self, run: Run, sides: Sequence[Side]) -> Path | None:
        """The folder of this very match, if the run has begun it."""
        parts = parts_of(*self._as_the_run_has_them(run, sides))
        for folder in sorted(run.folder.glob(layout.HELD_OUT)) if run.folder else ():
            begun = Run.read(folder)
            if (
                begun
                and layout.has_work(folder)
                and not obstacle(folder, "match", parts)
                and Record(begun).is_from(self.book)
            ):
                return folder
        return None

    def play(
        self, run: Run, sides: Sequence[Side], runner: Runner, asker: str, odds: Odds | None = None
    ) -> tuple[Score, MatchFigures]:
        """A look at the openings, by `asker`. It goes on from the run's games, for any length or SPRT."""
        players, terms = self._as_the_run_has_them(run, sides)
        begun = self.begun_in(run, sides)
        key = digest([side.identity for side in players], terms.changes(GameRules), terms.limit, self.book.digest)
        name = begun.name if begun else f"match-{key[:8]}"
        look = f"{run.facts.get('id', '')} {name} {terms.test}".lstrip()
        looks = record_look(self.book.suite, asker, look, terms.games or 0)
        score = play(run.path(name), players, terms, self.book, runner, odds)
        return score, _figures(score, openings=self.book.suite.provenance, looks=looks, folder=name)
