"""An experiment's folder has the journal `cells.jsonl` (format 2). Each line holds the results of one finished cell.
`summary.csv` has the main figures of each cell, and `effects.csv` has the effects at each depth and on each suite.

A cell that plays, tunes or trains also has a run folder of its own under `cells/`. The inputs of all the cells are read
before the first cell runs, so a later change to a file affects no cell.
"""

import itertools
import sys
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench import documents
from workbench.errors import InputError
from workbench.experiments.commands import COMMANDS
from workbench.experiments.findings import ExperimentNotes, FinishedCell, ListedCell
from workbench.experiments.grid import cells_of, label, names_of
from workbench.experiments.result import Experiment, journal_of
from workbench.experiments.reuse import Reuse
from workbench.experiments.spec import RunSpec
from workbench.experiments.tasks import Planner, Task, needs_folder, with_winners
from workbench.once import reading_once
from workbench.progress import Status
from workbench.reports.page import plural
from workbench.rows import as_csv
from workbench.runs import layout
from workbench.runs.cards import write_report
from workbench.runs.files import read_experiment
from workbench.runs.job import Job
from workbench.runs.run import Run, obstacle
from workbench.sides.resolving import searcher
from workbench.specs.shared import Workers
from workbench.specs.spec import command

if TYPE_CHECKING:
    from workbench.tuning.result import Tuning

UNSEEN = "Cells with a uci: engine or a search in Python run again, since a change to what they read cannot be seen."


def _listed(task: Task, identity: str) -> ListedCell:
    cell = task.cell
    changed_options = [name for name in COMMANDS[cell.command].changed if cell.keys.get(name)]
    sources = documents.listed(cell.keys[changed_options[0]]) if changed_options else []
    sides = [label(source) for source in sources]
    return ListedCell(identity, str(cell), cell.case, cell.command, cell.labels, sides, task.positions_hash)


def _check_unchanged(planned: Job[Any], job: Job[Any]) -> None:
    """Refuse a job that was prepared a second time, if its sides are no longer those that its cell was hashed from.

    All files were read once, so only a plug-in can differ: it reads its globals each time that a side is made. A side
    that is not pinned has a new identity each time, and is left to the spot checks.
    """
    for before, side in zip(planned.sides, job.sides, strict=True):
        if side.is_pinned and side.identity != before.identity:
            raise InputError("a global that a plug-in reads has changed since the experiment began")


def _unused_name(usual: str, used: Collection[str]) -> str:
    names = itertools.chain([usual], (f"{usual}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in used)


class _CellRunner:
    """Runs the cells that an experiment's folder lacks."""

    def __init__(self, run: Run, planner: Planner, notes: ExperimentNotes) -> None:
        self.run = run
        self.planner = planner
        self.notes = notes  # with the description and the names, and as yet with no cells
        self.journal = journal_of(run)
        self.reuse = Reuse(planner.jobs, run.header.spot_checks)
        run.header.spot_checks = self.reuse.spot_checks
        self.finished = {entry.identity: entry for entry in self.journal.entries}  # before this run
        self.failures: dict[str, str] = {}  # the cause, by the cell's identity
        self.cells: dict[Task, ListedCell] = {}
        earlier = {(cell.name, cell.command): cell for cell in run.recall(ExperimentNotes).cells}
        for task in planner.tasks:
            cell = _listed(task, self.reuse.identity_of(task))
            folder = self._earlier_folder(cell, earlier.get((cell.name, cell.command)))
            self.cells[task] = replace(cell, folder=folder)
        self._save()

    def _earlier_folder(self, cell: ListedCell, namesake: ListedCell | None) -> str | None:
        """Find the folder that this cell had when the file was last run. `namesake` is that run's cell of this name."""
        if cell.identity in self.finished:
            return self.finished[cell.identity].folder
        if namesake and namesake.positions in ("", cell.positions):
            return namesake.folder
        return None

    def _save(self) -> None:
        self.run.remember(replace(self.notes, cells=list(self.cells.values()), failures=self.failures))

    def _winner(self, word: str, task: Task) -> Any:
        """Load the winner of an earlier task, with the constants of its search if those were tuned."""
        cell = self.cells[task]
        if cell.identity in self.failures or cell.folder is None:
            raise InputError(f"{word} has no winner, since it failed")
        folder = self.planner.folder / layout.CELLS / cell.folder
        search = folder / "best-search.toml"
        with reading_once(self.planner.inputs):
            return searcher(folder / "best.toml", search) if search.exists() else str(folder / "best.toml")

    def _job_in_a_folder(self, task: Task, keys: dict[str, Any]) -> Job[Any]:
        """Prepare a cell's job in the folder that holds this very work, or else in a new folder."""
        cells_folder = self.planner.folder / layout.CELLS
        usual = task.work_hash[:12]
        existing = {folder.name for folder in cells_folder.glob("*")}
        candidates = sorted(name for name in existing if name.startswith(usual))
        earlier = self.cells[task].folder  # the hash may have changed and the work not, as with a date in a build
        if earlier and earlier in existing and earlier not in candidates:
            candidates.append(earlier)
        for name in candidates:
            job = self.planner.prepare(task.cell, keys, name)
            if not obstacle(cells_folder / name, job.kind, job.parts):
                self._note_folder(task, name)
                return job
        name = _unused_name(usual, existing)
        self._note_folder(task, name)
        return self.planner.prepare(task.cell, keys, name)

    def _note_folder(self, task: Task, name: str) -> None:
        self.cells[task] = replace(self.cells[task], folder=name)
        self._save()

    def _job(self, task: Task) -> Job[Any]:
        """Return the job to run. The planned one serves, unless the cell needs a winner or a folder."""
        planned = self.planner.jobs.pop(task)
        winners = {word: self._winner(word, earlier) for word, earlier in task.winners.items()}
        keys = with_winners(task.keys, winners)
        if not needs_folder(task.cell):
            return self.planner.prepare(task.cell, keys) if winners else planned
        job = self._job_in_a_folder(task, keys)
        if not winners:
            _check_unchanged(planned, job)
        return job

    def _run_cell(self, task: Task) -> None:
        identity = self.cells[task].identity
        try:
            result = self._job(task).run()
            rows = COMMANDS[task.cell.command].rows_of(result)
        except Exception as error:  # one cell's fault must not cost the others
            self.failures[identity] = str(error) if isinstance(error, InputError) else repr(error)
            self._save()
            return
        self.reuse.check(task)
        self.journal.add(FinishedCell(identity, rows, self.cells[task].folder))

    def run_missing(self, progress: bool) -> None:
        missing = [task for task, cell in self.cells.items() if cell.identity not in self.finished]
        if progress:
            print(f"{plural(len(self.cells), 'cell')}, of which {len(missing):,} to run.", file=sys.stderr)
            if self.finished and self.reuse.has_unseen_sides:
                print(UNSEEN, file=sys.stderr)
        self.journal.begin()
        number = 0
        with Status(lambda: f"cell {number + 1:,} of {len(missing):,}: {missing[number].cell}", progress) as status:
            for number, task in enumerate(missing):
                status.update(number / len(missing))
                self._run_cell(task)


@command(RunSpec)
def run(spec: RunSpec) -> "Experiment | Tuning":
    """Run an experiment file, and return an `Experiment`. A file that describes just one study returns a `Tuning`.

    A *cell* is one combination of the values in the file's grid. A cell that fails is listed in the result's
    `failures`, and is tried again the next time that you run the file.
    """
    path, document = read_experiment(spec.experiment)
    if document.get("command", "tune") == "tune" and not document.keys() & {"grid", "cases"}:
        return COMMANDS["tune"].prepare(spec.given_keys()).run()
    description = documents.text(document.get("description", path.stem), f"{path}: description")
    folder = Path(spec.out or Path("runs", path.stem))
    planner = Planner(path, folder, spec.changes(Workers))
    cells = cells_of(path, document)
    notes = ExperimentNotes(description, names=names_of(path, document, cells))
    for cell in cells:
        planner.add(cell)
    with Run.opened(folder, "experiment", spec.changes(), {"the file's name": path.stem}) as opened:
        _CellRunner(opened, planner, notes).run_missing(spec.progress)
        experiment = Experiment.read(opened, folder)
        opened.write(layout.TABLE, as_csv(experiment._public.summary.round(6)))
        opened.write(layout.EFFECTS, as_csv(experiment._public.effects.round(6)))
        write_report(experiment._page(), folder)
    return experiment
