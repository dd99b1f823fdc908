from argparse import Namespace

from workbench.cli import options


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("explain", help="show a position's moves in order, with each one's rule and terms")
    parser.add_argument("orderer", metavar="ORDERER", help=options.ORDERER)
    parser.add_argument("fen", metavar="FEN", nargs="+", help="a FEN or startpos, perhaps followed by: moves e2e4 ...")
    parser.add_argument("--depth", metavar="N", help="search first, and show the nodes spent under each move")
    what = "show the node after these moves, or with none the root: each move's fate in the last iteration"
    parser.add_argument("--line", metavar="MOVE", nargs="*", help=what)
    parser.add_argument("--visit", metavar="N", help="which of the visits to that node (default: the last)")
    parser.add_argument("--against", metavar="ORDERER", help="show where this orderer parts from the first")
    options.add_search(parser)
    options.add_changes(parser)
    options.add_output(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from workbench.api.explain import explain

    orderer, fen = options.changed(arguments.orderer, arguments), " ".join(arguments.fen)
    given = {name: getattr(arguments, name) for name in ("depth", "against", "line", "visit")}
    options.show(explain(orderer, fen, search=options.search(arguments), **given), arguments)
