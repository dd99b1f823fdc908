"""`report` and `load_result`: from a saved result, with no new search."""

from pathlib import Path
from typing import TYPE_CHECKING

import chess

from workbench import documents
from workbench.api import saving
from workbench.api.comparison import Comparison
from workbench.api.count import PARTS, POSITION_COLUMNS, Counts, with_parts_typed
from workbench.api.result import Result
from workbench.errors import InputError
from workbench.files import write_whole
from workbench.reports.page import as_html, as_markdown
from workbench.reports.rows import as_csv, read_csv

if TYPE_CHECKING:
    from workbench.api.tune import Tuning

KINDS: dict[str, type[Counts | Comparison]] = {"count": Counts, "comparison": Comparison}
# Never written over.
KEPT = (saving.RESULT, saving.STUDY, "test.csv", "best.toml", "best-search.toml", "study.log", "spsa.jsonl")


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


def load_result(source: str | Path) -> "Counts | Comparison | Tuning":
    """The count, comparison or study that was saved in a folder, or the rows of `count --csv`."""
    path = Path(source)
    if not documents.exists(path):
        raise InputError(f"{path}: no such file or folder")
    if path.is_file():
        return saving.load(path, KINDS) if path.suffix == ".gz" else _load_csv(path)
    if (path / saving.RESULT).exists() and not (path / saving.STUDY).exists():
        return saving.load(path / saving.RESULT, KINDS)
    if (path / saving.STUDY).exists():
        from workbench.api.tune import Tuning  # late, since it loads Optuna

        return Tuning.read(path)
    raise InputError(f"{path}: holds no saved result: neither {saving.RESULT} nor a study's {saving.STUDY}")


def _beside(source: Result | str | Path) -> Path:
    if isinstance(source, Result):
        raise InputError("report: a result in memory needs the path of a file to write")
    path = Path(source)
    if path.is_dir():
        return path / saving.REPORT
    return path.with_name(saving.REPORT) if path.suffix == ".gz" else path.with_suffix(".html")


def render(result: Result, kind: str) -> str:
    """A result as the text of `html`, `markdown` or `csv`."""
    if kind == "csv":
        return as_csv(result.frame)
    if (page := result._page()) is None:
        raise InputError("report: expected a count, a comparison or a study")
    return as_html(page) if kind == "html" else as_markdown(page)


def report(
    source: Result | str | Path,
    out: str | Path | None = None,
    *,
    markdown: str | Path | None = None,
    csv: str | Path | None = None,
) -> Path:
    """Write a result, or a saved one, as one HTML file, and return its path: by default report.html in its folder.

    `markdown` and `csv` name further files to write.
    """
    result = source if isinstance(source, Result) else load_result(source)
    html = Path(out) if out else _beside(source)
    targets = {kind: Path(path) for kind, path in {"html": html, "markdown": markdown, "csv": csv}.items() if path}
    taken = (
        [] if isinstance(source, Result) else [Path(source).resolve(), *(Path(source, name).resolve() for name in KEPT)]
    )
    for path in targets.values():
        if path.is_dir() or path.resolve() in taken:
            raise InputError(f"{path}: cannot be written: it is a folder, the result itself, or named twice")
        taken.append(path.resolve())
    for path, text in [(path, render(result, kind)) for kind, path in targets.items()]:
        write_whole(path, text)
    return html
