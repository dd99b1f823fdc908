"""The report of an experiment."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from workbench.decisions.evidence import elo_text
from workbench.decisions.rulings import Action
from workbench.experiments.findings import ExperimentNotes
from workbench.experiments.joining import Joined
from workbench.reports.page import Answer, Block, Chart, Facts, Page, Table, chart, interval, plural, table
from workbench.rows import Row, rows_of
from workbench.runs import layout

MOST_SHOWN = 60  # rows in a terminal, and in a panel of the figure
MOST_FAILURES = 5  # in an answer
DESCRIBING = ("orderer", "a", "b", "limit", "suite", "depth")  # the commands' own columns that say what a row is of
SIDE_NAMES = ("orderer", "a")  # of those, the names of the side that the grid changes
FIGURES = {
    "round": ("round", ".0f"),
    "positions": ("positions", ",.0f"),
    "nodes": ("total nodes", ",.0f"),
    "first_move_rate": ("first move", ".1%"),
    "seconds": ("seconds", ".2f"),
    "games": ("games", ",.0f"),
    "train_ratio": ("train", ".3f"),
    "validation_ratio": ("validation", ".3f"),
    "ratio": ("ratio", ".3f"),
    "elo": ("Elo", "+.0f"),
    "interval": ("95% interval", "s"),
    "deeper": ("plies deeper", "+z.2f"),
    "time_ratio": ("time", ".2f"),
    "missed_ratio": ("misses", ".2f"),
    "verdict": ("verdict", ""),
    "played": ("Elo in games", "s"),
    "decision": ("decision", ""),
}
METHOD = (
    "The effect of a key's value is the nodes with that value, over the nodes with the key's first value. It is "
    "averaged over the values of all other keys. The interaction of two values A and B is the effect of A where B is "
    "set, over the effect of A where B's key has its first value. The intervals are paired by position, and "
    "widened so that they hold together."
)


@dataclass(frozen=True)
class Shown:
    """What the report shows of an experiment. None of it holds a build's shell command or a whole path."""

    notes: ExperimentNotes
    finished: int  # cells
    failures: dict[str, str]  # the cause, by the cell's name
    summary: Joined
    effects: pd.DataFrame
    changes: pd.DataFrame


def _spelled(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(value)


def _confirmation_text(row: Row) -> str | None:
    """Spell the match that confirmed a comparison, if there was one. An infinite Elo is missing from the row."""
    elo, low, high = (row.get(name) for name in ("match_elo", "match_low", "match_high"))
    if elo is None:
        if low is None and high is None:
            return None
        elo = -math.inf if low is None else math.inf
    return elo_text(elo, -math.inf if low is None else low, math.inf if high is None else high, unit="")


def _table(frame: pd.DataFrame, keys: Sequence[str], name: str, caption: str) -> Table:
    rows = rows_of(frame)
    for row in rows:
        row |= {key: _spelled(row[key]) for key in keys}
        low = row.get("low")
        high = row.get("high")
        if low is not None and high is not None:
            is_elo = row.get("elo") is not None
            row["interval"] = f"{low:+.0f} to {high:+.0f}" if is_elo else interval(low, high)
        row["played"] = _confirmation_text(row)
    figures = {key: column for key, column in FIGURES.items() if key not in keys}
    return table(rows, {key: (key, "") for key in keys} | figures, name, caption)


def _chart(summary: pd.DataFrame, keys: Sequence[str]) -> Chart | None:
    value = next((name for name in ("ratio", "elo", "nodes") if name in summary), None)
    if value is None:
        return None
    rows = summary.dropna(subset=value)
    panels = [key for key in keys if key in ("suite", "depth") and rows[key].notna().all()]
    names = [key for key in keys if key not in panels and rows[key].nunique() > 1]
    shown = rows.groupby(panels, sort=False).head(MOST_SHOWN) if panels else rows.head(MOST_SHOWN)
    caption = f"Each panel has its first {MOST_SHOWN} rows." if len(shown) < len(rows) else "A row for each cell."
    return chart("The cells", caption, "panels", shown, value, names, panels)


def _finding(effects: pd.DataFrame) -> str:
    """Name the pairs of keys that overlap, or that strengthen each other, at every depth and on every suite."""
    sentences = []
    for (effect, other), rows in effects.dropna(subset="with").groupby(["effect", "with"], sort=False):
        if rows.verdict.nunique() == 1 and rows.verdict.iloc[0] != "inconclusive":
            sentences.append(f"{effect} and {other} {rows.verdict.iloc[0]}.")
    return " ".join(sentences)


def _spread(summary: pd.DataFrame, keys: Sequence[str]) -> list[Block]:
    """Show how much the studies differ that differ only in their seeds."""
    if "seed" not in keys or "train_ratio" not in summary:
        return []
    others = [key for key in keys if key != "seed" and summary[key].notna().all()]
    studies = summary.dropna(subset="train_ratio").assign(all="all", used=summary.decision == Action.USE.value)
    spread = studies.groupby(others or ["all"], sort=False).agg(
        seeds=("seed", "size"),
        used=("used", "sum"),
        train=("train_ratio", "median"),
        least=("ratio", "min"),
        median=("ratio", "median"),
        most=("ratio", "max"),
    )
    columns = {key: (key, "") for key in others} | {"seeds": ("seeds", "d"), "used": ('"use it"', "d")}
    columns |= {key: (key, ".3f") for key in ("train", "least", "median", "most")}
    caption = "The winners' ratios on test over the seeds, beside the median on train."
    return [table(spread.reset_index().astype(dict.fromkeys(others, str)), columns, "seeds", caption)]


def _recurring(changes: pd.DataFrame) -> list[Block]:
    if changes.empty:
        return []
    found = changes.groupby(["parameter", "start"], sort=False).best.agg(studies="size", values=", ".join)
    rows = found.sort_values("studies", ascending=False, kind="stable").reset_index().head(MOST_SHOWN)
    columns = {
        "parameter": ("parameter", ""),
        "studies": ("studies", "d"),
        "start": ("start", ""),
        "values": ("to", ""),
    }
    return [table(rows, columns, "changes", "The changes that carry a gain, by how many studies made them.")]


def _telling_columns(summary: Joined) -> list[str]:
    """Choose the columns that tell the summary's rows apart: the grid's keys, and any others that are needed."""
    frame, grid = summary

    def is_telling(column: str) -> bool:
        return column == "depth" or not grid or frame[column].nunique() > 1

    others = [column for column in DESCRIBING if column in frame and column not in grid and is_telling(column)]
    keys = [*grid, *others]
    unnamed = [key for key in keys if key not in SIDE_NAMES]
    if frame.empty or not unnamed or frame.duplicated(unnamed).any():
        return keys
    # The rows differ without the side's name, and that name would only repeat the grid's values.
    return [*grid, *(column for column in others if column not in SIDE_NAMES)]


def _sentence(shown: Shown) -> str:
    sentence = f"{shown.finished:,} of {plural(len(shown.notes.cells), 'cell')} finished"
    sentence += f", and {len(shown.failures):,} failed." if shown.failures else "."
    return f"{sentence} {_finding(shown.effects)}".strip()


def experiment_page(shown: Shown, folder: Path) -> Page:
    """A short table is part of the answer, and a long one goes below it."""
    summary = shown.summary.frame
    keys = _telling_columns(shown.summary)
    effect_keys = [key for key in shown.effects if key in (*keys, "effect", "with")]
    tables = [
        _table(summary, keys, "cells", "The main figures of each cell."),
        _table(shown.effects, effect_keys, "effects", METHOD),
    ]
    in_answer: list[Block] = [made for made in tables if 0 < len(made.rows) <= MOST_SHOWN]
    below: list[Block] = [made for made in tables if len(made.rows) > MOST_SHOWN]
    if len(shown.effects):
        below.append(METHOD)
    in_answer += [*_spread(summary, keys), *_recurring(shown.changes)]
    in_answer += [f"{name} failed: {cause}" for name, cause in list(shown.failures.items())[:MOST_FAILURES]]

    folders = {cell.name: f"{layout.CELLS}/{cell.folder}" for cell in shown.notes.cells if cell.folder}
    sections: dict[str, list[Block]] = {
        "Failed cells": [Facts(shown.failures)] if shown.failures else [],
        "The cells' own runs": [Facts(folders)] if folders else [],
    }
    description = shown.notes.description
    hints = [f"In {folder}: report.html, summary.csv, effects.csv."]
    answer = Answer(description, in_answer, _sentence(shown), hints)
    return Page(description, answer, below, sections, figure=_chart(summary, keys))
