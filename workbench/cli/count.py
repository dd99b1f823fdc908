from argparse import Namespace

from workbench.cli import options, report


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("count", help="count the nodes of one orderer or several")
    parser.add_argument("orderer", metavar="ORDERER", nargs="+", help=options.SIDE)
    options.add_positions(parser)
    options.add_depth(parser)
    options.add_search(parser)
    options.add_changes(parser)
    options.add_workers(parser)
    options.add_answer(parser, decides=False)
    report.add_saving(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from workbench.api.count import count

    report.check_saving(arguments)
    counts = count(
        [options.changed(orderer, arguments) for orderer in arguments.orderer],
        depth=arguments.depth,
        nodes=arguments.nodes,
        search=options.search(arguments),
        **options.positions(arguments),
        **options.workers(arguments),
    )
    try:
        options.show(counts, arguments)
    finally:  # a closed pipe must not cost the result
        report.save(counts, arguments)
