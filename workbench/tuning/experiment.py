"""An experiment: what to tune, on which positions, and for how long. Reading one runs no code."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.files import bundled
from workbench.matches.conditions import GAME_KEYS, LIMITS, Draw, TimeControl, check_games
from workbench.measure.runner import check_depths
from workbench.orderers.reading import preset_names
from workbench.searches import search as searches
from workbench.searches.search import Search
from workbench.suites import bundled_names
from workbench.suites.reader import Part, locate, parts
from workbench.suites.sets import PARTS
from workbench.tuning import openbench

FORMAT = 1
SAMPLERS = ("cma-es", "tpe", "random", "coordinate")
OBJECTIVES = ("nodes", "time", "games")
SELECTIONS = ("positions", *PARTS, "openings")
FOR_COUNTS = (  # the keys that a study by games has no use for
    *("validation", "depth", "sampler", "steps", "prune", "pull", "trials", "budget", "patience"),
    *("select", "finalists", "transfer", "ties", "reference"),
)
FOR_GAMES = ("games", "test_games", "probe", "rate", "lag")
NO_STRENGTH = "'strength' is gone, since it misjudged real patches; tune an orderer for nodes, and a search by games"
DEFAULT_TRIALS = 200
MAX_TRIALS = 1_000_000
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
SPAN = r"(\d+(?:\.\d+)?)\s*(?:(s)(?:ec|econd)?s?|(m)(?:ins?|inutes?)?|(h)(?:rs?|ours?)?|(d)(?:ays?)?)"


class Selection(NamedTuple):
    """Positions as an experiment names them."""

    sources: list[Part]
    limit: int | None = None


@dataclass(frozen=True)
class Experiment:
    """The fields but `place` and `given` are the file's keys."""

    place: str
    start: Any  # an orderer or an engine; the only key that is required
    name: str = ""  # gives the default folder, runs/NAME
    description: str = ""
    set: dict[str, Any] = field(default_factory=dict)  # changes to the start or its search, as `--set` makes them
    search: Search = field(default_factory=Search)  # a bundled search, a file, or a table laid out like one
    parameters: dict[str, Any] | None = None  # what to tune; by default an orderer's numbers

    positions: Selection | None = None  # one set in place of the next three, split by game; 8,000 at most
    train: Selection | None = None  # a name, paths, or `{ from = …, limit = N }`; by default 1,000 of `train`
    validation: Selection | None = None  # likewise; by default 1,000 of `validation`
    test: Selection | None = None  # likewise; by default 2,000 of `test`
    skip_invalid: bool = False  # go on without the positions that are refused

    depth: tuple[int, ...] = (5,)  # with several, each position's log ratio is averaged
    objective: str = ""  # nodes, time or games; by default games for the constants of a search that prunes, else nodes
    sampler: str = SAMPLERS[0]  # or `tpe`, `random` or `coordinate`
    steps: tuple[float, ...] = ()  # of `coordinate`; by default 1/4, 1/12 and 1/24 of each range
    seed: int = 0  # of the sampler, the split and the samples
    prune: bool = True  # give up a trial that is clearly behind after a quarter or half of train
    pull: float = 0  # multiplies a trial's value by 1 + pull times its mean squared distance from the start

    trials: int | None = None  # 200 if there is no budget; the start is one
    budget: float | None = None  # seconds, or text such as "1h30m", over all runs; up to half goes to the verdict
    patience: int | None = None  # trials with no gain on validation; by default 100, or 20 a parameter; 0 never stops

    select: str = "validation"  # `train` takes the best trial unchecked, to show what that costs
    finalists: int = 5  # how many of the best trials go to validation
    transfer: tuple[int, ...] = (200, 50)  # test positions to search one ply deeper, two plies deeper, …
    ties: int = 500  # test positions for the noise floor, and for the check under random ties
    reference: Any = None  # an orderer or an engine to show beside the start; it changes no verdict
    repo: Path | None = None  # where a `git:` engine is built
    build: str | None = None  # the command that builds it

    games: int = 1500  # by games: how many to tune with, two a step
    test_games: int = 1000  # by games: of the match that gives the verdict
    probe: float = 0.125  # by games: the last step's shift, as a share of each range
    rate: float = 1  # by games: multiplies every move
    lag: int = 8  # by games: the most pairs at play at once

    nodes: int | None = None  # a move, in games; 20,000 unless one of the next two is given
    movetime: float | None = None  # milliseconds a move
    tc: str | None = None  # a clock
    time_margin: float | None = None  # as for `match`
    draw: list[int] | None = None  # as for `match`
    confirm: bool | dict[str, Any] = False  # true for a confirming match, or a table of its keys
    openings: Selection | None = None  # of that match; by default `openings-test`

    given: frozenset[str] = frozenset()

    @property
    def limit(self) -> dict[str, Any]:
        """What a side may spend in a game, and when that is drawn, as `match` takes them."""
        return {key: getattr(self, key) for key in GAME_KEYS if getattr(self, key) is not None}


def duration(value: object, place: str) -> float:
    """Seconds, from a number of them or from text such as "90s", "10 min" or "1h30m"."""
    if isinstance(value, str) and re.fullmatch(rf"(?:\s*{SPAN})+\s*", value.lower()):
        value = sum(float(size) * SECONDS["".join(unit)] for size, *unit in re.findall(SPAN, value.lower()))
    elif isinstance(value, str) and not value.strip().isdecimal():
        raise InputError(f"{place}: expected a time such as 90s, 10m or 1h30m, not {value!r}")
    return documents.number(value, place, 1, 366 * SECONDS["d"])


def _each(check: Callable[..., float], most: int, **bounds: float) -> Callable[[object, str], tuple[float, ...]]:
    def check_all(value: object, place: str) -> tuple[float, ...]:
        if len(documents.listed(value)) > most:
            raise InputError(f"{place}: expected at most {most} numbers")
        return tuple(check(item, place, **bounds) for item in documents.listed(value))

    return check_all


def _set(value: object, place: str) -> dict[str, Any]:
    """TOML reads an unquoted `search.RULE.NAME` as tables within tables."""
    given = documents.table(value, place)
    nested = given.pop("search") if isinstance(given.get("search"), Mapping) else {}
    return given | {f"{searches.PREFIX}{key}": item for key, item in nested.items()}


def _confirm(value: object, place: str) -> bool | dict[str, Any]:
    return (dict(value) or True) if isinstance(value, Mapping) else documents.switch(value, place)


def _parameters(value: object, place: str) -> dict[str, Any]:
    """Names alone take their default ranges."""
    if isinstance(value, Mapping):
        return dict(value)
    return {documents.text(name, place): True for name in documents.listed(value)}


CHECKS: dict[str, Callable[[Any, str], Any]] = {
    "name": documents.text,
    "description": documents.text,
    "set": _set,
    "parameters": _parameters,
    "skip_invalid": documents.switch,
    "depth": lambda value, place: tuple(sorted(check_depths(value, place))),
    "objective": partial(documents.choice, choices=OBJECTIVES),
    "sampler": partial(documents.choice, choices=SAMPLERS),
    "steps": _each(documents.number, 32, low=1e-9),
    "seed": partial(documents.integer, low=0, high=2**32 - 1),
    "prune": documents.switch,
    "pull": partial(documents.number, low=0, high=100),
    "trials": partial(documents.integer, low=1, high=MAX_TRIALS),
    "budget": duration,
    "patience": partial(documents.integer, low=0, high=MAX_TRIALS),
    "select": partial(documents.choice, choices=("validation", "train")),
    "finalists": partial(documents.integer, low=1, high=100),
    "transfer": _each(documents.integer, 8, low=0, high=10**9),
    "ties": partial(documents.integer, low=0, high=10**9),
    "games": check_games,
    "test_games": check_games,
    "probe": partial(documents.number, low=0.001, high=0.5),
    "rate": partial(documents.number, low=0.001, high=100),
    "lag": partial(documents.integer, low=1, high=1024),
    "nodes": partial(documents.integer, low=1, high=10**12),
    "movetime": partial(documents.number, low=0.1, high=10**7),
    "tc": lambda value, place: str(TimeControl.parse(value, place)),
    "time_margin": partial(documents.number, low=0, high=10**7),
    "draw": lambda value, place: list(Draw.parse(value, place)),
    "confirm": _confirm,
    "build": documents.text,
}
KEYS = ("format", "start", "reference", "repo", "search", *SELECTIONS, *CHECKS)


def _start(value: Any, place: str, folder: Path) -> Any:
    if isinstance(value, bool | int | float | list) or value == "":
        raise InputError(f"{place}: expected an orderer's name or path, not {value!r}")
    if not isinstance(value, str) or value in preset_names() or value.startswith("git:"):
        return value
    if value.startswith("uci:"):
        program, comma, options = value.removeprefix("uci:").partition(",")
        beside = "/" in program and documents.exists(folder / program)
        return f"uci:{(folder / program).absolute()}{comma}{options}" if beside else value
    is_file = "." in value or "/" in value or documents.exists(folder / value)
    return str(folder / value) if is_file else value


def _repo(value: object, place: str, folder: Path) -> Path:
    return folder / os.path.expanduser(value if isinstance(value, Path) else documents.text(value, place))  # noqa: PTH111


def _selection(value: object, place: str, folder: Path) -> Selection:
    given = documents.table(value if isinstance(value, Mapping) else {"from": value}, place, ("from", "limit"))
    if "from" not in given:
        raise InputError(f"{place}: `from` is missing: a bundled set's name, or a path")
    limit = documents.integer(given["limit"], f"{place}.limit", 1, 10**9) if "limit" in given else None
    try:
        sources = [
            source if source in ("-", *bundled_names()) else locate(source, folder) or source
            for source in parts(given["from"])
        ]
    except InputError as error:
        raise InputError(f"{place}: {str(error).removeprefix('positions: ')}") from None
    return Selection(sources, limit)


def _checked(document: Mapping[str, Any], prefix: str, folder: Path) -> dict[str, Any]:
    """Paths are relative to `folder`."""
    documents.check_format(document, prefix.removesuffix(": ") or "tune", FORMAT)
    checks: dict[str, Callable[..., Any]] = CHECKS | {key: partial(_selection, folder=folder) for key in SELECTIONS}
    checks |= dict.fromkeys(("start", "reference"), partial(_start, folder=folder))
    checks |= {"search": partial(searches.load, folder=folder), "repo": partial(_repo, folder=folder)}
    if document.get("objective") == "strength":
        raise InputError(f"{prefix}objective: {NO_STRENGTH}")
    document = {key: value for key, value in document.items() if key != "agreement"}  # stored files have this key
    given = documents.table(document, prefix.removesuffix(": ") or "tune", KEYS)
    lines = given.get("parameters")
    if isinstance(lines, Path) or (
        isinstance(lines, str) and documents.exists(folder / lines) and (folder / lines).is_file()
    ):
        values, given["parameters"] = openbench.read(folder / lines)
        given = {"objective": "games"} | given | {"set": values | _set(given.get("set", {}), f"{prefix}set")}
    return {key: checks[key](value, prefix + key) for key, value in given.items() if key != "format"}


def experiment_names() -> list[str]:
    return sorted(path.stem for path in bundled("experiments").glob("*.toml"))


def _read(source: str | Path) -> dict[str, Any]:
    is_bundled = isinstance(source, str) and source in experiment_names()
    path = bundled("experiments") / f"{source}.toml" if is_bundled else Path(source)
    if not documents.exists(path):
        if path.suffix or len(path.parts) > 1:
            raise InputError(f"{path}: no such experiment file")
        hint = f" To tune that orderer, use --from {source}." if source in preset_names() else ""
        raise InputError(unknown("experiment", str(source), experiment_names()) + (hint and f".{hint}"))
    if "extends" in (document := documents.read_kind(path, "an experiment")):
        raise InputError(f"{path}: this is an orderer, not an experiment; to tune it, use --from")
    return {"place": str(source), "name": path.stem} | _checked(document, f"{source}: ", path.parent)


def _search_over(given: searches.SearchSource, before: Search) -> Search:
    """A table changes the file's search. Another search replaces it, but for how the positions are searched."""
    if isinstance(given, Mapping) and "extends" not in given:
        return before.extended(given)
    kept: dict[str, object] = {key: before.chosen[key] for key in ("memory", "max_nodes") if key in before.chosen}
    return searches.load(given).with_defaults(kept)


def _overridden(values: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A file's values under the flags or keywords, less those that these put out of use."""
    if "search" in changes:
        changes["search"] = _search_over(changes["search"], values.get("search", Search()))
    changed, unused = _checked(changes, "", Path()), list[str]()
    for alternatives in (("trials", "budget"), LIMITS, ("positions", *PARTS) if "positions" in changed else ()):
        unused += alternatives if any(key in changed for key in alternatives) else ()
    if changed.get("objective") == "games":
        unused += [*FOR_COUNTS, *(PARTS if "validation" in values else ())]
    elif "objective" in changed and values.get("objective") == "games":
        unused += [*FOR_GAMES, *(() if (values | changed).get("confirm") else GAME_KEYS)]
    if changed.get("confirm") is False:
        unused += ["openings", *(() if (values | changed).get("objective") == "games" else GAME_KEYS)]
    elif changed.get("confirm") is True and values.get("confirm"):
        del changed["confirm"]  # the file's terms hold
    if "set" in values and "set" in changed:
        changed["set"] = values["set"] | changed["set"]
    return {key: value for key, value in values.items() if key not in unused} | changed


def refuse_idle_keys(experiment: Experiment) -> None:
    by_games, confirms = experiment.objective == "games", experiment.confirm
    for keys, in_use, cause in (
        (
            FOR_COUNTS,
            not by_games,
            "the objective 'games' has no use for it; it is the default for a search's constants",
        ),
        (FOR_GAMES, by_games, "only the objective 'games' takes it"),
        (GAME_KEYS, by_games or confirms, "it limits games, so it needs the objective 'games', or `confirm`"),
        (("openings",), confirms, "they are for the confirming match, so they need `confirm`"),
    ):
        for key in (key for key in keys if key in experiment.given and not in_use):
            raise InputError(f"{experiment.place}: {key}: {cause}")
    if len(limits := [key for key in LIMITS if key in experiment.given]) > 1:
        raise InputError(f"{experiment.place}: give {limits[0]} or {limits[1]}, not both")


def load(source: str | Path | None = None, changes: Mapping[str, Any] | None = None) -> Experiment:
    """A bundled experiment or a file, with `changes` to its keys; or the changes alone."""
    if not isinstance(source, str | Path | None):
        raise InputError(f"experiment: expected a name or a path, not {source!r}; an orderer goes in `start`")
    given = {key: value for key, value in (changes or {}).items() if value is not None}
    values = _overridden({"place": "tune"} if source is None else _read(source), given)
    if "start" not in values:
        raise InputError(f"{values['place']}: nothing to tune: name an experiment, or give `start` (--from)")
    if {"repo", "build"} & values.keys() and not any(
        str(values.get(it)).startswith("git:") for it in ("start", "reference")
    ):
        raise InputError(f"{values['place']}: repo and build are for revisions, which are named as in git:main")
    if "positions" in values and any(part in values for part in PARTS):
        raise InputError(f"{values['place']}: give `positions` to be split, or train, validation and test; not both")
    if values.get("steps") and values.get("sampler") != "coordinate":
        raise InputError(f"{values['place']}: steps: only the sampler 'coordinate' takes steps")
    values["given"] = frozenset(values)
    return Experiment(**values if "budget" in values else {"trials": DEFAULT_TRIALS} | values)
