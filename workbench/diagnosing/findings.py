"""What a diagnosis finds. The fields are the keys of `diagnosis.json` (format 1)."""

from dataclasses import dataclass, field
from typing import Any

from workbench.diagnosing.check import Verdict
from workbench.suites import SetLabel


@dataclass(frozen=True)
class Example:
    """A position in which a check failed."""

    fen: str
    tried: list[str]  # the moves as they were tried, in SAN
    move: str  # that should have come earlier, in UCI's notation
    has_cut: bool  # that move then cut off
    wasted: int  # the nodes under the moves that were wrongly ahead of it


@dataclass(frozen=True)
class Decline:
    """A share that falls as the search grows."""

    early: float
    late: float
    late_from: int  # the nodes that a search had reached at the late cases


@dataclass(frozen=True, kw_only=True)
class CheckResult:
    check: str
    verdict: Verdict
    share: float | None  # None if there was no case
    cases: int
    waste: float | None  # as a share of all nodes
    is_fault: bool
    expects: str
    causes: str
    remark: str = ""
    groups: dict[str, float] = field(default_factory=dict)  # further shares that describe the order
    decline: Decline | None = None
    saving: float | None = None  # the share of the nodes that the heuristic saves in our own search
    example: Example | None = None

    @property
    def is_finding(self) -> bool:
        return self.verdict not in ("holds", "unseen")


@dataclass(frozen=True)
class Cutoffs:
    """The cutoffs in one part of the search, or by one kind of move."""

    name: str
    cutoffs: int
    by_first_move: int
    waste: float  # the share of all nodes that lie under the moves that were tried before them


@dataclass(frozen=True)
class Branch:
    """A root move and a reply in the picture of the tree."""

    move: str
    reply: str
    nodes: int
    wasted: int


@dataclass(frozen=True, kw_only=True)
class Order:
    """What was found of one engine or orderer."""

    name: str
    about: dict[str, Any]  # what it says of itself
    nodes: int  # that its traces had
    checks: list[CheckResult]
    parts: list[Cutoffs]  # the main search, and the quiescence search if it was traced
    stages: list[Cutoffs]  # of the main search, by the kind of move that cut off
    tree: list[Branch]
    notes: list[str]

    def result_of(self, check: str) -> CheckResult | None:
        return next((result for result in self.checks if result.check == check), None)

    @property
    def findings(self) -> list[CheckResult]:
        """The checks that do not hold, with the most waste first."""
        found = [result for result in self.checks if result.is_finding]
        return sorted(found, key=lambda result: result.waste or 0, reverse=True)


@dataclass(frozen=True, kw_only=True)
class DiagnosisFindings:
    version: str  # of the workbench
    identities: list[str]  # of the sides
    positions: SetLabel  # that were searched
    tree_fen: str  # the root of the picture
    options: dict[str, Any]  # that are not the defaults, but for the sides and how they are built
    orders: list[Order]  # one or two

    def __post_init__(self) -> None:
        if len(self.orders) not in (1, 2):
            raise ValueError("a diagnosis has one side or two")
