"""A match's folder: `match.jsonl` (format 3) has a line a pair, and `games.pgn` is made from it.

A pair has its `opening`, the `source` of that, and two `games` with the first side's `points`, the `ending`, the `pgn`,
any `fault`, and both sides' summed `moves, depths, nodes, seconds`. `faults.txt` has the UCI commands that repeat each
fault. A ladder has a folder for each size, such as `nodes-5000`.

A folder is refused if its sides, its limit, its rules for a game or its openings differ. A side differs too if its
build has made other files, or if it fails its spot check.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from workbench.errors import InputError, within
from workbench.files import writing
from workbench.matches.book import Book
from workbench.matches.games import Pair, opening_of
from workbench.matches.limits import Odds, given_odds
from workbench.matches.score import Score
from workbench.matches.spec import LIMITS, GameRules, Terms
from workbench.matches.tally import Tally
from workbench.runs import layout
from workbench.runs.run import Run
from workbench.sides.side import Side
from workbench.suites.epd import base

FORMAT = 3


def parts_of(sides: Sequence[Side], terms: Terms) -> dict[str, Any]:
    """Say what makes it the same match. Its length and its SPRT may change."""
    rules = {name: value for name, value in terms.changes(GameRules).items() if name not in LIMITS}
    return {"the first side": sides[0], "the second side": sides[1], "limit": terms.limit, **rules}


@dataclass(frozen=True)
class MatchNotes:
    """What a match's run remembers: all that a reader of its folder needs, and what is measured only once."""

    terms: dict[str, Any] = field(default_factory=dict)  # the options of its `Terms`
    names: list[str] = field(default_factory=list)
    engines: list[bool] = field(default_factory=list)  # whether each side is a UCI engine
    setting: str = ""  # its openings and its search, in words
    odds: Odds | None = None  # at equal time
    speed: float | None = None  # of the second side on this machine, by which a cluster's clocks are scaled
    sizes: list[int | None] = field(default_factory=list)  # of a ladder, whose folder has no other notes


class Record:
    """A match's pairs. Each goes into the journal and into the PGN as it ends."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.journal = run.journal(layout.MATCH_JOURNAL, FORMAT, Pair)
        self.pairs = self.journal.entries

    def is_from(self, book: Book) -> bool:
        """Whether the book has each pair's opening, and says that it comes from the same game."""
        known = islice(book, len(book.own) + len(self.pairs))
        games = {opening_of(opening): base(opening.game) for opening in known}
        if any(pair.opening not in games for pair in self.pairs):
            return False
        return all(pair.source is None or base(pair.source) == games[pair.opening] for pair in self.pairs)

    def write_pgn(self) -> None:
        self.run.write(layout.PGN, "".join(game.pgn for pair in self.pairs for game in pair.games))

    def add(self, pair: Pair) -> None:
        self.journal.add(pair)
        if path := self.run.path(layout.PGN):
            with writing(path), path.open("a", encoding="utf-8", newline="") as file:
                file.write("".join(game.pgn for game in pair.games))


def score_of(run: Run, pairs: Sequence[Pair]) -> Score:
    notes = run.recall(MatchNotes)
    if len(notes.names) != 2 or len(notes.engines) != 2:
        raise InputError(f"{run.folder}: a damaged match: it does not name its two sides")
    with within(f"{run.folder}: a damaged match"):
        terms = Terms.of(notes.terms)
    odds = notes.odds if terms.equal_time else given_odds(terms)
    return Score(terms, notes.names, notes.engines, odds, pairs, notes.setting)


def _until_decided(score: Score) -> Score:
    """Leave out the pairs that an earlier, longer run played beyond this one's end."""
    pairs = score.pairs[: score.terms.games and score.terms.games // 2]
    if test := score.terms.test:
        tally = Tally()
        for played, pair in enumerate(pairs, 1):
            tally.add(pair)
            if test.decision(tally.weighted):
                return replace(score, pairs=pairs[:played])
    return replace(score, pairs=pairs)


def score_in(folder: Path) -> Score | None:
    """Read what the folder of one match holds so far. Return None before its first pair has ended."""
    run = Run.read(folder)
    if run is None or not (pairs := Record(run).pairs):
        return None
    score = _until_decided(score_of(run, pairs))
    return replace(score, is_cut_short=not (run.header.finished or score.is_over))
