"""The search's settings, as docs/search.md defines them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from workbench import documents
from workbench.kernel.constants import MAX_DEPTH, MAX_SCORE

EVALUATIONS = ("piece-squares", "material")


def _between(default: float, low: float, high: float) -> Any:
    return field(default=default, metadata={"low": low, "high": high})


def _one_of(*choices: str) -> Any:
    return field(default=choices[0], metadata={"choices": choices})


@dataclass(frozen=True)
class Settings:
    algorithm: str = _one_of("pvs", "alphabeta")
    table_bits: int = _between(18, 0, 28)
    deepening: bool = True
    quiescence: bool = True
    evaluation: str = "piece-squares"  # or a plug-in's name
    max_nodes: int = _between(200_000_000, 1, 10**15)
    memory: str = _one_of("position", "game")

    null_move: bool = False
    null_depth: int = _between(3, 1, MAX_DEPTH)
    null_reduction: int = _between(2, 0, MAX_DEPTH)
    null_deep_depth: int = _between(7, 1, MAX_DEPTH)
    null_deep_reduction: int = _between(3, 0, MAX_DEPTH)

    lmr: bool = False
    lmr_depth: int = _between(3, 2, MAX_DEPTH)
    lmr_after: int = _between(3, 1, 256)
    lmr_after_pv: int = _between(5, 1, 256)
    lmr_divisor: float = _between(2.5, 0.1, 100)
    lmr_pv_relief: int = _between(1, 0, MAX_DEPTH)
    lmr_history: int = _between(1000, -MAX_SCORE, MAX_SCORE)
    lmr_history_relief: int = _between(1, 0, MAX_DEPTH)

    @property
    def exact(self) -> bool:
        """Whether the root score is the same under every orderer."""
        return not (self.null_move or self.lmr)

    @classmethod
    def parse(cls, values: Mapping[str, Any], place: str = "search") -> Self:
        """Check values that come from a file, the command line or a call."""
        known = {setting.name: setting for setting in fields(cls)}
        checks: dict[Any, Any] = {int: documents.integer, float: documents.number, bool: documents.switch}
        parsed = {}
        for key, value in documents.table(values, place, known).items():
            setting = known[key]
            check = checks.get(setting.type, documents.choice if setting.metadata else documents.text)
            parsed[key] = check(value, f"{place}.{key}", **setting.metadata)
        return cls(**parsed)
