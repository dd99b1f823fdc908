"""A way for a study to move: by counts, with Optuna, or by games, with SPSA."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, Protocol

from workbench.tuning.space import Point
from workbench.tuning.summary import StudySummary

if TYPE_CHECKING:
    from pandas import DataFrame


class Findings(NamedTuple):
    facts: StudySummary  # the part of the summary that depends on the method
    tables: Mapping[str, "DataFrame"]  # by their files' names


class Method(Protocol):
    def move(self) -> int:
        """Take the trials or steps that are still due, and say how many there are in all."""
        ...

    def point(self, number: int) -> Point: ...

    def conclude(self) -> Findings:
        """Fix the winner, and only then look at test."""
        ...
