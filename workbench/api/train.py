"""`train`: learn a rule from the search's own tree, or a MoveMap from best moves."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from workbench import __version__, documents, suites
from workbench.api import resolving
from workbench.api.arguments import OrdererSource, Positions, SearchSource
from workbench.api.result import Result
from workbench.errors import InputError
from workbench.files import write_whole
from workbench.kernel.constants import MAX_DEPTH
from workbench.learning.losses import LOSSES
from workbench.learning.target import Target
from workbench.learning.trainer import Course, Trainer
from workbench.measure.runner import Runner
from workbench.orderers.orderer import Orderer
from workbench.orderers.weights import MAX_UNITS
from workbench.reports.rows import as_csv, as_text

FORMAT = 1
MODELS = ("linear", "network", "patterns", "movemap")


@dataclass(eq=False, repr=False)
class Training(Result):
    """`frame` has a row a round, with the nodes against the start's on the validation set."""

    best: Orderer  # the best round's orderer; the start, if no rule that was learned beat it
    epochs: list[dict[str, Any]]
    summary: dict[str, Any]

    def save(self, folder: str | Path) -> None:
        import pandas as pd

        self.best.save(Path(folder, "best.toml"))
        write_whole(Path(folder, "epochs.csv"), as_csv(pd.DataFrame(self.epochs)))
        write_whole(Path(folder, "training.json"), json.dumps(self.summary, indent=2) + "\n")

    def __str__(self) -> str:
        return f"{as_text(self.frame)}\n{self.summary['sentence']}"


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
    out: str | Path | None = None,
    skip_invalid: bool = False,
    jobs: int | None = None,
    progress: bool = True,
) -> Training:
    """Make one rule of an orderer anew from `terms`, by one of the models of docs/learning.md."""
    import pandas as pd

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
    if course.model == "patterns" and course.label != "refutation":
        raise InputError("label: the model patterns feeds pruning rules, so it needs the label refutation")
    searcher = resolving.kernel_searcher(orderer, search)
    start = searcher.orderer
    target = None if course.model == "movemap" else Target.find(start, rule, terms, course.model == "patterns")
    sources = (positions, limit), (validation, validation_limit)
    sets = [suites.load(source, limit=size, skip_invalid=skip_invalid) for source, size in sources]
    if shared := [position.id for position, _ in suites.overlaps(*sets)] or suites.shared_games(*sets):
        raise InputError(f"{sets[0].name} and {sets[1].name} share positions or games: {', '.join(shared[:5])}")

    with Runner(jobs, progress=progress) as runner:
        trainer = Trainer(runner, start, sets[0], sets[1], course, searcher.definition)
        made = trainer.rule_rounds(target) if target else trainer.movemap_rounds(rule)
        rows = trainer.judge(made)

    figure = "effective_ratio" if "effective_ratio" in rows[0] else "ratio"
    chosen = min(rows, key=lambda row: row[figure])
    best = start if target and chosen[figure] >= 1 else made[chosen["round"] - 1][0]
    kept = "No round beat the start, which is kept" if best is start else f"Round {chosen['round']} is kept"
    summary = {
        "format": FORMAT,
        "version": __version__,
        "sentence": f"{kept}. Validation chose it, so judge it with `compare` on other positions.",
        "rounds": rows,
        "plan": asdict(course) | (asdict(target) if target else {}),
        "start": searcher.describe(),
        "sets": [suite.provenance for suite in sets],
    }
    history = [{"round": number} | row for number, (_, epoch_rows) in enumerate(made, 1) for row in epoch_rows]
    training = Training(pd.DataFrame(rows), best.named(f"{start.name}-trained"), history, summary)
    if out is not None:
        training.save(out)
    return training
