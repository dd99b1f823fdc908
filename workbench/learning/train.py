"""`train` keeps its result in a folder, together with what it needs to resume after an interruption.

| file | contents |
|---|---|
| `best.toml` | the learned orderer |
| `best.*.npz` | its weights, if it has any: arrays in NumPy's format, with a version number. They load without pickle |
| `epochs.csv` | the training loss and the validation loss of each epoch |
| `training.json` | the options, the hashes of the position sets, and each round's result (format 2) |
| `round-N.toml` | the orderer that round N made |
| `rounds.jsonl` | one line for each finished round (format 2) |
| `samples/` | the sampled training examples. This folder is deleted when the training ends |
"""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from workbench import __version__, suites
from workbench.errors import InputError, concerning
from workbench.learning.findings import TrainingFindings
from workbench.learning.result import Training, summary_of
from workbench.learning.spec import Course, TrainSpec
from workbench.learning.target import Target
from workbench.learning.trainer import SAMPLES, Round, Trainer
from workbench.measure.runner import Runner
from workbench.once import reading_once
from workbench.runs import layout
from workbench.runs.cards import write_report
from workbench.runs.following import followed
from workbench.runs.job import Job
from workbench.runs.run import Run, defaults_of, obstacle
from workbench.sides.resolving import kernel_searcher
from workbench.sides.side import Side
from workbench.specs.spec import command
from workbench.suites import Suite, marks

JOURNAL_FORMAT = 2


def _sets(spec: TrainSpec) -> list[Suite]:
    with concerning("positions"):
        train = suites.load(spec.positions, limit=spec.limit, skip_invalid=spec.skip_invalid)
    with concerning("validation"):
        validation = suites.load(spec.validation, limit=spec.validation_limit, skip_invalid=spec.skip_invalid)
    shared_positions = [position.id for position, _ in suites.overlaps(train, validation)]
    shared = shared_positions or suites.shared_games(train, validation)
    if shared:
        raise InputError(
            f"{train.name} and {validation.name} share positions or games: {', '.join(shared[:5])}. "
            "Give --validation positions from other games than the training positions."
        )
    return [train, validation]


def _as_begun(start: Side, folder: str | Path | None) -> Side:
    return start.with_defaults(defaults_of(folder).search)


def _own_folder(start: Side, parts: Mapping[str, Any]) -> Path:
    """runs/train, or else runs/train-2 and so on: the first that is free, or holds this very training."""
    folders = (Path("runs", f"train-{number}" if number > 1 else "train") for number in count(1))
    return next(
        folder
        for folder in folders
        if not obstacle(folder, "training", {"the start": _as_begun(start, folder), **parts})
    )


def _train(
    run: Run, spec: TrainSpec, start: Side, sets: Sequence[Suite], target: Target | None, plan: dict[str, Any]
) -> Training:
    assert run.folder and start.kernel
    journal = run.journal(layout.ROUNDS_JOURNAL, JOURNAL_FORMAT, Round)
    journal.begin()
    if not journal.entries:  # they may be another training's, which ended before its first round
        shutil.rmtree(run.folder / SAMPLES, ignore_errors=True)
    (run.folder / SAMPLES).mkdir(exist_ok=True)
    with Runner(spec.jobs, spec.scheduler, progress=spec.progress) as runner:
        trainer = Trainer(runner, start.kernel.orderer, sets[0], sets[1], spec, start.search, run.folder)
        orderers = trainer.rounds(journal, target, spec.rule)
        rounds = trainer.judge(orderers)
    shutil.rmtree(run.folder / SAMPLES)
    labels = [suite.label for suite in sets]
    findings = TrainingFindings(__version__, "nodes", rounds, plan, start.searcher.describe(), labels)
    best = orderers[findings.best_round.round - 1].also_chosen_on(start.chosen_on | marks.chosen_on(sets))
    if target and findings.best_round.ratio >= 1:
        best = start.kernel.orderer
    epochs = [{"round": number} | row for number, done in enumerate(journal.entries, 1) for row in done.epochs]
    return Training(findings, summary_of(findings), best.named(f"{start.name}-trained"), epochs)


@reading_once()
def prepare(spec: TrainSpec) -> Job[Training]:
    sets = _sets(spec)
    with concerning("orderer"):
        searcher = kernel_searcher(spec.orderer, spec.search, spec)
    start = Side(searcher, searcher.name)
    target = None
    if spec.model != "movemap":
        target = Target.find(searcher.orderer, spec.rule, spec.terms, spec.model == "patterns")
    plan = {name: getattr(spec, name) for name in Course.options()} | {"epochs": spec.most_epochs}
    plan |= asdict(target) if target else {}
    parts = {"rule": spec.rule, **plan, "positions": sets[0], "validation": sets[1]}
    out = _own_folder(start, parts) if spec.out is True else spec.out
    folder = Path(out) if out else None
    start = _as_begun(start, folder)
    parts = {"the start": start, **parts}

    def run_training() -> Training:
        with (
            TemporaryDirectory() as scratch,
            Run.opened(folder or scratch, "training", spec.changes(), parts) as run,
        ):
            run.watch_sides(sets[0].positions, spec.depth)
            with followed(folder):
                training = _train(run, spec, start, sets, target, plan)
            run.check_sides()
            if folder:
                training = replace(training, folder=folder)
                training._write(run)
                write_report(training._page(), folder)
        return training

    return Job("training", parts, [start], sets, spec.depth, run_training)


@command(TrainSpec)
def train(spec: TrainSpec) -> Training:
    """Learn the scores of one rule of an orderer, by fitting a model of `terms` to nodes of real searches.

    The result's `best` is the learned orderer, and its `decision` says whether to use it. Its `frame` shows how the
    orderer from each round of training did on the validation set. The keywords are the options of the command `train`,
    and docs/learning.md describes the models.
    """
    return prepare(spec).run()
