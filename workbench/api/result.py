"""What every call returns: rows in `.frame`, shown as a table in a terminal and in a notebook."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.errors import InputError
from workbench.reports.page import Chart, Page, as_fragment
from workbench.reports.rows import as_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


@dataclass(eq=False, repr=False)
class Result:
    """What a call returns. Its rows are in `frame`."""

    frame: "DataFrame"

    def __str__(self) -> str:
        return as_text(self.frame, max_rows=100)

    def __repr__(self) -> str:
        return str(self)

    def _page(self) -> Page | None:
        """The report, for a result that has one."""
        return None

    def _repr_html_(self) -> str:
        if page := self._page():
            return as_fragment(page.summary, page.sentence, page.verdict)
        return self.frame.to_html(index=False, max_rows=100, na_rep="")

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The first figure of the report. `workbench.reports.figures` has them all."""
        page = self._page()
        blocks = [block for blocks in page.sections.values() for block in blocks] if page else []
        for block in blocks:
            if isinstance(block, list) and block and isinstance(block[0], Chart):
                return block[0].draw(ax)
        raise InputError("this result has no figure of its own; its rows are in .frame")
