import io
import sys
from argparse import Namespace

from workbench.cli import options


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("uci", help="play with an orderer, as a UCI engine")
    what = f"{options.ORDERER} (default: classical)"
    parser.add_argument("orderer", metavar="ORDERER", nargs="?", default="classical", help=what)
    what = "print a node count and the speed, and exit"
    parser.add_argument("bench", metavar="bench", nargs="?", choices=["bench"], help=what)
    options.add_search(parser)
    options.add_changes(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from workbench.api.uci import engine

    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    if arguments.orderer == "bench" and not arguments.bench:
        arguments.orderer, arguments.bench = "classical", "bench"
    server = engine(options.changed(arguments.orderer, arguments), search=options.search(arguments))
    server.serve(["bench"] if arguments.bench else None)
