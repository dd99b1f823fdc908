"""What `run` returns."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import pandas as pd

from workbench.columns import Columns
from workbench.experiments.effects import grid_effects
from workbench.experiments.findings import CellRows, ExperimentNotes, FinishedCell, ListedCell
from workbench.experiments.joining import Joined, joined
from workbench.experiments.page import Shown, experiment_page
from workbench.experiments.public import for_posting
from workbench.reports.page import Page
from workbench.reports.result import Result
from workbench.runs import layout
from workbench.runs.journal import Journal
from workbench.runs.run import Run

FORMAT = 2  # of the journal


def journal_of(run: Run) -> Journal[FinishedCell]:
    return run.journal(layout.CELLS_JOURNAL, FORMAT, FinishedCell)


@dataclass(frozen=True, eq=False, repr=False)
class Experiment(Result):
    """`frame` has the command's own rows, with a column for each key of the grid, and `case` if there are cases.

    The column of `positions` is `suite`. Where the command has a column of a key's name that holds something else, the
    key's is `grid.KEY`. The frames have a key's own values. The report and its CSV files number the commands of `build`
    and `run` instead, since those may hold a token.
    """

    folder: Path
    _notes: ExperimentNotes
    _kept: dict[str, CellRows]  # of the finished cells, by their identities

    @classmethod
    def read(cls, run: Run, folder: Path) -> Self:
        kept = {entry.identity: entry.frames for entry in journal_of(run).entries}
        return cls(folder, run.recall(ExperimentNotes), kept)

    @property
    def description(self) -> str:
        """The file's own, or else its name."""
        return self._notes.description

    @property
    def failures(self) -> dict[str, str]:
        """The cause, by the cell's name."""
        causes = self._notes.failures
        return {cell.name: causes[cell.identity] for cell in self._notes.cells if cell.identity in causes}

    @property
    def _finished(self) -> list[tuple[ListedCell, CellRows]]:
        return [(cell, self._kept[cell.identity]) for cell in self._notes.cells if cell.identity in self._kept]

    def _joined(self, part_of: Callable[[CellRows], Columns]) -> Joined:
        return joined([cell for cell, _ in self._finished], [part_of(kept) for _, kept in self._finished])

    @cached_property
    def frame(self) -> pd.DataFrame:
        return self._joined(lambda kept: kept.rows).frame

    @cached_property
    def _summary(self) -> Joined:
        return self._joined(lambda kept: kept.summary)

    @property
    def summary(self) -> pd.DataFrame:
        """The main figures of each cell. A study's `ratio` is on its test set."""
        return self._summary.frame

    @property
    def changes(self) -> pd.DataFrame:
        """Of studies: a row for each change that carries a winner's gain."""
        return self._joined(lambda kept: kept.changes).frame

    @cached_property
    def effects(self) -> pd.DataFrame:
        """Of counts and comparisons: `workbench.effects` of the grid's keys, at each depth and on each suite.

        In a comparison, they are effects on the ratio to the baseline. A grid with holes has none.
        """
        return grid_effects(self._finished)

    @cached_property
    def _public(self) -> Self:
        """This experiment as its report has it: with no command, and no path of this machine."""
        notes = for_posting(self._notes)
        return self if notes == self._notes else replace(self, _notes=notes)

    def _page(self) -> Page:
        public = self._public
        shown = Shown(
            public._notes, len(self._finished), public.failures, public._summary, public.effects, public.changes
        )
        return experiment_page(shown, self.folder)
