from argparse import Namespace

from workbench.cli import options, report


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "compare",
        help="compare orderers with a baseline",
        epilog="--set and --drop change each OTHER. Without one, they change a copy of BASELINE.",
    )
    parser.add_argument("baseline", metavar="BASELINE", help=options.SIDE)
    parser.add_argument("others", metavar="OTHER", nargs="*", help="what to hold against it")
    options.add_positions(parser)
    options.add_depth(parser)
    options.add_search(parser)
    options.add_changes(parser)
    parser.add_argument("--ablate", action="store_true", help="also measure BASELINE without each rule and term")
    what = "also run the oracle, on the first N positions (default: 20)"
    parser.add_argument("--oracle", metavar="N", type=int, nargs="?", const=20, default=0, help=what)
    parser.add_argument("--audit", action="store_true", help="also count the refutations that pruning hid")
    options.add_confirm(parser)
    parser.add_argument("--minutes", metavar="N", help="confirm, and stop the games after so long")
    options.add_workers(parser)
    options.add_answer(parser)
    report.add_saving(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> int:
    from workbench.api.compare import compare

    report.check_saving(arguments)
    others = arguments.others or ([arguments.baseline] if arguments.set or arguments.drop else [])
    comparison = compare(
        arguments.baseline,
        *(options.changed(other, arguments) for other in others),
        depth=arguments.depth,
        nodes=arguments.nodes,
        search=options.search(arguments),
        ablate=arguments.ablate,
        oracle=arguments.oracle,
        audit=arguments.audit,
        confirm=options.confirm(arguments),
        keep_games=arguments.out,
        **options.positions(arguments),
        **options.workers(arguments),
    )
    try:
        options.show(comparison, arguments)
    finally:  # a closed pipe must not cost the result
        report.save(comparison, arguments)
    return options.status(comparison.decision, arguments)
