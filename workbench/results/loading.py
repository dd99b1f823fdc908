"""From a folder or a file to the result that it holds, finished or not."""

from pathlib import Path
from typing import TYPE_CHECKING

import chess

from workbench import documents
from workbench.errors import InputError
from workbench.results import reporting, saving
from workbench.results.comparison import Comparison
from workbench.results.counts import PARTS, POSITION_COLUMNS, Counts, with_parts_typed
from workbench.results.match import Match
from workbench.results.result import Result
from workbench.results.unfinished import Unfinished
from workbench.rows import read_csv

if TYPE_CHECKING:
    from workbench.results.training import Training
    from workbench.results.tuning import Tuning

KINDS: dict[str, type[Counts | Comparison]] = {"count": Counts, "comparison": Comparison}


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
    return Counts(with_parts_typed(frame), {}, {})


def load_result(source: str | Path) -> "Counts | Comparison | Tuning | Training | Match | Unfinished":
    """The count, comparison, study, training or match in a folder, as far as it has come; or a count's CSV file."""
    path = Path(source)
    if not documents.exists(path):
        raise InputError(f"{path}: no such file or folder")
    if path.is_file():
        return saving.load(path, KINDS) if path.suffix.lower() == ".gz" else _load_csv(path)
    if not (kind := reporting.kind_of(path)):
        if any(path.glob(reporting.OWN_MATCHES)):  # the second release kept a comparison's games before its counts
            return Unfinished.read(path, "comparison")
        raise InputError(f"{path}: holds no saved result: neither {saving.RESULT} nor a study's {saving.STUDY}")
    if kind == "match":
        return Match._read(path) or Unfinished.read(path, kind)
    if not (path / reporting.KINDS[kind][0]).exists():
        return Unfinished.read(path, kind)
    if kind == "result":
        return saving.load(path / saving.RESULT, KINDS)
    if kind == "training":
        from workbench.results.training import Training

        return Training._read(path)
    from workbench.results.tuning import Tuning  # late, since it loads Optuna

    return Tuning.read(path)


def state_of(result: Result, folder: Path) -> str:
    """running, stopped or finished."""
    if reporting.is_running(folder):
        return "running"
    if card := reporting.read_card(folder):
        return card["state"]
    is_short = isinstance(result, Match) and result._scores[-1].is_stopped
    return "stopped" if is_short or isinstance(result, Unfinished) else "finished"
