"""`report` and `load_result`: from a saved result, with no new search."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import chess

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.files import write_whole
from workbench.reports import pictures
from workbench.reports.page import Page, as_html, as_latex, as_markdown
from workbench.results import saving
from workbench.results.comparison import Comparison
from workbench.results.counts import PARTS, POSITION_COLUMNS, Counts, with_parts_typed
from workbench.results.result import Result
from workbench.rows import as_csv, read_csv

if TYPE_CHECKING:
    from workbench.results.tuning import Tuning

KINDS: dict[str, type[Counts | Comparison]] = {"count": Counts, "comparison": Comparison}
WRITERS = {"html": as_html, "markdown": as_markdown, "latex": as_latex}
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
        return saving.load(path, KINDS) if path.suffix.lower() == ".gz" else _load_csv(path)
    if (path / saving.RESULT).exists() and not (path / saving.STUDY).exists():
        return saving.load(path / saving.RESULT, KINDS)
    if (path / saving.STUDY).exists():
        from workbench.results.tuning import Tuning  # late, since it loads Optuna

        return Tuning.read(path)
    raise InputError(f"{path}: holds no saved result: neither {saving.RESULT} nor a study's {saving.STUDY}")


def _beside(source: Result | str | Path) -> Path:
    if isinstance(source, Result):
        raise InputError("report: a result in memory needs the path of a file to write")
    path = Path(source)
    if path.is_dir():
        return path / saving.REPORT
    return path.with_name(saving.REPORT) if path.suffix.lower() == ".gz" else path.with_suffix(".html")


def _page(result: Result, title: str | None, notes: str | Sequence[str] | None) -> Page:
    if (page := result._page()) is None:
        raise InputError("report: expected a count, a comparison, a study or a match")
    return page.headed(**saving.heading(title, notes))


def render(
    result: Result,
    kind: str,
    title: str | None = None,
    notes: str | Sequence[str] | None = None,
    table: str | None = None,
) -> str:
    """A result as the text of `html`, `markdown`, `latex` or `csv`."""
    if kind == "csv":
        return as_csv(result.frame)
    page = _page(result, title, notes)
    if table is not None and table not in page.tables:
        raise InputError(f"table: this report has no {table!r}, but {', '.join(page.tables) or 'no table at all'}")
    if table is None or kind == "html":
        return WRITERS[kind](page)
    return (page.tables[table].to_latex() if kind == "latex" else page.tables[table].to_markdown()) + "\n"


def _check_targets(paths: list[Path], source: Result | str | Path) -> None:
    own = [] if isinstance(source, Result) else [Path(source), *(Path(source, name) for name in KEPT)]
    taken = [path.resolve() for path in own]
    for path in paths:
        if path.is_dir() or path.resolve() in taken:
            raise InputError(f"{path}: cannot be written: it is a folder, the result itself, or named twice")
        taken.append(path.resolve())
    for path in paths:
        if any(parent.is_file() or parent in taken[len(own) :] for parent in path.resolve().parents):
            raise InputError(f"{path}: cannot be written: a file is in its path")


def report(
    source: Result | str | Path,
    out: str | Path | None = None,
    *,
    title: str | None = None,
    notes: str | Sequence[str] | None = None,
    markdown: str | Path | None = None,
    latex: str | Path | None = None,
    table: str | None = None,
    csv: str | Path | None = None,
    figures: str | Path | None = None,
    figure_format: Literal["pdf", "svg"] = "pdf",
) -> Path:
    """Write a result, or a saved one, as one HTML file, and return its path: by default report.html in its folder.

    `title` and `notes` head it. `markdown`, `latex` and `csv` name further files to write; with `table`, the first
    two hold that table alone. The folder `figures` gets a file for each figure.
    """
    if figure_format not in pictures.FORMATS:
        raise InputError(f"figure_format: {unknown('format', str(figure_format), pictures.FORMATS)}")
    result = source if isinstance(source, Result) else load_result(source)
    html = Path(out) if out else _beside(source)
    named = {"html": html, "markdown": markdown, "latex": latex, "csv": csv}
    texts = {kind: Path(path) for kind, path in named.items() if path}
    charts = _page(result, title, notes).charts if figures else {}
    drawn = {Path(figures or "", f"{name}.{figure_format}"): chart for name, chart in charts.items()}
    _check_targets([*texts.values(), *drawn], source)
    files = {path: render(result, kind, title, notes, table).encode() for kind, path in texts.items()}
    files |= {path: pictures.figure_file(chart.draw, figure_format) for path, chart in drawn.items()}
    for path, content in files.items():
        write_whole(path, content)
    return html
