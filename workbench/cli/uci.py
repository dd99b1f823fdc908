import io
import sys
from argparse import Namespace
from typing import Any

from workbench.cli import options


def add_parser(commands: Any) -> None:
    parser = commands.add_parser("uci", help="play with an orderer, as a UCI engine")
    what = f"{options.ORDERER} (default: classical)"
    parser.add_argument("orderer", metavar="ORDERER", nargs="?", default="classical", help=what)
    options.add_search(parser)
    options.add_changes(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from workbench.api.uci import engine

    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    engine(options.changed(arguments.orderer, arguments), search=options.search(arguments)).serve()
