"""TOML files as people save them, and checks of the values in them.

A check takes a value and its `place`, such as "mine.toml: rule.killers.base", and returns the value or raises
`InputError`. Numbers and switches may come as text, so the same checks serve files and the command line.
"""

import io
import math
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import IO, Any

from workbench.errors import InputError, unknown
from workbench.files import PACKAGE, encoding_of
from workbench.once import once

MAX_BYTES = 4 * 2**20
MAX_NESTING = 32  # tables and lists within one another
KINDS = {
    "an engine": {"uci"},
    "an experiment": {"start", "command"},
    "an orderer": {"rule"},
    "a search": {"rules", "algorithm"},
}
SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def text_of(file: IO[bytes], name: str, encoding: str | None = None) -> str:
    """A small text, whatever its encoding and line ends."""
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{name}: larger than the limit of {MAX_BYTES // 2**20} MB")
    text = io.TextIOWrapper(io.BytesIO(data), encoding or encoding_of(data), errors="replace").read()
    return text.removeprefix("\N{BYTE ORDER MARK}").replace("\N{NO-BREAK SPACE}", " ").rstrip("\0\x1a")


def read_text(path: Path) -> str:
    return once(("text", path), lambda: _read_text(path))


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return text_of(file, str(path), "utf-8" if path.is_relative_to(PACKAGE) else None)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        document = tomllib.loads(read_text(path))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise InputError(f"{path}{':' + line[1] if line else ''}: not valid TOML: {error}") from None
    for key, value in document.items():
        if _is_deeper(value, MAX_NESTING):
            raise InputError(f"{path}: {key}: nested deeper than the limit of {MAX_NESTING} tables or lists")
    return document


def read_kind(path: Path, wanted: str) -> dict[str, Any]:
    """A TOML file that is not plainly of another of the `KINDS`, whose format would be misjudged too."""
    document = read_toml(path)
    for kind in (kind for kind, keys in KINDS.items() if kind != wanted and document.keys() & keys):
        hint = "; to tune it, use --from" if wanted == "an experiment" else ""
        raise InputError(f"{path}: this is {kind}, not {wanted}{hint}")
    return document


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return not levels or any(_is_deeper(item, levels - 1) for item in inner)


def check_format(document: Mapping[str, object], place: str, newest: int) -> int:
    """The document's format version; 1 where it names none."""
    version = integer(document.get("format", 1), f"{place}: format", low=1)
    if version > newest:
        raise InputError(f"{place}: format {version} needs a newer release; this one reads up to format {newest}")
    return version


def table(value: object, place: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    """A table that has no key outside `keys`."""
    if not isinstance(value, Mapping):
        raise InputError(f"{place}: expected a table of keys and values, not {value!r}")
    for key in value:
        if keys is not None and key not in keys:
            raise InputError(f"{place}: {unknown('key', key, keys)}", key=str(key))
    return dict(value)


def number(value: object, place: str, low: float = -math.inf, high: float = math.inf) -> float:
    found = value.item() if hasattr(value, "item") and getattr(value, "shape", None) == () else value  # from NumPy
    if isinstance(value, str):
        for parse in (int, float):
            try:
                found = parse(value.replace("\N{MINUS SIGN}", "-"))
                break
            except ValueError:
                continue
    if isinstance(found, bool) or not isinstance(found, int | float) or not -1e300 < found < 1e300:
        raise InputError(f"{place}: expected a number, not {value!r}")
    if not low <= found <= high:
        bounds = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise InputError(f"{place}: {value} is out of range; it must be {bounds}")
    return found


def integer(value: object, place: str, low: float = -math.inf, high: float = math.inf) -> int:
    found = number(value, place, low, high)
    if found != int(found):
        raise InputError(f"{place}: expected a whole number, not {value!r}")
    return int(found)


def switch(value: object, place: str) -> bool:
    word = str(value).strip().lower()
    if word not in SWITCHES:
        raise InputError(f"{place}: expected true or false, not {value!r}")
    return SWITCHES[word]


def text(value: object, place: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{place}: expected text in quotes, not {value!r}")
    return value


def choice(value: object, place: str, choices: Collection[str]) -> str:
    word = str(value).strip().lower()
    if word not in choices:
        raise InputError(f"{place}: {unknown('value', value, choices)}")
    return word


def listed(value: object) -> list[Any]:
    """A list, where one item may stand without brackets."""
    return list(value) if isinstance(value, list | tuple) else [value]


def exists(path: Path) -> bool:
    """Like `Path.exists`, but a name that the system cannot take is simply not there."""
    try:
        return path.exists()
    except (OSError, ValueError):
        return False


def flattened(values: Mapping[str, Any], leaves: Collection[str] = ()) -> Iterator[tuple[str, Any]]:
    """TOML reads an unquoted dotted name as tables within tables. One that has a key of `leaves` stays a table."""
    for key, value in values.items():
        if isinstance(value, Mapping) and not (leaves and (not value or value.keys() & leaves)):
            yield from ((f"{key}.{inner}", item) for inner, item in flattened(value, leaves))
        else:
            yield key, value
