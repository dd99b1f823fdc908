"""From a folder or a file to the result that it holds, finished or not."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import chess

from workbench import documents
from workbench.comparing import saving
from workbench.comparing.comparison import Comparison
from workbench.comparing.counts import PARTS, POSITION_COLUMNS, Counts
from workbench.errors import InputError
from workbench.learning.result import Training
from workbench.matches.page import with_held_out_games
from workbench.matches.result import Match
from workbench.reporting.unfinished import Unfinished
from workbench.reports.page import Page
from workbench.reports.result import Result
from workbench.rows import read_csv, rows_of
from workbench.runs import layout
from workbench.runs.run import Run

if TYPE_CHECKING:
    from workbench.experiments.result import Experiment
    from workbench.tuning.result import Tuning

RESULTS = {"count": layout.RESULT, "comparison": layout.RESULT, "study": layout.SUMMARY, "training": layout.TRAINING}


def _unpack(packed: dict[str, Any], folder: Path) -> Counts | Comparison:
    kinds: dict[str, type[Counts | Comparison]] = {"count": Counts, "comparison": Comparison}
    return kinds[packed["kind"]]._unpack(packed, folder)


def _load_csv(path: Path) -> Counts:
    """The rows that `count --csv` wrote. They lack the profiles and the provenance."""
    kinds = {"depth": "int64", "nodes": "int64", "budget_hit": "bool"} | dict.fromkeys(PARTS, "Int64")
    kinds |= {"score": "Int64", "seconds": "float64", "solved": "boolean"}
    try:
        frame = read_csv(path, (*POSITION_COLUMNS, "orderer", "best_move"), kinds)
        for fen in frame.fen.unique():
            chess.Board(fen)
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(f"{path}: not the CSV of a count (save other results with --out): {error}") from None
    return Counts(rows_of(frame.replace({"first_move_rate": {"": None}})), {}, {})


def load_result(source: str | Path) -> "Counts | Comparison | Tuning | Training | Match | Experiment | Unfinished":
    """The run in a folder, as far as it has come; or a count's CSV file."""
    path = Path(source)
    if not documents.exists(path):
        raise InputError(f"{path}: no such file or folder")
    if path.is_file():
        return saving.load(path, _unpack) if path.suffix.lower() == ".gz" else _load_csv(path)
    run = Run.read(path)
    if run is None:
        raise InputError(f"{path}: holds no saved result: it has no {layout.HEADER}")
    if run.header.spoiled:
        raise InputError(f"{path}: has no result. {run.header.spoiled}")
    kind = run.header.kind
    if kind == "match":
        return Match._read(run, path) or Unfinished.read(path, kind)
    if kind == "experiment":
        from workbench.experiments.result import Experiment  # late, since it loads pandas

        return Experiment.read(run, path)
    if not (path / RESULTS[kind]).exists():
        return Unfinished.read(path, kind)
    if kind == "training":
        return Training._read(path)
    if kind == "study":
        from workbench.tuning.result import Tuning  # late, since it loads Optuna

        return Tuning.read(path)
    return saving.load(path / layout.RESULT, _unpack)


def page_of(result: Result, folder: Path | None = None) -> Page:
    """Given its folder, the page has the run's state, and the games of the matches that check it."""
    page = result._page()
    if page is None:
        raise InputError("report: expected a count, a comparison, a study, a training or a match")
    run = folder and folder.is_dir() and Run.read(folder)
    if not (folder and run):
        return page
    return with_held_out_games(page if run.state == "finished" else page.in_state(run.state), folder)
