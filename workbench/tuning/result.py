"""What `tune` returns."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import optuna

from workbench import documents
from workbench.decisions.decision import Decision
from workbench.engines import spelling
from workbench.errors import InputError
from workbench.matches.page import with_held_out_games
from workbench.measure.estimates import Verdict
from workbench.orderers.orderer import Orderer
from workbench.reports.page import Page, hints_for
from workbench.reports.result import Result
from workbench.runs import layout, storing
from workbench.searches.search import Search
from workbench.sides import resolving
from workbench.tuning import folder as folders
from workbench.tuning.findings import Findings, FindingsByCounts
from workbench.tuning.methods.trial_log import quiet_optuna, read_study
from workbench.tuning.pages import by_counts, by_games
from workbench.tuning.verdict.deciding import decide_study

if TYPE_CHECKING:
    from pandas import DataFrame


class Winner(NamedTuple):
    side: Orderer | Any
    search: Search | None


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Result):
    """The result of a study, as `tune` and `judge` return it. `best` is the winner, and `decision` says what to do."""

    findings: Findings  # the study's findings, as an object whose attributes are keys of `summary.json`
    summary: dict[str, Any]  # the contents of `summary.json`
    frame: "DataFrame"  # a row for each trial, or for each SPSA step, as in `trials.csv`
    folder: Path  # the study's folder
    _winner: Winner | None = None  # as the command had it; a study that is only opened reads it from its files

    @classmethod
    def read(cls, folder: str | Path) -> Self:
        """A class method that opens a finished study's folder, as in `Tuning.read("runs/NAME")`. It runs no search."""
        folder = Path(folder)
        findings, summary = folders.read_summary(folder)
        return cls(findings, summary, folders.read_trials(folder), folder)

    @property
    def best_file(self) -> Path:
        """The path of the winner's file, `best.toml`."""
        return self.folder / folders.BEST

    @cached_property
    def best(self) -> Orderer | Any:
        """The winner. It is an `Orderer` if an orderer was tuned, and otherwise the kind of searcher that was tuned."""
        if self._winner:
            return self._winner.side
        if spelling.is_engine(self.best_file):
            return resolving.searcher(self.best_file)
        if "parameters" in documents.read_toml(self.best_file):
            advice = "to make the winner, pass the file's table `parameters` to that searcher's `with_parameters`"
            raise InputError(f"{self.best_file}: holds the values of a searcher that was made in Python; {advice}")
        return resolving.orderer(self.best_file)

    @cached_property
    def best_search(self) -> Search | None:
        """The winner's search, if the study changed the search. Otherwise None."""
        if self._winner:
            return self._winner.search
        return resolving.search(self.folder / folders.BEST_SEARCH) if self.findings.best_search else None

    @cached_property
    def study(self) -> optuna.Study:
        """The trials as an Optuna study, for `optuna.visualization`. This is a copy in memory."""
        with quiet_optuna():
            stored = read_study(self.folder / layout.TRIALS_JOURNAL)
            if stored is None:
                raise InputError(
                    f"{self.folder}: has no {layout.TRIALS_JOURNAL}; a study by games has no Optuna trials"
                )
            study = optuna.create_study(study_name=self.findings.name, directions=stored.directions)
        study.add_trials(stored.get_trials(deepcopy=False))
        return study

    @property
    def verdict(self) -> Verdict:
        """How the winner did on the test set: `better`, `worse` or `inconclusive`.

        This covers only the study's objective, at the tuned depths. `decision` weighs all the evidence.
        """
        return self.findings.verdict

    @property
    def decision(self) -> Decision:
        """What to do with the winner, and why, as a `Decision`."""
        return decide_study(self.findings)

    def _test_rows(self) -> "DataFrame | None":
        return folders.read_test_rows(self.folder)

    def _page(self) -> Page:
        with storing.reading(f"{self.folder}: the files of this study are damaged"):
            experiment = folders.read_public_experiment(self.folder)
            if isinstance(self.findings, FindingsByCounts):
                page = by_counts.page(self.findings, self.frame, self._test_rows(), experiment)
            else:
                page = by_games.page(self.findings, self.frame, experiment)
        worth_naming = (*folders.WINNERS_FILES, layout.SPSA_VALUES, layout.REPORT)
        files = [name for name in worth_naming if (self.folder / name).exists()]
        hints = [f"In {self.folder}: {', '.join(files)}.", *hints_for(self.decision)]
        page = replace(page, answer=replace(page.answer, hints=hints))
        return with_held_out_games(page, self.folder)
