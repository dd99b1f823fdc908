"""The kinds of value that an option takes. Each has its check, its limits in words, and its form on a command line."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any

from workbench import documents
from workbench.errors import InputError
from workbench.kernel.constants import MAX_DEPTH

SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
SPAN = r"(\d+(?:\.\d+)?)\s*(?:(s)(?:ec|econd)?s?|(m)(?:ins?|inutes?)?|(h)(?:rs?|ours?)?|(d)(?:ays?)?)"


class Form(Enum):
    """How a value is written on a command line."""

    WORD = auto()  # --flag VALUE
    WORDS = auto()  # --flag A B
    PHRASE = auto()  # --flag A B, as one text
    REPEATED = auto()  # --flag A --flag B
    PAIRS = auto()  # --flag KEY=VALUE --flag KEY=VALUE
    SEARCH = auto()  # --flag NAME --flag KEY=VALUE
    SWITCH = auto()  # --flag, or --no-flag where it is on by default


class Names(Enum):
    """What a value names, where that may be a path. In a file, such a path starts at that file."""

    SIDE = auto()
    SIDES = auto()
    SEARCH = auto()
    POSITIONS = auto()
    FOLDER = auto()
    FILE = auto()  # or something else, if there is no such file
    FILES = auto()  # likewise, for each of several. Each may be a folder too


def _as_it_is(value: Any, _place: str) -> Any:
    return value


@dataclass(frozen=True)
class Kind:
    """`check` takes a value and its place. It returns the value in its plain form, or raises `InputError`."""

    metavar: str
    check: Callable[[Any, str], Any] = _as_it_is
    form: Form = Form.WORD
    limits: str = ""
    is_choice: bool = False  # `limits` lists its values
    names: Names | None = None


def _between(low: float, high: float) -> str:
    return f"at least {low:,}" if high == math.inf else f"{low:,} to {high:,}"


def whole(low: int, high: float = math.inf, metavar: str = "N") -> Kind:
    return Kind(metavar, partial(documents.integer, low=low, high=high), limits=_between(low, high))


def real(low: float, high: float = math.inf, metavar: str = "X") -> Kind:
    return Kind(metavar, partial(documents.number, low=low, high=high), limits=_between(low, high))


def text(metavar: str = "TEXT") -> Kind:
    return Kind(metavar, documents.text)


def one_of(choices: Collection[str], metavar: str = "NAME") -> Kind:
    return Kind(metavar, partial(documents.choice, choices=choices), limits=", ".join(choices), is_choice=True)


def items(value: object) -> list[Any]:
    """From a list, a single item, or text with commas."""
    if isinstance(value, str):
        return value.split(",")
    return list(value) if isinstance(value, range) else documents.listed(value)


def several(kind: Kind, most: int) -> Kind:
    def check(value: object, place: str) -> tuple[Any, ...]:
        if len(items(value)) > most:
            raise InputError(f"{place}: expected at most {most} values")
        return tuple(kind.check(item, place) for item in items(value))

    return Kind(f"{kind.metavar},...", check, limits=f"up to {most} values, each {kind.limits}")


def check_depths(value: object, place: str = "depth") -> list[int]:
    """One depth or several: 6, [4, 5, 6] or "4,5,6"."""
    depths = [documents.integer(item, place, 1, MAX_DEPTH) for item in items(value)]
    if not depths:
        raise InputError(f"{place}: expected at least one depth")
    return list(dict.fromkeys(depths))


def check_duration(value: object, place: str) -> float:
    """Seconds, from a number of them or from text such as "90s", "10 min" or "1h30m"."""
    if isinstance(value, str) and re.fullmatch(rf"(?:\s*{SPAN})+\s*", value.lower()):
        value = sum(float(size) * SECONDS["".join(unit)] for size, *unit in re.findall(SPAN, value.lower()))
    elif isinstance(value, str) and not value.strip().isdecimal():
        raise InputError(f"{place}: expected a time such as 90s, 10m or 1h30m, not {value!r}")
    return documents.number(value, place, 1, 366 * SECONDS["d"])


def _check_texts(value: object, place: str) -> tuple[str, ...]:
    return tuple(documents.text(item, place) for item in documents.listed(value))


def _check_names(value: object, place: str) -> tuple[str, ...]:
    """Parted by commas or spaces, too."""
    return tuple(name for word in _check_texts(value, place) for name in word.replace(",", " ").split())


def _check_changes(value: object, place: str) -> dict[str, Any]:
    """TOML reads an unquoted `search.RULE.NAME` as tables within tables."""
    changes = documents.table(value, place)
    if isinstance(changes.get("search"), Mapping):
        changes |= dict(documents.flattened({"search": changes.pop("search")}))
    return changes


SWITCH = Kind("", documents.switch, Form.SWITCH)
DEPTHS = Kind("N", check_depths, limits=_between(1, MAX_DEPTH))
DEPTH = whole(1, MAX_DEPTH)
NODES = whole(1, 10**12)
SEED = whole(0, 2**32 - 1)
DURATION = Kind("TIME", check_duration, limits="1 second to 366 days")
NAMES = Kind("A,B", _check_names, Form.REPEATED)
TEXTS = Kind("TEXT", _check_texts, Form.REPEATED)
DROPPED = Kind("NAME", _check_texts, Form.REPEATED)
CHANGES = Kind("NAME=VALUE", _check_changes, Form.PAIRS)
TABLE = Kind("KEY=VALUE", documents.table, Form.PAIRS)
FILE = Kind("FILE")
FOLDER = Kind("DIR")
SIDE = Kind("ORDERER", names=Names.SIDE)
SIDES = Kind("ORDERER", lambda value, _place: documents.listed(value), Form.WORDS, names=Names.SIDES)
POSITIONS = Kind("P", form=Form.WORDS, names=Names.POSITIONS)
SEARCH = Kind("NAME|KEY=VALUE", form=Form.SEARCH, names=Names.SEARCH)
