from argparse import Namespace

from workbench.cli import options


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "match",
        help="play two orderers or engines against each other",
        epilog="The Elo is A's, and --set and --drop change A.",
    )
    parser.add_argument("a", metavar="A", help=options.SIDE)
    parser.add_argument("b", metavar="B", help="its opponent")
    options.add_games(parser, "nodes a move (default: 20000); several, as in 5000,20000, play a ladder")
    what = "with --nodes: measure both sides' speeds, and give the slower one fewer nodes"
    parser.add_argument("--equal-time", action="store_true", help=what)
    parser.add_argument("--odds", metavar="SHARE", help="with --nodes: give A this share of B's nodes")
    what = "play at most so many (default: 200; with --sprt or --minutes, no limit)"
    parser.add_argument("--games", metavar="N", type=int, help=what)
    what = "stop once a gain of ELO0 or of ELO1 is accepted; ,ALPHA,BETA may follow (default: 0.05 each), "
    what += "and then ,normalized for the Elo of fastchess and fishtest (default: logistic)"
    parser.add_argument("--sprt", metavar="ELO0,ELO1", help=what)
    parser.add_argument("--minutes", metavar="N", help="stop after so long")
    what = "end a game once both sides see this lead; 0 plays it out (default: 800)"
    parser.add_argument("--adjudicate", metavar="CP", default=800, help=what)
    parser.add_argument("--out", metavar="DIR", help="keep the games and their report.html here, and resume from them")
    options.add_positions(parser)
    options.add_search(parser)
    options.add_changes(parser)
    options.add_workers(parser, caches=False)
    options.add_answer(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    from workbench.api.match import match

    names = (*options.GAMES, "equal_time", "odds", "games", "sprt", "minutes", "adjudicate", "out", "jobs", "scheduler")
    played = match(
        options.changed(arguments.a, arguments),
        arguments.b,
        search=options.search(arguments),
        **{name: getattr(arguments, name) for name in names},
        **options.positions(arguments),
    )
    options.show(played, arguments)
    return options.status(played.decision, arguments)
