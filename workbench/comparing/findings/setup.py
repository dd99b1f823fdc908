"""How a count or a comparison was made."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from workbench import __version__
from workbench.sides.side import Side
from workbench.suites import SetLabel, Suite


@dataclass(frozen=True)
class Setup:
    version: str  # of the workbench
    positions: SetLabel
    depths: list[int]
    searchers: dict[str, dict[str, Any]]  # what each side says of itself, by its name
    identities: list[str] | None = None  # of the sides
    suite: str | None = None  # its identity
    spec: dict[str, Any] = field(default_factory=dict)  # the options that would make it again
    command: str = ""  # the same as a command, if there is one
    remarks: list[str] = field(default_factory=list)  # on that command
    files: list[str] = field(default_factory=list)  # that the command reads, within the folder `inputs/`
    other: dict[str, Any] = field(default_factory=dict)  # what a stored result had besides, so that saving keeps it

    @classmethod
    def of(cls, sides: Sequence[Side], suite: Suite, depths: Sequence[int]) -> Self:
        searchers = {side.name: side.searcher.describe() for side in sides}
        identities = [side.identity for side in sides]
        return cls(__version__, suite.label, list(depths), searchers, identities, suite.identity)
