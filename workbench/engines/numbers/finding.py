"""Numbers in the source of a `git:` or `src:` engine can be set and tuned, without making them UCI options.

You name a number in one of two ways:

| name | meaning |
|---|---|
| `FILE:NAME` | the constant of that name, or every cell of the array. One cell is named like `FILE:NAME[0][1]` |
| `FILE:LINE` | the number on that line, not counting subscripts. If it has several, `FILE:LINE:2` is the second |

`FILE` is a path from the source's folder. The end of a path is enough if only one file matches it. A shift or a product
such as `1 << 20` counts as one number, and a patch replaces it with a plain number.

The range in which a number is tuned comes from the first of these that applies:

1. A comment `tune LOW..HIGH` on its line. In a `src:` engine, this comment also marks the number or the array for
   tuning, so you need not name it.
2. A macro that declares the number with a range, as in `PARAM(killerBonus, 9000, 4000, 12000)`.
3. A default. An array's cell may move up or down by half the distance between the array's smallest and largest values,
   and far enough to pass all the other cells. Any other number ranges from 0 to twice its value. If the source has a
   larger number within 30 lines, at most four times as large, the range reaches at least 1.5 times that number. This
   lets one score overtake another.

The engine is never built with a value that the number's type cannot hold. The type is read from the file that has the
number. If no type is found there, `int` is assumed.

When the workbench saves an engine file, it records the code around each `FILE:LINE`. If the line later moves, the
number is found again by that code. If the code is gone, the engine file is refused.

In a capture table, cells that differ only in the pieces' colour are tuned together as one number. Rows or columns of
zeros are taken as padding, and are not tuned. A one-dimensional array with a cell for each piece of each colour is
treated in the same way. There, the cells 1 and 7 that are tuned together have the name `FILE:NAME[1+7]`.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from workbench.engines.numbers import tables
from workbench.engines.numbers.lexing import end_of_value, lex
from workbench.engines.numbers.limits import INT, Limits, limits_of
from workbench.engines.numbers.literals import DIGITS, Spot, Value, only_number, plain_numbers, worked_numbers
from workbench.errors import InputError, unknown
from workbench.parameters import LIMIT, cell_range

MARK_END = r"(-?\d+(?:_\d+)*(?:\.\d+)?)"
MARK = re.compile(rf"(?<![A-Za-z0-9_])tune\s+{MARK_END}\s*\.\.\s*{MARK_END}")
NAMED = re.compile(r"(\w+)\s*(?:\[[^][]*\]\s*)*(?::[^=\n]*)?=\s*[^=]*$")
ARGUMENT = rf"\s*(-?\s*(?:{DIGITS})\w*)\s*"
DECLARED_RANGE = re.compile(rf"\w*\s*,{ARGUMENT},{ARGUMENT}[,;)]")  # after a value
MACRO = r"(?m)^[ \t]*\w+!?[ \t]*\(\s*(?:\w+\s*,\s*)??({})\s*,\s*(?=-?\s*\d)"  # up to the value of this name
NEARBY = 30  # lines
HEADROOM = 2**16  # that a default range leaves below the limit of an `int`, since a score is often added to


class NoSuchNumber(InputError):
    """The file gives this name no number of its own."""


@dataclass(frozen=True)
class Number:
    file: str
    line: int
    spots: tuple[Spot, ...]  # they move together
    low: Value  # this and the next are its default range
    high: Value
    limits: tuple[Value, Value]  # of its type

    @property
    def value(self) -> Value:
        return self.spots[0].value


def _groups(cells: dict[tables.Index, Spot], named_cell: str) -> dict[str, list[Spot]]:
    """An array's numbers, by what follows its name. Each has the places that move together."""
    pairs = tables.tied_in_a_list(cells)
    if pairs and (not named_cell or "+" in named_cell):
        return {f"[{white}+{black}]": [cells[white,], cells[black,]] for white, black in pairs}
    return {"".join(f"[{at}]" for at in index): spots for index, spots in tables.tied_in_a_table(cells).items()}


class SourceFile:
    """`text` has a letter for each byte, so that the file can be written back exactly."""

    def __init__(self, name: str, text: str) -> None:
        if "\0" in text:
            raise InputError(f"{name}: is not text in UTF-8 or the like, so no patch can be made of it")
        self.name = name
        self.suffix = PurePosixPath(name).suffix.lower()
        self.code, self.comments = lex(text, self.suffix)
        self.starts = [0, *(found.end() for found in re.finditer("\n", text)), len(text) + 1]

    def line_of(self, offset: int) -> int:
        return self.code.count("\n", 0, offset) + 1

    def text_of(self, line: int) -> str:
        return self.code[self.starts[line - 1] : self.starts[line] - 1]

    def on_line(self, line: int) -> list[Spot]:
        """Its plain numbers."""
        return list(plain_numbers(self.code, self.starts[line - 1], self.starts[line] - 1))

    def worked_out_on(self, line: int) -> list[Spot]:
        """Its shifts and products."""
        return list(worked_numbers(self.code, self.starts[line - 1], self.starts[line] - 1))

    def _limits(self, spot: Spot) -> Limits:
        """A part of a shift or a product may grow only as far as the whole fits its type."""
        wholes = [
            whole for whole in self.worked_out_on(self.line_of(spot.start)) if whole.start <= spot.start < whole.end
        ]
        whole = wholes[0] if wholes else spot
        limits = limits_of(self.code, whole.start, whole.end, int(whole.value), self.suffix)
        if self.code[: spot.start].rstrip().endswith("<<"):
            shifted = int(whole.value) >> int(spot.value) if wholes else 1
            return Limits(0, max(limits.most.bit_length() - shifted.bit_length(), int(spot.value)))
        others = int(whole.value // spot.value) if spot.value else 0
        return Limits(0, limits.most // others) if others > 1 else limits

    def _number(self, spots: list[Spot], line: int, ends: tuple[float, float], limits: Limits) -> Number:
        """`line` declares it, and may mark its range."""
        value = spots[0].value
        low, high = ends
        if limits == INT:
            high = min(high, max(INT.most - HEADROOM, value))
        if mark := MARK.search(self.comments.get(line, "")):
            low, high = map(float, mark.groups())
        reach = max(LIMIT, 4 * abs(value))
        least, most = limits if isinstance(value, int) else (-reach, reach)
        low, high = (type(value)(min(max(end, least), most)) for end in (low, high))
        return Number(self.name, self.line_of(spots[0].start), tuple(spots), low, high, (least, most))

    def _declared_range(self, spot: Spot) -> tuple[float, float] | None:
        """The two numbers after a value, as a macro for tuning has them, if the value lies between them."""
        found = DECLARED_RANGE.match(self.code, spot.end)
        low, high = (only_number(self.code, *found.span(group)) for group in (1, 2)) if found else (None, None)
        return (low.value, high.value) if low and high and low.value <= spot.value <= high.value else None

    def _usual_range(self, spot: Spot, line: int) -> tuple[float, float]:
        if not spot.value:
            return -10, 10
        size = abs(spot.value)
        nearby: list[Value] = []
        for near in range(max(line - NEARBY, 1), min(line + NEARBY, len(self.starts) - 1) + 1):
            nearby += map(int, re.findall(r"\b[1-9]\d{0,9}\b", self.text_of(near)))
            nearby += [whole.value for whole in self.worked_out_on(near)]
        reach = max([2 * size, *(1.5 * other for other in nearby if size < other <= 4 * size)])
        return (0, reach) if spot.value > 0 else (-reach, 0)

    def single(self, spot: Spot, may_declare_a_range: bool = False) -> Number:
        line = self.line_of(spot.start)
        declared = self._declared_range(spot) if may_declare_a_range else None
        return self._number([spot], line, declared or self._usual_range(spot, line), self._limits(spot))

    def at_line(self, line: int, which: int | None) -> Number:
        """`which` counts the line's plain numbers from 1. Without it, the line must have one number."""
        if not 0 < line < len(self.starts):
            raise InputError(f"the file has only {len(self.starts) - 1:,} lines")
        spots = self.on_line(line)
        if not spots or not 0 < (1 if which is None else which) <= len(spots):
            raise InputError(f"that line has {len(spots) or 'no'} plain numbers: {self.text_of(line).strip()[:80]!r}")
        is_macro = bool(re.match(MACRO.format(r"[A-Za-z_]\w*"), self.text_of(line)))
        if is_macro and which in (None, 1) and self._declared_range(spots[0]):
            return self.single(spots[0], may_declare_a_range=True)
        if which is not None or len(spots) == 1:
            return self.single(spots[(which or 1) - 1])
        for whole in self.worked_out_on(line):
            if all(whole.start <= spot.start < whole.end for spot in spots):
                return self.single(whole)
        values = ", ".join(str(spot.value) for spot in spots[:8])
        raise InputError(f"that line has several numbers, {values}; name the first as {self.name}:{line}:1")

    def _definitions(self, name: str) -> list[re.Match[str]]:
        """An assignment to one cell is none."""
        word = rf"(?<![\w.]){re.escape(name)}\b"
        sizes = r"(?P<sizes>(?:\s*\[[^][]*\])*)"
        kind = r"(?:\s*:(?![:=])[^=\n]*|[ \t]+[\w\[\]]+|\w+)?"
        pattern = rf"#\s*define\s+{word}[ \t]+|{word}{sizes}(?:{kind}\s*:?=(?![=>])\s*|\s*(?=\{{[\s{{]*[-\d]))"
        found = re.finditer(pattern, self.code)
        return [
            match for match in found if not match["sizes"] or re.match(r"[{\[]|new\b", self.code[match.end() :][:4])
        ]

    def _by_a_macro(self, name: str) -> list[Spot]:
        """Where a macro declares the name. A call such as `max(name, 0)` has neither capitals nor a range."""
        spots = []
        for found in re.finditer(MACRO.format(re.escape(name)), self.code):
            spot = only_number(self.code, found.end(), end_of_value(self.code, found.end()))
            is_in_capitals = found[0].partition("(")[0].isupper()
            if spot and (is_in_capitals or self._declared_range(spot)):
                spots.append(spot)
        return spots

    def named(self, name: str, cell: str = "") -> dict[str, Number]:
        """By what follows the name, which is nothing for a constant.

        `cell` is what followed the name where the user gave it. A list's cell that is named alone moves alone.
        """
        found = self._definitions(name)
        if not found and len(spots := self._by_a_macro(name)) == 1:
            return {"": self.single(spots[0], may_declare_a_range=True)}
        if not found:
            raise NoSuchNumber(unknown("constant or array", name, set(re.findall(r"[A-Za-z_]\w+", self.code)) - {name}))
        lines = [self.line_of(match.start()) for match in found]
        if len(found) > 1:
            places = ", ".join(map(str, lines[:8]))
            advice = f"name one of them by its line, as in {self.name}:{lines[0]}"
            raise InputError(f"this name is given a value more than once, on the lines {places}; {advice}")
        start = found[0].end()
        end = end_of_value(self.code, start)
        if spot := only_number(self.code, start, end):
            return {"": self.single(spot, may_declare_a_range=self.suffix == ".rs")}  # as in `name = 9, 4, 12;`
        text = self.code[start:end]
        opening = re.match(r"[^{]*\{|(?:&|vec!|[\w.]*[aA]rray\w*\(|new \w+\()?\s*[\[(]", text)
        cells = tables.cells_in(self.code, start + opening.end() - 1, end) if opening else {}
        if not cells:
            raise NoSuchNumber(
                f"its value on line {lines[0]} is {text.strip()[:60]!r}, which is not a number or an array of numbers"
            )
        sizes = [int(size) for size in re.findall(r"\[\s*(\d+)\s*\]", found[0]["sizes"] or "")]
        return self._table(_groups(tables.shaped(cells, sizes), cell), lines[0], start)

    def _table(self, groups: dict[str, list[Spot]], line: int, start: int) -> dict[str, Number]:
        """`start` is where the array's value begins, on or after the `line` that declares it."""
        values = [spots[0].value for spots in groups.values()] or [0]
        limits = limits_of(self.code, start, start, int(max(values, key=abs)), self.suffix)
        floor = -math.inf if min(values) < 0 else min(max(min(values) - 1, 0), 1)  # 0 often stands for no capture
        numbers = {}
        for cell, spots in groups.items():
            value = spots[0].value
            spread = abs(value) or 10
            low, high = cell_range(value, values) if len(set(values)) > 1 else (value - spread, value + spread)
            numbers[cell] = self._number(spots, line, (max(low, floor), high), limits)
        return numbers

    def marked(self) -> Iterator[str]:
        """The name, or else the line, of what each comment marks."""
        for line in (line for line, words in self.comments.items() if MARK.search(words)):
            named = NAMED.search(self.text_of(line))
            is_array = named and re.search(r"=.*[{\[(]", named[0]) and len(self._definitions(named[1])) == 1
            yield named[1] if named and is_array else str(line)
