"""From a cell to the work that it asks for. All that can be refused is refused here, before any work."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench import documents, suites
from workbench.errors import InputError, unknown
from workbench.experiments.commands import COMMANDS
from workbench.experiments.grid import WINNER, Cell, place_of
from workbench.files import digest
from workbench.runs.files import anchored
from workbench.sides.resolving import NO_CHANGES, Setting
from workbench.specs import kinds
from workbench.specs.shared import Building, Changes
from workbench.specs.spec import plain

LENGTHS = (
    "games",
    "sprt",
    "minutes",
    "searches",
    "trials",
    "budget",
    "patience",
)  # a run goes on when one of these changes


@dataclass(frozen=True, eq=False)
class Task:
    cell: Cell
    keys: dict[str, Any]  # with paths that start at the file
    winners: dict[str, "Task"]  # the earlier tasks that it needs, by the words that name them
    identity: str  # of all that bears on its rows
    folder: str  # the name of its own run, which a longer one shares

    @property
    def needs_folder(self) -> bool:
        """Counts are kept by the experiment itself, and games and trials by their own runs."""
        plays = self.keys.keys() & {"confirm", "confirm_with", "minutes"}
        return bool(plays) or self.cell.command not in ("count", "compare")


def _is_winner(source: object) -> bool:
    return isinstance(source, str) and source.startswith(WINNER)


@dataclass
class Planner:
    path: Path
    tasks: list[Task] = field(default_factory=list)
    _known: dict[str, Any] = field(default_factory=dict)  # the identities of sides and suites, which many cells share

    def add(self, cell: Cell) -> None:
        try:
            self.tasks.append(self._task(cell))
        except InputError as error:
            raise self._placed(error, cell) from None

    def _placed(self, error: InputError, cell: Cell) -> InputError:
        options = COMMANDS[cell.command].spec.options()
        keys = [*cell.levels, *dict(documents.flattened(cell.keys.get("set", {}))), *cell.keys]
        words = re.findall(r"[\w-]+(?:\.[\w-]+)*", str(error))
        named = [key for key in keys if key in words or key.rpartition(".")[2] in words]
        named += [key for key in keys if str((cell.keys | cell.levels).get(key)) in words]
        if not named:
            return InputError(f"{self.path}: {error}")
        hint = unknown("key", named[0], options)
        is_misspelt = named[0] in cell.levels and named[0] not in options and "did you mean" in hint
        cause = hint if is_misspelt and "unknown" in str(error) and "." not in named[0] else error
        return InputError(f"{place_of(self.path, named[0], cell.case)}: {cause}")

    def _winner(self, word: str, cell: Cell) -> Task:
        name = word.removeprefix(WINNER)
        makers = [task for task in self.tasks if task.cell.command in ("tune", "train")]
        found = [task for task in makers if task.cell.case == name]
        if not found:
            cases = dict.fromkeys(task.cell.case for task in makers)
            raise InputError(f"{word}: {unknown('earlier case that tunes or trains', name, cases)}")
        if len(found) > 1:
            found = [
                task for task in found if all(cell.levels.get(key) == value for key, value in task.cell.levels.items())
            ]
        if len(found) != 1:
            raise InputError(f"{word}: that case has several winners; give this case the same keys in its grid")
        return found[0]

    def _side(self, source: Any, keys: Mapping[str, Any], is_changed: bool) -> object:
        shared = {key: keys[key] for key in ("set", "drop", "repo", "build") if key in keys}
        key = repr([source, is_changed, shared, keys.get("search") and keys["search"].identity])
        if key not in self._known:
            changes = Changes.among(keys) if is_changed else NO_CHANGES
            building = Building.among(keys)
            numbers = documents.listed(keys.get("parameters", []))
            numbers = [
                str(name).partition("=")[0] for own in numbers for name in (own if isinstance(own, Mapping) else [own])
            ]
            side = Setting(keys.get("search") or Setting.of(None, []).search, building).side(source, changes, numbers)
            self._known[key] = [
                side.name,
                side.identity,
                side.behaviour if side.is_engine else side.searcher.fingerprint,
            ]
        return self._known[key]

    def _suite(self, source: Any, keys: Mapping[str, Any]) -> object:
        limit = source.get("limit") if isinstance(source, Mapping) else keys.get("limit")
        source = source["from"] if isinstance(source, Mapping) else source
        if all(part in suites.bundled_names() for part in documents.listed(source)):
            return [source, limit]
        key = repr([source, limit])
        if key not in self._known:
            suite = suites.load(source, limit=limit, skip_invalid=bool(keys.get("skip_invalid")))
            self._known[key] = [suite.digest, limit]
        return self._known[key]

    def _task(self, cell: Cell) -> Task:
        command = COMMANDS[cell.command]
        options = command.spec.options()
        keys = anchored(cell.keys, command.spec, self.path.parent)
        command.spec.of(keys)
        changed = next((name for name in command.changed if keys.get(name)), None)
        winners: dict[str, Task] = {}
        parts: dict[str, Any] = {}
        for name, value in keys.items():
            kind = options[name].kind
            if kind in (kinds.SIDE, kinds.SIDES):
                sources: Sequence[Any] = documents.listed(value)
                winners |= {word: self._winner(word, cell) for word in filter(_is_winner, sources)}
                is_changed = name == changed
                parts[name] = [
                    winners[source].identity if _is_winner(source) else self._side(source, keys, is_changed)
                    for source in sources
                ]
            elif kind.metavar == kinds.POSITIONS.metavar:
                parts[name] = [self._suite(value, keys), isinstance(value, Mapping) and value.get("sample")]
            elif kind is kinds.SEARCH:
                parts[name] = value.identity
            else:
                parts[name] = (
                    documents.read_text(value) if isinstance(value, Path) and value.is_file() else plain(value)
                )
        lasting = {name: part for name, part in parts.items() if name in cell.levels or name not in LENGTHS}
        folder = digest(cell.case, cell.command, lasting)[:12]
        return Task(cell, keys, winners, digest(cell.command, parts, folder), folder)
