"""What `run` returns."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd

from workbench.comparing.saving import unpack_frame
from workbench.errors import InputError
from workbench.experiments.commands import Frames
from workbench.experiments.page import experiment_page
from workbench.experiments.public import PublicNames
from workbench.measure.effects import COLUMNS, effects
from workbench.reports.page import Page
from workbench.reports.result import Result
from workbench.runs import layout
from workbench.runs.journal import Journal
from workbench.runs.run import Run

FORMAT = 2
PANELS = ("suite", "depth", "limit", "grid.nodes")  # these change what is searched, so they are no factors
Listed = dict[str, Any]  # a cell, as run.json has it


@dataclass
class Finished:
    identity: str
    frames: Frames
    folder: str | None = None  # of the cell's own run


def journal_of(run: Run) -> Journal[Finished]:
    return run.journal(layout.CELLS_JOURNAL, FORMAT, lambda line: Finished(**line))


def _joined(packed: list[dict[str, Any]]) -> pd.DataFrame:
    """Frames with the same columns are joined before they are unpacked, which is far quicker."""
    shapes = {tuple((name, column["type"]) for name, column in own.items()) for own in packed}
    if len(shapes) > 1:
        return pd.concat(map(unpack_frame, packed), ignore_index=True)
    return unpack_frame(
        {
            name: {"type": kind, "values": [value for own in packed for value in own[name]["values"]]}
            for shape in shapes
            for name, kind in shape
        }
    )


def _size(packed: dict[str, Any]) -> int:
    return len(next(iter(packed.values()))["values"]) if packed else 0


@dataclass(eq=False, repr=False)
class Experiment(Result):
    """`frame` has the command's own rows, with a column for each key of the grid, and `case` if there are cases.

    The column of `positions` is `suite`. Where the command has a column of a key's name that holds something else, the
    key's is `grid.KEY`. The frames have a key's own values. The report and its CSV files number the commands of `build`
    and `run` instead, since those may hold a token.
    """

    description: str
    folder: Path
    failures: dict[str, str]  # the cause, by the cell's name
    _cells: list[Listed]
    _finished: dict[str, Finished]

    @classmethod
    def read(cls, run: Run, folder: Path) -> Self:
        facts = run.facts
        cells = facts.get("cells", [])
        causes = facts.get("failures", {})
        failures = {cell["name"]: causes[cell["identity"]] for cell in cells if cell["identity"] in causes}
        finished = {entry.identity: entry for entry in journal_of(run).entries}
        return cls(facts.get("description", ""), folder, failures, cells, finished)

    def _gathered(self, kind: str, command: str | None = None) -> tuple[pd.DataFrame, list[str]]:
        """One kind of frame of all the cells, and the columns that tell the cells apart."""
        cells = [
            cell for cell in self._cells if cell["identity"] in self._finished and command in (None, cell["command"])
        ]
        packed = [self._finished[cell["identity"]].frames.get(kind, {}) for cell in cells]
        frame = _joined([own for own in packed if own])
        levels = [({"case": cell["case"]} if cell["case"] else {}) | cell["levels"] for cell in cells]
        places = [place for place, own in enumerate(packed) for _ in range(_size(own))]
        grid = pd.DataFrame(levels, index=range(len(levels))).iloc[places].reset_index(drop=True)
        grid = grid.rename(columns={"positions": "suite"})
        for key in grid.columns.intersection(frame.columns):
            is_given = grid[key].notna()
            if key == "suite" or grid[key][is_given].tolist() == frame[key][is_given].tolist():
                grid[key] = grid[key].where(is_given, frame.pop(key)) if key == "suite" else frame.pop(key)
            else:
                grid = grid.rename(columns={key: f"grid.{key}"})
        return pd.concat([grid, frame], axis=1), list(grid.columns)

    @cached_property
    def frame(self) -> pd.DataFrame:
        return self._gathered("rows")[0]

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The main figures of each cell. A study's `ratio` is on its test set."""
        return self._gathered("summary")[0]

    @property
    def changes(self) -> pd.DataFrame:
        """Of studies: a row for each change that carries a winner's gain."""
        return self._gathered("changes")[0]

    def _responses(self, command: str) -> tuple[pd.DataFrame, list[str]]:
        """Each position's nodes, or their ratio to the baseline's; and the columns that may be factors."""
        kind = "rows" if command == "count" else "nodes"
        rows, keys = self._gathered(kind, command)
        cells = [cell for cell in self._cells if cell["command"] == command and cell["identity"] in self._finished]
        sides = []
        baseline = []
        for cell in cells:
            packed = self._finished[cell["identity"]].frames[kind]
            names = packed["orderer"]["values"]
            distinct = list(dict.fromkeys(names))
            others = distinct[1:] if command == "compare" else distinct
            labels = dict(zip(others, cell["sides"] if len(others) == len(cell["sides"]) else others, strict=True))
            sides += [labels.get(name) for name in names]
            baseline += packed["nodes"]["values"][: names.count(names[0])] * len(distinct)
        rows = rows.assign(orderer=sides, nodes=rows.nodes.clip(lower=1))
        if command == "compare":
            rows = rows.assign(nodes=rows.nodes / pd.Series(baseline).clip(lower=1)).dropna(subset="orderer")
        keys = [key for key in keys if key not in ("grid.orderer", "others", "orderer")]
        return rows, [*keys, "orderer"]

    @cached_property
    def effects(self) -> pd.DataFrame:
        """Of counts and comparisons: `workbench.effects` of the grid's keys, at each depth and on each suite.

        In a comparison, they are effects on the ratio to the baseline. A grid with holes has none.
        """
        found = []
        for command in ("count", "compare"):
            if not any(cell["command"] == command and cell["identity"] in self._finished for cell in self._cells):
                continue
            rows, keys = self._responses(command)
            factors = [key for key in keys if key not in PANELS]
            panels = [key for key in PANELS if key in rows and (key in keys or key == "depth")]
            found += _effects(rows, factors, panels)
        return pd.concat(found, ignore_index=True) if found else pd.DataFrame(columns=COLUMNS)

    @cached_property
    def _public(self) -> Self:
        """This experiment as its report has it: with no command, and no path of this machine."""
        names = PublicNames()
        cells = [names.of_cell(cell) for cell in self._cells]
        if cells == self._cells and not self.failures:
            return self
        public_names = {cell["name"]: public["name"] for cell, public in zip(self._cells, cells, strict=True)}
        failures = {public_names[name]: names.of_cause(cause) for name, cause in self.failures.items()}
        return replace(self, failures=failures, _cells=cells)

    def _page(self) -> Page:
        public = self._public
        summary, keys = public._gathered("summary")
        sizes = len(self._cells), sum(cell["identity"] in self._finished for cell in self._cells)
        folders = {cell["name"]: f"{layout.CELLS}/{cell['folder']}" for cell in public._cells if cell["folder"]}
        return experiment_page(public, summary, keys, sizes, folders)


def _effects(rows: pd.DataFrame, factors: list[str], panels: list[str]) -> list[pd.DataFrame]:
    """With the cases as a factor if they fill the grid, and else within each case."""
    try:
        found = effects(rows, factors, within=panels)
    except InputError:
        if "case" not in factors:
            return []
        others = [key for key in factors if key != "case"]
        return [
            own for _, case in rows.groupby("case", sort=False) for own in _effects(case, others, ["case", *panels])
        ]
    return [found] if len(found) else []
