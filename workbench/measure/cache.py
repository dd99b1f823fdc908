"""Counts on disk, by searcher, depth and position. Timings are never kept."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from workbench.errors import warn
from workbench.files import cache_folder
from workbench.measure.packed import PackedRows
from workbench.measure.searcher import Count, Profile
from workbench.suites import Position

SCHEMA = "CREATE TABLE IF NOT EXISTS counts (search TEXT, position TEXT, count TEXT, PRIMARY KEY (search, position))"


def _key(position: Position) -> str:
    return " ".join((position.fen, *position.moves))


def _plain(value: Any) -> object:
    return list(value) if isinstance(value, PackedRows) else value.item()


def _encode(count: Count) -> str:
    profile = count.profile and [getattr(count.profile, part.name) for part in fields(Profile)]
    figures = count.nodes, count.score, count.best_move, count.quiescence_nodes, count.path_draws, count.budget_hit
    counters = dict(count.counters) if count.counters else None
    return json.dumps([*figures, profile, count.reached, counters], separators=(",", ":"), default=_plain)


def _decode(text: str) -> Count:
    nodes, score, move, quiescence, draws, budget_hit, profile, reached, counters = json.loads(text)
    return Count(
        nodes=nodes,
        score=score,
        best_move=move,
        quiescence_nodes=quiescence,
        path_draws=draws,
        budget_hit=bool(budget_hit),
        profile=profile and Profile(*profile),
        reached=reached,
        counters=counters,
    )


class Cache:
    """A cache that fails is given up with a warning: it must never cost a result."""

    def __init__(self) -> None:
        self.path = cache_folder() / "counts-2.sqlite"
        self._database: sqlite3.Connection | None = None
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(self.path, timeout=10, check_same_thread=False)
            self._database.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {SCHEMA}")
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        warn(f"{self.path}: {error}; continuing without the cache (it is safe to delete this file)")
        self.close()

    def get(self, search: str, positions: Sequence[Position]) -> list[Count | None]:
        query = "SELECT count FROM counts WHERE search = ? AND position = ?"
        try:
            if self._database:
                rows: list[Any] = [self._database.execute(query, (search, _key(at))).fetchone() for at in positions]
                return [row and _decode(row[0]) for row in rows]
        except (sqlite3.Error, ValueError) as error:
            self._give_up(error)
        return [None] * len(positions)

    def put(self, search: str, positions: Sequence[Position], counts: Sequence[Count]) -> None:
        rows = [(search, _key(position), _encode(count)) for position, count in zip(positions, counts, strict=True)]
        try:
            if self._database:
                with self._database:
                    self._database.executemany("INSERT OR REPLACE INTO counts VALUES (?, ?, ?)", rows)
        except sqlite3.Error as error:
            self._give_up(error)

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None
