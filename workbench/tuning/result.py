"""What `tune` returns."""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import optuna
import tomli_w

from workbench import documents
from workbench.decisions.decision import Decision
from workbench.errors import InputError
from workbench.matches.page import with_held_out_games
from workbench.reports.page import Page, confirm_hints
from workbench.reports.result import Result
from workbench.rows import read_csv
from workbench.runs import layout
from workbench.searches.search import Search
from workbench.tuning import folder as folders
from workbench.tuning.by_games import VALUES
from workbench.tuning.page import study_page
from workbench.tuning.summary import StudySummary, decide_study
from workbench.tuning.trial_log import quiet_optuna, read_study

if TYPE_CHECKING:
    from pandas import DataFrame

TEST_ROWS = {"depth": "int64", "start_nodes": "int64", "best_nodes": "int64", "ratio": "float64"}


@dataclass(eq=False, repr=False)
class Tuning(Result):
    """What `tune` returns. `frame` has a row a trial, and `summary` is what summary.json holds."""

    summary: StudySummary
    folder: Path
    best: Any  # an orderer, or a searcher of the start's kind; after `read`, the path of its file
    best_search: Search | Path | None = None  # likewise the winner's search; None where it is the start's

    def __post_init__(self) -> None:
        self.frame = folders.read_trials(self.folder)

    @classmethod
    def read(cls, folder: str | Path) -> Self:
        """A finished study, with no search."""
        folder = Path(folder)
        summary = folders.read_summary(folder)
        search = folder / folders.BEST_SEARCH if summary.get("best_search") else None
        return cls(summary, folder, folder / "best.toml", search)

    @cached_property
    def study(self) -> optuna.Study:
        """Its trials as an Optuna study, for `optuna.visualization`. It is a copy in memory."""
        with quiet_optuna():
            stored = read_study(self.folder / layout.TRIALS_JOURNAL)
            if stored is None:
                raise InputError(f"{self.folder}: has no {layout.TRIALS_JOURNAL}; a study by games has none")
            study = optuna.create_study(study_name=self.summary["name"], directions=stored.directions)
        study.add_trials(stored.get_trials(deepcopy=False))
        return study

    @property
    def verdict(self) -> str:
        """The test set's word on the winner, in the study's objective. `decision` says what to do."""
        return self.summary["verdict"]

    @property
    def decision(self) -> Decision:
        return decide_study(self.summary)

    def _test_rows(self) -> "DataFrame | None":
        path = self.folder / "test.csv"
        return (
            read_csv(path, ("id", "fen", "best_move"), TEST_ROWS)
            if "depths" in self.summary and path.exists()
            else None
        )

    def _experiment(self) -> str:
        """Without a build's command, which the user may have written into the file."""
        path = self.folder / folders.EXPERIMENT
        if not path.exists():
            return ""
        keys = tomllib.loads(documents.read_text(path))
        return tomli_w.dumps(
            {
                key: value
                for key, value in keys.items()
                if key not in ("build", "run") and not re.search(r"git\.(build|run)", str(value))
            }
        )

    def _page(self) -> Page:
        try:
            page = study_page(self.summary, self.frame, self._test_rows(), self._experiment())
        except (OSError, ValueError, LookupError, TypeError) as error:
            cause = f"summary.json lacks {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{self.folder}: a damaged study: {cause}") from None
        files = [name for name in (*folders.FOUND, VALUES, layout.REPORT) if (self.folder / name).exists()]
        hints = [f"In {self.folder}: {', '.join(files)}.", *confirm_hints(self.decision)]
        return with_held_out_games(replace(page, answer=replace(page.answer, hints=hints)), self.folder)
