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

    model: str = option("linear", kinds.one_of(MODELS), "what to fit", is_usual=True)
    label: str = option("cheapest", kinds.one_of(LABELS), "which move to put first")
    depth: int = option(5, kinds.whole(2, MAX_DEPTH), "of the searches that are sampled", is_usual=True)
    rounds: int = option(2, kinds.whole(1, 100), "of sampling and fitting, each on its share of the positions")
    epochs: int | None = option(None, kinds.whole(1), "at most (default: 30; 200 for a MoveMap)")
    units: int = option(32, kinds.whole(1, MAX_UNITS), "in a network's hidden layer")
    density: float = option(100, kinds.real(1), "how thickly a search is sampled")
    seed: int = option(0, kinds.SEED, "of the samples and the fit")

    def validate(self) -> None:
        if self.model == "patterns" and self.label != "refutation":
            raise InputError("label: the model patterns feeds pruning rules, so it needs the label refutation")

    @property
    def most_epochs(self) -> int:
        return self.epochs or (200 if self.model == "movemap" else 30)


@dataclass(frozen=True, eq=False, kw_only=True)
class _TrainOptions(Workers, Changes, Course):
    rule: str | None = option(None, kinds.text("NAME"), "the rule to learn, or horizon.NAME (default: the last)")
    terms: Sequence[str] | None = option(
        None, kinds.NAMES, "the terms to make it of (default: those it has)", is_usual=True
    )
    positions: Positions = shared.positions_option("train")
    limit: int | None = shared.limit_option(1000)
    validation: Positions = option("validation", kinds.POSITIONS, "the positions that stop the fit and pick the round")
    validation_limit: int | None = option(200, kinds.whole(1, 10**9), "use only the first N of those", takes_none=True)
    skip_invalid: bool = shared.skip_invalid_option()
    search: SearchSource | None = shared.search_option()
    out: str | Path | bool | None = option(
        None,
        kinds.FOLDER,
        "keeps each round, and gets best.toml. True, as on the command line, takes runs/train or the next that is free",
        is_usual=True,
    )


@dataclass(frozen=True, eq=False)
class TrainSpec(_TrainOptions):
    """Learn one rule of an orderer from the search's own tree. The same command goes on later."""

    orderer: OrdererSource = option("modern", kinds.SIDE, f"the start: {AN_ORDERER}", flag=ARGUMENT)
