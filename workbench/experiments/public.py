"""The names that an experiment's report gives to values that must not be posted."""

import re
from collections import defaultdict
from typing import Any

from workbench.reports.posting import without_folders

COMMAND_KEYS = ("build", "run")
COMMAND_SETTING = re.compile(r"git\.(build|run)=(.*?)(?=,[\w .]+=|$)", re.DOTALL)
WHOLE_PATH = re.compile(
    r"(?:^|(?<=^src:)|(?<=^uci:))(?:~?/|[A-Za-z]:[/\\])[^,=]*[/\\](?=.)"
)  # its folders may hold spaces


class PublicNames:
    def __init__(self) -> None:
        self._commands = defaultdict[str, list[str]](list)  # for each of `COMMAND_KEYS`, in the order of the file
        self._namesakes = defaultdict[tuple[str, str], list[str]](list)  # by their key and their shortened name

    def _numbered(self, key: str, command: str) -> str:
        known = self._commands[key]
        if command not in known:
            known.append(command)
        return f"{key} {known.index(command) + 1}"

    def of_value(self, key: str, value: Any) -> Any:
        """A command gets a number, and a path loses its folders. Different values keep different names."""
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

    def of_cell(self, cell: dict[str, Any]) -> dict[str, Any]:
        levels = {key: self.of_value(key, value) for key, value in cell["levels"].items()}
        words = [cell["case"], *(f"{key}={value}" for key, value in levels.items())]
        name = ", ".join(filter(None, words)) or cell["command"]
        return cell | {"name": name, "levels": levels, "sides": [self.of_value("", side) for side in cell["sides"]]}

    def of_cause(self, cause: str) -> str:
        """The first line of a failure. Those below it have a build's command and its output."""
        first_line = cause.partition("\n")[0]
        return without_folders(re.sub(r"`.*`(?= failed| made| must)", "the build", first_line))
