"""From a folder or a file to the result that it holds, finished or not."""

from pathlib import Path
from typing import TYPE_CHECKING

from workbench import documents
from workbench.browsing.unfinished import Unfinished
from workbench.comparing import results
from workbench.comparing.results import Comparison, Counts
from workbench.diagnosing.result import Diagnosis
from workbench.errors import InputError
from workbench.learning.result import Training
from workbench.matches.page import with_held_out_games
from workbench.matches.result import Match
from workbench.reports.page import Page
from workbench.reports.result import Result
from workbench.runs import layout
from workbench.runs.run import Run

if TYPE_CHECKING:
    from workbench.experiments.result import Experiment
    from workbench.tuning.result import Tuning

RESULTS = {
    "count": layout.RESULT,
    "comparison": layout.RESULT,
    "study": layout.SUMMARY,
    "training": layout.TRAINING,
    "diagnosis": layout.DIAGNOSIS,
}


def load_result(
    source: str | Path,
) -> "Counts | Comparison | Tuning | Training | Match | Diagnosis | Experiment | Unfinished":
    """Load the result of a saved run from its folder, without searching again.

    An unfinished run gives its results so far. `source` may also be the CSV file that `count --csv` wrote.
    """
    path = Path(source)
    if not documents.exists(path):
        raise InputError(f"{path}: no such file or folder")
    if path.is_file():
        return results.load(path)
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
    if kind == "diagnosis":
        return Diagnosis._read(path)
    if kind == "study":
        from workbench.tuning.result import Tuning  # late, since it loads Optuna

        return Tuning.read(path)
    return results.load(path / layout.RESULT)


def page_of(result: Result, folder: Path | None = None) -> Page:
    """Given its folder, the page has the run's state, and the games of the matches that check it."""
    page = result._page()
    if page is None:
        raise InputError("report: expected a count, a comparison, a study, a training, a match or a diagnosis")
    run = folder and folder.is_dir() and Run.read(folder)
    if not (folder and run):
        return page
    return with_held_out_games(page if run.state == "finished" else page.in_state(run.state), folder)
