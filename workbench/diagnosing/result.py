"""What `diagnose` returns. Its folder has `diagnosis.json` (format 1), which holds its `findings`, and the report."""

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
    """What `diagnose` returns. `frame` has a row for each check, and with two sides for each side.

    | columns | |
    |---|---|
    | `orderer`, `check` | the side's name, and the check's |
    | `verdict` | `holds`, `partly`, `absent`, `reversed`, or `unseen` for too few cases |
    | `share`, `cases` | the share of the cases in which a move came where the check expects it, and their number |
    | `waste` | the share of all nodes under the moves that came too early before a cutoff |
    | `fault` | whether the check found something that no author would want |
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
        """The order of the last side, in words."""
        return order_text(self.findings.orders[-1])

    @property
    def faults(self) -> list[str]:
        """The checks that found a fault in the last side, with the most waste first."""
        return [result.check for result in self.findings.orders[-1].findings if result.is_fault]

    @property
    def cutoffs(self) -> "DataFrame":
        """For each side's main search and quiescence search: the `cutoffs`, the `first_move_rate`, and the `waste`."""
        return frame_of(page.cutoff_rows(self.findings, lambda order: order.parts))

    @property
    def tree(self) -> "DataFrame":
        """The `nodes` and the `wasted` ones under each root `move` and `reply`, in one position. `plot` draws them."""
        rows = [{"orderer": order.name} | asdict(branch) for order in self.findings.orders for branch in order.tree]
        return frame_of(rows, ["orderer", "move", "reply", "nodes", "wasted"])

    def save(self, folder: str | Path) -> None:
        """Save it with its report, for `load_result`."""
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
