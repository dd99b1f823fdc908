"""A match's folder: `match.jsonl` has its terms and then a line a pair, and `games.pgn` is made from it.

The first line has `format` (2), the terms, and what was `measured`. A pair has its `opening`, and two `games` with the
first side's `points`, the `ending`, the `pgn`, any `fault`, and both sides' summed `moves, depths, nodes, seconds`.
Format 1 has nothing measured and no faults. `length.json` (format 1) has the `games` and the `sprt` of the last run.
`faults.txt` has the UCI commands that repeat each fault. A ladder has a folder for each size.

A folder is refused if its sides, limit, adjudication or openings differ. A side differs too if it now searches a few
fixed positions in another way.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple, replace
from itertools import islice
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.errors import InputError
from workbench.files import digest, sole_writer, write_whole
from workbench.journal import Journal, writing
from workbench.matches.book import Book
from workbench.matches.conditions import Conditions, Odds
from workbench.matches.faults import FAULTS
from workbench.matches.games import Arena, Game, Pair, Side, opening_of
from workbench.matches.score import Score, Terms
from workbench.matches.tally import Tally
from workbench.measure.kernel_searcher import with_square_ties
from workbench.measure.searcher import as_released, lasting_identity, released_identity, signature
from workbench.uci.external import without_timeout

FORMAT = 2
RECORD, PGN, LENGTH = "match.jsonl", "games.pgn", "length.json"
COMPUTED = "what the sides compute"


def _pair(line: Mapping[str, Any]) -> Pair:
    first, second = (Game(**game) for game in line["games"])
    for game in (first, second):
        figures = [figure for both in (game.moves, game.depths, game.nodes, game.seconds) for figure in both]
        if game.points not in (0, 0.5, 1) or len(figures) != 8 or min(figures) < 0 or not isinstance(game.pgn, str):
            raise ValueError
    return Pair(line["opening"], [first, second], str(line.get("source", "")))


def read(path: Path | None) -> Journal[Pair]:
    return Journal(path, FORMAT, _pair, "a match's record")


def _conditions(header: Mapping[str, Any], length: Mapping[str, Any]) -> Conditions:
    amount, unit, *odds = re.split(",? ", header["limit"])
    limit = {{"nodes": "nodes", "ms": "movetime", "s": "tc"}[unit]: amount.replace(",", "")}
    limit |= {"equal_time": odds == ["equal", "time"], "odds": odds[1] if "odds" in odds else None}
    conditions = Conditions.parse(limit | {"games": length.get("games"), "sprt": length.get("sprt")})
    return replace(conditions, odds=Odds(*header["measured"]["odds"])) if conditions.equal_time else conditions


def score_in(folder: Path) -> Score:
    """What a folder holds so far, as the last run there counted it. A released one does not say its length."""
    journal = read(folder / RECORD)
    try:
        length = json.loads((folder / LENGTH).read_bytes()) if (folder / LENGTH).exists() else {}
        documents.check_format(length, str(folder / LENGTH), 1)
        conditions = _conditions(journal.header, length)
        (first, second), setting = journal.header["names"], str(length.get("setting", ""))
        terms = Terms([str(first), str(second)], conditions, length.get("engines", [False, False]))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{folder}: a damaged match: {type(error).__name__}: {error}") from None
    pairs, tally = journal.entries[: conditions.games and conditions.games // 2], Tally()
    for played, pair in enumerate(pairs if conditions.sprt else (), 1):
        tally.add(pair)
        if conditions.sprt and conditions.sprt.decision(tally.weighted):
            return Score(terms, pairs[:played], setting)
    return Score(terms, pairs, setting, length.get("running", False))


def _identities(sides: Sequence[Side]) -> dict[str, object]:
    return {
        "sides": [digest(released_identity(side)) for side in sides],
        "plug-ins": [digest(lasting_identity(side)) for side in sides],
    }


def _differences(stored: Mapping[str, Any], terms: Mapping[str, Any]) -> list[str]:
    """A term that an earlier release did not store is no difference, and nor is a signature that does not repeat."""

    def plain(names: Sequence[str]) -> list[str]:
        return [without_timeout(name).removesuffix(" (2)") for name in names]

    same = {key: stored.get(key) == terms[key] for key in terms}
    same["names"] = plain(stored.get("names", ())) == plain(terms["names"])
    same["plug-ins"] |= "plug-ins" not in stored
    same[COMPUTED] = all(
        old == new for old, new in zip(stored.get(COMPUTED, ()), terms[COMPUTED], strict=False) if old and new
    )
    return [key for key in terms if not same[key]]


class Record:
    """Each pair goes into the journal and into the PGN as it ends."""

    def __init__(self, journal: Journal[Pair], measured: Mapping[str, Any], pgn: Path | None) -> None:
        self.journal, self.pairs, self.measured, self.pgn = journal, journal.entries, measured, pgn

    def add(self, pair: Pair) -> None:
        self.journal.add(pair)
        if self.pgn:
            with writing(self.pgn), self.pgn.open("a", encoding="utf-8", newline="") as file:
                file.write("".join(game.pgn for game in pair.games))


def _terms(arena: Arena) -> dict[str, Any]:
    given = arena.conditions
    terms = {"names": list(arena.names), "limit": given.limit, "adjudicate": given.adjudicate}
    terms |= {"draw": given.draw and list(given.draw), "time_margin": given.time_margin or None}
    return terms | _identities(arena.sides) | {COMPUTED: list(map(signature, arena.sides))}


def as_stored(arena: Arena, folder: Path | None) -> Arena:
    """With the ties and the size that were the defaults when the folder's match was begun."""
    header = read(folder and folder / RECORD).header
    by_square = list(map(with_square_ties, arena.sides))
    if header.get("sides") == _identities(by_square)["sides"]:
        arena = Arena(by_square, arena.names, arena.conditions)
    if header.get("limit") == arena.conditions.at_earlier_size().limit:
        arena = Arena(arena.sides, arena.names, arena.conditions.at_earlier_size())
    return arena


@contextmanager
def opened(
    folder: Path | None,
    arena: Arena,
    openings: Book,
    measure: Callable[[], Mapping[str, Any]],
    setting: str,
) -> Iterator[Record]:
    """The pairs of this very match that the folder holds. Without a folder, they are kept in memory only."""
    if not folder:
        yield Record(read(None), measure(), None)
        return
    with sole_writer(folder):
        for name in (it for it in (PGN, FAULTS) if (folder / it).exists() and not (folder / RECORD).exists()):
            raise InputError(f"{folder / name}: is not from a match, and would be overwritten; choose another --out")
        journal, terms = read(folder / RECORD), _terms(arena)
        earlier = terms | _identities(list(map(as_released, arena.sides)))
        changed = min((_differences(journal.header, it) for it in (terms, earlier)), key=len)
        known = map(opening_of, islice(openings, len(openings.own) + len(journal.entries)))
        if {pair.opening for pair in journal.entries}.difference(known):
            changed.append("positions")
        if changed and journal.entries:
            raise InputError(f"{journal.path}: holds another match (it differs in {changed[0]}); choose another --out")
        measured = (not changed and journal.header.get("measured")) or measure()
        journal.begin({"format": FORMAT, **terms, "measured": measured})
        given = arena.conditions  # a match can go on under others of these, so the journal does not have them
        length = {
            "format": 1,
            "games": given.games,
            "sprt": given.sprt and astuple(given.sprt),
            "engines": arena.engines,
        }
        write_whole(folder / LENGTH, json.dumps(length | {"setting": setting, "running": True}) + "\n")

        def write_pgn() -> None:
            write_whole(folder / PGN, "".join(game.pgn for pair in journal.entries for game in pair.games))

        write_pgn()
        try:
            yield Record(journal, measured, folder / PGN)
            write_whole(folder / LENGTH, json.dumps(length | {"setting": setting}) + "\n")
        finally:  # an interruption may have come between the two files
            write_pgn()
