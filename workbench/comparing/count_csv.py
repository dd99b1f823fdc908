"""Reading the rows that `count --csv` wrote. They lack the profiles, and do not say how they were made."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import chess

from workbench.comparing.findings.counts import CountedPosition, CountFindings, Series
from workbench.errors import InputError
from workbench.rows import Row, read_csv, rows_of

TEXTS = ("id", "fen", "phase", "game", "orderer", "best_move")
TYPES = {
    "depth": "int64",
    "nodes": "int64",
    "budget_hit": "bool",
    "main_nodes": "Int64",
    "quiescence_nodes": "Int64",
    "score": "Int64",
    "seconds": "float64",
    "solved": "boolean",
}


def _position(row: Row) -> CountedPosition:
    return CountedPosition(row["id"], row["fen"], row["phase"], row["game"], str(row.get("suite", "")))


def _in_order(rows: list[Row], positions: list[CountedPosition]) -> list[Row]:
    """Put one side's rows in the order of the positions, since a spreadsheet may have sorted them."""
    waiting = defaultdict(list)
    for row in rows:
        waiting[_position(row)].append(row)
    ordered = [waiting[position].pop(0) for position in positions if waiting[position]]
    if not len(ordered) == len(positions) == len(rows):
        raise ValueError(f"{rows[0]['orderer']} at depth {rows[0]['depth']} has other positions than the first orderer")
    return ordered


def _series(rows: list[Row]) -> Series:
    def numbers(column: str, kind: Any) -> list[Any]:
        """Of a column that may be absent, and may have empty cells."""
        return [None if row.get(column) in (None, "") else kind(float(row[column])) for row in rows]

    return Series(
        orderer=rows[0]["orderer"],
        depth=rows[0]["depth"],
        nodes=[row["nodes"] for row in rows],
        quiescence_nodes=[row["quiescence_nodes"] for row in rows],
        scores=[row["score"] for row in rows],
        best_moves=[row["best_move"] for row in rows],
        path_draws=numbers("path_draws", int),
        budget_hits=[row["budget_hit"] for row in rows],
        seconds=[row["seconds"] for row in rows],
        solved=[row["solved"] for row in rows],
        first_move_rates=numbers("first_move_rate", float),
        reached=numbers("reached", int),
        missed=numbers("missed", int),
        audited_cutoffs=numbers("audited_cutoffs", int),
        profile=None,
    )


def read(path: Path) -> CountFindings:
    try:
        rows = rows_of(read_csv(path, TEXTS, TYPES))
        for fen in {row["fen"] for row in rows}:
            chess.Board(fen)
        groups = defaultdict(list)
        for row in rows:
            groups[row["orderer"], row["depth"]].append(row)
        positions = [_position(row) for row in next(iter(groups.values()))]
        series = [_series(_in_order(group, positions)) for group in groups.values()]
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(f"{path}: not the CSV of a count (save other results with --out): {error}") from None
    return CountFindings(positions, series, setup=None, are_times_estimated=bool(rows[0].get("seconds_estimated")))
