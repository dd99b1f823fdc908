"""OpenBench's lines for SPSA: `name, int, value, min, max, C_end, R_end`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.errors import InputError

FIELDS = ("value", "low", "high", "c_end", "r_end")


def read(path: Path) -> tuple[dict[str, float], dict[str, Any]]:
    """The starting values, and the `parameters` of an experiment."""
    values = dict[str, float]()
    ranges = dict[str, Any]()
    for number, line in enumerate(documents.read_text(path).splitlines(), 1):
        place = f"{path}:{number}"
        (name, *words) = (word.strip() for word in line.strip().rstrip(",").split(","))
        if not (name or words) or name.startswith(("#", "//")):
            continue
        if len(words) != 6 or name in values:
            cause = (
                f"{name} is given twice"
                if name in values
                else "expected name, int or float, value, min, max, C_end, R_end"
            )
            raise InputError(f"{place}: {cause}")
        check = documents.integer if documents.choice(words[0], place, ("int", "float")) == "int" else documents.number
        found = {
            key: (documents.number if "_" in key else check)(word, f"{place}: {key}")
            for key, word in zip(FIELDS, words[1:], strict=True)
        }
        if not found["low"] <= found["value"] <= found["high"] or min(found["c_end"], found["r_end"]) <= 0:
            raise InputError(f"{place}: the value must lie from min to max, and C_end and R_end above 0")
        values[name] = found.pop("value")
        ranges[name] = found
    if not values:
        raise InputError(f"{path}: has no parameter's line")
    return values, ranges


def spelled(rows: Iterable[tuple[str, float, float, float, float, float]]) -> str:
    """From each parameter's name and its `FIELDS`."""
    lines = ((name, type(value).__name__, *(f"{it:.10g}" for it in (value, *rest))) for name, value, *rest in rows)
    return "".join(", ".join(line) + "\n" for line in lines)
