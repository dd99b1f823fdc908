"""The part of an experiment's report that shows each cell's own figures."""

import math
from collections.abc import Mapping, Sequence

import pandas as pd

from workbench.decisions.evidence import elo_text
from workbench.decisions.rulings import Action
from workbench.experiments.joining import Joined
from workbench.experiments.names import short_names
from workbench.reports.page import Block, Chart, Table, chart, interval, table
from workbench.rows import Row, rows_of

MOST_AT_A_GLANCE = 14  # rows, which fit a terminal's screen with the rest of an answer
MOST_ON_A_PAGE = 30  # rows of a table
MOST_DRAWN = 18  # rows of a figure that fits a page
MOST_PANELS = 8  # that can stand side by side, as a table's columns
PANELS = ("suite", "depth")
DESCRIBING = ("orderer", "a", "b", "limit", "suite", "depth")  # the commands' own columns that say what a row is of
SIDE_NAMES = ("orderer", "a")  # of those, the names of the side that the grid changes
MAIN_FIGURES = {"ratio": "ratio to the baseline", "elo": "Elo", "nodes": "total of nodes"}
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


def _spelled(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)


def _confirmation_text(row: Row) -> str | None:
    """Spell the match that confirmed a comparison, if there was one. An infinite Elo is missing from the row."""
    elo, low, high = (row.get(name) for name in ("match_elo", "match_low", "match_high"))
    if elo is None:
        if low is None and high is None:
            return None
        elo = -math.inf if low is None else math.inf
    return elo_text(elo, -math.inf if low is None else low, math.inf if high is None else high, unit="")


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


def _needed_keys(frame: pd.DataFrame, keys: Sequence[str]) -> list[str]:
    """Keep each key that tells more rows apart than the keys before it do."""
    needed: list[str] = []
    kinds_of_row = 1
    for key in keys:
        kinds_with_key = len(frame.drop_duplicates([*needed, key]))
        if kinds_with_key > kinds_of_row:
            needed.append(key)
            kinds_of_row = kinds_with_key
    return needed


class Cells:
    def __init__(self, summary: Joined, given_names: Mapping[str, str]) -> None:
        self.frame = summary.frame
        self.keys = _telling_columns(summary)
        self.names = short_names(self.keys, given_names)
        self.panels = [key for key in self.keys if key in PANELS and self.frame[key].notna().all()]
        self.main_figure = next((name for name in MAIN_FIGURES if name in self.frame), None)

    def _headings(self, keys: list[str]) -> dict[str, tuple[str, str]]:
        return {key: (self.names[key], "") for key in keys}

    def full_table(self) -> Table:
        rows = rows_of(self.frame)
        for row in rows:
            row |= {key: _spelled(row[key]) for key in self.keys}
            low = row.get("low")
            high = row.get("high")
            if low is not None and high is not None:
                is_elo = row.get("elo") is not None
                row["interval"] = f"{low:+.0f} to {high:+.0f}" if is_elo else interval(low, high)
            row["played"] = _confirmation_text(row)
        figures = {key: column for key, column in FIGURES.items() if key not in self.keys}
        return table(rows, self._headings(self.keys) | figures, "cells", "The main figures of each cell.")

    def compact_table(self) -> Table | None:
        """Make a table of the main figure alone, with a column for each depth and suite, if the cells allow that."""
        if not (self.main_figure and self.panels) or self.frame[self.main_figure].isna().any():
            return None
        keys = [key for key in self.keys if key not in self.panels]
        without_case = [key for key in keys if key != "case"]
        if without_case and not self.frame.duplicated([*without_case, *self.panels]).any():
            keys = without_case
        spelling = FIGURES[self.main_figure][1]
        rows: dict[tuple[str | None, ...], Row] = {}
        columns = {}
        for cell in rows_of(self.frame):
            levels = {key: _spelled(cell[key]) for key in keys}
            heading = ", ".join(f"depth {cell[key]}" if key == "depth" else cell[key] for key in self.panels)
            columns[f"at {heading}"] = (heading, spelling)
            rows.setdefault(tuple(levels.values()), dict(levels))[f"at {heading}"] = cell[self.main_figure]
        if len(columns) > MOST_PANELS or self.frame.duplicated([*keys, *self.panels]).any():
            return None
        caption = f"The {MAIN_FIGURES[self.main_figure]} of each cell. summary.csv has the cells' other figures."
        return table(list(rows.values()), self._headings(keys) | columns, "cells", caption)

    def table(self, most_rows: int) -> Table:
        """Give the full table if it has at most so many rows, and otherwise the compact one if there is any."""
        full = self.full_table()
        return full if len(full.rows) <= most_rows else self.compact_table() or full

    def chart(self) -> Chart | None:
        if self.main_figure is None:
            return None
        rows = self.frame.dropna(subset=self.main_figure)
        keys = _needed_keys(rows, [key for key in self.keys if key not in self.panels])
        shown = rows.head(MOST_DRAWN)
        caption = f"These are the first {len(shown)} of {len(rows):,} rows."
        if self.panels:
            panel_count = min(len(rows.drop_duplicates(self.panels)), MOST_DRAWN // 2)
            by_panel = rows.groupby(self.panels, sort=False)
            shown = rows[(by_panel.ngroup() < panel_count) & (by_panel.cumcount() < MOST_DRAWN // panel_count - 1)]
            caption = f"There is room for {len(shown)} of the {len(rows):,} rows."
        if len(shown) == len(rows):
            caption = "There is a row for each cell."
        options = {"short_names": self.names}
        return chart("The cells", caption, "panels", shown, self.main_figure, keys, self.panels, **options)

    def _name_of(self, row: Row) -> str:
        words = []
        for key in _needed_keys(self.frame, self.keys):
            if isinstance(row[key], str):
                words.append(row[key])
            elif row[key] is not None:
                words.append(f"{self.names[key]}={_spelled(row[key])}")
        return ", ".join(words)

    def sentence(self) -> str:
        """Give the range of the main figure. Its ends are picked from many, so they are no verdict."""
        if self.main_figure is None:
            return ""
        rows = rows_of(self.frame.dropna(subset=self.main_figure).sort_values(self.main_figure, kind="stable"))
        if not rows:
            return ""
        spelling = FIGURES[self.main_figure][1]
        subject = f"The {MAIN_FIGURES[self.main_figure]}"
        least, most = (format(row[self.main_figure], spelling) for row in (rows[0], rows[-1]))
        if least == most:
            return f"{subject} is {least}."
        return f"{subject} ranges from {least} ({self._name_of(rows[0])}) to {most} ({self._name_of(rows[-1])})."

    def spread_over_seeds(self) -> list[Block]:
        """Show how much the studies differ that differ only in their seeds."""
        if "seed" not in self.keys or "train_ratio" not in self.frame:
            return []
        others = [key for key in self.keys if key != "seed" and self.frame[key].notna().all()]
        studies = self.frame.dropna(subset="train_ratio")
        studies = studies.assign(all="all", used=studies.decision == Action.USE.value)
        spread = studies.groupby(others or ["all"], sort=False).agg(
            seeds=("seed", "size"),
            used=("used", "sum"),
            train=("train_ratio", "median"),
            least=("ratio", "min"),
            median=("ratio", "median"),
            most=("ratio", "max"),
        )
        columns = self._headings(others) | {"seeds": ("seeds", "d"), "used": ('"use it"', "d")}
        columns |= {key: (key, ".3f") for key in ("train", "least", "median", "most")}
        caption = "The winners' median ratio on train, and the least, median and greatest of their ratios on test."
        return [table(spread.reset_index().astype(dict.fromkeys(others, str)), columns, "seeds", caption)]


def recurring_changes(changes: pd.DataFrame) -> list[Block]:
    if changes.empty:
        return []
    found = changes.groupby(["parameter", "start"], sort=False).best.agg(studies="size", values=", ".join)
    rows = found.sort_values("studies", ascending=False, kind="stable").reset_index().head(MOST_ON_A_PAGE)
    columns = {
        "parameter": ("parameter", ""),
        "studies": ("studies", "d"),
        "start": ("start", ""),
        "values": ("to", ""),
    }
    return [table(rows, columns, "changes", "The changes that carry a gain, by how many studies made them.")]
