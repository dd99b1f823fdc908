"""A match's folder: `match.jsonl` has its terms and then a line a pair, and `games.pgn` is made from it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from workbench.errors import InputError
from workbench.files import digest, sole_writer, write_whole
from workbench.journal import Journal
from workbench.matches.games import Arena, Game, Pair, opening_of
from workbench.measure.searcher import lasting_identity, released_identity, signature
from workbench.suites import Position

FORMAT = 1
RECORD, PGN = "match.jsonl", "games.pgn"
COMPUTED = "what the sides compute"
OPTIONAL = ("plug-ins", COMPUTED)  # terms that an earlier release did not store


def _pair(line: Mapping[str, Any]) -> Pair:
    first, second = (Game(**game) for game in line["games"])
    for game in (first, second):
        figures = [figure for both in (game.moves, game.depths, game.nodes, game.seconds) for figure in both]
        if game.points not in (0, 0.5, 1) or len(figures) != 8 or min(figures) < 0 or not isinstance(game.pgn, str):
            raise ValueError
    return Pair(line["opening"], [first, second])


def read(path: Path | None) -> Journal[Pair]:
    return Journal(path, FORMAT, _pair, "a match's record")


def _terms(arena: Arena) -> dict[str, object]:
    return {
        "format": FORMAT,
        "names": list(arena.names),
        "limit": arena.conditions.limit,
        "adjudicate": arena.conditions.adjudicate,
        "sides": [digest(released_identity(side)) for side in arena.sides],
        "plug-ins": [digest(lasting_identity(side)) for side in arena.sides],
        COMPUTED: list(map(signature, arena.sides)),
    }


@contextmanager
def opened(folder: Path | None, arena: Arena, openings: Sequence[Position]) -> Iterator[Journal[Pair]]:
    """The pairs of this very match that the folder holds. Without a folder, they are kept in memory only."""
    if not folder:
        yield read(None)
        return
    with sole_writer(folder):
        if (folder / PGN).exists() and not (folder / RECORD).exists():
            raise InputError(f"{folder / PGN}: is not from a match, and would be overwritten; choose another --out")
        journal, terms = read(folder / RECORD), _terms(arena)
        compared = [key for key in terms if key in journal.header or key not in OPTIONAL]
        changed = [key for key in compared if journal.header.get(key) != terms[key]]
        if any(pair.opening != opening_of(it) for pair, it in zip(journal.entries, openings, strict=False)):
            changed.append("positions")
        if changed and journal.entries:
            raise InputError(f"{journal.path}: holds another match (it differs in {changed[0]}); choose another --out")
        journal.begin(terms)
        try:
            yield journal
        finally:
            write_whole(folder / PGN, "".join(game.pgn for pair in journal.entries for game in pair.games))
