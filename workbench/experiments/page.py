"""The report of an experiment."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

import pandas as pd

from workbench.reports.page import Answer, Block, Chart, Facts, Page, Table, chart, interval, plural, table
from workbench.rows import rows_of

MOST_SHOWN = 60  # rows in a terminal, and in a panel of the figure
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
    "time_ratio": ("time", ".2f"),
    "missed_ratio": ("misses", ".2f"),
    "verdict": ("verdict", ""),
    "decision": ("decision", ""),
}
METHOD = (
    "An effect is the ratio of nodes under a value to those under the key's first, over all other keys' values. An "
    "interaction is the effect of one under the other's value, over its effect under the other's first. The intervals "
    "are paired by position, and widened so that they hold together."
)


class Found(Protocol):
    description: str
    folder: Path
    failures: dict[str, str]

    @property
    def effects(self) -> pd.DataFrame: ...

    @property
    def changes(self) -> pd.DataFrame: ...


def _spelled(value: object) -> str | None:
    if value is None:
        return None
    return str(value).lower() if isinstance(value, bool) else f"{value:g}" if isinstance(value, float) else str(value)


def _table(frame: pd.DataFrame, keys: Sequence[str], name: str, caption: str) -> Table:
    rows = rows_of(frame)
    for row in rows:
        row |= {key: _spelled(row[key]) for key in keys}
        if row.get("low") is not None and row.get("high") is not None:
            is_elo = row.get("elo") is not None
            row["interval"] = (
                f"{row['low']:+.0f} to {row['high']:+.0f}" if is_elo else interval(row["low"], row["high"])
            )
    figures = {key: column for key, column in FIGURES.items() if key not in keys}
    return table(rows, {key: (key, "") for key in keys} | figures, name, caption)


def _figure(summary: pd.DataFrame, keys: Sequence[str]) -> Chart | None:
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
    """The pairs that overlap, or strengthen each other, in every panel."""
    sentences = []
    for (effect, other), rows in effects.dropna(subset="with").groupby(["effect", "with"], sort=False):
        if rows.verdict.nunique() == 1 and rows.verdict.iloc[0] != "inconclusive":
            sentences.append(f"{effect} and {other} {rows.verdict.iloc[0]}.")
    return " ".join(sentences)


def _spread(summary: pd.DataFrame, keys: Sequence[str]) -> list[Block]:
    """Of studies that differ only in their seeds."""
    if "seed" not in keys or "train_ratio" not in summary:
        return []
    others = [key for key in keys if key != "seed" and summary[key].notna().all()]
    studies = summary.dropna(subset="train_ratio").assign(all="all", used=summary.decision == "use it")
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


def experiment_page(
    found: Found, summary: pd.DataFrame, grid: Sequence[str], sizes: tuple[int, int], folders: Mapping[str, str]
) -> Page:
    """`sizes` are the numbers of all cells and of the finished ones."""
    own = [key for key in ("orderer", "a", "b", "limit", "suite", "depth") if key in summary and key not in grid]
    keys = [*grid, *(key for key in own if summary[key].nunique() > 1 or not grid or key == "depth")]
    if len(summary) and not summary.duplicated([key for key in keys if key not in ("orderer", "a")] or keys).any():
        keys = [key for key in keys if key in grid or key not in ("orderer", "a")] or keys
    cells = _table(summary, keys, "cells", "The main figures of each cell.")
    effects = found.effects
    named = [key for key in effects if key in (*keys, "effect", "with")]
    effects_table = _table(effects, named, "effects", METHOD) if len(effects) else ""
    sentence = f"{sizes[1]:,} of {plural(sizes[0], 'cell')} finished"
    sentence += f", and {len(found.failures):,} failed." if found.failures else "."
    is_long = len(summary) > MOST_SHOWN
    luck = [*_spread(summary, keys), *_recurring(found.changes)]
    blocks: list[Block] = [] if is_long or summary.empty else [cells]
    blocks += [effects_table] if 0 < len(effects) <= MOST_SHOWN else []
    blocks += [*luck, *(f"{name} failed: {cause}" for name, cause in list(found.failures.items())[:5])]
    hints = [f"In {found.folder}: report.html, summary.csv, effects.csv."]
    return Page(
        found.description,
        Answer(found.description, blocks, f"{sentence} {_finding(effects)}".strip(), hints),
        summary=[
            cells if is_long else "",
            effects_table if len(effects) > MOST_SHOWN else "",
            METHOD if len(effects) else "",
        ],
        figure=_figure(summary, keys),
        sections={
            "Failed cells": [Facts(found.failures)] if found.failures else [],
            "The cells' own runs": [Facts(folders)] if folders else [],
        },
    )
