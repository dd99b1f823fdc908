import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from workbench.cli import options
from workbench.errors import InputError
from workbench.rows import printable

if TYPE_CHECKING:
    from workbench.results.saving import Savable


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("report", help="write a saved run, or an index of many, as one HTML file")
    parser.add_argument(
        "result", metavar="RUN", nargs="+", help="a run's folder, a folder of runs, or several runs to set side by side"
    )
    parser.add_argument("--out", metavar="FILE", help="the HTML file (default: report.html in the folder)")
    parser.add_argument("--markdown", metavar="FILE", help="also write Markdown; - for standard output")
    parser.add_argument("--latex", metavar="FILE", help="also write the tables as LaTeX; - for standard output")
    parser.add_argument(
        "--table",
        metavar="NAME",
        help="print this table, such as nodes, as plain text; or keep --markdown and --latex to it",
    )
    parser.add_argument("--csv", metavar="FILE", help="also write the rows as CSV; - for standard output")
    parser.add_argument("--figures", metavar="DIR", help="also write each figure to a file in this folder")
    parser.add_argument("--figure-format", choices=("pdf", "svg", "png"), help="of those files (default: pdf)")
    _add_heading(parser)
    parser.set_defaults(run=run)


def _add_heading(parser: ArgumentParser) -> None:
    parser.add_argument("--title", metavar="TEXT", help="the report's title")
    parser.add_argument("--notes", metavar="TEXT", action="append", help="a paragraph under its verdict; may repeat")


def run(arguments: Namespace) -> None:
    from workbench.api.report import opened, render, report

    targets = {"markdown": arguments.markdown, "latex": arguments.latex, "csv": arguments.csv}
    piped = [kind for kind, target in targets.items() if target == "-"]
    if len(piped) > 1 or "-" in (arguments.out, arguments.figures):
        raise InputError("only one of --markdown, --latex and --csv can write to standard output")
    if arguments.table and not (arguments.markdown or arguments.latex or piped):
        piped = ["text"]
    if arguments.figure_format and not arguments.figures:
        raise InputError("--figure-format needs --figures")
    wording = {"title": arguments.title, "notes": arguments.notes, "table": arguments.table}
    files = {kind: target for kind, target in targets.items() if target != "-"}
    drawing = {"figures": arguments.figures, "figure_format": arguments.figure_format or "pdf"}
    path = report(arguments.result, arguments.out, **wording, **files, **drawing)
    if piped:
        result, page, _ = opened(arguments.result)
        sys.stdout.write(render(result, piped[0], arguments.table, page.headed(arguments.title, arguments.notes)))
    else:
        announce(path, sys.stdout)


def announce(path: Path, stream: TextIO) -> None:
    print(printable(f"The report is {path}"), file=stream)


def add_saving(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", help="save the result in this folder, with its report.html")
    _add_heading(parser)


def check_saving(arguments: Namespace) -> None:
    from workbench.results.saving import check_folder

    if arguments.out:
        check_folder(Path(arguments.out))
    elif arguments.title or arguments.notes:
        raise InputError("--title and --notes are for the report, which needs --out")


def save(result: "Savable", arguments: Namespace) -> None:
    if arguments.out:
        announce(result.save(arguments.out, title=arguments.title, notes=arguments.notes), sys.stderr)
