"""With `--out`, `diagnose` saves its result in a folder, which `load_result` and `workbench report` can read.

`diagnosis.json` (format 1) holds the findings: each check's verdict, figures and example position, the statistics of
the cutoffs, and the data for the picture of the tree. `report.html` is the report.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from workbench.diagnosing import page
from workbench.diagnosing.findings import DiagnosisFindings
from workbench.diagnosing.order import order_text
from workbench.reports.page import Answer, Page
from workbench.reports.result import Result
from workbench.rows import frame_of
from workbench.runs import layout, storing
from workbench.runs.cards import write_report
from workbench.runs.identity import Parts
from workbench.runs.run import Run
from workbench.suites import SetLabel

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT = 1


def parts_of(identities: Sequence[str], positions: SetLabel, options: Mapping[str, Any]) -> Parts:
    """What a folder must agree in, for a diagnosis to replace the one that it holds."""
    return {"sides": ", ".join(identities), "positions": positions.digest, **options}


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis(Result):
    """What `diagnose` returns. `frame` has a row for each check of each engine or orderer that was diagnosed.

    A *check* tests one heuristic of move ordering. Its *cases* are the moves that this heuristic should put early.

    | columns | meaning |
    |---|---|
    | `orderer`, `check` | the name of the engine or orderer, and the name of the check |
    | `verdict` | `holds`, `partly`, `absent` or `reversed`; or `unseen` if the cases do not decide |
    | `share`, `cases` | the share of the cases in which the move did come early, and the number of cases |
    | `waste` | the share of all nodes that were spent on moves wrongly tried before the move that cut off |
    | `fault` | whether the check found something that no engine author would intend |
    """

    findings: DiagnosisFindings
    folder: Path | None = None

    @classmethod
    def _read(cls, folder: Path) -> Self:
        path = folder / layout.DIAGNOSIS
        with storing.reading(f"{path}: a damaged diagnosis"):
            document = storing.upgraded_document(path.read_bytes(), path, FORMAT, lambda stored: stored)
            return cls(storing.from_document(DiagnosisFindings, document), folder)

    @cached_property
    def frame(self) -> "DataFrame":
        """The checks as a pandas `DataFrame`, with the columns that are listed above."""
        rows = []
        for order in self.findings.orders:
            for result in order.checks:
                figures = {
                    "share": result.share,
                    "cases": result.cases,
                    "waste": result.waste,
                    "fault": result.is_fault,
                }
                rows.append({"orderer": order.name, "check": result.check, "verdict": result.verdict} | figures)
        return frame_of(rows).astype({"share": float, "waste": float})

    @property
    def order(self) -> str:
        """The move order that was found, in words. If two versions were diagnosed, this is the second one's."""
        return order_text(self.findings.orders[-1])

    @property
    def faults(self) -> list[str]:
        """The names of the checks that found a fault, with the most waste first.

        If two versions were diagnosed, these are the faults of the second.
        """
        return [result.check for result in self.findings.orders[-1].findings if result.is_fault]

    @property
    def cutoffs(self) -> "DataFrame":
        """A row for the main search and one for the quiescence search, for each version that was diagnosed.

        Each has the number of `cutoffs`, the share of them that the first move made (`first_move_rate`), and the share
        of all nodes that were spent on earlier moves before a cutoff (`waste`).
        """
        return frame_of(page.cutoff_rows(self.findings, lambda order: order.parts))

    @property
    def tree(self) -> "DataFrame":
        """Where the nodes went in the search of one position. `plot` draws this table.

        Each row has a root `move`, a `reply`, the `nodes` under them, and how many of those were `wasted` before a
        cutoff.
        """
        rows = [{"orderer": order.name} | asdict(branch) for order in self.findings.orders for branch in order.tree]
        return frame_of(rows, ["orderer", "move", "reply", "nodes", "wasted"])

    def save(self, folder: str | Path) -> None:
        """Save the diagnosis and its report in a folder, which `load_result` can read."""
        findings = self.findings
        parts = parts_of(findings.identities, findings.positions, findings.options)
        with Run.opened(folder, "diagnosis", findings.options, parts) as run:
            self._write(run)

    def _write(self, run: Run) -> None:
        if run.folder:
            run.store(layout.DIAGNOSIS, self.findings, FORMAT)
            write_report(self._page(), run.folder)

    def _answer(self) -> Answer:
        hints = [f"In {self.folder}: {layout.REPORT}."] if self.folder else []
        return replace(page.answer(self.findings), hints=hints)

    def _page(self) -> Page:
        return page.page(self.findings, self.tree)
