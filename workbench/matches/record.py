"""A match's folder holds every game that has been played, so that the match can be resumed and reported on.

| file | contents |
|---|---|
| `match.jsonl` | a first line with the format (3), and then one line of JSON for each pair of games |
| `games.pgn` | all the games. This file is generated from `match.jsonl` |
| `faults.txt` | for each crash, hang or illegal move, the UCI commands that reproduce it |

The line of a pair has the keys `opening`, `source` (the game that the opening came from) and `games`, a list of two.
Each game has the first player's `points`, the `ending`, the `pgn` and any `fault`. It also has `moves`, `depths`,
`nodes` and `seconds`, each as a total for the first player and a total for the second. A match at several sizes of
`--nodes` (a *ladder*) has a subfolder for each size, such as `nodes-5000`.

A match is resumed only with the same two players, the same limit of nodes or time, the same rules for a game and the
same openings. Otherwise the folder is refused. A player also counts as changed if its build now produces different
files, or if it fails its spot check, which repeats a few of its earlier searches.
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
