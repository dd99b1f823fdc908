"""A way for a study to move: by counts, with Optuna's samplers, or by games, with SPSA."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, Protocol

from workbench.judging.studies import StudySummary
from workbench.tuning.plan import Plan
from workbench.tuning.space import Point

if TYPE_CHECKING:
    from pandas import DataFrame


class Findings(NamedTuple):
    facts: StudySummary  # the part of the summary that depends on the method
    tables: Mapping[str, "DataFrame"]  # by their files' names


class Method(Protocol):
    """Making one opens the journal in the study's folder."""

    plan: Plan  # that the stored study follows
    id: str

    def move(self) -> int:
        """Take the trials or steps that are still due, and say how many there are in all."""
        ...

    def point(self, number: int) -> Point: ...

    def conclude(self, plan: Plan) -> Findings:
        """Fix the winner, and only then look at test. This plan's start may have been given a tie seed."""
        ...
