"""The winner of a study or a training has a record of the positions on which it was tuned and selected.

A winner looks better on those positions than it really is, so later commands use the record to keep them out of any
verdict on it. The record is the table `[chosen_on]` at the end of the winner's file. Anything that is made from the
winner, such as a file that extends it, inherits the table.

| key | meaning |
|---|---|
| `sets` | for each bundled set, how many positions were used, counted from the first, as in `{ train = 2000 }` |
| `marks` | a short hash of each position that was used but that `sets` does not cover, and of each one's game |

Each hash in `marks` is the first four bytes of a SHA-256. The hashes are joined, and written in Base64.
"""

import base64
import binascii
import json
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.files import bundled

KEY = "chosen_on"
MARK_BYTES = 4
LINE_LENGTH = 116


def joined(marks: frozenset[bytes]) -> bytes:
    return b"".join(sorted(marks))


def parted(data: bytes) -> frozenset[bytes]:
    return frozenset(data[start : start + MARK_BYTES] for start in range(0, len(data), MARK_BYTES))


def _sets(table: object, place: str) -> dict[str, int]:
    known = sorted(path.stem for path in bundled("positions").glob("*.epd"))
    sets = {}
    for name, size in documents.table(table, place).items():
        if name not in known:
            raise InputError(f"{place}: {unknown('position set', name, known)}")
        sets[name] = documents.integer(size, f"{place}.{name}", low=1)
    return sets


def _marks(text: object, place: str) -> frozenset[bytes]:
    damaged = InputError(f"{place}: damaged; copy this value again from the winner's original file")
    if not isinstance(text, str):
        raise damaged
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
    except (binascii.Error, ValueError):
        raise damaged from None
    if len(data) % MARK_BYTES:
        raise damaged
    return parted(data)


@dataclass(frozen=True, repr=False)
class ChosenOn:
    """It is empty, and false, for a side that no positions have chosen."""

    sets: Mapping[str, int] = field(default_factory=dict)
    marks: frozenset[bytes] = frozenset()

    @classmethod
    def parse(cls, table: object, place: str) -> Self:
        keys = documents.table(table, place, ("sets", "marks"))
        return cls(_sets(keys.get("sets", {}), f"{place}.sets"), _marks(keys.get("marks", ""), f"{place}.marks"))

    def __bool__(self) -> bool:
        return bool(self.sets or self.marks)

    def __or__(self, other: "ChosenOn") -> "ChosenOn":
        if not (self and other):
            return self or other
        names = {**self.sets, **other.sets}
        sets = {name: max(self.sets.get(name, 0), other.sets.get(name, 0)) for name in names}
        return ChosenOn(sets, self.marks | other.marks)

    def as_toml(self) -> str:
        """The text that ends a winner's file."""
        if not self:
            return ""
        lines = ["", "# The positions that chose this winner. No verdict on it rests on them.", f"[{KEY}]"]
        if self.sets:
            sizes = ", ".join(f"{json.dumps(name)} = {size}" for name, size in self.sets.items())
            lines.append(f"sets = {{ {sizes} }}")
        if self.marks:
            text = base64.b64encode(joined(self.marks)).decode()
            lines += ['marks = """', *textwrap.wrap(text, LINE_LENGTH), '"""']
        return "\n".join(lines) + "\n"


NOWHERE = ChosenOn()
