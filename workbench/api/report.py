"""`report` and `list_runs`: from saved results, with no new search."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.files import write_whole
from workbench.reports import pictures
from workbench.reports.page import Page, as_html, as_latex, as_markdown
from workbench.results import reporting, saving
from workbench.results.loading import load_result as load_result
from workbench.results.loading import state_of
from workbench.results.result import Result
from workbench.results.runs import Runs
from workbench.rows import as_csv

Source = Result | str | Path | Sequence[str | Path]
WRITERS = {"html": as_html, "markdown": as_markdown, "latex": as_latex}
# Never written over.
KEPT = (*(name for names in reporting.KINDS.values() for name in names), "test.csv", "best.toml", "best-search.toml")


def list_runs(*folders: str | Path) -> Runs:
    """A row for each run below a folder (default: runs), the newest first; or for each of several runs."""
    paths = [Path(it) for it in folders or ["runs"]]
    for path in (it for it in paths if not documents.exists(it)):
        raise InputError(f"{path}: no such file or folder")
    return Runs.of(paths)


def opened(source: Source, out: str | Path | None = None) -> tuple[Result, Page, Path | None]:
    """The result, its page, and where its report goes."""
    if isinstance(source, Result):
        return source, reporting.page_of(source, None), Path(out) if out else None
    first, *others = paths = [Path(it) for it in documents.listed(source) or [""]]
    if others or (documents.exists(first) and first.is_dir() and not reporting.is_run(first)):
        html = Path(out or ("side-by-side.html" if others else first / "index.html"))
        if (runs := replace(list_runs(*paths), _home=html.parent)).frame.empty:
            load_result(first)  # says that it holds nothing
        return runs, runs._page(), html
    result = load_result(first)
    if first.is_dir():
        return result, reporting.page_of(result, first, state_of(result, first)), Path(out or first / reporting.REPORT)
    beside = first.with_name(reporting.REPORT) if first.suffix.lower() == ".gz" else first.with_suffix(".html")
    return result, reporting.page_of(result, None), Path(out or beside)


def render(result: Result, kind: str, table: str | None = None, page: Page | None = None) -> str:
    """As the text of `html`, `markdown`, `latex` or `csv`; or one table, as those or as `text`."""
    if kind == "csv":
        return as_csv(result.frame)
    page = page or reporting.page_of(result, None)
    if table is not None and table not in page.tables:
        raise InputError(f"table: this report has no {table!r}, but {', '.join(page.tables) or 'no table at all'}")
    if table is None or kind == "html":
        return WRITERS[kind](page)
    return getattr(page.tables[table], f"to_{kind}")() + "\n"


def _check_targets(paths: list[Path], source: Source) -> None:
    own = (
        []
        if isinstance(source, Result)
        else [Path(it, name) for it in documents.listed(source) for name in ("", *KEPT)]
    )
    taken = [path.resolve() for path in own]
    for path in paths:
        if path.is_dir() or path.resolve() in taken:
            raise InputError(f"{path}: cannot be written: it is a folder, the result itself, or named twice")
        taken.append(path.resolve())
    for path in paths:
        if any(parent.is_file() or parent in taken[len(own) :] for parent in path.resolve().parents):
            raise InputError(f"{path}: cannot be written: a file is in its path")


def report(
    source: Source,
    out: str | Path | None = None,
    *,
    title: str | None = None,
    notes: str | Sequence[str] | None = None,
    markdown: str | Path | None = None,
    latex: str | Path | None = None,
    table: str | None = None,
    csv: str | Path | None = None,
    figures: str | Path | None = None,
    figure_format: Literal["pdf", "svg", "png"] = "pdf",
) -> Path:
    """Write a result, or a saved one, as one HTML file, and return its path: by default report.html in its folder.

    A folder of runs gets an index.html of them all, and a list of runs gets side-by-side.html.
    `title` and `notes` head it. `markdown`, `latex` and `csv` name further files to write; with `table`, the first
    two hold that table alone. The folder `figures` gets a file for each figure.
    """
    if figure_format not in pictures.FORMATS:
        raise InputError(f"figure_format: {unknown('format', str(figure_format), pictures.FORMATS)}")
    result, page, html = opened(source, out)
    if not html:
        raise InputError("report: a result in memory needs the path of a file to write")
    page = page.headed(**saving.heading(title, notes))
    named = {"html": html, "markdown": markdown, "latex": latex, "csv": csv}
    texts = {kind: Path(path) for kind, path in named.items() if path}
    charts = page.charts if figures else {}
    drawn = {Path(figures or "", f"{name}.{figure_format}"): chart for name, chart in charts.items()}
    _check_targets([*texts.values(), *drawn], source)
    files = {path: render(result, kind, table, page).encode() for kind, path in texts.items()}
    files |= {path: pictures.figure_file(chart.draw, figure_format) for path, chart in drawn.items()}
    for path, content in files.items():
        write_whole(path, content)
    return html
