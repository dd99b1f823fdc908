"""`tune --parameters FILE` reads the starting values and ranges for SPSA from a file in the format of another tool.

| tool | format |
|---|---|
| OpenBench | a line for each parameter: `name, int, value, min, max, C_end, R_end`, or `float` in place of `int` |
| fishtest | the same lines, without the field `int` or `float` |
| weather-factory | a JSON object that has `value`, `min_value`, `max_value` and `step` under each parameter's name |

`C_end`, like weather-factory's `step`, is how far the last SPSA step shifts the parameter. If it is 0, the study's
option `probe` sets that shift. In a line marked `int`, the value and the ends of the range are rounded to whole
numbers.
"""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.errors import InputError

FIELDS = ("value", "low", "high", "c_end", "r_end")
JSON_FIELDS = ("value", "min_value", "max_value", "step")
Line = tuple[str, str, str, list[Any]]  # its place, its name, `int` or `float` if it says, and its `FIELDS`


def _json_lines(text: str, path: Path) -> Iterator[Line]:
    try:
        document = documents.table(json.loads(text), str(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    for name, given in document.items():
        place = f"{path}: {name}"
        if not set(JSON_FIELDS) <= documents.table(given, place).keys():
            raise InputError(f"{place}: expected {', '.join(JSON_FIELDS)}")
        yield place, name, "", [given[key] for key in JSON_FIELDS]


def _text_lines(text: str, path: Path) -> Iterator[Line]:
    for number, line in enumerate(text.splitlines(), 1):
        place = f"{path}:{number}"
        name, *words = (word.strip() for word in line.strip().rstrip(",").split(","))
        if not (name or words) or name.startswith(("#", "//")):
            continue
        kind = documents.choice(words.pop(0), place, ("int", "float")) if words and words[0].isalpha() else ""
        if len(words) != len(FIELDS):
            raise InputError(f"{place}: expected name, int or float, value, min, max, C_end, R_end")
        yield place, name, kind, words


def read(path: Path) -> tuple[dict[str, float], dict[str, Any]]:
    """Read a file, and return the starting values and the table `parameters` of an experiment."""
    text = documents.read_text(path)
    values: dict[str, float] = {}
    ranges = {}
    is_json = text.lstrip().startswith("{")
    lines = _json_lines(text, path) if is_json else _text_lines(text, path)
    for place, name, kind, words in lines:
        if name in values:
            raise InputError(f"{place}: {name} is given twice")
        found = {key: documents.number(word, f"{place}: {key}") for key, word in zip(FIELDS, words, strict=False)}
        if not found["low"] <= found["value"] <= found["high"] or found["c_end"] < 0 or found.get("r_end", 1) <= 0:
            raise InputError(f"{place}: the value must lie from min to max, C_end must be 0 or more, and R_end above 0")
        if kind == "int":
            found |= {key: round(found[key]) for key in FIELDS[:3]}
        values[name] = found.pop("value")
        ranges[name] = {key: value for key, value in found.items() if value or key != "c_end"}
    if not values:
        raise InputError(f"{path}: lists no parameters")
    return values, ranges


def spelled(rows: Iterable[tuple[str, float, float, float, float, float]]) -> str:
    """Write OpenBench's lines, from each parameter's name and its `FIELDS`."""
    lines = []
    for name, value, *others in rows:
        numbers = [f"{number:.10g}" for number in (value, *others)]
        lines.append(", ".join([name, type(value).__name__, *numbers]) + "\n")
    return "".join(lines)
