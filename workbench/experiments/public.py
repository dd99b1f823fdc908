"""The names that an experiment's report gives to values that must not be posted."""

import re
from collections import defaultdict
from dataclasses import replace

from workbench.experiments.findings import ExperimentNotes, Label, ListedCell, cell_name
from workbench.reports.posting import without_folders

COMMAND_KEYS = ("build", "run")
COMMAND_SETTING = re.compile(r"git\.(build|run)=(.*?)(?=,[\w .]+=|$)", re.DOTALL)
# The folders of a value that is a whole path. They may hold spaces.
WHOLE_PATH = re.compile(r"(?:^|(?<=^src:)|(?<=^uci:))(?:~?/|[A-Za-z]:[/\\])[^,=]*[/\\](?=.)")


class _PublicNames:
    def __init__(self) -> None:
        self._commands = defaultdict[str, list[str]](list)  # for each of `COMMAND_KEYS`, in the order of the file
        self._namesakes = defaultdict[tuple[str, str], list[str]](list)  # by their key and their shortened name

    def _numbered(self, key: str, command: str) -> str:
        known = self._commands[key]
        if command not in known:
            known.append(command)
        return f"{key} {known.index(command) + 1}"

    def of_value(self, key: str, value: Label) -> Label:
        """Give a command a number, and take a path's folders away. Different values keep different names."""
        if not isinstance(value, str):
            return value
        if key in COMMAND_KEYS:
            return self._numbered(key, value)
        name = COMMAND_SETTING.sub(lambda found: self._numbered(found[1], found[2]), value)
        name = without_folders(WHOLE_PATH.sub("", name))
        namesakes = self._namesakes[key, name]
        if value not in namesakes:
            namesakes.append(value)
        return name if namesakes[0] == value else f"{name} ({namesakes.index(value) + 1})"

    def of_cell(self, cell: ListedCell) -> ListedCell:
        levels = {key: self.of_value(key, value) for key, value in cell.levels.items()}
        sides = [self.of_value("", side) for side in cell.sides]
        return replace(cell, name=cell_name(cell.case, cell.command, levels), levels=levels, sides=sides)


def _public_cause(cause: str) -> str:
    """Keep the first line of a failure. The lines below it have a build's command and its output."""
    first_line = cause.partition("\n")[0]
    return without_folders(re.sub(r"`.*`(?= failed| made| must)", "the build", first_line))


def for_posting(notes: ExperimentNotes) -> ExperimentNotes:
    names = _PublicNames()
    cells = [names.of_cell(cell) for cell in notes.cells]
    failures = {identity: _public_cause(cause) for identity, cause in notes.failures.items()}
    return replace(notes, cells=cells, failures=failures)
