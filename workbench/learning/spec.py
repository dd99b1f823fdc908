"""What can be asked of `train`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.errors import InputError
from workbench.kernel.constants import MAX_DEPTH
from workbench.specs import kinds, shared
from workbench.specs.shared import AN_ORDERER, Changes, Workers
from workbench.specs.spec import ARGUMENT, Spec, option

if TYPE_CHECKING:
    from workbench.sides.arguments import OrdererSource, Positions, SearchSource

MODELS = ("linear", "network", "patterns", "movemap")
LABELS = ("cheapest", "best", "refutation")
MAX_UNITS = 256


@dataclass(frozen=True, eq=False, kw_only=True)
class Course(Spec):
    """What is learned, and how."""

    model: str = option("linear", kinds.one_of(MODELS), "the kind of model to fit", is_usual=True)
    label: str = option(
        "cheapest",
        kinds.one_of(LABELS),
        "which move the model learns to put first (the refutation that costs the fewest nodes, the move with the "
        "best score, or any refutation)",
    )
    depth: int = option(
        5,
        kinds.whole(2, MAX_DEPTH),
        "the depth of the searches from which the training examples are taken",
        is_usual=True,
    )
    rounds: int = option(
        2,
        kinds.whole(1, 100),
        "how many rounds of sampling and fitting to run. The positions are divided among the rounds",
    )
    epochs: int | None = option(
        None,
        kinds.whole(1),
        "make at most this many passes over the examples in each fit (default: 30, or 200 with --model movemap)",
    )
    units: int = option(
        32, kinds.whole(1, MAX_UNITS), "the number of units in the hidden layer, with --model network or movemap"
    )
    density: float = option(
        100, kinds.real(1), "roughly how many nodes to take as examples from the search of each position"
    )
    seed: int = option(0, kinds.SEED, "the random seed for the sampling and the fitting")

    def validate(self) -> None:
        if self.model == "patterns" and self.label != "refutation":
            raise InputError("label: the model patterns needs --label refutation, since pruning rules read its scores")

    @property
    def most_epochs(self) -> int:
        return self.epochs or (200 if self.model == "movemap" else 30)


@dataclass(frozen=True, eq=False, kw_only=True)
class _TrainOptions(Workers, Changes, Course):
    rule: str | None = option(
        None,
        kinds.text("NAME"),
        "the name of the rule to learn, or horizon.NAME for a rule of the quiescence search "
        "(default: the orderer's last rule)",
    )
    terms: Sequence[str] | None = option(
        None,
        kinds.NAMES,
        "the terms that the model takes as its inputs (default: the terms that the rule has now)",
        is_usual=True,
    )
    positions: Positions = shared.positions_option("train")
    limit: int | None = shared.limit_option(1000)
    validation: Positions = option(
        "validation", kinds.POSITIONS, "the validation positions, which decide when a fit stops and which round is kept"
    )
    validation_limit: int | None = option(
        200, kinds.whole(1, 10**9), "use only the first N validation positions", takes_none=True
    )
    skip_invalid: bool = shared.skip_invalid_option()
    search: SearchSource | None = shared.search_option()
    out: str | Path | bool | None = option(
        None,
        kinds.FOLDER,
        "the folder for best.toml and for each round's orderer. On the command line, the default is runs/train, or "
        "runs/train-2 and so on if that is taken. In Python, no folder is kept by default; pass out=True to get the "
        "command line's default",
        is_usual=True,
    )


@dataclass(frozen=True, eq=False)
class TrainSpec(_TrainOptions):
    """Learn how one rule of an orderer should score its moves. The examples are nodes that are sampled from real
    searches, and the result is a new orderer file.

    After an interruption, run the same command again to resume the training.
    """

    orderer: OrdererSource = option("modern", kinds.SIDE, f"the orderer to start from: {AN_ORDERER}", flag=ARGUMENT)
