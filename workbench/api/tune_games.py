"""The games of `tune`: a study by SPSA, and the match that confirms any study's winner."""

import gc
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from workbench.api import confirming
from workbench.api.confirming import Terms
from workbench.api.match import Match
from workbench.errors import InputError
from workbench.matches import match as matches
from workbench.matches.games import Arena, Pair
from workbench.measure.runner import Runner
from workbench.measure.searcher import Searcher
from workbench.reports.rows import as_csv
from workbench.suites import Position, Suite, twin_identity
from workbench.suites.looks import record_look
from workbench.tuning import folder as folders
from workbench.tuning import spsa, study
from workbench.tuning.plan import Plan
from workbench.tuning.steps import Steps
from workbench.tuning.wording import sentence


@dataclass(frozen=True)
class Fixture:
    """A match of the winner against the start. It is checked before the study begins."""

    plan: Plan
    terms: Terms
    suite: Suite
    openings: list[Position]

    @classmethod
    def of(cls, plan: Plan, terms: Terms, suite: Suite, played: Sequence[Position] = ()) -> Self:
        confirming.side(plan.start, "start")
        used = set(map(twin_identity, played))
        openings = [position for position in matches.openings(suite, None) if twin_identity(position) not in used]
        if 2 * len(openings) < (terms.games or 2):
            raise InputError(
                f"{plan.experiment.place}: {suite.name} has openings{' left' * bool(used)} for "
                f"{2 * len(openings):,} games, not {terms.games or 2:,}"
            )
        return cls(plan, terms, suite, openings)

    def play(self, best: Searcher, study_id: str, folder: Path, runner: Runner) -> tuple[Match, dict[str, Any]]:
        """The match, and what the summary says of it. It counts as a look at the openings."""
        sides = [confirming.side(best, "winner"), confirming.side(self.plan.start, "start")]
        record = confirming.record_name(sides, self.terms, self.openings)
        look = f"{study_id} {record} {self.terms.sprt}"
        looks = record_look(self.suite, self.plan.experiment.name, look, self.terms.games or 2 * len(self.openings))
        played = confirming.play(sides, self.terms, self.openings, folder, runner)
        return played, confirming.figures(played) | {
            "openings": self.suite.provenance,
            "looks": looks,
            "folder": record,
        }


def fixtures(plan: Plan) -> tuple[Fixture | None, Fixture | None]:
    """The test match of a study by games, and the confirming match, which shares no opening with it."""
    given, test, confirmation = plan.experiment, None, None
    if given.objective == "games":
        test = Fixture.of(plan, Terms(given.limit, given.test_games), plan.sets["test"])
    if plan.openings:
        terms = Terms.parse(given.confirm, f"{given.place}: confirm", given.limit)
        confirmation = Fixture.of(plan, terms, plan.openings, test.openings[: given.test_games // 2] if test else ())
    return test, confirmation


def tune_by_games(test: Fixture, folder: Path, runner: Runner) -> Searcher:
    """Leave a finished study in the folder, and return its winner."""
    plan, control = test.plan, confirming.control_of(test.terms.limit)[0]

    def play(searchers: Sequence[Searcher], opening: Position, number: int) -> Pair:
        sides = [confirming.side(searcher, plan.start.name) for searcher in searchers]
        return Arena(sides, ("plus", "minus"), control, confirming.ADJUDICATE).play(opening, number, runner.stop)

    openings = matches.openings(plan.sets["train"], None)
    journal = Steps(folder, plan.identity, len(plan.space.axes))
    folders.save_experiment(plan, folder)
    try:
        walk = spsa.run(plan, journal, openings, play, runner)
    finally:
        gc.unfreeze()  # games on a clock freeze what exists
    best = plan.searcher(walk.winner()[1])
    if not folders.is_concluded(folder, journal.id, len(journal.steps), plan.experiment.test_games):
        played, figures = (None, None) if best is plan.start else test.play(best, journal.id, folder, runner)
        summary = study.conclude_games(walk, journal, confirming.control_of(test.terms.limit)[1], figures)
        tables = {"trials.csv": as_csv(folders.step_rows(walk, journal.steps))}
        tables |= {"test.csv": as_csv(played.games)} if played else {}
        folders.save_findings(plan, best, summary, tables, folder)
    return best


def confirm(fixture: Fixture, best: Searcher, folder: Path, runner: Runner) -> None:
    """Add the confirming match to a finished study. The start needs none."""
    summary = folders.read_summary(folder)
    if summary["winner"]:
        _, summary["confirmation"] = fixture.play(best, summary["provenance"]["study"], folder, runner)
        folders.save_summary(summary | {"sentence": sentence(summary)}, folder)
