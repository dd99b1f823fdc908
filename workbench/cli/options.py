"""The flags that several commands share, and the writing of rows."""

import sys
import tomllib
from argparse import ArgumentParser, Namespace, _SubParsersAction
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from workbench.errors import InputError, warn
from workbench.files import write_whole
from workbench.rows import as_csv, as_json, printable

if TYPE_CHECKING:
    from workbench.judging.decision import Decision
    from workbench.results.result import Result

Commands: TypeAlias = "_SubParsersAction[Any]"

WORSE = 1  # the exit status
GAMES = ("nodes", "movetime", "tc", "time_margin", "draw")  # what `add_games` adds
ORDERER = "a preset's name or an orderer file"
SIDE = "a preset's name, an orderer file, uci:COMMAND or git:REVISION"


def add_positions(parser: ArgumentParser, default: str | None = "validation") -> None:
    shown = f" (default: {default})" if default else ""
    what = f"a bundled set, files, a folder, a FEN, or - for standard input{shown}"
    parser.add_argument("--positions", metavar="P", nargs="+", action="extend", help=what)
    parser.add_argument("--limit", metavar="N", type=int, help="use only the first N positions")
    parser.add_argument("--skip-invalid", action="store_true", help="go on without the positions that are refused")
    parser.set_defaults(default_positions=default)


def positions(arguments: Namespace) -> dict[str, Any]:
    given = arguments.positions or [arguments.default_positions]
    return {
        "positions": given if len(given) > 1 else given[0],
        "limit": arguments.limit,
        "skip_invalid": arguments.skip_invalid,
    }


def add_depth(parser: ArgumentParser, or_nodes: bool = True) -> None:
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--depth", metavar="N", default="5", help="one depth, or several such as 4,5,6 (default: 5)")
    if or_nodes:
        size.add_argument("--nodes", metavar="N", help="search each position to so many nodes, in place of --depth")


def add_plugin(parser: ArgumentParser) -> None:
    what = "run this Python file for the terms, rules and evaluations in it"
    parser.add_argument("--plugin", metavar="FILE", action="append", default=[], help=what)


def add_search(parser: ArgumentParser) -> None:
    what = "a bundled search (engine, engine-2026), a search file, or a setting such as table_bits=16"
    parser.add_argument("--search", metavar="NAME|KEY=VALUE", action="append", default=[], help=what)
    add_plugin(parser)


def search(arguments: Namespace) -> dict[str, Any]:
    """As a search file would have it."""
    named = [word.strip() for word in arguments.search if "=" not in word]
    if len(named) > 1:
        raise InputError(
            f"--search: {named[0]} and {named[1]} are two searches; --set search={named[1]} changes one side"
        )
    settings = pairs([word for word in arguments.search if "=" in word], "--search")
    return {"extends": named[0]} | settings if named else settings


def add_changes(parser: ArgumentParser) -> None:
    what = "change a parameter; `workbench orderers ORDERER` lists them"
    parser.add_argument("--set", metavar="NAME=VALUE", action="append", default=[], help=what)
    parser.add_argument(
        "--drop", metavar="NAME", action="append", default=[], help="drop rule.NAME, term.NAME or search.RULE"
    )


def changed(source: str, arguments: Namespace) -> Any:
    """The orderer that the user named, with `--set` and `--drop` applied."""
    from workbench.api.resolving import variant

    return variant(source, pairs(arguments.set, "--set"), arguments.drop)


def add_games(parser: ArgumentParser, nodes: str) -> None:
    parser.add_argument("--nodes", metavar="N", help=nodes)
    parser.add_argument("--movetime", metavar="MS", help="milliseconds a move, in place of --nodes")
    parser.add_argument("--tc", metavar="CLOCK", help="a clock in place of --nodes, as in 2+0.02, 1:30+1 or 40/60+0.6")
    parser.add_argument("--time-margin", metavar="MS", help="by which a side may overstep its clock (default: 0)")
    what = "after move N, draw once both sides have seen at most CP for COUNT moves, as in 40,8,10"
    parser.add_argument("--draw", metavar="N,COUNT,CP", help=what)


def add_confirm(parser: ArgumentParser) -> None:
    parser.add_argument("--confirm", action="store_true", help="end with an SPRT on held-out openings")
    what = "the same, on other terms: games (the most), sprt (default: 0,10), nodes, equal_time, tc and so on"
    parser.add_argument("--confirm-with", metavar="KEY=VALUE", action="append", default=[], help=what)


def confirm(arguments: Namespace) -> dict[str, Any] | bool:
    minutes = {"minutes": arguments.minutes} if getattr(arguments, "minutes", None) else {}
    return minutes | pairs(arguments.confirm_with, "--confirm-with") or bool(arguments.confirm)


def add_workers(parser: ArgumentParser, caches: bool = True) -> None:
    parser.add_argument("--jobs", metavar="N", type=int, help="searches or games at a time (default: all cores)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    if caches:
        parser.add_argument("--no-cache", action="store_true", help="search again, and so time every position")


def workers(arguments: Namespace) -> dict[str, Any]:
    return {"jobs": arguments.jobs, "scheduler": arguments.scheduler, "cache": not arguments.no_cache}


def pairs(given: list[str], flag: str) -> dict[str, Any]:
    """KEY=VALUE words. A value in brackets is a TOML list; any other stays text, for its reader to check."""
    found: dict[str, Any] = {}
    for word in given:
        key, equals, value = (part.strip() for part in word.partition("="))
        if not key or not equals:
            raise InputError(f"{flag} {word}: expected NAME=VALUE")
        try:
            found[key] = tomllib.loads(f"value = {value}")["value"] if value.startswith("[") else value
        except tomllib.TOMLDecodeError:
            raise InputError(f"{flag} {key}: {value!r} is not a list such as [1, 2]") from None
    return found


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("--csv", metavar="FILE", help="write the rows as CSV; - for standard output")
    parser.add_argument("--json", metavar="FILE", help="write the rows as JSON; - for standard output")


def add_answer(parser: ArgumentParser, decides: bool = True) -> None:
    parser.add_argument("--details", action="store_true", help="print every table, and not just the answer")
    if decides:
        parser.add_argument(
            "--fail-if-worse", action="store_true", help="exit with status 1 if it is shown to be worse"
        )
    add_output(parser)


def status(decision: "Decision", arguments: Namespace) -> int:
    if arguments.fail_if_worse and decision.action == "play a match" and decision.basis != "games":
        warn("--fail-if-worse: without games, the exit status does not say which side is stronger; add --confirm")
    return WORSE if arguments.fail_if_worse and decision.worse else 0


def check_output(arguments: Namespace) -> None:
    """Refuse, before any search, what `show` could not write."""
    targets = [target for flag in ("csv", "json") if (target := getattr(arguments, flag, None))]
    if len(set(targets)) < len(targets):
        raise InputError(f"--csv and --json cannot both write to {targets[0]}")
    for path in (Path(target) for target in targets if target != "-"):
        if path.is_dir() or any(parent.is_file() for parent in path.parents):
            raise InputError(
                f"{path}: cannot be written: {'it is a folder' if path.is_dir() else 'a file is in its path'}"
            )


def show(result: "Result", arguments: Namespace) -> None:
    for target, spell in ((arguments.csv, as_csv), (arguments.json, as_json)):
        if target == "-":
            sys.stdout.write(spell(result.frame))
        elif target:
            write_whole(Path(target), spell(result.frame))
    if "-" not in (arguments.csv, arguments.json):
        print(printable(result.details() if getattr(arguments, "details", False) else str(result)))
