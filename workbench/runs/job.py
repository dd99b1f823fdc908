"""A command has two steps. It prepares a `Job`, which reads and checks all its inputs; and it then runs that job."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from workbench.runs.identity import Parts
from workbench.runs.layout import Kind
from workbench.sides.side import Side
from workbench.suites import Suite

Found = TypeVar("Found")


@dataclass(frozen=True, eq=False)
class Job(Generic[Found]):
    kind: Kind  # of its run
    parts: Parts  # what its folder must agree in, for the run to go on
    sides: Sequence[Side]
    suites: Sequence[Suite]
    depth: int  # the greatest that a spot check of its sides should reach
    run: Callable[[], Found]
