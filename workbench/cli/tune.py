from argparse import Namespace
from pathlib import Path
from typing import Any

from workbench.cli import options
from workbench.documents import exists
from workbench.errors import InputError

OVERRIDES = {
    "trials": ("N", "the number of trials; a higher one extends a study"),
    "budget": ("TIME", "a time such as 90s, 10m or 2h"),
    "patience": ("N", "stop after this many trials with no gain on validation; 0 never stops"),
    "depth": ("N", "one depth, or several such as 4,5 (default: 5)"),
    "objective": ("WHAT", "nodes, time or games (default: games for a search's constants, else nodes)"),
    "sampler": ("NAME", "cma-es (default), tpe, random or coordinate"),
    "reference": ("ORDERER", "show this one beside the start and the winner, on test"),
    "parallel": ("N", "trials to search at once (default: 1, or on a cluster one a thread); it changes no result"),
    "seed": ("N", "of the sampler and the split"),
    "pull": ("X", "how hard to pull toward the starting values (default: 0)"),
    "games": ("N", "to tune with, for the objective games (default: 1500)"),
    "test_games": ("N", "of the match that judges such a study (default: 1000)"),
    "lag": ("N", "the most pairs of such a study at play at once (default: 8)"),
}


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "tune",
        help="tune an orderer or a search, and judge it on positions it never saw",
        epilog="Flags override the experiment's keys. --positions is split into train, validation and test. "
        "After an interruption, the same command goes on.",
    )
    parser.add_argument(
        "experiment", metavar="EXPERIMENT", nargs="?", help="a bundled name, such as quickstart, or a file"
    )
    parser.add_argument("--out", metavar="DIR", help="the study's folder (default: runs/NAME)")
    parser.add_argument("--from", metavar="ORDERER", dest="start", help=f"the start: {options.SIDE}")
    what = "tune these: a name or wildcard, perhaps with a range, as in 'mvv_lva.table.*=[0,60]'; "
    what += "or a file of OpenBench's SPSA lines (default: the orderer's numbers)"
    parser.add_argument("--parameters", metavar="NAME", nargs="+", action="extend", help=what)
    parser.add_argument("--set", metavar="NAME=VALUE", action="append", default=[], help="change the start first")
    options.add_positions(parser, default=None)
    for name, (metavar, what) in OVERRIDES.items():
        parser.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=what)
    options.add_games(parser, "nodes a move in all games (default: 20000)")
    options.add_confirm(parser)
    options.add_search(parser)
    options.add_workers(parser)
    options.add_answer(parser)
    parser.set_defaults(run=run)


def _positions(arguments: Namespace) -> dict[str, Any] | None:
    if arguments.limit is None:
        return arguments.positions
    if not arguments.positions:
        raise InputError("--limit cuts --positions before the split, so it needs them")
    return {"from": arguments.positions, "limit": arguments.limit}


def run(arguments: Namespace) -> int:
    from workbench.api.tune import tune

    words = arguments.parameters or []
    ranges = [word if "=" in word else f"{word}=true" for word in words]
    is_file = len(words) == 1 and exists(Path(words[0])) and Path(words[0]).is_file()
    tuning = tune(
        arguments.experiment,
        out=arguments.out,
        start=arguments.start,
        set=options.pairs(arguments.set, "--set"),
        parameters=Path(words[0]) if is_file else options.pairs(ranges, "--parameters") or None,
        positions=_positions(arguments),
        skip_invalid=arguments.skip_invalid or None,
        search=options.search(arguments),
        confirm=options.confirm(arguments) or None,
        **{name: getattr(arguments, name) for name in (*OVERRIDES, *options.GAMES, "repo", "build")},
        **options.workers(arguments),
    )
    options.show(tuning, arguments)
    return options.status(tuning.decision, arguments)
