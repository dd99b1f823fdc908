"""A match's folder: `match.jsonl` has its terms and then a line a pair, and `games.pgn` is made from it."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.errors import InputError
from workbench.files import sole_writer, write_whole
from workbench.matches.games import Game, Pair

FORMAT = 1
OPTIONAL = ("plug-ins",)  # terms that the first release did not store


def _pair(line: Mapping[str, Any]) -> Pair:
    first, second = (Game(**game) for game in line["games"])
    for game in (first, second):
        figures = [figure for both in (game.moves, game.depths, game.nodes, game.seconds) for figure in both]
        if game.points not in (0, 0.5, 1) or len(figures) != 8 or min(figures) < 0 or not isinstance(game.pgn, str):
            raise ValueError
    return Pair(line["opening"], [first, second])


def read(path: Path) -> tuple[dict[str, object], list[Pair]]:
    """The terms and the pairs. A last line without its end was cut short by a kill, and is played again."""
    terms, pairs = None, []
    for number, line in enumerate(path.read_bytes().split(b"\n")[:-1] or [b""], 1):
        try:
            if terms is None:
                terms = documents.table(json.loads(line), f"{path}:1")
                documents.check_format(terms, str(path), FORMAT)
            else:
                pairs.append(_pair(json.loads(line)))
        except InputError:
            raise
        except (ValueError, TypeError, KeyError):
            raise InputError(f"{path}:{number}: not a line of a match's record") from None
    return terms or {}, pairs


class Record:
    """Use it only while `opened`. Without a folder it keeps the pairs in memory only."""

    def __init__(self, folder: Path | None, terms: Mapping[str, object], openings: Sequence[str]) -> None:
        self.folder, self.terms, self.openings = folder, json.loads(json.dumps({"format": FORMAT, **terms})), openings
        self.pairs: list[Pair] = []

    @contextmanager
    def opened(self) -> Iterator[None]:
        if not self.folder:
            yield
            return
        self.path = self.folder / "match.jsonl"
        with sole_writer(self.folder):
            self._resume() if self.path.exists() else self._begin()
            try:
                yield
            finally:
                write_whole(self.folder / "games.pgn", "".join(game.pgn for pair in self.pairs for game in pair.games))

    def _begin(self) -> None:
        if (pgn := self.path.with_name("games.pgn")).exists():
            raise InputError(f"{pgn}: is not from a match, and would be overwritten; choose another --out")
        write_whole(self.path, json.dumps(self.terms) + "\n")

    def _resume(self) -> None:
        terms, self.pairs = read(self.path)
        compared = [key for key in self.terms if key in terms or key not in OPTIONAL]
        changed = [key for key in compared if terms.get(key) != self.terms[key]]
        if any(pair.opening != opening for pair, opening in zip(self.pairs, self.openings, strict=False)):
            changed.append("positions")
        if changed:
            raise InputError(f"{self.path}: holds another match (it differs in {changed[0]}); choose another --out")
        os.truncate(self.path, self.path.read_bytes().rindex(b"\n") + 1)

    def add(self, pair: Pair) -> None:
        if self.folder:
            with self.path.open("a", encoding="utf-8") as file:
                file.write(json.dumps({"opening": pair.opening, "games": list(map(asdict, pair.games))}) + "\n")
        self.pairs.append(pair)
