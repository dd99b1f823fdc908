"""The numbers in an engine's source that can be tuned.

| name | is |
|---|---|
| `FILE:NAME` | a constant, or each plain number of an array, as `FILE:NAME[0][1]` |
| `FILE:LINE` | the number on that line, leaving out subscripts. `FILE:LINE:2` is the second of several |

`FILE` starts at the source's folder, or is the end of just one file's path. A comment `tune LOW..HIGH` marks the number
or the array on its line, and gives its range. Otherwise a cell may move by half of what its table spans. Another number
may move from 0 to twice its size, or past the larger scores within 30 lines. A small integer type narrows the range.

An engine file that the workbench saves keeps the code around each `FILE:LINE`, and finds the number by that code when
the line has moved. If the code is gone, the file is refused.

In a capture table, the two colours' cells are one number, and rows or columns of zeros are padding.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from workbench.engines.numbers.lexing import end_of_value, lex
from workbench.errors import InputError, unknown

DIGITS = r"0[xX][\da-fA-F_']+|(?:\d[\d_']*(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
NUMBER = re.compile(rf"(?<![\w.])(?P<digits>{DIGITS})(?P<suffix>_?[uif](?:\d+|size)|[uUlLfFdDmMn]*)(?!\w)")
PLAIN = re.compile(rf"(?:[^:]*:(?!:))?[\s(]*(?P<sign>[-+]\s*)?{NUMBER.pattern}(?:\s+as\s+\w+)?[\s)]*")
UNARY = re.compile(r"(?:^|[-+*/=<>(\[{,?:]|\breturn)\s*(-\s*)$")
MARK_END = r"(-?\d+(?:_\d+)*(?:\.\d+)?)"
MARK = re.compile(rf"(?<![A-Za-z0-9_])tune\s+{MARK_END}\s*\.\.\s*{MARK_END}")
NAMED = re.compile(r"(\w+)\s*(?:\[[^][]*\]\s*)*(?::[^=\n]*)?=\s*[^=]*$")
SMALL_TYPES = {
    r"u8|uint8(_t)?|unsigned char|byte": (0, 127),
    r"i8|int8(_t)?|char|sbyte": (-128, 127),
    r"u16|uint16(_t)?|unsigned short|ushort": (0, 65_535),
    r"i16|int16(_t)?|short": (-32_768, 32_767),
    r"u32|u64|usize|uint\w*|unsigned|size_t": (0, math.inf),
}
TABLE_SIZES = range(5, 17)
NEARBY = 30  # lines
Value = int | float
Index = tuple[int, ...]


class Spot(NamedTuple):
    """Where a number is written, with its sign and without its suffix."""

    start: int
    end: int
    value: Value


@dataclass(frozen=True)
class Number:
    file: str
    line: int
    spots: tuple[Spot, ...]  # they move together
    low: Value
    high: Value

    @property
    def value(self) -> Value:
        return self.spots[0].value


def _spot(found: re.Match[str], sign_at: int | None) -> Spot:
    digits = re.sub("[_']", "", found["digits"])
    value: Value
    if digits[:2].lower() == "0x":
        value = int(digits, 16)
    elif re.fullmatch(r"0\d+", digits):
        raise InputError(f"{digits} is octal in some languages and decimal in others; remove its leading zero")
    else:
        value = int(digits) if digits.isdecimal() else float(digits)
    if sign_at is None:
        return Spot(found.start("digits"), found.end("digits"), value)
    return Spot(sign_at, found.end("digits"), -value)


def _plain(code: str, start: int, end: int) -> Spot | None:
    found = PLAIN.fullmatch(code, start, end)
    if found is None:
        return None
    return _spot(found, found.start("sign") if (found["sign"] or "").startswith("-") else None)


def _cells(code: str, start: int, end: int) -> dict[Index, Spot]:
    """The plain numbers within nested brackets. What is worked out, or repeated as in Rust's `[0; 7]`, stays."""
    cells = {}
    index: list[int] = []
    for mark in re.compile(r"[][(){},]").finditer(code, start, end):
        if index and mark[0] not in "[({" and (spot := _plain(code, start, mark.start())):
            cells[tuple(index)] = spot
        if mark[0] in "[({":
            index.append(0)
        elif mark[0] == ",":
            index[-1] += 1
        elif len(index) > 1:
            index.pop()
        else:
            break
        start = mark.end()
    while cells and all(len(index) > 1 and index[0] == 0 for index in cells):  # as in `np.array([...])`
        cells = {index[1:]: spot for index, spot in cells.items()}
    return cells


def _shaped(cells: dict[Index, Spot], sizes: list[int]) -> dict[Index, Spot]:
    """A flat list as the table that it is declared to be, or that its length makes likely."""
    if any(len(index) != 1 for index in cells):
        return cells
    width = sizes[1] if len(sizes) == 2 else {size**2: size for size in (6, 7, 12, 13)}.get(len(cells))
    return {divmod(index[0], width): spot for index, spot in cells.items()} if width else cells


def _tied(cells: dict[Index, Spot]) -> dict[Index, list[Spot]]:
    """In a capture table: without its padding, and with the cells that differ only in colour together."""
    shape = [max(index[axis] for index in cells) + 1 for axis in (0, 1)] if {len(at) for at in cells} == {2} else [0]
    if not all(size in TABLE_SIZES for size in shape):
        return {index: [spot] for index, spot in cells.items()}
    filled = [{index[axis] for index, spot in cells.items() if spot.value} for axis in (0, 1)]
    strides = [size if size < 11 else 6 if size < 14 else 8 for size in shape]
    groups = defaultdict(list)
    for index, spot in cells.items():
        is_padding = not (index[0] in filled[0] and index[1] in filled[1]) or (strides != shape and not spot.value)
        if not is_padding:
            groups[index[0] % strides[0], index[1] % strides[1], spot.value].append(index)
    return {group[0]: [cells[index] for index in group] for group in groups.values()}


class SourceFile:
    """`text` has a letter for each byte, so that the file can be written back exactly."""

    def __init__(self, name: str, text: str) -> None:
        if "\0" in text:
            raise InputError(f"{name}: is not text in UTF-8 or the like, so no patch can be made of it")
        self.name = name
        self.code, self.comments = lex(text, PurePosixPath(name).suffix)
        self.starts = [0, *(found.end() for found in re.finditer("\n", text)), len(text) + 1]

    def line_of(self, offset: int) -> int:
        return self.code.count("\n", 0, offset) + 1

    def _text_of(self, line: int) -> str:
        return self.code[self.starts[line - 1] : self.starts[line] - 1]

    def on_line(self, line: int) -> Iterator[Spot]:
        first = self.starts[line - 1]
        for found in NUMBER.finditer(self.code, first, self.starts[line] - 1):
            before = self.code[first : found.start()]
            if not re.search(r"[\w\])]\[[^]]*$", before):
                sign = UNARY.search(before) or re.search(r"#\s*define\s+\w+\s+(-\s*)$", before)
                yield _spot(found, sign and first + sign.start(1))

    def _number(self, spots: list[Spot], line: int, low: float, high: float) -> Number:
        """`line` declares it, and may mark its range."""
        value = spots[0].value
        for names, (least, most) in SMALL_TYPES.items():
            if re.search(rf"\b({names})\b", self._text_of(line)) and least <= value <= most:
                low = max(low, least)
                high = min(high, most)
                break
        if mark := MARK.search(self.comments.get(line, "")):
            low, high = map(float, mark.groups())
        return Number(self.name, self.line_of(spots[0].start), tuple(spots), type(value)(low), type(value)(high))

    def _single(self, spot: Spot, line: int) -> Number:
        size = abs(spot.value)
        lines = range(max(line - NEARBY, 1), min(line + NEARBY, len(self.starts) - 1) + 1)
        nearby = [int(digits) for near in lines for digits in re.findall(r"\b[1-9]\d{0,9}\b", self._text_of(near))]
        reach = max([2 * size, *(1.5 * other for other in nearby if size < other <= 4 * size)])
        low, high = (0, reach) if spot.value > 0 else (-reach, 0) if spot.value else (-10, 10)
        return self._number([spot], line, low, high)

    def at_line(self, line: int, which: int | None) -> Number:
        if not 0 < line < len(self.starts):
            raise InputError(f"the file has only {len(self.starts) - 1:,} lines")
        spots = list(self.on_line(line))
        if not spots or not 0 < (1 if which is None else which) <= len(spots):
            raise InputError(f"that line has {len(spots) or 'no'} plain numbers: {self._text_of(line).strip()[:80]!r}")
        if which is None and len(spots) > 1:
            values = ", ".join(str(spot.value) for spot in spots[:8])
            raise InputError(f"that line has several numbers, {values}; name the first as {self.name}:{line}:1")
        return self._single(spots[(which or 1) - 1], line)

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

    def named(self, name: str) -> dict[str, Number]:
        """By what follows the name, which is nothing for a constant."""
        found = self._definitions(name)
        if not found:
            raise InputError(unknown("constant or array", name, set(re.findall(r"[A-Za-z_]\w+", self.code)) - {name}))
        lines = [self.line_of(match.start()) for match in found]
        if len(found) > 1:
            places = ", ".join(map(str, lines[:8]))
            raise InputError(f"it is given a value more than once, on the lines {places}; name one line instead")
        start = found[0].end()
        end = end_of_value(self.code, start)
        if spot := _plain(self.code, start, end):
            return {"": self._single(spot, lines[0])}
        text = self.code[start:end]
        opening = re.match(r"[^{]*\{|(?:&|vec!|[\w.]*[aA]rray\w*\(|new \w+\()?\s*[\[(]", text)
        cells = _cells(self.code, start + opening.end() - 1, end) if opening else {}
        if not cells:
            raise InputError(f"on line {lines[0]} it is no plain number or array of them, but {text.strip()[:60]!r}")
        sizes = [int(size) for size in re.findall(r"\[\s*(\d+)\s*\]", found[0]["sizes"] or "")]
        groups = _tied(_shaped(cells, sizes))
        values = [spots[0].value for spots in groups.values()] or [0]
        spread = (max(values) - min(values)) / 2 or abs(values[0]) or 10
        floor = min(min(values), 1) if min(values) >= 0 else -math.inf
        numbers = {}
        for index, spots in groups.items():
            ends = max(spots[0].value - spread, floor), spots[0].value + spread
            numbers["".join(f"[{at}]" for at in index)] = self._number(spots, lines[0], *ends)
        return numbers

    def marked(self) -> Iterator[str]:
        """The name, or else the line, of what each comment marks."""
        for line in (line for line, words in self.comments.items() if MARK.search(words)):
            named = NAMED.search(self._text_of(line))
            is_array = named and re.search(r"=.*[{\[(]", named[0]) and len(self._definitions(named[1])) == 1
            yield named[1] if named and is_array else str(line)
