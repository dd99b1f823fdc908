from argparse import Namespace

from workbench.cli import options


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("orderers", help="list the presets, the terms, or one orderer's parameters")
    parser.add_argument("orderer", metavar="ORDERER", nargs="?", help=options.ORDERER)
    parser.add_argument("--terms", action="store_true", help="list the terms")
    parser.add_argument("--out", metavar="FILE", help="save ORDERER as a file of your own to edit")
    options.add_changes(parser)
    options.add_plugin(parser)
    options.add_output(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from workbench.api.orderers import list_orderers, list_terms
    from workbench.api.resolving import orderer
    from workbench.errors import InputError

    if not arguments.orderer and (arguments.out or arguments.set or arguments.drop):
        raise InputError("--out, --set and --drop need an ORDERER")
    source = options.changed(arguments.orderer, arguments) if arguments.orderer else None
    if source and arguments.out:
        orderer(source).save(arguments.out)
    else:
        options.show(list_terms() if arguments.terms else list_orderers(source), arguments)
