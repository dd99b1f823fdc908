"""The match that checks a finding: a candidate against its baseline, on openings that had no part in choosing it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from workbench.errors import within
from workbench.files import digest
from workbench.matches.book import Book
from workbench.matches.clocks import playable
from workbench.matches.findings import MatchFindings, SprtFindings
from workbench.matches.limits import Odds
from workbench.matches.playing import play
from workbench.matches.record import Record, parts_of
from workbench.matches.score import Score
from workbench.matches.spec import LIMITS, GameRules, Terms
from workbench.measure.runner import Runner
from workbench.runs import layout
from workbench.runs.run import Run, obstacle
from workbench.sides.side import Side
from workbench.suites import Position, Suite
from workbench.suites.looks import record_look

OPENINGS = "openings-test"
SPRT = (0, 10)


def _finite(elo: float) -> float | None:
    return None if math.isinf(elo) else elo


def _findings(score: Score, openings: Suite, looks: int, folder: str) -> MatchFindings:
    evidence = score.evidence
    sprt = None
    if (test := score.terms.test) and score.llr is not None:
        sprt = SprtFindings(test.elo0, test.elo1, test.alpha, test.beta, test.model, score.llr, test.bounds)
    return MatchFindings(
        limit=evidence.limit,
        nodes=evidence.nodes,
        games=evidence.games,
        wins=score.results(1),
        draws=score.results(0.5),
        losses=score.results(0),
        pair_scores=score.pair_scores,
        verdict=score.verdict,
        outcome=evidence.outcome,
        caveat=score.caveat,
        elo=_finite(evidence.elo),
        low=_finite(evidence.low),
        high=_finite(evidence.high),
        slowness=evidence.slowness,
        faults_a=evidence.faults,
        faults_b=evidence.baseline_faults,
        fault_kinds=list(evidence.fault_kinds),
        stopped=evidence.stopped,
        idle=evidence.idle,
        odds=score.odds.share if score.odds else None,
        sprt=sprt,
        openings=openings.label,
        looks=looks,
        folder=folder,
    )


def confirming(given: Mapping[str, Any], usual: Mapping[str, Any] | None = None) -> Terms:
    """Make the terms of a confirming match.

    The `given` keys override the `usual` ones, and a limit overrides any other.
    """
    replaced = (*LIMITS, "time_margin") if given.keys() & LIMITS else ()
    kept = {key: value for key, value in (usual or {}).items() if key not in replaced}
    with within("confirm"):
        return Terms.of({"sprt": SPRT, **kept, **given})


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
        values = defaults.in_matches
        players = [side.with_parameters(values) if values and side.kernel else side for side in sides]
        players = [side.for_play() for side in players]
        terms, defaults = playable(players, self.terms.under(defaults), defaults)
        run.keep(defaults)
        return players, terms

    def terms_in(self, run: Run, sides: Sequence[Side]) -> Terms:
        """The terms on which these sides will really play."""
        return self._as_the_run_has_them(run, sides)[1]

    def begun_in(self, run: Run, sides: Sequence[Side]) -> Path | None:
        """Find the folder of this very match, if the run has begun it."""
        parts = parts_of(*self._as_the_run_has_them(run, sides))
        for folder in sorted(run.folder.glob(layout.HELD_OUT)) if run.folder else ():
            begun = Run.read(folder)
            if not (begun and layout.has_work(folder)) or obstacle(folder, "match", parts):
                continue
            if Record(begun).is_from(self.book):
                return folder
        return None

    def play(
        self, run: Run, sides: Sequence[Side], runner: Runner, asker: str, study_id: str = "", odds: Odds | None = None
    ) -> tuple[Score, MatchFindings]:
        """Play it, and record that as a look at the openings by `asker`. It goes on from the games that the run has."""
        players, terms = self._as_the_run_has_them(run, sides)
        begun = self.begun_in(run, sides)
        key = digest([side.identity for side in players], terms.changes(GameRules), terms.limit, self.book.digest)
        name = begun.name if begun else f"match-{key[:8]}"
        look = f"{study_id} {name} {terms.test}".lstrip()
        looks = record_look(self.book.suite, asker, look, terms.games or 0)
        score = play(run.path(name), players, terms, self.book, runner, odds)
        return score, _findings(score, self.book.suite, looks, name)
