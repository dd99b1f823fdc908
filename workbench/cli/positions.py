from argparse import ArgumentParser, Namespace
from typing import Any

from workbench.cli import options
from workbench.errors import InputError


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("positions", help="check position files, or build sets from games")
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    _add_check(actions.add_parser("check", help="show what is read: counts, phases, duplicates and overlaps"))
    _add_build(actions.add_parser("build", help="draw train, validation and test sets from PGN or EPD"))
    for action in actions.choices.values():
        what = "a bundled set, a file, a folder, a FEN, or - for standard input"
        action.add_argument("sources", metavar="FILE", nargs="+", help=what)
        action.add_argument("--skip-invalid", action="store_true", help="go on without what is refused")
        options.add_output(action)
        action.set_defaults(flags=list(action._option_string_actions))


def _add_check(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", metavar="N", type=int, help="read only the first N positions of each FILE")
    parser.set_defaults(run=check)


def _add_build(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="DIR", required=True, help="the folder for the sets and their manifest")
    add("--sets", metavar="NAME=SIZE,...", help="the sets to draw (default: train=4000,validation=2000,test=2000)")
    add("--seed", metavar="N", type=int, default=0, help="the same seed draws the same sets (default: 0)")
    add("--per-game", metavar="N", type=int, default=1, help="positions from one game, at most (default: 1)")
    add("--consecutive", action="store_true", help="take one side's turns in a row, and keep them in playing order")
    add("--eco", metavar="CODES", action="extend", type=_items, default=[], help="such as A30,B8,C60-C99")
    add("--phase", metavar="PHASES", action="extend", type=_items, default=[], help="opening, middlegame, endgame")
    add("--min-ply", metavar="N", type=int, help="plies played, at least (default: 20 in whole games, else 0)")
    add("--max-ply", metavar="N", type=int, help="plies played, at most")
    add("--min-rating", metavar="N", type=int, help="of both players")
    add("--exclude", metavar="P", nargs="+", action="extend", default=[], help="leave out these, and their games")
    add("--overwrite", action="store_true", help="replace sets that exist")
    parser.set_defaults(run=build)


def _items(text: str) -> list[str]:
    return text.split(",")


def _sets(text: str) -> dict[str, Any]:
    sets = options.pairs(_items(text), "--sets")
    if len(sets) < len(_items(text)):
        raise InputError(f"--sets {text}: a name is given twice")
    return sets


def check(arguments: Namespace) -> None:
    from workbench.api.positions import check_positions

    checked = check_positions(*arguments.sources, limit=arguments.limit, skip_invalid=arguments.skip_invalid)
    options.show(checked, arguments)


def build(arguments: Namespace) -> None:
    from workbench.api.positions import build_positions

    built = build_positions(
        *arguments.sources,
        out=arguments.out,
        sets=None if arguments.sets is None else _sets(arguments.sets),
        seed=arguments.seed,
        per_game=arguments.per_game,
        consecutive=arguments.consecutive,
        eco=arguments.eco,
        phases=arguments.phase,
        min_ply=arguments.min_ply,
        max_ply=arguments.max_ply,
        min_rating=arguments.min_rating,
        exclude=arguments.exclude,
        skip_invalid=arguments.skip_invalid,
        overwrite=arguments.overwrite,
    )
    options.show(built, arguments)
