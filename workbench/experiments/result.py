"""What `run` returns."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import pandas as pd

from workbench.columns import Columns
from workbench.experiments.effects import Design, designs_of, grid_effects
from workbench.experiments.findings import CellRows, ExperimentNotes, FinishedCell, ListedCell
from workbench.experiments.joining import Joined, joined
from workbench.experiments.pages.experiment import Shown, experiment_page
from workbench.experiments.public import for_posting
from workbench.experiments.ranking import Ranking, ranking_of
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
    """What `run` returns for a grid.

    `frame` has the rows that the command itself would return, with a further column for each key of the grid, and the
    column `case` if there are cases. The column for the key `positions` is named `suite`. If the command already uses a
    key's name for another column, the key's column is named `grid.KEY`.

    The frames have each key's values as the file gives them. The shell commands under the keys `build` and `run` may
    hold a password or a token, so the report and its CSV files replace them with labels such as `build 1`.
    """

    folder: Path
    _notes: ExperimentNotes
    _kept: dict[str, CellRows]  # of the finished cells, by their identities

    @classmethod
    def read(cls, run: Run, folder: Path) -> Self:
        """Build the result from a stored run. To open an experiment's folder yourself, use `load_result`."""
        kept = {entry.identity: entry.frames for entry in journal_of(run).entries}
        return cls(folder, run.recall(ExperimentNotes), kept)

    @property
    def description(self) -> str:
        """The experiment file's `description`, or else the file's name."""
        return self._notes.description

    @property
    def failures(self) -> dict[str, str]:
        """The name of each cell that failed, with the cause."""
        causes = self._notes.failures
        return {cell.name: causes[cell.identity] for cell in self._notes.cells if cell.identity in causes}

    @property
    def _finished(self) -> list[tuple[ListedCell, CellRows]]:
        return [(cell, self._kept[cell.identity]) for cell in self._notes.cells if cell.identity in self._kept]

    def _joined(self, part_of: Callable[[CellRows], Columns]) -> Joined:
        return joined([cell for cell, _ in self._finished], [part_of(kept) for _, kept in self._finished])

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The rows of all the finished cells, as a pandas `DataFrame` with the columns that are described above."""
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
        """For a grid of studies: a row for each changed parameter that contributes to the gain of a cell's winner."""
        return self._joined(lambda kept: kept.changes).frame

    @cached_property
    def _designs(self) -> list[Design]:
        return designs_of(self._finished)

    @cached_property
    def effects(self) -> pd.DataFrame:
        """[The effects](methods.md#effects) of the grid's keys and their interactions, at each depth and on each suite.

        Only counts and comparisons have effects, and only if every combination of the values has finished. In a
        comparison, they are effects on the ratio to the baseline.
        """
        return grid_effects(self._designs)

    @cached_property
    def _ranking(self) -> Ranking:
        return ranking_of(self._designs, self._notes.names)

    @property
    def ranking(self) -> pd.DataFrame:
        """The effects over all the depths and suites together, the largest first, named as in the report."""
        return self._ranking.effects

    @property
    def differences(self) -> pd.DataFrame:
        """[The tests](methods.md#differences-between-depths-and-suites) of whether depth or suite changes an effect."""
        return self._ranking.differences

    @cached_property
    def _public(self) -> Self:
        """This experiment as its report has it: with no command, and no path of this machine."""
        notes = for_posting(self._notes)
        return self if notes == self._notes else replace(self, _notes=notes)

    def _page(self) -> Page:
        public = self._public
        shown = Shown(
            public._notes, len(self._finished), public.failures, public._summary, public._ranking, public.changes
        )
        return experiment_page(shown, self.folder)
