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
    algorithm: str = _one_of("pvs", "alphabeta", "mtdf", "selective")  # `pvs`, `alphabeta`, `mtdf` or `selective`
    table_bits: int = _between(18, 0, 28)  # the transposition table has 2^this entries of 16 bytes; 0 turns it off
    deepening: bool = True  # iterative deepening: search depths 1, 2, … in turn. If false, search only the last depth
    quiescence: bool = True  # run a quiescence search at the horizon. If false, use the static evaluation there
    evaluation: str = "piece-squares"  # the static evaluation: `piece-squares`, `material`, `tapered` or a plug-in's
    max_nodes: int = _between(200_000_000, 1, 10**15)  # stop a search at this many nodes, and mark it `budget_hit`
    memory: str = _one_of("position", "game")  # clear killers and histories for each `position`, or for each `game`

    aspiration_window: int = _between(0, 0, 10_000)  # the root's window, in centipawns each way; 0 turns it off
    root_order: str = _one_of("orderer", "scores", "nodes")  # order by `orderer`, or by the last `scores` or `nodes`
    iid: str = _one_of("off", "principal", "all")  # internal iterative deepening: `off`, `principal` or `all` nodes
    iid_depth: int = _between(4, 2, MAX_DEPTH)  # the least remaining depth for internal iterative deepening
    iid_reduction: int = _between(2, 1, MAX_DEPTH)  # how many plies shallower the internal search is

    null_move: bool = False  # add null-move pruning to the exact search, which is then no longer exact
    null_depth: int = _between(3, 1, MAX_DEPTH)  # the least remaining depth for a null move
    null_reduction: int = _between(2, 0, MAX_DEPTH)  # the plies by which the search after a null move is reduced
    null_deep_depth: int = _between(7, 1, MAX_DEPTH)  # the remaining depth from which `null_deep_reduction` applies
    null_deep_reduction: int = _between(3, 0, MAX_DEPTH)  # the reduction at a depth of `null_deep_depth` or more

    lmr: bool = False  # add late-move reductions to the exact search, which is then no longer exact
    lmr_depth: int = _between(3, 2, MAX_DEPTH)  # the least remaining depth for a late-move reduction
    lmr_after: int = _between(3, 1, 256)  # how many of a node's first moves are never reduced
    lmr_after_pv: int = _between(5, 1, 256)  # replaces `lmr_after` at a PV node
    lmr_divisor: float = _between(2.5, 0.1, 100)  # the reduction is ln(depth) * ln(move number) / this, rounded
    lmr_pv_relief: int = _between(1, 0, MAX_DEPTH)  # the plies taken off a reduction at a PV node
    lmr_history: int = _between(1000, -MAX_SCORE, MAX_SCORE)  # a move whose `history` is above this is reduced less
    lmr_history_relief: int = _between(1, 0, MAX_DEPTH)  # by how many plies such a move is reduced less

    key_bits: int = _between(64, 1, 64)  # how many bits of a position's hash key the transposition table compares
    ties: str = _one_of("auto", "random", "square")  # equal scores go by `square` or at `random`; `auto` is by search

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
