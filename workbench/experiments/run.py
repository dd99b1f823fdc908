"""`run`. An experiment's folder has `cells.jsonl` (format 1), with a line for each finished cell and its rows.

A cell that plays, tunes or trains also has a run of its own under `cells/`. `summary.csv` and `effects.csv` have the
report's tables. A cell is known by all that it reads, so it is run again if one of its files has changed.
"""

import importlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench import documents
from workbench.errors import InputError
from workbench.experiments.commands import COMMANDS
from workbench.experiments.grid import cells_of, label
from workbench.experiments.result import Experiment, Finished, journal_of
from workbench.experiments.spec import RunSpec
from workbench.experiments.tasks import Planner, Task
from workbench.progress import Status
from workbench.reports.page import plural
from workbench.rows import as_csv
from workbench.runs import layout
from workbench.runs.cards import write_report
from workbench.runs.files import read_experiment
from workbench.runs.run import Run
from workbench.sides.resolving import searcher
from workbench.specs.shared import Workers
from workbench.specs.spec import command

if TYPE_CHECKING:
    from workbench.tuning.result import Tuning


def _call(name: str, keys: dict[str, Any]) -> Any:
    return getattr(importlib.import_module("workbench"), name)(**keys)


def _winner(task: Task, folder: Path) -> Any:
    """With the constants of its search, if those were tuned."""
    own = folder / layout.CELLS / task.folder
    search = own / "best-search.toml"
    return searcher(own / "best.toml", search) if search.exists() else str(own / "best.toml")


def _keys(task: Task, spec: RunSpec, folder: Path) -> dict[str, Any]:
    winners = {word: _winner(earlier, folder) for word, earlier in task.winners.items()}

    def resolved(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(resolved, value))
        return winners.get(value, value) if isinstance(value, str) else value

    keys = {name: resolved(value) for name, value in task.keys.items()}
    keys |= spec.changes(Workers) | {"progress": False}
    if task.needs_folder:
        keys["out"] = folder / layout.CELLS / task.folder
    if task.cell.command == "tune":
        keys = {"report": False, "name": task.cell.case or None} | keys
    return keys


def _work(run: Run, tasks: list[Task], spec: RunSpec, folder: Path) -> None:
    journal = journal_of(run)
    done = {entry.identity for entry in journal.entries}
    missing = [task for task in tasks if task.identity not in done]
    if spec.progress:
        print(f"{plural(len(tasks), 'cell')}, of which {len(missing):,} to run.", file=sys.stderr)
    journal.begin()
    failures: dict[str, str] = {}
    number = 0
    with Status(lambda: f"cell {number + 1:,} of {len(missing):,}: {missing[number].cell}", spec.progress) as status:
        for number, task in enumerate(missing):
            status.update(number / len(missing))
            try:
                for word, earlier in task.winners.items():
                    if earlier.identity in failures:
                        raise InputError(f"{word} has no winner, since it failed")
                result = _call(task.cell.command, _keys(task, spec, folder))
                journal.add(Finished.of(task.identity, COMMANDS[task.cell.command].frames(result)))
            except Exception as error:  # one cell's fault must not cost the others
                failures[task.identity] = str(error) if isinstance(error, InputError) else repr(error)
                run.remember(failures=failures)


def _listed(task: Task) -> dict[str, Any]:
    cell = task.cell
    levels = {key: label(value) for key, value in cell.levels.items()}
    changed: Any = next((cell.keys[name] for name in COMMANDS[cell.command].changed if cell.keys.get(name)), [])
    return {
        "identity": task.identity,
        "name": str(cell),
        "case": cell.case,
        "command": cell.command,
        "levels": levels,
        "sides": [label(source) for source in documents.listed(changed)],
        "folder": task.folder if task.needs_folder else None,
    }


@command(RunSpec)
def run(spec: RunSpec) -> "Experiment | Tuning":
    """Run an experiment file. One that is a single study returns what `tune` does.

    A cell that fails is listed in the result's `failures`, and is tried again the next time.
    """
    path, document = read_experiment(spec.experiment)
    if document.get("command", "tune") == "tune" and not document.keys() & {"grid", "cases"}:
        return _call("tune", spec.given_keys())
    description = documents.text(document.get("description", path.stem), f"{path}: description")
    planner = Planner(path)
    for cell in cells_of(path, document):
        planner.add(cell)
    folder = Path(spec.out or Path("runs", path.stem))
    with Run.opened(folder, "experiment", spec.changes(), {"the file's name": path.stem}) as opened:
        opened.remember(description=description, cells=list(map(_listed, planner.tasks)), failures={})
        _work(opened, planner.tasks, spec, folder)
        experiment = Experiment.read(opened, folder)
        opened.write(layout.TABLE, as_csv(experiment.summary.round(6)))
        opened.write(layout.EFFECTS, as_csv(experiment.effects.round(6)))
        write_report(experiment._page(), folder)
    return experiment
