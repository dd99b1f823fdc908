"""`train`: learn a rule from the search's own tree, or a MoveMap from best moves."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from workbench import __version__, documents, suites
from workbench.api import resolving
from workbench.api.arguments import OrdererSource, Positions, SearchSource
from workbench.errors import InputError
from workbench.files import digest
from workbench.journal import Journal
from workbench.judging.studies import TrainingSummary, decide_training, round_cost
from workbench.kernel.constants import MAX_DEPTH
from workbench.learning import folder as folders
from workbench.learning.losses import LOSSES
from workbench.learning.target import Target
from workbench.learning.trainer import Course, Trainer
from workbench.measure.kernel_searcher import KernelSearcher, with_square_ties
from workbench.measure.runner import Runner
from workbench.measure.searcher import Searcher, lasting_identity, signature
from workbench.orderers.orderer import Orderer
from workbench.orderers.weights import MAX_UNITS
from workbench.results.following import followed
from workbench.results.reporting import write_report
from workbench.results.training import Training

FORMAT = 1
MODELS = ("linear", "network", "patterns", "movemap")


Folder = str | Path | bool | None


def _identity(searcher: Searcher, sets: Sequence[suites.Suite], plan: dict[str, Any]) -> dict[str, str]:
    parts = {"start": [lasting_identity(searcher), signature(searcher)], **plan}
    parts |= {name: suite.digest for name, suite in zip(("positions", "validation"), sets, strict=True)}
    return {name: digest(part) for name, part in parts.items()}


@contextmanager
def _opened(
    out: Folder, searcher: Searcher, sets: Sequence[suites.Suite], plan: dict[str, Any]
) -> Iterator[tuple[Path | None, Path, Journal[Any]]]:
    """The folder that is kept, if any; the one to work in; and its journal."""
    identity = _identity(searcher, sets, plan)
    folder = folders.own_folder(identity) if out is True else Path(out) if out else None
    with folders.opened(folder, identity) as (place, journal), followed(folder):
        yield folder, place, journal


def _result(
    best: Orderer,
    rows: list[dict[str, Any]],
    epochs: list[dict[str, Any]],
    start: Searcher,
    sets: Sequence[suites.Suite],
    plan: dict[str, Any],
    folder: Path | None,
) -> Training:
    import pandas as pd

    summary: TrainingSummary = {
        "format": FORMAT,
        "version": __version__,
        "sentence": str(decide_training(rows)),
        "rounds": rows,
        "plan": plan,
        "start": start.describe(),
        "sets": [suite.provenance for suite in sets],
    }
    training = Training(pd.DataFrame(rows), best.named(f"{start.name}-trained"), epochs, summary, folder)
    if folder:
        training.save(folder)
    return training


def _in_kernel(
    searcher: KernelSearcher,
    rule: str | None,
    terms: Sequence[str] | None,
    sets: Sequence[suites.Suite],
    course: Course,
    runner: Runner,
    out: Folder,
) -> Training:
    if course.model == "patterns" and course.label != "refutation":
        raise InputError("label: the model patterns feeds pruning rules, so it needs the label refutation")
    start = searcher.orderer
    target = None if course.model == "movemap" else Target.find(start, rule, terms, course.model == "patterns")
    plan = asdict(course) | (asdict(target) if target else {})
    by_square = with_square_ties(searcher)
    if out and out is not True and folders.holds(Path(out), _identity(by_square, sets, {"rule": rule, **plan})):
        searcher = by_square
    with _opened(out, searcher, sets, {"rule": rule, **plan}) as (folder, place, journal):
        trainer = Trainer(runner, start, sets[0], sets[1], course, searcher.definition, place)
        made = trainer.rounds(journal, target, rule)
        rows = trainer.judge(made)
        chosen = min(rows, key=lambda row: round_cost(row).ratio)
        best = start if target and round_cost(chosen).ratio >= 1 else made[chosen["round"] - 1]
        epochs = [{"round": at} | row for at, done in enumerate(journal.entries, 1) for row in done.epochs]
        return _result(best, rows, epochs, searcher, sets, plan, folder)


def train(
    orderer: OrdererSource = "modern",
    *,
    rule: str | None = None,
    terms: Sequence[str] | None = None,
    model: str = "linear",
    label: str = "cheapest",
    positions: Positions = "train",
    validation: Positions = "validation",
    limit: int | None = 1000,
    validation_limit: int | None = 200,
    depth: int = 5,
    rounds: int = 2,
    epochs: int | None = None,
    units: int = 32,
    density: float = 100,
    seed: int = 0,
    search: SearchSource | None = None,
    out: str | Path | bool | None = None,
    skip_invalid: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> Training:
    """Make one rule of an orderer anew from `terms`, by one of the models of docs/learning.md.

    The folder `out` keeps each round, and the same call goes on there. With `True` it gets one of its own in runs/.
    """
    course = Course(
        documents.choice(model, "model", MODELS),
        documents.choice(label, "label", LOSSES),
        documents.integer(depth, "depth", 2, MAX_DEPTH),
        documents.integer(rounds, "rounds", 1, 100),
        documents.integer((200 if model == "movemap" else 30) if epochs is None else epochs, "epochs", low=1),
        documents.integer(units, "units", 1, MAX_UNITS),
        documents.number(density, "density", low=1),
        documents.integer(seed, "seed", 0, 2**32),
    )
    sources = (positions, limit), (validation, validation_limit)
    sets = [suites.load(source, limit=size, skip_invalid=skip_invalid) for source, size in sources]
    if shared := [position.id for position, _ in suites.overlaps(*sets)] or suites.shared_games(*sets):
        raise InputError(f"{sets[0].name} and {sets[1].name} share positions or games: {', '.join(shared[:5])}")

    with Runner(jobs, scheduler, progress=progress) as runner:
        training = _in_kernel(resolving.kernel_searcher(orderer, search), rule, terms, sets, course, runner, out)
    if training.folder:
        write_report(training, training.folder)
    return training
