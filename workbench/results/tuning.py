"""What `tune` returns."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from workbench import documents
from workbench.errors import InputError
from workbench.judging.decision import Action, Decision
from workbench.judging.studies import StudySummary, decide_study
from workbench.reports.page import Page
from workbench.reports.studies import study_page
from workbench.results.result import Result
from workbench.rows import read_csv
from workbench.searches.search import Search
from workbench.tuning import folder as folders

TEST_ROWS = {"depth": "int64", "start_nodes": "int64", "best_nodes": "int64", "ratio": "float64"}


@dataclass(eq=False, repr=False)
class Tuning(Result):
    """What `tune` returns. `frame` has a row a trial, and `summary` is what summary.json holds."""

    summary: StudySummary
    folder: Path
    best: Any  # an orderer, or a searcher of the start's kind; after `read`, the path of its file
    best_search: Search | Path | None = None  # likewise the winner's search; None where it is the start's

    @classmethod
    def read(cls, folder: str | Path) -> Self:
        """A finished study, with no search."""
        folder = Path(folder)
        summary = folders.read_summary(folder)
        search = folder / folders.BEST_SEARCH if summary.get("best_search") else None
        return cls(folders.read_trials(folder), summary, folder, folder / "best.toml", search)

    @property
    def verdict(self) -> str:
        """The test set's word on the winner, in the study's objective. `decision` says what to do."""
        return self.summary["verdict"]

    @property
    def decision(self) -> Decision:
        return decide_study(self.summary)

    def _page(self) -> Page:
        folder, test, experiment = self.folder, self.folder / "test.csv", self.folder / "experiment.toml"
        try:
            has_counts = "depths" in self.summary and test.exists()
            rows = read_csv(test, ("id", "fen", "best_move"), TEST_ROWS) if has_counts else None
            page = study_page(
                self.summary, self.frame, rows, documents.read_text(experiment) if experiment.exists() else ""
            )
        except (OSError, ValueError, LookupError, TypeError) as error:
            cause = f"summary.json lacks {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{folder}: a damaged study: {cause}") from None
        files = [it for it in (*folders.FOUND, folders.VALUES, "report.html") if (folder / it).exists()]
        hints = [f"In {folder}: {', '.join(files)}."]
        if self.decision.action == Action.PLAY and self.decision.basis != "games":
            hints.append("The same command with --confirm plays the match.")
        return replace(page, answer=replace(page.answer, hints=hints))
