"""From a cell to its job. Every input is read here, and all that can be refused is refused, before any work."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.experiments.commands import COMMANDS
from workbench.experiments.grid import WINNER, Cell, place_of
from workbench.files import digest
from workbench.once import Inputs, reading_once
from workbench.runs import layout
from workbench.runs.files import anchored
from workbench.runs.identity import identity_of
from workbench.runs.job import Job
from workbench.specs.spec import plain

LENGTHS = ("games", "sprt", "minutes", "searches", "trials", "budget", "patience")  # a run goes on if these change
OF_PARTS = ("set", "drop", "parameters", "rule")  # these may name a part that only a trained winner has


@dataclass(frozen=True, eq=False)
class Task:
    cell: Cell
    keys: dict[str, Any]  # with paths that start at the file
    winners: dict[str, "Task"]  # the earlier tasks that it needs, by the words that name them
    work: str  # the hash of its job's inputs and its options, less its length, so that a longer run shares it
    length: dict[str, Any]
    positions: str  # the hash of its suites


def needs_folder(cell: Cell) -> bool:
    """Counts are kept by the experiment itself, and games and trials by their own runs."""
    plays = cell.keys.keys() & {"confirm", "confirm_with", "minutes"}
    return bool(plays) or cell.command not in ("count", "compare")


def _words(keys: Mapping[str, Any]) -> list[str]:
    """Those that name an earlier case's winner."""
    values = [item for value in keys.values() for item in documents.listed(value)]
    return [value for value in values if isinstance(value, str) and value.startswith(WINNER)]


def with_winners(keys: Mapping[str, Any], winners: Mapping[str, Any]) -> dict[str, Any]:
    def resolved(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(resolved, value))
        return winners.get(value, value) if isinstance(value, str) else value

    return {name: resolved(value) for name, value in keys.items()}


@dataclass
class Planner:
    path: Path
    folder: Path
    workers: dict[str, Any] = field(default_factory=dict)  # the options that say where the work is done
    tasks: list[Task] = field(default_factory=list)
    jobs: dict[Task, Job[Any]] = field(default_factory=dict)  # a winner that is yet to be found has a stand-in there
    inputs: Inputs = field(default_factory=dict)  # all that the cells have read

    def add(self, cell: Cell) -> None:
        try:
            with reading_once(self.inputs):
                self._add(cell)
        except InputError as error:
            raise self._placed(error, cell) from None

    def prepare(self, cell: Cell, keys: Mapping[str, Any], own_folder: str = "") -> Job[Any]:
        """The cell's job, from the inputs as they were when the experiment began."""
        keys = {**keys, **self.workers, "progress": False}
        if needs_folder(cell):
            keys["out"] = self.folder / layout.CELLS / own_folder
        if cell.command == "tune":
            keys = {"report": False, "name": cell.case or None} | keys
        with reading_once(self.inputs):
            return COMMANDS[cell.command].prepare(keys)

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

    def _with_stand_ins(self, cell: Cell, keys: Mapping[str, Any], winners: Mapping[str, Task]) -> Job[Any]:
        """Each winner's start stands in for it, so that the cell's other inputs can be read now."""
        starts = {word: self.jobs[earlier].sides[0].as_given() for word, earlier in winners.items()}
        keys = with_winners(keys, starts)
        if winners and keys.keys() & OF_PARTS:
            with suppress(InputError):
                return self.prepare(cell, keys)
            keys = {name: value for name, value in keys.items() if name not in OF_PARTS}
            if cell.command == "compare":
                keys.setdefault("others", [keys["baseline"]])
        return self.prepare(cell, keys)

    def _add(self, cell: Cell) -> None:
        spec = COMMANDS[cell.command].spec
        keys = anchored(cell.keys, spec, self.path.parent)
        paths = {name for name, option in spec.options().items() if option.kind.is_path}
        winners = {word: self._winner(word, cell) for word in _words({name: keys[name] for name in paths & set(keys)})}
        job = self._with_stand_ins(cell, keys, winners)
        options = {name: plain(value) for name, value in cell.keys.items() if name not in paths or name in OF_PARTS}
        length = {name: options.pop(name) for name in LENGTHS if name in options and name not in cell.levels}
        sides = [(side.name, side.identity) for side in job.sides]
        positions = digest([suite.identity for suite in job.suites])
        earlier = {word: task.work for word, task in winners.items()}
        work = digest(cell.case, cell.command, identity_of(job.parts), sides, positions, options, earlier)
        task = Task(cell, keys, winners, work, length, positions)
        self.tasks.append(task)
        self.jobs[task] = job
