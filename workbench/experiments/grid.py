"""An experiment file has a `command`, that command's keys, and perhaps a `description`, a `[grid]` and `[cases.NAME]`.

Under `[grid]` each key has a list of values, and every mix of them is a cell. A key is one of the command's, a
parameter such as `killer.slots`, or a search's setting such as `search.table_bits`. A parameter acts as in `set`, and a
setting on all sides. A list of `depth`s or of `positions` is a part of the grid wherever it stands.

A case overrides the file's keys, and adds to its `set`. It may have its own `command` and `grid`. The side `case:NAME`
is the winner of an earlier case that tunes or trains. Where that case has a grid, it is the cell with the same values.
"""

import itertools
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.experiments.commands import COMMANDS
from workbench.kernel.settings import Settings
from workbench.specs import kinds

MAX_CELLS = 10_000
WINNER = "case:"
OF_THE_RUN = ("out", "keep_games", "experiment", "jobs", "scheduler", "progress")  # no cell has its own


class WrongKey(InputError):
    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key


@dataclass(frozen=True, eq=False)
class Cell:
    case: str  # empty where the file has none
    command: str
    levels: dict[str, Any]  # its value of each key of the grid
    keys: dict[str, Any]  # of the command, with those values in place

    def __str__(self) -> str:
        words = [self.case, *(f"{key}={label(value)}" for key, value in self.levels.items())]
        return ", ".join(filter(None, words)) or self.command


def label(value: Any) -> Any:
    """A grid's value as a cell of a frame."""
    if isinstance(value, Mapping):
        return " ".join(f"{key}={label(item)}" for key, item in documents.flattened(value)) or "none"
    if isinstance(value, list):
        return ",".join(str(label(item)) for item in value) or "none"
    return value if isinstance(value, bool | int | float) else str(value)


def place_of(path: Path, key: str, case: str = "") -> str:
    """The file, with the line that names a key: in its case if it stands there, or else the first."""
    lines = documents.read_text(path).splitlines()
    heads = [at for at, line in enumerate(lines) if case and re.search(rf"""cases\.["']?{re.escape(case)}\b""", line)]
    pattern = re.compile(rf"""^[^#]*(?<![\w-]){re.escape(key)}["']?\s*[=.\]]""")
    found = [at for at, line in enumerate(lines) if pattern.search(line)]
    within_case = [at for at in found if heads and at >= heads[0]]
    return f"{path}:{(within_case or found)[0] + 1}" if found else str(path)


def _options(command: str) -> list[str]:
    return [name for name in COMMANDS[command].spec.options() if name not in OF_THE_RUN]


def _grid(table: object) -> dict[str, list[Any]]:
    grid = dict(documents.flattened(documents.table(table, "grid")))
    for key, values in grid.items():
        if not (isinstance(values, list) and values):
            raise WrongKey(key, f"grid: {key} needs a list of values, such as [1, 2]")
        if len({repr(value) for value in values}) < len(values):
            raise WrongKey(key, f"grid: {key} has a value twice")
    return grid


def _with_level(keys: dict[str, Any], command: str, key: str, value: Any) -> dict[str, Any]:
    group, _, rest = key.partition(".")
    if key in _options(command):
        return _overridden(keys, {key: value})
    if group == "search" or key in Settings.__annotations__:
        search = keys.get("search", {})
        search = dict(search) if isinstance(search, Mapping) else {"extends": search}
        name = rest or key
        change = {"set": search.get("set", {}) | {name: value}} if "." in name else {name: value}
        return keys | {"search": search | change}
    if group in _options(command):
        table = keys.get(group, {})
        return keys | {group: (dict(table) if isinstance(table, Mapping) else {"from": table}) | {rest: value}}
    return _overridden(keys, {"set": {key: value}})


def _overridden(keys: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    found = keys | changes
    if "set" in keys and "set" in changes:
        found["set"] = documents.table(keys["set"], "set") | documents.table(changes["set"], "set")
    return found


def _is_for(key: str, command: str, commands: set[str]) -> bool:
    """A key of the whole file is for every case, unless only the commands of other cases have it."""
    group = key.partition(".")[0]
    return group in _options(command) or not any(group in _options(other) for other in commands)


def _case_grid(shared: dict[str, Any], case: dict[str, Any], commands: set[str]) -> tuple[str, dict, dict]:
    """A case's command, its keys and its grid."""
    command = case.get("command", shared.get("command", "tune"))
    own = {key: value for key, value in case.items() if key not in ("command", "grid")}
    inherited = {key: value for key, value in shared.items() if key not in ("command", "grid")}
    keys = _overridden({key: value for key, value in inherited.items() if _is_for(key, command, commands)}, own)
    grid = {key: values for key, values in _grid(shared.get("grid", {})).items() if key not in own}
    grid = {key: values for key, values in grid.items() if _is_for(key, command, commands)}
    grid |= _grid(case.get("grid", {}))
    for key in keys:
        if key not in _options(command):
            raise WrongKey(key, unknown("key", key, [*_options(command), "command", "description", "grid", "cases"]))
    if command in ("count", "compare"):
        if "depth" in keys and len(depths := kinds.items(keys["depth"])) > 1:
            grid.setdefault("depth", kinds.check_depths(depths))
        if len(documents.listed(keys.get("positions", ""))) > 1:
            grid.setdefault("positions", keys["positions"])
    return command, keys, grid


def _cells(name: str, command: str, keys: dict[str, Any], grid: dict[str, list[Any]]) -> Iterator[Cell]:
    for values in itertools.product(*grid.values()):
        levels = dict(zip(grid, values, strict=True))
        own = keys
        for key in sorted(levels, key=lambda key: key not in _options(command)):  # a whole value before its parts
            own = _with_level(own, command, key, levels[key])
        yield Cell(name, command, levels, own)


def cells_of(path: Path, document: Mapping[str, Any]) -> list[Cell]:
    shared = {key: value for key, value in document.items() if key not in ("description", "cases")}
    cases = documents.table(document.get("cases", {}), f"{path}: cases") or {"": {}}
    commands = set()
    for name, case in cases.items():
        command = documents.table(case, f"{path}: cases.{name}").get("command", shared.get("command", "tune"))
        if not isinstance(command, str) or command not in COMMANDS:
            raise InputError(f"{place_of(path, 'command', name)}: {unknown('command', command, COMMANDS)}")
        commands.add(command)
    grids = {}
    for name, case in cases.items():
        try:
            grids[name] = _case_grid(shared, case, commands)
        except WrongKey as error:
            raise InputError(f"{place_of(path, error.key, name)}: {error}") from None
    size = sum(math.prod(map(len, grid.values())) for _, _, grid in grids.values())
    if size > MAX_CELLS:
        raise InputError(f"{path}: has {size:,} cells, over the limit of {MAX_CELLS:,}")
    return [cell for name, parts in grids.items() for cell in _cells(name, *parts)]
