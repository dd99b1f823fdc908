"""What `train` returns, and its page."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from workbench.decisions.decision import Decision
from workbench.learning.findings import TrainingFindings, decide_training
from workbench.orderers.orderer import Orderer, load
from workbench.reports.page import Answer, Page, chart, estimate_row, table
from workbench.reports.recipes import search_name
from workbench.reports.result import Result
from workbench.rows import as_csv, frame_of
from workbench.runs import layout, storing
from workbench.runs.older import results as older
from workbench.runs.run import Run

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT = 2
COLUMNS = ("round", "positions", "ratio", "low", "high", "time_ratio")


def summary_of(findings: TrainingFindings) -> dict[str, Any]:
    """Make the document of training.json."""
    summary = {"format": FORMAT, "sentence": str(decide_training(findings)), **storing.as_document(findings)}
    summary["rounds"] = [{name: row[name] for name in COLUMNS} for row in summary["rounds"]]
    return summary


@dataclass(frozen=True, eq=False, repr=False)
class Training(Result):
    """What `train` returns. `frame` has a row for each round, with its nodes over the start's on the validation set."""

    findings: TrainingFindings
    summary: dict[str, Any]  # what training.json holds
    best: Orderer  # the best round's orderer; the start, if no rule that was learned beat it
    epochs: list[dict[str, Any]]
    folder: Path | None = None

    @classmethod
    def _read(cls, folder: Path) -> Self:
        import pandas as pd

        path = folder / layout.TRAINING
        with storing.reading(f"{folder}: the files of this training are damaged"):
            summary = storing.upgraded_document(path.read_bytes(), path, FORMAT, older.training)
            epochs = pd.read_csv(folder / "epochs.csv").to_dict("records")
            findings = storing.from_document(TrainingFindings, summary)
            training = cls(findings, summary, load(folder / "best.toml"), epochs, folder)
            training._page()  # this finds a key that `plan` or `start` lacks
        return training

    @cached_property
    def frame(self) -> "DataFrame":
        return frame_of(self.summary["rounds"])

    @property
    def decision(self) -> Decision:
        return decide_training(self.findings)

    def _write(self, run: Run) -> None:
        assert run.folder
        self.best.save(run.folder / "best.toml")
        run.write("epochs.csv", as_csv(frame_of(self.epochs)))
        run.write(layout.TRAINING, json.dumps(self.summary, indent=2) + "\n")

    def save(self, folder: str | Path) -> None:
        """Save a copy of its findings, for `load_result`. Its own folder has them already."""
        is_own_folder = self.folder and Path(folder).resolve() == self.folder.resolve()
        if not is_own_folder:
            with Run.opened(folder, "training", self.findings.plan, {"findings": self.summary}) as run:
                self._write(run)

    def _page(self) -> Page:
        findings = self.findings
        rows = []
        for ratio in findings.rounds:
            rows.append(estimate_row(ratio) | {"name": f"round {ratio.round}", "time_ratio": ratio.time_ratio})
        columns = {
            "name": ("", ""),
            "positions": ("positions", ",d"),
            "change": (f"{findings.unit} (95% interval)", "s"),
            "time_ratio": ("time", ".2f"),
        }
        model = findings.plan["model"]
        depth = findings.plan["depth"]
        setup = (
            f"A {model} model, trained at depth {depth} in {search_name(findings.start)}. "
            "Each round is compared with the start on the validation set."
        )
        hints = [f"In {self.folder}: best.toml, report.html."] if self.folder else []
        answer = Answer(setup, [table(rows, columns, "rounds")], self.decision, hints)
        figure = chart(
            "Each round",
            "Each round's orderer compared with the start on the validation set, with 95% confidence intervals.",
            "estimates",
            rows,
            unit=findings.unit,
        )
        return Page("Does a learned order do better?", answer, figure=figure)
