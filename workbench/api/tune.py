"""`tune`: Optuna searches on train, validation picks, and test gives the verdict."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeAlias, TypedDict, Unpack

from workbench import documents
from workbench.api import resolving
from workbench.api.arguments import Depths, Positions, SearcherSource, SearchSource
from workbench.api.result import Result
from workbench.api.saving import REPORT
from workbench.errors import InputError, warn
from workbench.files import sole_writer, write_whole
from workbench.measure.runner import Runner
from workbench.reports.page import Page, as_html
from workbench.reports.rows import as_csv, printable, read_csv
from workbench.reports.studies import study_page
from workbench.tuning import experiment as experiments
from workbench.tuning import folder as folders
from workbench.tuning.journal import Journal, quiet_optuna
from workbench.tuning.plan import Plan
from workbench.tuning.scales import Scales
from workbench.tuning.study import Findings, conclude, open_study
from workbench.tuning.trials import Trials
from workbench.tuning.wording import as_lines

Selection: TypeAlias = "Positions | Mapping[str, Any]"  # positions, or {"from": positions, "limit": 100}


class Keys(TypedDict, total=False):
    """The keys of an experiment file that `tune` does not name itself. docs/experiments.md describes them."""

    format: int
    name: str
    description: str
    set: Mapping[str, Any]
    search: SearchSource | None
    train: Selection
    validation: Selection
    test: Selection
    skip_invalid: bool | None
    depth: Depths
    objective: str
    sampler: str
    steps: float | Sequence[float]
    seed: int
    prune: bool
    pull: float
    patience: int | None
    select: str
    finalists: int
    transfer: int | Sequence[int]
    ties: int
    agreement: int


@dataclass(eq=False, repr=False)
class Tuning(Result):
    """What `tune` returns. `frame` has a row a trial, and `summary` is what summary.json holds."""

    summary: dict[str, Any]
    folder: Path
    best: Any  # an orderer, or a searcher of the start's kind; after `read`, the path of its file

    @classmethod
    def read(cls, folder: str | Path) -> Self:
        """A finished study, with no search."""
        folder = Path(folder)
        summary = folders.read_summary(folder)
        return cls(folders.read_trials(folder), summary, folder, folder / "best.toml")

    @property
    def verdict(self) -> str:
        """The test set's word on the winner."""
        return self.summary["verdict"]

    def _page(self) -> Page:
        folder, summary, trials = self.folder, self.summary, self.frame
        test, experiment = folder / "test.csv", folder / "experiment.toml"
        kinds = {"depth": "int64", "start_nodes": "int64", "best_nodes": "int64", "ratio": "float64"}
        try:
            rows = read_csv(test, ("id", "fen", "best_move"), kinds) if test.exists() else None
            return study_page(summary, trials, rows, documents.read_text(experiment) if experiment.exists() else "")
        except (OSError, ValueError, LookupError, TypeError) as error:
            cause = f"summary.json lacks {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{folder}: a damaged study: {cause}") from None

    def __str__(self) -> str:
        names = ("best.toml", "report.html", "summary.json", "trials.csv")
        written = f"In {self.folder}: {', '.join(name for name in names if (self.folder / name).exists())}"
        verdict = f"{self.verdict.capitalize()}: {self.summary['sentence']}."
        return printable("\n".join([*as_lines(self.summary), written, "", verdict]))


def _plan(experiment: experiments.Experiment) -> Plan:
    try:
        plain = resolving.searcher(experiment.start, experiment.search)
        changed = experiment.set and resolving.variant(experiment.start, experiment.set, ())
    except InputError as error:
        raise InputError(f"{experiment.place}: start: {error}") from None
    start = resolving.searcher(changed, experiment.search) if changed else plain
    return Plan.of(replace(experiment, name=experiment.name or plain.name), start)


def _write(plan: Plan, journal: Journal, findings: Findings, folder: Path) -> None:
    """The summary goes first and comes last, so that it never stands beside another run's files."""
    (folder / "summary.json").unlink(missing_ok=True)
    folders.save_searcher(findings.best, folder / "best.toml", f"{plan.experiment.name}-best")
    write_whole(folder / "trials.csv", as_csv(folders.trial_rows(plan, journal.trials)))
    write_whole(folder / "test.csv", as_csv(folders.held_out_rows(findings.test, plan.experiment.depth)))
    write_whole(folder / "summary.json", json.dumps(findings.summary, indent=1, default=str) + "\n")


def tune(
    experiment: str | Path | None = None,
    *,
    out: str | Path | None = None,
    start: SearcherSource | None = None,
    parameters: Mapping[str, Any] | Sequence[str] | str | None = None,
    positions: "Selection | None" = None,
    trials: int | None = None,
    budget: str | float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    progress: bool = True,
    report: bool = True,
    **keys: Unpack[Keys],
) -> Tuning:
    """Run an experiment, by its name or path, in the folder `out` (default: runs/NAME), or go on with it there.

    Every key of an experiment file is also a keyword, which overrides the file or does without one. `start` may
    then be any orderer or `Searcher`. `report=False` leaves report.html out, for a script that runs many studies.
    """
    named = {"start": start, "parameters": parameters, "positions": positions, "trials": trials, "budget": budget}
    plan = _plan(experiments.load(experiment, {**keys, **named}))
    folder = folders.default_folder(plan.experiment.name) if out is None else Path(out)
    folders.refuse_foreign_files(folder)
    with Runner(jobs, scheduler, cache, progress) as runner, sole_writer(folder), quiet_optuna():
        plan, journal = open_study(plan, folder)
        scales = Scales(plan, runner)
        folders.save_experiment(plan, folder)
        for warning in plan.warnings:
            warn(warning)
        trying = Trials(scales, journal)
        stopped = trying.run(progress)
        if not folders.is_concluded(folder, journal.id, len(journal.trials)):
            _write(plan, journal, conclude(scales, journal, trying.standing, stopped), folder)
        tuning = Tuning.read(folder)
        if report:
            write_whole(folder / REPORT, as_html(tuning._page()))
    for warning in tuning.summary["warnings"][len(plan.warnings) :]:
        warn(warning)
    best = plan.searcher(journal.trials[tuning.summary["winner"]].params)
    tuning.best = folders.unwrapped(best, f"{plan.experiment.name}-best")
    return tuning
