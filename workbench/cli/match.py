from argparse import Namespace

from workbench.cli import options


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "match", help="play two orderers against each other", epilog="The Elo is A's, and --set and --drop change A."
    )
    parser.add_argument("a", metavar="A", help=f"{options.ORDERER}, uci:COMMAND or git:REVISION")
    parser.add_argument("b", metavar="B")
    parser.add_argument("--nodes", metavar="N", help="nodes a move (default: 10000)")
    parser.add_argument("--movetime", metavar="MS", help="milliseconds a move, in place of --nodes")
    parser.add_argument(
        "--tc", metavar="S+INC", help="a clock in place of --nodes: seconds a game and a move, as in 2+0.02"
    )
    what = "play at most so many (default: 200; with --sprt or --minutes, two for each opening)"
    parser.add_argument("--games", metavar="N", type=int, help=what)
    what = "stop once a gain of ELO0 or of ELO1 is accepted; ,ALPHA,BETA may follow (default: 0.05 each), "
    what += "and then ,normalized for the Elo of fastchess and fishtest (default: logistic)"
    parser.add_argument("--sprt", metavar="ELO0,ELO1", help=what)
    parser.add_argument("--minutes", metavar="N", help="stop after so long")
    what = "end a game once both sides see this lead; 0 plays it out (default: 800)"
    parser.add_argument("--adjudicate", metavar="CP", default=800, help=what)
    parser.add_argument("--out", metavar="DIR", help="keep games.pgn here, and resume from it")
    options.add_positions(parser)
    options.add_search(parser)
    options.add_changes(parser)
    parser.add_argument("--jobs", metavar="N", type=int, help="games at a time (default: all cores)")
    options.add_answer(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    from workbench.api.match import match

    names = ("nodes", "movetime", "tc", "games", "sprt", "minutes", "adjudicate", "out", "jobs")
    played = match(
        options.changed(arguments.a, arguments),
        arguments.b,
        search=options.search(arguments),
        **{name: getattr(arguments, name) for name in names},
        **options.positions(arguments),
    )
    options.show(played, arguments)
    return options.status(played.decision, arguments)
