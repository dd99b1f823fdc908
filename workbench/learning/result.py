"""What `train` returns, its decision, and its page."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypedDict, cast

from workbench import documents
from workbench.decisions.decision import Decision, decide
from workbench.decisions.evidence import Evidence
from workbench.errors import InputError
from workbench.measure.estimates import Estimate
from workbench.orderers.orderer import Orderer, load
from workbench.reports.page import Answer, Page, chart, table
from workbench.reports.recipes import search_name
from workbench.reports.result import Result
from workbench.rows import as_csv, frame_of
from workbench.runs import layout, older
from workbench.runs.run import Run

FORMAT = 2


class TrainingSummary(TypedDict):
    """What training.json holds."""

    format: int
    version: str
    sentence: str
    unit: str  # of the rounds' ratios
    rounds: list[dict[str, Any]]
    plan: dict[str, Any]
    start: dict[str, Any]
    sets: list[dict[str, Any]]


def decide_training(rounds: Sequence[Mapping[str, Any]], unit: str) -> Decision:
    best = min(rounds, key=lambda row: row["ratio"])
    name = f"Round {best['round']}"
    if best["ratio"] >= 1:
        return decide(Evidence(name, "the start", tuned=True, objection="No round beat the start."), as_tuned=True)
    return decide(Evidence(name, "the start", Estimate.of(best), unit, tuned=True, held_out=False), as_tuned=True)


@dataclass(eq=False, repr=False)
class Training(Result):
    """`frame` has a row a round, with the nodes against the start's on the validation set."""

    best: Orderer  # the best round's orderer; the start, if no rule that was learned beat it
    epochs: list[dict[str, Any]]
    summary: TrainingSummary
    folder: Path | None = None

    def __post_init__(self) -> None:
        self.frame = frame_of(self.summary["rounds"])

    @classmethod
    def _read(cls, folder: Path) -> Self:
        import pandas as pd

        try:
            stored = json.loads((folder / layout.TRAINING).read_bytes())
            documents.check_format(stored, str(folder / layout.TRAINING), FORMAT)
            epochs = pd.read_csv(folder / "epochs.csv").to_dict("records")
            training = cls(load(folder / "best.toml"), epochs, cast(TrainingSummary, older.training(stored)), folder)
            training._page()
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{folder}: a damaged training: {type(error).__name__}: {error}") from None
        return training

    @property
    def decision(self) -> Decision:
        return decide_training(self.summary["rounds"], self.summary["unit"])

    def _write(self, run: Run) -> None:
        assert run.folder
        self.best.save(run.folder / "best.toml")
        run.write("epochs.csv", as_csv(frame_of(self.epochs)))
        run.write(layout.TRAINING, json.dumps(self.summary, indent=2) + "\n")

    def save(self, folder: str | Path) -> None:
        """A copy of its findings, for `load_result`. Its own folder has them already."""
        if not (self.folder and Path(folder).resolve() == self.folder.resolve()):
            with Run.opened(folder, "training", self.summary["plan"], {"findings": self.summary}) as run:
                self._write(run)

    def _page(self) -> Page:
        summary = self.summary
        rows = [
            row | Estimate.of(row).figures | {"name": f"round {row['round']}", "change": str(Estimate.of(row))}
            for row in summary["rounds"]
        ]
        columns = {
            "name": ("", ""),
            "positions": ("positions", ",d"),
            "change": (f"{summary['unit']} (95% interval)", "s"),
            "time_ratio": ("time", ".2f"),
        }
        plan = summary["plan"]
        search = search_name(summary["start"])
        setup = f"A {plan['model']} model, trained at depth {plan['depth']} in {search}, on validation."
        hints = [f"In {self.folder}: best.toml, report.html."] if self.folder else []
        answer = Answer(setup, [table(rows, columns, "rounds")], self.decision, hints)
        figure = chart("Each round", "With 95% intervals.", "estimates", rows, unit=summary["unit"])
        return Page("Does a learned order do better?", answer, figure=figure)
