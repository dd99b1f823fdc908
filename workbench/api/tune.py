"""`tune`: counts or games on train find a winner, and test gives the verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, Unpack

from workbench import documents
from workbench.api import resolving
from workbench.api.arguments import Depths, Positions, SearcherSource, SearchSource
from workbench.errors import InputError, warn
from workbench.files import sole_writer
from workbench.measure.runner import Runner
from workbench.measure.searcher import Searcher
from workbench.results import sources
from workbench.results.following import followed
from workbench.results.reporting import write_report
from workbench.results.tuning import Tuning
from workbench.tuning import experiment as experiments
from workbench.tuning import folder as folders
from workbench.tuning import study
from workbench.tuning.plan import Plan, search_of
from workbench.tuning.trial_log import quiet_optuna
from workbench.tuning.trials import MAX_PARALLEL
from workbench.uci import naming

Selection: TypeAlias = "Positions | Mapping[str, Any]"  # positions, or {"from": positions, "limit": 100}


class Keys(TypedDict, total=False):
    """The keys of an experiment file that `tune` does not name itself. docs/reference/files.md describes them."""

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
    reference: SearcherSource | None
    repo: str | Path | None
    build: str | None
    games: int
    test_games: int
    probe: float
    rate: float
    lag: int
    nodes: int
    movetime: float
    tc: str | float | tuple[float, float]
    time_margin: float
    draw: str | Sequence[int]
    confirm: bool | Mapping[str, Any] | None
    openings: Selection


def _reference(experiment: experiments.Experiment, start: Searcher) -> Searcher | None:
    """An orderer runs in the start's search."""
    if (given := experiment.reference) is None:
        return None
    try:
        return resolving.searcher(given, None if naming.is_engine(given) else search_of(start))
    except InputError as error:
        raise InputError(f"{experiment.place}: reference: {error}") from None


def _plan(experiment: experiments.Experiment) -> Plan:
    built = (
        naming.in_repository(it, experiment.repo, experiment.build) for it in (experiment.start, experiment.reference)
    )
    experiment = replace(experiment, start=next(built), reference=next(built))
    try:
        plain = resolving.searcher(experiment.start, experiment.search)
        changed = experiment.set and resolving.variant(experiment.start, experiment.set, ())
    except InputError as error:
        raise InputError(f"{experiment.place}: start: {error}") from None
    start = resolving.searcher(changed, experiment.search) if changed else plain
    return Plan.of(replace(experiment, name=experiment.name or plain.name), start, _reference(experiment, start))


def tune(
    experiment: str | Path | None = None,
    *,
    out: str | Path | None = None,
    start: SearcherSource | None = None,
    parameters: Mapping[str, Any] | Sequence[str] | str | Path | None = None,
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
    if parallel is not None:
        parallel = documents.integer(parallel, "parallel", 1, MAX_PARALLEL)
        if parallel > 1 and plan.experiment.objective in ("time", "games"):
            raise InputError(f"parallel: the objective {plan.experiment.objective!r} cannot search trials at once")
    folders.refuse_foreign_files(plan, folder)
    with (
        Runner(jobs, scheduler, cache, progress) as runner,
        sole_writer(folder),
        quiet_optuna(),
        followed(folder if report else None),
    ):
        for warning in plan.warnings:
            warn(warning)
        for best in study.run(plan, folder, runner, parallel):  # so that an interrupted match costs no finding
            sources.add_to_study(plan.start, folder)
            tuning = Tuning.read(folder)
            tuning.best, tuning.best_search = folders.unwrapped(best, plan.best_name), plan.new_search(best)
            if report and plan.confirming_match and not tuning.summary["confirmation"]:
                write_report(tuning, folder)
    if report:
        write_report(tuning, folder)
    for warning in tuning.summary["warnings"][len(plan.warnings) :]:
        warn(warning)
    return tuning
