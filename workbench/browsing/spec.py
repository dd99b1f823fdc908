"""What can be asked of `report`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.errors import InputError
from workbench.specs import kinds
from workbench.specs.kinds import Form, Kind
from workbench.specs.shared import Heading
from workbench.specs.spec import ARGUMENT, REQUIRED, option

if TYPE_CHECKING:
    from workbench.reports.result import Result


@dataclass(frozen=True, eq=False, kw_only=True)
class _ReportOptions(Heading):
    markdown: str | Path | None = option(
        None, kinds.FILE, "also write the report to this file as Markdown; - means standard output"
    )
    latex: str | Path | None = option(
        None, kinds.FILE, "also write the report's tables to this file as LaTeX; - means standard output"
    )
    table: str | None = option(
        None,
        kinds.text("NAME"),
        "print the report's table of this name, such as nodes. With --markdown or --latex, that file gets only this "
        "table",
    )
    csv: str | Path | None = option(
        None, kinds.FILE, "also write the result's rows to this file as CSV; - means standard output"
    )
    figures: str | Path | None = option(None, kinds.FOLDER, "also write each figure to a file in this folder")
    figure_format: str = option("pdf", kinds.one_of(("pdf", "svg", "png")), "the file format for --figures")


@dataclass(frozen=True, eq=False)
class ReportSpec(_ReportOptions):
    """Write the report of a saved run, or an index of many runs, as one HTML file. Nothing is searched again."""

    source: Result | str | Path | Sequence[str | Path] = option(
        REQUIRED,
        Kind("RUN", form=Form.WORDS),
        "a run's folder, a folder of runs, or several runs to show side by side",
        flag=ARGUMENT,
    )
    out: str | Path | None = option(
        None, kinds.FILE, "the HTML file to write (default: report.html in the run's folder)"
    )

    def validate(self) -> None:
        if [self.markdown, self.latex, self.csv].count("-") > 1:
            raise InputError("only one of --markdown, --latex and --csv can write to standard output")
        if "-" in (self.out, self.figures):
            raise InputError("--out and --figures need a path, and cannot write to standard output")
        if "figure_format" in self.changes() and not self.figures:
            raise InputError("--figure-format needs --figures")
