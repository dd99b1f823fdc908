"""`tune`: counts or games on train find a winner, and test gives the verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeAlias, TypedDict, Unpack

from workbench import documents
from workbench.api import resolving, sources, tune_games
from workbench.api.arguments import Depths, Positions, SearcherSource, SearchSource
from workbench.api.result import Result
from workbench.api.saving import REPORT
from workbench.errors import InputError, warn
from workbench.files import sole_writer, write_whole
from workbench.measure.runner import Runner
from workbench.measure.searcher import Searcher
from workbench.reports.page import Page, as_html
from workbench.reports.rows import as_csv, printable, read_csv
from workbench.reports.studies import games_page, study_page
from workbench.searches.search import Search
from workbench.tuning import experiment as experiments
from workbench.tuning import folder as folders
from workbench.tuning.journal import quiet_optuna
from workbench.tuning.plan import Plan, search_of
from workbench.tuning.scales import Scales
from workbench.tuning.study import conclude, open_study
from workbench.tuning.trials import MAX_PARALLEL, Trials
from workbench.tuning.wording import as_lines, headline
from workbench.uci import naming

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
    reference: SearcherSource | None
    games: int
    test_games: int
    probe: float
    rate: float
    lag: int
    nodes: int
    movetime: float
    tc: str | float | tuple[float, float]
    confirm: bool | Mapping[str, Any] | None
    openings: Selection


@dataclass(eq=False, repr=False)
class Tuning(Result):
    """What `tune` returns. `frame` has a row a trial, and `summary` is what summary.json holds."""

    summary: dict[str, Any]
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
        """The test set's word on the winner."""
        return self.summary["verdict"]

    def _page(self) -> Page:
        folder, summary, trials = self.folder, self.summary, self.frame
        test, experiment = folder / "test.csv", folder / "experiment.toml"
        kinds = {"depth": "int64", "start_nodes": "int64", "best_nodes": "int64", "ratio": "float64"}
        try:
            text = documents.read_text(experiment) if experiment.exists() else ""
            if summary["objective"] == "games":
                return games_page(summary, trials, text)
            rows = read_csv(test, ("id", "fen", "best_move"), kinds) if test.exists() else None
            return study_page(summary, trials, rows, text)
        except (OSError, ValueError, LookupError, TypeError) as error:
            cause = f"summary.json lacks {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{folder}: a damaged study: {cause}") from None

    def __str__(self) -> str:
        names = ("best.toml", folders.BEST_SEARCH, "report.html", "summary.json", "trials.csv")
        written = f"In {self.folder}: {', '.join(name for name in names if (self.folder / name).exists())}"
        verdict = f"{headline(self.summary).capitalize()}: {self.summary['sentence']}."
        return printable("\n".join([*as_lines(self.summary), written, "", verdict]))


def _reference(experiment: experiments.Experiment, start: Searcher) -> Searcher | None:
    """An orderer runs in the start's search."""
    if (given := experiment.reference) is None:
        return None
    try:
        return resolving.searcher(given, None if naming.is_engine(given) else search_of(start))
    except InputError as error:
        raise InputError(f"{experiment.place}: reference: {error}") from None


def _plan(experiment: experiments.Experiment) -> Plan:
    try:
        plain = resolving.searcher(experiment.start, experiment.search)
        changed = experiment.set and resolving.variant(experiment.start, experiment.set, ())
    except InputError as error:
        raise InputError(f"{experiment.place}: start: {error}") from None
    start = resolving.searcher(changed, experiment.search) if changed else plain
    return Plan.of(replace(experiment, name=experiment.name or plain.name), start, _reference(experiment, start))


def _tune_by_counts(plan: Plan, folder: Path, runner: Runner, parallel: int | None) -> Searcher:
    """Leave a finished study in the folder, and return its winner."""
    plan, journal = open_study(plan, folder)
    scales = Scales(plan, runner)
    folders.save_experiment(plan, folder)
    trying = Trials(scales, journal, parallel)
    stopped = trying.run(runner.progress)
    if not folders.is_concluded(folder, journal.id, len(journal.trials), reference=plan.reference_key):
        found = conclude(scales, journal, trying.standing, stopped)
        tables = {"trials.csv": as_csv(folders.trial_rows(plan, journal.trials))}
        tables["test.csv"] = as_csv(folders.held_out_rows(found.test, plan.experiment.depth))
        folders.save_findings(plan, found.best, found.summary, tables, folder)
    return plan.searcher(journal.trials[folders.read_summary(folder)["winner"]].params)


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
    parallel: int | None = None,
    cache: bool = True,
    progress: bool = True,
    report: bool = True,
    **keys: Unpack[Keys],
) -> Tuning:
    """Run an experiment, by its name or path, in the folder `out` (default: runs/NAME), or go on with it there.

    Every key of an experiment file is also a keyword, which overrides the file or does without one. `start` may
    then be any orderer or `Searcher`. `report=False` leaves report.html out, for a script that runs many studies.
    `confirm=True` ends it with an SPRT of the winner against the start. `parallel` is how many trials to search at
    once, by default one, or on a cluster one for each of its threads; like `jobs`, it changes no trial.
    """
    named = {"start": start, "parameters": parameters, "positions": positions, "trials": trials, "budget": budget}
    plan = _plan(experiments.load(experiment, {**keys, **named}))
    folder = folders.default_folder(plan.experiment.name) if out is None else Path(out)
    test_match, confirming_match = tune_games.fixtures(plan)
    if test_match and scheduler:
        raise InputError("scheduler: games are played on this machine, so the objective 'games' takes none")
    if parallel is not None:
        parallel = documents.integer(parallel, "parallel", 1, MAX_PARALLEL)
        if parallel > 1 and plan.experiment.objective in ("time", "games"):
            raise InputError(f"parallel: the objective {plan.experiment.objective!r} cannot search trials at once")
    folders.refuse_foreign_files(plan, folder)
    with Runner(jobs, scheduler, cache, progress) as runner, sole_writer(folder), quiet_optuna():
        for warning in plan.warnings:
            warn(warning)
        best = (
            tune_games.tune_by_games(test_match, folder, runner)
            if test_match
            else _tune_by_counts(plan, folder, runner, parallel)
        )
        if confirming_match:
            tune_games.confirm(confirming_match, best, folder, runner)
        sources.add_to_study(plan.start, folder)
        tuning = Tuning.read(folder)
        if report:
            write_whole(folder / REPORT, as_html(tuning._page()))
    for warning in tuning.summary["warnings"][len(plan.warnings) :]:
        warn(warning)
    tuning.best, tuning.best_search = folders.unwrapped(best, plan.best_name), plan.new_search(best)
    return tuning
