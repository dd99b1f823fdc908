from argparse import Namespace

from workbench.cli import options
from workbench.errors import InputError


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("searches", help="list the bundled searches, the rules, or one search's constants")
    parser.add_argument("source", metavar="SEARCH", nargs="?", help="a bundled search's name or a search file")
    parser.add_argument("--rules", action="store_true", help="list the rules")
    parser.add_argument("--out", metavar="FILE", help="save SEARCH as a file of your own to edit")
    options.add_changes(parser)
    options.add_plugin(parser)
    options.add_output(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from workbench.api.resolving import search
    from workbench.api.searches import list_searches

    if not arguments.source and (arguments.out or arguments.set or arguments.drop):
        raise InputError("--out, --set and --drop need a SEARCH")
    found = arguments.source and search(
        arguments.source, set=options.pairs(arguments.set, "--set"), drop=arguments.drop
    )
    if arguments.out:
        found.save(arguments.out)
    else:
        options.show(list_searches(found, rules=arguments.rules), arguments)
