"""The search's settings, as docs/search.md defines them."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

from workbench import documents
from workbench.kernel.constants import MAX_DEPTH, MAX_SCORE

EVALUATIONS = ("piece-squares", "material", "tapered")
FIRST_SETTINGS = (  # those of the first release; never add to them
    *("algorithm", "table_bits", "deepening", "quiescence", "evaluation", "max_nodes", "memory"),
    *("null_move", "null_depth", "null_reduction", "null_deep_depth", "null_deep_reduction"),
    *("lmr", "lmr_depth", "lmr_after", "lmr_after_pv", "lmr_divisor", "lmr_pv_relief", "lmr_history"),
    "lmr_history_relief",
)


def _between(default: float, low: float, high: float) -> Any:
    return field(default=default, metadata={"low": low, "high": high})


def _one_of(*choices: str) -> Any:
    return field(default=choices[0], metadata={"choices": choices})


@dataclass(frozen=True)
class Settings:
    algorithm: str = _one_of("pvs", "alphabeta", "mtdf", "selective")  # `selective` is the one that has rules
    table_bits: int = _between(18, 0, 28)  # log2 of the entries of 16 bytes, in a table a thread; 0 for none
    deepening: bool = True  # search depths 1, 2, … in turn, or only the last
    quiescence: bool = True  # search captures past the horizon, or evaluate there
    evaluation: str = "piece-squares"  # or `material`, `tapered`, or a plug-in's name
    max_nodes: int = _between(200_000_000, 1, 10**15)  # a search stops there, and is marked `budget_hit`
    memory: str = _one_of("position", "game")  # `game` keeps the memory through a game's turns

    aspiration_window: int = _between(0, 0, 10_000)  # centipawns to either side of the last score; 0 for none
    root_order: str = _one_of("orderer", "scores", "nodes")  # or by the last search's scores, or its subtrees' sizes
    iid: str = _one_of("off", "principal", "all")  # the nodes at which internal deepening finds a missing hash move
    iid_depth: int = _between(4, 2, MAX_DEPTH)  # the least depth for that
    iid_reduction: int = _between(2, 1, MAX_DEPTH)

    null_move: bool = False  # in the exact search; see its definition for these two and their constants
    null_depth: int = _between(3, 1, MAX_DEPTH)
    null_reduction: int = _between(2, 0, MAX_DEPTH)
    null_deep_depth: int = _between(7, 1, MAX_DEPTH)
    null_deep_reduction: int = _between(3, 0, MAX_DEPTH)

    lmr: bool = False  # late-move reductions
    lmr_depth: int = _between(3, 2, MAX_DEPTH)
    lmr_after: int = _between(3, 1, 256)
    lmr_after_pv: int = _between(5, 1, 256)
    lmr_divisor: float = _between(2.5, 0.1, 100)
    lmr_pv_relief: int = _between(1, 0, MAX_DEPTH)
    lmr_history: int = _between(1000, -MAX_SCORE, MAX_SCORE)
    lmr_history_relief: int = _between(1, 0, MAX_DEPTH)

    key_bits: int = _between(64, 1, 64)  # how many bits of a key the table tells positions apart by
    ties: str = _one_of("auto", "random", "square")  # the order of equal moves; `auto` is random where there are rules

    @property
    def exact(self) -> bool:
        """Whether the root score is the same under every orderer."""
        return not (self.null_move or self.lmr or self.selective or self.key_bits < 64)

    @property
    def selective(self) -> bool:
        return self.algorithm == "selective"

    @property
    def has_random_ties(self) -> bool:
        """By square, late-move pruning would cut the same pieces' moves at every node."""
        return self.ties == "random" or (self.ties == "auto" and self.selective)

    @property
    def changes(self) -> dict[str, object]:
        """Those that differ from their defaults."""
        return {it.name: value for it in fields(self) if (value := getattr(self, it.name)) != it.default}

    @property
    def identity(self) -> dict[str, object]:
        """What a stored study or match is known by. A setting that came later counts only where it is changed."""
        identity = {name: getattr(self, name) for name in FIRST_SETTINGS} | self.changes
        identity.pop("ties", None)
        if self.has_random_ties:
            identity["ties"] = "random"
        return identity

    @classmethod
    def check(cls, key: str, value: object, place: str) -> object:
        """Check a value that comes from a file, the command line or a call."""
        setting = next(setting for setting in fields(cls) if setting.name == key)
        checks: dict[object, Callable[..., object]] = {
            int: documents.integer,
            float: documents.number,
            bool: documents.switch,
        }
        check = checks.get(setting.type, documents.choice if setting.metadata else documents.text)
        return check(value, place, **setting.metadata)
