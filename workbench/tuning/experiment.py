"""An experiment: what to tune, on which positions, and for how long. Reading one runs no code."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.files import bundled
from workbench.measure.runner import check_depths
from workbench.orderers.reading import preset_names
from workbench.searches import search as searches
from workbench.suites import bundled_names
from workbench.suites.reader import Part, locate, parts
from workbench.suites.sets import PARTS

FORMAT = 1
SAMPLERS = ("cma-es", "tpe", "random", "coordinate")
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
    """The fields but `place` are the file's keys, and docs/experiments.md describes them."""

    place: str
    start: Any
    name: str = ""
    description: str = ""
    set: dict[str, Any] = field(default_factory=dict)
    search: dict[str, Any] = field(default_factory=dict)
    parameters: dict[str, Any] | None = None

    positions: Selection | None = None
    train: Selection | None = None
    validation: Selection | None = None
    test: Selection | None = None
    skip_invalid: bool = False

    depth: tuple[int, ...] = (5,)
    objective: str = "nodes"
    sampler: str = SAMPLERS[0]
    steps: tuple[float, ...] = ()
    seed: int = 0
    prune: bool = True
    pull: float = 0

    trials: int | None = None
    budget: float | None = None
    patience: int | None = None

    select: str = "validation"
    finalists: int = 5
    transfer: tuple[int, ...] = (200, 50)
    ties: int = 500
    agreement: int = 100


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


def _search(value: Any, place: str) -> dict[str, Any]:
    return searches.load(value, place).chosen


def _parameters(value: object, place: str) -> dict[str, Any]:
    """Names alone take their default ranges."""
    if isinstance(value, Mapping):
        return dict(value)
    return {documents.text(name, place): True for name in documents.listed(value)}


CHECKS: dict[str, Callable[[Any, str], Any]] = {
    "name": documents.text,
    "description": documents.text,
    "set": documents.table,
    "search": _search,
    "parameters": _parameters,
    "skip_invalid": documents.switch,
    "depth": lambda value, place: tuple(sorted(check_depths(value, place))),
    "objective": partial(documents.choice, choices=("nodes", "time")),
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
    "agreement": partial(documents.integer, low=0, high=10**9),
}
KEYS = ("format", "start", "positions", *PARTS, *CHECKS)


def _start(value: Any, place: str, folder: Path) -> Any:
    if isinstance(value, bool | int | float | list) or value == "":
        raise InputError(f"{place}: expected an orderer's name or path, not {value!r}")
    if not isinstance(value, str) or value in preset_names():
        return value
    if value.startswith("uci:"):
        program, comma, options = value.removeprefix("uci:").partition(",")
        beside = "/" in program and documents.exists(folder / program)
        return f"uci:{(folder / program).absolute()}{comma}{options}" if beside else value
    is_file = "." in value or "/" in value or documents.exists(folder / value)
    return str(folder / value) if is_file else value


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
    checks = CHECKS | {key: partial(_selection, folder=folder) for key in ("positions", *PARTS)}
    checks["start"] = partial(_start, folder=folder)
    given = documents.table(document, prefix.removesuffix(": ") or "tune", KEYS)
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
    document = documents.read_toml(path)
    if {"rule", "extends"} & set(document):
        raise InputError(f"{path}: this is an orderer, not an experiment; to tune it, use --from")
    return {"place": str(source), "name": path.stem} | _checked(document, f"{source}: ", path.parent)


def load(source: str | Path | None = None, changes: Mapping[str, Any] | None = None) -> Experiment:
    """A bundled experiment or a file, with `changes` to its keys; or the changes alone."""
    if not isinstance(source, str | Path | None):
        raise InputError(f"experiment: expected a name or a path, not {source!r}; an orderer goes in `start`")
    values = {"place": "tune"} if source is None else _read(source)
    changed = _checked({key: value for key, value in (changes or {}).items() if value is not None}, "", Path())
    for alternatives in (("trials", "budget"), ("positions", *PARTS) if "positions" in changed else ()):
        if any(key in changed for key in alternatives):
            values = {key: value for key, value in values.items() if key not in alternatives}
    values |= changed | {
        key: values[key] | changed[key] for key in ("set", "search") if key in values and key in changed
    }
    if "start" not in values:
        raise InputError(f"{values['place']}: nothing to tune: name an experiment, or give `start` (--from)")
    if "positions" in values and any(part in values for part in PARTS):
        raise InputError(f"{values['place']}: give `positions` to be split, or train, validation and test; not both")
    if values.get("steps") and values.get("sampler") != "coordinate":
        raise InputError(f"{values['place']}: steps: only the sampler 'coordinate' takes steps")
    return Experiment(**values if "budget" in values else {"trials": DEFAULT_TRIALS} | values)
