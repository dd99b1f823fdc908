"""What a check is, and how its cases become a verdict.

A *case* is a move that the check expects early, where no other heuristic would explain its place. A check's `share` is
the share of its cases in which the move came where it was expected. Moves that were not tried may have been pruned, so
as a rule only the tried ones are compared. The root is left out, since many engines order it in a way of their own.

| verdict | meaning |
|---|---|
| `holds` | nearly all cases agree |
| `partly` | most cases agree; or they agree only while the search is small |
| `absent` | the cases look as they would with no such heuristic |
| `reversed` | the moves that should be first come last |
| `unseen` | there were under 20 cases, or the cases could not tell |

A check's *waste* is the share of all nodes that lie under moves which it found ahead of the move that cut off. No node
counts twice for one check. That is an upper bound on what trying that move earlier would save: it leaves out the time
that a mend takes, and what those nodes have taught the table. But a mend can also help in ways that no trace shows, as
when a better move cuts off with a smaller tree. `compare` measures the whole effect.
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
    expects: ClassVar[str]  # as a clause, such as "the table's move comes first"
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
