"""A run that has no result yet, as far as its folder tells."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from workbench.errors import InputError
from workbench.reports.page import Answer, Page, chart, table
from workbench.reports.result import Rows
from workbench.runs.layout import PROGRESS

VALUES = {"name": ("", ""), "start": ("start", ".6g"), "now": ("now", ".6g")}


@dataclass(frozen=True, eq=False, repr=False)
class Unfinished(Rows):
    """For a study, `frame` has a row for each trial or pair of games so far."""

    kind: str
    name: str

    @classmethod
    def read(cls, folder: Path, kind: str) -> Self:
        import pandas as pd

        try:
            rows = (
                pd.read_csv(folder / PROGRESS).dropna().astype(float)
                if (folder / PROGRESS).exists()
                else pd.DataFrame()
            )
        except (OSError, ValueError) as error:
            raise InputError(f"{folder / PROGRESS}: cannot be read: {error}") from None
        return cls(rows, kind, folder.resolve().name)

    def _page(self) -> Page:
        title = f"The {self.kind} in {self.name}"
        rows = self.frame
        waiting = "There is no decision yet."
        if len(rows) < 2:
            return Page(title, Answer("This run has nothing to show so far.", [], waiting), state="stopped")
        steps, *names = rows.columns
        values = table(
            [{"name": name, "start": rows[name].iloc[0], "now": rows[name].iloc[-1]} for name in names], VALUES
        )
        answer = Answer(f"{rows[steps].iloc[-1]:,.0f} {steps} so far.", [values], waiting)
        return Page(title, answer, figure=chart(f"Over the {steps}", "", "paths", rows), state="stopped")
