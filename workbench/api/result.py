"""What every call returns: rows in `.frame`, shown as a table in a terminal and in a notebook."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.reports.rows import as_text

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(eq=False, repr=False)
class Result:
    frame: "DataFrame"

    def __str__(self) -> str:
        return as_text(self.frame, max_rows=100)

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return self.frame.to_html(index=False, max_rows=100, na_rep="")
