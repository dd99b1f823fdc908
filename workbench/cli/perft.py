from argparse import Namespace

from workbench.cli import options


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("perft", help="count the leaves of the full move tree")
    options.add_positions(parser, default="startpos")
    options.add_depth(parser, or_nodes=False)
    options.add_workers(parser)
    options.add_output(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from workbench.api.perft import perft

    workers = {"jobs": arguments.jobs, "scheduler": arguments.scheduler}
    options.show(perft(depth=arguments.depth, **options.positions(arguments), **workers), arguments)
