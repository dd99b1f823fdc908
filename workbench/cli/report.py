import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from workbench.cli import options
from workbench.errors import InputError
from workbench.reports.rows import printable

if TYPE_CHECKING:
    from workbench.api.saving import Savable


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("report", help="turn a saved count, comparison or study into one HTML file")
    parser.add_argument("result", metavar="RESULT", help="a folder saved with --out, or a file of `count --csv`")
    parser.add_argument("--out", metavar="FILE", help="the HTML file (default: report.html in the folder)")
    parser.add_argument("--markdown", metavar="FILE", help="also write Markdown; - for standard output")
    parser.add_argument("--csv", metavar="FILE", help="also write the rows as CSV; - for standard output")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from workbench.api.report import load_result, render, report

    targets = {"markdown": arguments.markdown, "csv": arguments.csv}
    piped = [kind for kind, target in targets.items() if target == "-"]
    if len(piped) > 1 or arguments.out == "-":
        raise InputError("only one of --markdown and --csv can write to standard output")
    path = report(arguments.result, arguments.out, **{kind: to for kind, to in targets.items() if to != "-"})
    if piped:
        sys.stdout.write(render(load_result(arguments.result), piped[0]))
    else:
        announce(path, sys.stdout)


def announce(path: Path, stream: TextIO) -> None:
    print(printable(f"The report is {path}"), file=stream)


def add_saving(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", help="save the result in this folder, with its report.html")


def check_saving(arguments: Namespace) -> None:
    from workbench.api.saving import check_folder

    if arguments.out:
        check_folder(Path(arguments.out))


def save(result: "Savable", arguments: Namespace) -> None:
    if arguments.out:
        announce(result.save(arguments.out), sys.stderr)
