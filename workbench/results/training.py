"""What `train` returns."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from workbench.errors import InputError
from workbench.files import write_whole
from workbench.judging.decision import Decision
from workbench.judging.studies import TrainingSummary, decide_training
from workbench.learning.folder import JOURNALS
from workbench.orderers.orderer import Orderer, load
from workbench.reports.page import Page
from workbench.reports.studies import training_page
from workbench.results.result import Result
from workbench.rows import as_csv


@dataclass(eq=False, repr=False)
class Training(Result):
    """`frame` has a row a round, with the nodes against the start's on the validation set."""

    best: Orderer  # the best round's orderer; the start, if no rule that was learned beat it
    epochs: list[dict[str, Any]]
    summary: TrainingSummary
    folder: Path | None = None

    @classmethod
    def _read(cls, folder: Path) -> Self:
        import pandas as pd

        try:
            summary = json.loads((folder / "training.json").read_bytes())
            epochs = pd.read_csv(folder / "epochs.csv").to_dict("records")
            training = cls(pd.DataFrame(summary["rounds"]), load(folder / "best.toml"), epochs, summary, folder)
            training._page()
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise InputError(f"{folder}: a damaged training: {type(error).__name__}: {error}") from None
        return training

    @property
    def decision(self) -> Decision:
        return decide_training(self.summary["rounds"])

    def save(self, folder: str | Path) -> None:
        import pandas as pd

        is_own = self.folder and Path(folder).resolve() == self.folder.resolve()
        for journal in (it for it in JOURNALS if not is_own and Path(folder, it).exists()):
            raise InputError(f"{folder}: holds another run ({journal}), whose best.toml this would replace")
        self.best.save(Path(folder, "best.toml"))
        write_whole(Path(folder, "epochs.csv"), as_csv(pd.DataFrame(self.epochs)))
        write_whole(Path(folder, "training.json"), json.dumps(self.summary, indent=2) + "\n")

    def _page(self) -> Page:
        return training_page(
            self.summary, self.decision, [f"In {self.folder}: best.toml, report.html."] if self.folder else []
        )
