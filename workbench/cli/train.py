from argparse import Namespace

from workbench.cli import options

NUMBERS = {
    "validation_limit": "use only the first N validation positions (default: 200)",
    "depth": "of the searches that are sampled (default: 5)",
    "rounds": "of sampling and fitting, each on its share of the positions (default: 2)",
    "epochs": "at most (default: 30; 200 for a MoveMap)",
    "units": "in a network's hidden layer (default: 32)",
    "density": "how thickly a search is sampled (default: 100)",
    "seed": "of the samples and the fit (default: 0)",
}


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("train", help="learn a rule from the search's own tree")
    parser.add_argument(
        "orderer",
        metavar="ORDERER",
        nargs="?",
        default="modern",
        help=f"the start: {options.ORDERER} (default: modern)",
    )
    what = "gets best.toml; the same command goes on there (default: runs/train, or the next that is free)"
    parser.add_argument("--out", metavar="DIR", default=True, help=what)
    parser.add_argument("--rule", metavar="NAME", help="the rule to learn, or horizon.NAME (default: the last)")
    parser.add_argument("--terms", metavar="A,B", help="the terms to make it of (default: those it has)")
    parser.add_argument("--model", default="linear", help="linear (the default), network, patterns or movemap")
    parser.add_argument("--label", default="cheapest", help="what to put first: cheapest (default), best or refutation")
    options.add_positions(parser, default="train")
    parser.add_argument("--validation", metavar="P", default="validation", help="stops training and picks the round")
    for name, what in NUMBERS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", metavar="N", type=int, help=what)
    options.add_search(parser)
    options.add_changes(parser)
    options.add_workers(parser, caches=False)
    options.add_answer(parser, decides=False)
    parser.set_defaults(run=run, limit=1000)


def run(arguments: Namespace) -> None:
    from workbench.api.train import train

    training = train(
        options.changed(arguments.orderer, arguments),
        terms=arguments.terms and arguments.terms.replace(",", " ").split(),
        search=options.search(arguments),
        **options.positions(arguments),
        **{
            name: getattr(arguments, name)
            for name in ("out", "rule", "model", "label", "validation", "jobs", "scheduler")
        },
        **{name: getattr(arguments, name) for name in NUMBERS if getattr(arguments, name) is not None},
    )
    options.show(training, arguments)
