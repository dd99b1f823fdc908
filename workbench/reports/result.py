"""What every call returns: rows in `.frame`, shown as a table in a terminal and in a notebook."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.errors import InputError
from workbench.reports.page import Answer, Page, Table
from workbench.reports.terminal import as_terminal
from workbench.reports.writers import as_fragment
from workbench.rows import as_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

MOST_ROWS = 100  # that are shown


class Result:
    """What a call returns. Its rows are in `frame`."""

    frame: "DataFrame"

    def __str__(self) -> str:
        answer = self._answer()
        return as_terminal(answer) if answer else as_text(self.frame, MOST_ROWS)

    def __repr__(self) -> str:
        return str(self)

    def details(self) -> str:
        """Return the text that `--details` prints: all the tables of the report, followed by the usual summary."""
        page = self._page()
        return as_terminal(page.answer, page) if page else str(self)

    def _page(self) -> Page | None:
        """The report, for a result that has one."""
        return None

    def _answer(self) -> Answer | None:
        page = self._page()
        return page.answer if page else None

    def _repr_html_(self) -> str:
        if answer := self._answer():
            return as_fragment([answer.setup, *answer.blocks], answer)
        return self.frame.to_html(index=False, max_rows=MOST_ROWS, na_rep="")

    @property
    def tables(self) -> dict[str, Table]:
        """The report's tables, as a dictionary by name. Each table has `to_latex()` and `to_markdown()`."""
        page = self._page()
        return page.tables if page else {}

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the report's first figure, and return its axes. All the figures are in `workbench.reports.figures`."""
        page = self._page()
        if not page or not page.charts:
            raise InputError("this result has no figure of its own; its rows are in .frame")
        return next(iter(page.charts.values())).draw(ax)


@dataclass(frozen=True, eq=False, repr=False)
class Rows(Result):
    """A result that is little more than its rows."""

    frame: "DataFrame"
