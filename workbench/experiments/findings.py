"""What an experiment keeps: a list of its cells in `run.json`, and the rows of each finished cell in its journal."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from workbench.columns import Columns

Label: TypeAlias = bool | int | float | str  # a value of a grid's key, as a cell of a frame
CommandName = Literal["count", "compare", "match", "tune", "train"]


def cell_name(case: str, command: CommandName, levels: Mapping[str, Label]) -> str:
    words = [case] if case else []
    words += [f"{key}={value}" for key, value in levels.items()]
    return ", ".join(words) or command


@dataclass(frozen=True)
class CellRows:
    """What is kept of one cell's result: up to four tables. An experiment's frames are such tables, joined."""

    rows: Columns  # the command's own frame
    summary: Columns  # a few of its main figures
    nodes: Columns = field(default_factory=dict)  # of a comparison: the nodes of each search
    changes: Columns = field(default_factory=dict)  # of a study: the changes that carry its winner's gain


@dataclass(frozen=True)
class FinishedCell:
    """A line of the journal."""

    identity: str
    frames: CellRows  # named as the field of a stored line is
    folder: str | None = None  # of the cell's own run


@dataclass(frozen=True)
class ListedCell:
    identity: str  # under which the journal has its rows
    name: str
    case: str  # empty if the file has no cases
    command: CommandName
    levels: dict[str, Label]  # its value of each key of the grid
    sides: list[Label]  # those that the grid's parameters change
    positions: str = ""  # the hash of its suites; a stored cell may lack it
    folder: str | None = None  # of its own run, within `cells/`


@dataclass(frozen=True)
class ExperimentNotes:
    """What an experiment's run remembers."""

    description: str = ""
    cells: list[ListedCell] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)  # the cause, by the cell's identity
    names: dict[str, str] = field(default_factory=dict)  # that the file gives to the keys of its grid
