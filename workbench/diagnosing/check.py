"""`diagnose` tests an engine's move order with *checks*, each for one heuristic, and gives each check a verdict.

A check looks in the engine's trace for *cases*. A case is a move that the heuristic should put early, in a position
where no other heuristic would explain its place. A case *agrees* if the move did come early, and the check's `share` is
the share of its cases that agree. As a rule, only moves that the engine tried are compared, because the others may have
been pruned. The root is left out, because many engines order its moves differently.

| verdict | meaning |
|---|---|
| `holds` | enough cases agree to show that the heuristic works. The share that is needed depends on the check |
| `partly` | too few cases agree for `holds` but too many for `absent`, or they agree only early in a search |
| `absent` | the cases look as they would if the engine did not have this heuristic |
| `reversed` | the moves that should come first come last |
| `unseen` | there were fewer than 20 cases, or the cases do not decide the question |

A check's *waste* is the share of all nodes that were spent on moves which, by this check, were wrongly tried before the
move that caused a cutoff. No node is counted twice for one check. The waste is an upper bound on what trying the cutoff
move earlier would save: it ignores the time that a fix costs, and the useful entries that those nodes left in the
transposition table. But a fix can also help in ways that no trace shows, as when a better move cuts off with a smaller
tree. Use `compare` to measure the whole effect of a fix.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

from workbench.diagnosing.scene import Scene
from workbench.diagnosing.tracers import Tracer
from workbench.suites import Position

Verdict = Literal["holds", "partly", "absent", "reversed", "unseen"]
LEAST_CASES = 20
MOSTLY_LAST = 0.7  # the share of cases that are among the last moves, from which a check is reversed


class Case(NamedTuple):
    place: int  # of the move that should come early
    ahead: Sequence[int]  # the places of the moves that should have come after it, and did not
    counts: bool = True  # if not, it adds only to the waste and to its group
    is_last: bool | None = None  # if that can be told
    group: str = ""  # the name of a further share that it adds to


@dataclass
class Share:
    cases: int = 0
    agreeing: int = 0

    def add(self, agrees: bool) -> None:
        self.cases += 1
        self.agreeing += agrees

    def __add__(self, other: "Share") -> "Share":
        return Share(self.cases + other.cases, self.agreeing + other.agreeing)

    @property
    def value(self) -> float | None:
        """None if there are too few cases to tell."""
        return self.agreeing / self.cases if self.cases >= LEAST_CASES else None

    def is_at_least(self, share: float) -> bool:
        return self.value is not None and self.value >= share

    def is_below(self, share: float) -> bool:
        return self.value is not None and self.value < share


@dataclass
class Tally:
    """A check's cases, over all the searches."""

    by_size: dict[int, Share] = field(default_factory=lambda: defaultdict(Share))  # by the search's size so far
    groups: dict[str, Share] = field(default_factory=lambda: defaultdict(Share))
    last: Share = field(default_factory=Share)  # here a case agrees if its move was among the last
    waste: int | None = 0  # nodes; None for a check that does not look at nodes

    @property
    def whole(self) -> Share:
        return sum(self.by_size.values(), Share())


class Check:
    """A subclass in a file of `checks/` is found by itself."""

    name: ClassVar[str]
    rank: ClassVar[int]  # its place in a table
    expects: ClassVar[str]  # as a clause, such as "the hash move comes first"
    causes: ClassVar[str]  # what usually makes it fail, in whole sentences
    is_of_quiescence: ClassVar[bool] = False
    holds_from: ClassVar[float] = 0.9
    absent_below: ClassVar[float] = 0.5
    reversed_below: ClassVar[float] = 0

    def cases(self, scene: Scene) -> Iterable[Case]:
        return ()

    def trial(self, tracer: Tracer, positions: Sequence[Position]) -> Tally | None:
        """Make the tally by searches of its own, for a check that no single tree can answer."""
        return None

    def verdict(self, tally: Tally) -> Verdict:
        whole = tally.whole
        if whole.value is None:
            return "unseen"
        if whole.is_at_least(self.holds_from):
            return "holds"
        if whole.is_at_least(self.absent_below):
            return "partly"
        return "reversed" if whole.is_below(self.reversed_below) or tally.last.is_at_least(MOSTLY_LAST) else "absent"

    def is_fault(self, verdict: Verdict, tally: Tally) -> bool:
        """Whether no author would want this. A heuristic that is absent or blended with another may be meant so."""
        return verdict == "reversed"

    def remark(self, tally: Tally) -> str:
        """A sentence on what else the cases show, for a check that does not hold."""
        return ""
