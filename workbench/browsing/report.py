"""`report`: a result, or many runs, as files to post."""

import sys
from dataclasses import replace
from pathlib import Path

from workbench import documents
from workbench.browsing.index import list_runs
from workbench.browsing.loading import load_result, page_of
from workbench.browsing.spec import ReportSpec
from workbench.errors import InputError
from workbench.reports import pictures
from workbench.reports.page import Page
from workbench.reports.posting import for_posting
from workbench.reports.result import Result
from workbench.reports.writers import as_html, as_latex, as_markdown
from workbench.rows import as_csv
from workbench.runs import layout
from workbench.runs.cards import write_report
from workbench.runs.outputs import Output
from workbench.runs.run import read_header
from workbench.specs.spec import command

WRITERS = {"html": as_html, "markdown": as_markdown, "latex": as_latex}


def opened(spec: ReportSpec) -> tuple[Result, Page, Path]:
    """The result, its page, and where its report goes."""
    if isinstance(spec.source, Result):
        if not spec.out:
            raise InputError("report: a result in memory needs the path of a file to write; pass it as `out`")
        return spec.source, page_of(spec.source), Path(spec.out)
    first, *others = paths = [Path(source) for source in documents.listed(spec.source) or [""]]
    is_folder = documents.exists(first) and first.is_dir()
    if others or (is_folder and not read_header(first)):
        html = Path(spec.out or ("side-by-side.html" if others else first / "index.html"))
        runs = replace(list_runs(*paths), _home=html.parent)
        if runs.frame.empty:
            load_result(first)  # says that it holds nothing
        return runs, runs._page(), html
    result = load_result(first)
    beside = first.with_name(layout.REPORT) if first.suffix.lower() == ".gz" else first.with_suffix(".html")
    return result, page_of(result, first), Path(spec.out or (first / layout.REPORT if is_folder else beside))


def render(result: Result, kind: str, table: str | None = None, page: Page | None = None) -> str:
    """As the text of `html`, `markdown`, `latex` or `csv`; or one table, as those or as `text`."""
    if kind == "csv":
        return as_csv(result.frame)
    page = page or page_of(result)
    if table is not None and table not in page.tables:
        raise InputError(f"table: this report has no {table!r}; it has {', '.join(page.tables) or 'no table at all'}")
    if table is None or kind == "html":
        return WRITERS[kind](page)
    shown = for_posting(page.tables[table])
    if page.remark:
        shown = replace(shown, caption=f"{shown.caption} {page.remark}".strip())
    return getattr(shown, f"to_{kind}")() + "\n"


def _own_run(spec: ReportSpec, html: Path) -> Path | None:
    """The run's folder, if `html` is the report of the very run that is reported."""
    sources = [] if isinstance(spec.source, Result) else documents.listed(spec.source)
    if len(sources) != 1 or html.name != layout.REPORT or not read_header(html.parent):
        return None
    own_paths = (html.parent.resolve(), html.with_name(layout.RESULT).resolve())
    return html.parent if Path(sources[0]).resolve() in own_paths else None


def _check_apart(outputs: list[Output]) -> None:
    paths = [output.path.resolve() for output in outputs]
    for output, path in zip(outputs, paths, strict=True):
        if paths.count(path) > 1 or set(paths) & set(path.parents):
            cause = "it is named twice, or a file is in its path, where a folder is needed"
            raise InputError(f"{output.path}: cannot be written: {cause}")


@command(ReportSpec)
def report(spec: ReportSpec) -> Path:
    """Write the report of a result as one HTML file, and return the file's path.

    `source` is a result object or the folder of a saved run. A result object also needs `out`, the file to write. Given
    a folder of runs, this writes an `index.html` of them all. Given a list of runs, it writes `side-by-side.html`.
    """
    result, page, html = opened(spec)
    page = page.headed(spec.title, spec.notes)
    own_run = _own_run(spec, html)
    targets = {"html": None if own_run else html, "markdown": spec.markdown, "latex": spec.latex, "csv": spec.csv}
    texts = {kind: render(result, kind, spec.table, page) for kind, target in targets.items() if target}
    files = {
        Output(Path(str(targets[kind])), f"report --{kind}"): text.encode()
        for kind, text in texts.items()
        if targets[kind] != "-"
    }
    for name, chart in page.charts.items() if spec.figures else ():
        path = Path(spec.figures or "", f"{name}.{spec.figure_format}")
        files[Output(path, "report --figures")] = pictures.figure_file(chart.draw, spec.figure_format)
    if spec.table:
        render(result, "text", spec.table, page)  # this refuses an unknown table
    _check_apart([*files, *([Output(html, "")] if own_run else [])])
    for output, content in files.items():
        output.check(content)

    for output, content in files.items():
        output.write(content)
    if own_run:
        write_report(page, own_run, with_card=False)
    sys.stdout.writelines(text for kind, text in texts.items() if targets[kind] == "-")
    return html
