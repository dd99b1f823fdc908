"""An experiment file names a `command`, and has that command's keys. Without a `command`, the command is `tune`. The
file may also have a `description`, a `[grid]`, `[names]`, and several `[cases.NAME]`.

Under `[grid]`, each key has a list of values. Every combination of the values is run, and is called a *cell*. A key can
be one of the command's keys, an orderer's parameter such as `killer.slots`, or a search's setting such as
`search.table_bits`. A parameter is applied as if you had given it in `set`, so in a comparison it changes only the
candidates. A search's setting applies to every orderer. In a count or a comparison, a list under `depth` or `positions`
is treated as part of the grid, even if you write it outside `[grid]`.

`[names]` gives the grid's keys readable names for the report, as in `rule.killers.enabled = "Killer moves"`. The frames
and the CSV files still use the keys.

A *case* is a named variant of the experiment. Its keys override those of the file, except that its `set` adds to the
file's `set`. A case may have its own `command` and `grid`. Wherever an orderer is expected, `case:NAME` stands for the
winner of an earlier case that tunes or trains. If the earlier case has a grid, it has a winner for each cell. Each cell
of the later case then gets the winner of the cell that has the same values of the grid's keys.
"""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.errors import InputError, concerning, unknown
from workbench.experiments.commands import COMMANDS
from workbench.experiments.findings import CommandName, Label, cell_name
from workbench.experiments.names import checked_names
from workbench.kernel.settings import Settings
from workbench.specs import kinds

MAX_CELLS = 10_000
WINNER = "case:"
OF_THE_RUN = ("out", "experiment", "jobs", "scheduler", "progress")  # no cell has its own


@dataclass(frozen=True, eq=False)
class Cell:
    case: str  # empty where the file has none
    command: CommandName
    levels: dict[str, Any]  # its value of each key of the grid
    keys: dict[str, Any]  # of the command, with those values in place

    @property
    def labels(self) -> dict[str, Label]:
        return {key: label(value) for key, value in self.levels.items()}

    def __str__(self) -> str:
        return cell_name(self.case, self.command, self.labels)


@dataclass(frozen=True)
class _Case:
    name: str
    command: CommandName
    keys: dict[str, Any]  # that all its cells have
    grid: dict[str, list[Any]]

    @property
    def size(self) -> int:
        return math.prod(len(values) for values in self.grid.values())


def label(value: Any) -> Label:
    """Turn a grid's value into a cell of a frame."""
    if isinstance(value, Mapping):
        return " ".join(f"{key}={label(item)}" for key, item in documents.flattened(value)) or "none"
    if isinstance(value, list):
        return ",".join(str(label(item)) for item in value) or "none"
    return value if isinstance(value, bool | int | float) else str(value)


def place_of(path: Path, key: str, case: str = "", table: str = "") -> str:
    """Name the file, and the line that has a key. Of several such lines, the first in the case or table is taken."""
    if not key:
        return str(path)
    key_pattern = re.compile(rf"""^[^#]*(?<![\w-]){re.escape(key)}["']?\s*[=.\]]""")
    case_pattern = re.compile(rf"^[\s\[]*{table}\b" if table else rf"""cases\.["']?{re.escape(case)}\b""")
    anywhere = []
    from_the_case_on = []
    has_case_begun = False
    for number, line in enumerate(documents.read_text(path).splitlines(), 1):
        has_case_begun = has_case_begun or bool((case or table) and case_pattern.search(line))
        if key_pattern.search(line):
            anywhere.append(number)
            if has_case_begun:
                from_the_case_on.append(number)
    numbers = from_the_case_on or anywhere
    return f"{path}:{numbers[0]}" if numbers else str(path)


def _options(command: CommandName) -> list[str]:
    return [name for name in COMMANDS[command].spec.options() if name not in OF_THE_RUN]


def _grid(table: object) -> dict[str, list[Any]]:
    grid = dict(documents.flattened(documents.table(table, "grid")))
    for key, values in grid.items():
        if not (isinstance(values, list) and values):
            raise InputError(f"grid: {key} needs a list of values, such as [1, 2]", key=key)
        if len({repr(value) for value in values}) < len(values):
            raise InputError(f"grid: {key} has a value twice", key=key)
    return grid


def _with_level(keys: dict[str, Any], command: CommandName, key: str, value: Any) -> dict[str, Any]:
    """Put a grid's value among a command's keys: as an option, a search's setting, a table's key or a parameter."""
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
        table = dict(table) if isinstance(table, Mapping) else {"from": table}
        return keys | {group: table | {rest: value}}
    return _overridden(keys, {"set": {key: value}})


def _overridden(keys: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    found = keys | changes
    if "set" in keys and "set" in changes:
        found["set"] = documents.table(keys["set"], "set") | documents.table(changes["set"], "set")
    return found


def _is_for(key: str, command: CommandName, commands: set[CommandName]) -> bool:
    """Whether a key of the whole file is for this command. It is not if only the commands of other cases have it."""
    group = key.partition(".")[0]
    return group in _options(command) or not any(group in _options(other) for other in commands)


def _case(
    name: str, command: CommandName, shared: dict[str, Any], table: dict[str, Any], commands: set[CommandName]
) -> _Case:
    """Combine a case's own `table` with the `shared` keys of the whole file. `commands` are those of all the cases."""
    given = {key: value for key, value in table.items() if key not in ("command", "grid")}
    inherited = {key: value for key, value in shared.items() if key not in ("command", "grid")}
    inherited = {key: value for key, value in inherited.items() if _is_for(key, command, commands)}
    keys = _overridden(inherited, given)
    grid = _grid(shared.get("grid", {}))
    grid = {key: values for key, values in grid.items() if key not in given and _is_for(key, command, commands)}
    grid |= _grid(table.get("grid", {}))
    for key in keys:
        if key not in _options(command):
            known = [*_options(command), "command", "description", "grid", "names", "cases"]
            raise InputError(unknown("key", key, known), key=key)
    if command in ("count", "compare"):
        if "depth" in keys and len(kinds.items(keys["depth"])) > 1:
            with concerning("depth"):
                grid.setdefault("depth", kinds.check_depths(keys["depth"]))
        if len(documents.listed(keys.get("positions", ""))) > 1:
            grid.setdefault("positions", keys["positions"])
    return _Case(name, command, keys, grid)


def _cells(case: _Case) -> Iterator[Cell]:
    options = _options(case.command)
    whole_values_first = sorted(case.grid, key=lambda key: key not in options)  # `search` before `search.table_bits`
    for values in itertools.product(*case.grid.values()):
        levels = dict(zip(case.grid, values, strict=True))
        keys = case.keys
        for key in whole_values_first:
            keys = _with_level(keys, case.command, key, levels[key])
        yield Cell(case.name, case.command, levels, keys)


def _command_of(path: Path, name: str, table: object, shared: Mapping[str, Any]) -> CommandName:
    given = documents.table(table, f"{path}: cases.{name}").get("command", shared.get("command", "tune"))
    for command in COMMANDS:
        if command == given:
            return command
    raise InputError(f"{place_of(path, 'command', name)}: {unknown('command', given, COMMANDS)}")


def cells_of(path: Path, document: Mapping[str, Any]) -> list[Cell]:
    """Turn an experiment's keys into its cells. A file with no cases is a single case with no name."""
    shared = {key: value for key, value in document.items() if key not in ("description", "names", "cases")}
    tables = documents.table(document.get("cases", {}), f"{path}: cases") or {"": {}}
    commands = {name: _command_of(path, name, table, shared) for name, table in tables.items()}
    cases = []
    for name, table in tables.items():
        try:
            cases.append(_case(name, commands[name], shared, table, set(commands.values())))
        except InputError as error:
            raise InputError(f"{place_of(path, error.key, name)}: {error}") from None
    size = sum(case.size for case in cases)
    if size > MAX_CELLS:
        raise InputError(f"{path}: has {size:,} cells, over the limit of {MAX_CELLS:,}")
    return [cell for case in cases for cell in _cells(case)]


def names_of(path: Path, document: Mapping[str, Any], cells: Sequence[Cell]) -> dict[str, str]:
    keys = {key for cell in cells for key in cell.levels}
    try:
        return checked_names(document.get("names", {}), keys)
    except InputError as error:
        raise InputError(f"{place_of(path, error.key or 'names', table='names')}: {error}") from None
