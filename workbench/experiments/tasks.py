"""From a cell to its job. Every input is read here, and all that can be refused is refused, before any work."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.errors import InputError, UnknownParameter, concerning, nearest, unknown
from workbench.experiments.commands import COMMANDS
from workbench.experiments.grid import WINNER, Cell, place_of
from workbench.files import digest
from workbench.once import Inputs, reading_once
from workbench.runs import layout
from workbench.runs.files import anchored
from workbench.runs.identity import identity_of
from workbench.runs.job import Job
from workbench.specs.spec import plain

STOPPING = ("games", "sprt", "minutes", "searches", "trials", "budget", "patience")  # a run goes on if these change
CHANGES = ("set", "drop", "parameters", "rule")  # these options name a side's parameters, rules or terms


@dataclass(frozen=True, eq=False)
class Task:
    """A cell that has been checked, with the hashes by which its earlier work is found again."""

    cell: Cell
    keys: dict[str, Any]  # with paths that start at the file
    winners: dict[str, "Task"]  # the earlier tasks that it needs, by the words that name them
    stopping: dict[str, Any]  # its options that only say when to stop, such as `games`
    work_hash: str  # of its inputs and all its other options. A cell that only stops later has the same hash
    positions_hash: str


def needs_folder(cell: Cell) -> bool:
    """Whether the cell needs a run of its own, as games and trials do. The experiment itself keeps counts."""
    plays = cell.keys.keys() & {"confirm", "confirm_with", "minutes"}
    return bool(plays) or cell.command not in ("count", "compare")


def _winner_words(value: object) -> list[str]:
    """Find the words in an option's value that name an earlier case's winner."""
    return [word for word in documents.listed(value) if isinstance(word, str) and word.startswith(WINNER)]


def _has_levels(cell: Cell, levels: Mapping[str, Any]) -> bool:
    return all(cell.levels.get(key) == value for key, value in levels.items())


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
        """Prepare the cell's job, from the inputs as they were when the experiment began."""
        keys = {**keys, **self.workers, "progress": False}
        if needs_folder(cell):
            keys["out"] = self.folder / layout.CELLS / own_folder
        if cell.command == "tune":
            keys = {"report": False, "name": cell.case or None} | keys
        with reading_once(self.inputs):
            return COMMANDS[cell.command].prepare(keys)

    def _placed(self, error: InputError, cell: Cell) -> InputError:
        """Put the file in front of an error's message, with the line of the key that is at fault."""
        cause = str(error)
        options = COMMANDS[cell.command].spec.options()
        is_plain_grid_key = error.key in cell.levels and "." not in error.key
        if isinstance(error, UnknownParameter) and is_plain_grid_key and nearest(error.key, options):
            cause = unknown("key", error.key, options)  # it was taken for a parameter, but looks like a misspelt option
        return InputError(f"{place_of(self.path, error.key, cell.case)}: {cause}")

    def _winner(self, word: str, cell: Cell) -> Task:
        """Find the earlier task whose winner a word such as `case:first` names."""
        name = word.removeprefix(WINNER)
        makers = [task for task in self.tasks if task.cell.command in ("tune", "train")]
        found = [task for task in makers if task.cell.case == name]
        if not found:
            cases = dict.fromkeys(task.cell.case for task in makers)
            raise InputError(f"{word}: {unknown('earlier case that tunes or trains', name, cases)}")
        if len(found) > 1:
            found = [task for task in found if _has_levels(cell, task.cell.levels)]
        if len(found) != 1:
            raise InputError(f"{word}: that case has several winners; give this case the same keys in its grid")
        return found[0]

    def _with_stand_ins(self, cell: Cell, keys: Mapping[str, Any], winners: Mapping[str, Task]) -> Job[Any]:
        """Prepare a cell now, though it needs winners that are yet to be found. Each winner's start stands in for it.

        The cell may name a term that only the winner will have. If it is refused, it is prepared without such keys.
        """
        starts = {word: self.jobs[earlier].sides[0].as_given() for word, earlier in winners.items()}
        keys = with_winners(keys, starts)
        if winners and keys.keys() & CHANGES:
            with suppress(InputError):
                return self.prepare(cell, keys)
            keys = {name: value for name, value in keys.items() if name not in CHANGES}
            if cell.command == "compare":
                keys.setdefault("others", [keys["baseline"]])
        return self.prepare(cell, keys)

    def _add(self, cell: Cell) -> None:
        spec = COMMANDS[cell.command].spec
        keys = anchored(cell.keys, spec, self.path.parent)
        naming_inputs = [name for name, option in spec.options().items() if option.kind.names and name in keys]
        winners: dict[str, Task] = {}
        for name in naming_inputs:
            with concerning(name):
                winners |= {word: self._winner(word, cell) for word in _winner_words(keys[name])}
        job = self._with_stand_ins(cell, keys, winners)

        # The job has the hashes of the sides, searches and positions, so the options that name them are left out.
        # Every other option is hashed as it is written. So are all of `CHANGES`, which a job with stand-ins may lack.
        hashed_by_the_job = [name for name in naming_inputs if name not in CHANGES]
        options = {name: plain(value) for name, value in cell.keys.items() if name not in hashed_by_the_job}
        stopping = {name: options.pop(name) for name in STOPPING if name in options and name not in cell.levels}
        sides = [(side.name, side.identity) for side in job.sides]
        positions_hash = digest([suite.identity for suite in job.suites])
        earlier = {word: task.work_hash for word, task in winners.items()}
        work_hash = digest(cell.case, cell.command, identity_of(job.parts), sides, positions_hash, options, earlier)
        task = Task(cell, keys, winners, stopping, work_hash, positions_hash)
        self.tasks.append(task)
        self.jobs[task] = job
