"""Noticing that a side has changed while a command ran, in what could not be frozen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from workbench.errors import InputError
from workbench.measure.spot_check import SpotCheck
from workbench.sides.side import Side
from workbench.suites import Position

GLANCE_SECONDS = 0.2  # of a spot check that serves only one command, or one cell of a grid


class SideChanged(InputError):
    def __init__(self, name: str) -> None:
        cause = "A file or a global that it reads has changed, so the figures would be a mix of two versions"
        super().__init__(f"{name}: no longer searches as it did when this run began. {cause}.")


@dataclass(frozen=True)
class Watch:
    checks: Mapping[Side, SpotCheck]

    @classmethod
    def over(cls, sides: Sequence[Side], positions: Sequence[Position], depth: int) -> Self:
        return cls({side: SpotCheck.take(side.searcher, positions, depth, GLANCE_SECONDS) for side in sides})

    def check(self) -> None:
        """Raise `SideChanged` if any side has."""
        for side, check in self.checks.items():
            has_other_plugins = (
                side.is_pinned and bool(side.plugins) and side.named(side.name).identity != side.identity
            )
            if has_other_plugins or not (side.is_compiled or check.holds_for(side.searcher)):
                raise SideChanged(side.name)
