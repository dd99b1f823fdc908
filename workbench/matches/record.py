"""A match's folder: `match.jsonl` (format 3) has a line a pair, and `games.pgn` is made from it.

A pair has its `opening`, the `source` of that, and two `games` with the first side's `points`, the `ending`, the `pgn`,
any `fault`, and both sides' summed `moves, depths, nodes, seconds`. `faults.txt` has the UCI commands that repeat each
fault. A ladder has a folder for each size, such as `nodes-5000`.

A folder is refused if its sides, its limit, its rules for a game or its openings differ. A side differs too if its
build has made other files, or if it fails its spot check.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from workbench.errors import InputError
from workbench.files import writing
from workbench.matches.book import Book
from workbench.matches.games import Game, Pair, opening_of
from workbench.matches.limits import Odds, given_odds
from workbench.matches.score import Score
from workbench.matches.spec import LIMITS, GameRules, Terms
from workbench.matches.tally import Tally
from workbench.runs import layout
from workbench.runs.journal import Journal
from workbench.runs.run import Run
from workbench.sides.side import Side
from workbench.suites.epd import base

FORMAT = 3


def parts_of(sides: Sequence[Side], terms: Terms) -> dict[str, Any]:
    """What makes it the same match. Its length and its SPRT may change."""
    rules = {name: value for name, value in terms.changes(GameRules).items() if name not in LIMITS}
    return {"the first side": sides[0], "the second side": sides[1], "limit": terms.limit, **rules}


def _pair(line: Mapping[str, Any]) -> Pair:
    first, second = (Game(**game) for game in line["games"])
    for game in (first, second):
        figures = [*game.moves, *game.depths, *game.nodes, *game.seconds]
        if game.points not in (0, 0.5, 1) or len(figures) != 8 or min(figures) < 0 or not isinstance(game.pgn, str):
            raise ValueError
    return Pair(line["opening"], [first, second], str(line["source"]) if "source" in line else None)


class Record:
    """A match's pairs. Each goes into the journal and into the PGN as it ends."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.journal: Journal[Pair] = run.journal(layout.MATCH_JOURNAL, FORMAT, _pair)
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
    facts = run.facts
    try:
        terms = Terms.of(facts["terms"])
        odds = Odds(*facts["odds"]) if terms.equal_time else given_odds(terms)
        first, second = map(str, facts["names"])
        return Score(terms, [first, second], facts["engines"], odds, pairs, str(facts["setting"]))
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{run.folder}: a damaged match: {type(error).__name__}: {error}") from None


def _until_decided(score: Score) -> Score:
    """Without the pairs that an earlier, longer run played beyond this one's end."""
    pairs = score.pairs[: score.terms.games and score.terms.games // 2]
    if test := score.terms.test:
        tally = Tally()
        for played, pair in enumerate(pairs, 1):
            tally.add(pair)
            if test.decision(tally.weighted):
                return replace(score, pairs=pairs[:played])
    return replace(score, pairs=pairs)


def score_in(folder: Path) -> Score | None:
    """What the folder of one match holds so far. None before its first pair has ended."""
    run = Run.read(folder)
    if run is None or not (pairs := Record(run).pairs):
        return None
    score = _until_decided(score_of(run, pairs))
    return replace(score, is_cut_short=not (run.header.finished or score.is_over))
