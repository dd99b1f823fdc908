"""An anchor is the code around a number that is named by its line. It finds the number after the line has moved."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from workbench.engines.numbers.finding import Number, SourceFile
from workbench.engines.numbers.literals import DIGITS, WORKED_OUT, Spot, Value
from workbench.errors import InputError

THIS = "<this>"  # stands for the number
OTHER = "<number>"  # stands for another tuned number, whose value may change too
TOKEN = re.compile(rf"{THIS}|{OTHER}|\w+|\S")
ANY_NUMBER = rf"(?:-\s*)?(?:{WORKED_OUT}|{DIGITS})"
LINES_ABOVE = 10  # that an anchor takes in, before it takes any line below


def _code_around(file: SourceFile, spot: Spot, others: Collection[Spot], first: int, last: int) -> str:
    """These lines, without their comments and blank lines, and with a word in place of each tuned number."""
    start = file.starts[first - 1]
    code = file.code[start : file.starts[last] - 1]
    for tuned in sorted({spot, *others}, reverse=True):
        if start <= tuned.start < file.starts[last]:
            word = THIS if tuned == spot else OTHER
            code = code[: tuned.start - start] + word + code[tuned.end - start :]
    lines = [" ".join(line.split()) for line in code.split("\n")]
    return "\n".join(filter(None, lines))


def _places(file: SourceFile, code: str) -> dict[int, int]:
    """At each place that has this code: where the number starts, by where it ends."""
    patterns = {THIS: f"({ANY_NUMBER})", OTHER: ANY_NUMBER}
    tokens = [patterns.get(token) or re.escape(token) for token in TOKEN.findall(code)]
    pattern = r"(?<![\w.])(?=" + r"\s*".join(tokens) + r"(?![\w.]))"
    return {found.end(1): found.start(1) for found in reversed(list(re.finditer(pattern, file.code)))}


@dataclass(frozen=True)
class Anchor:
    code: str  # as few lines as tell the number's place from all others
    value: Value  # that the source had

    @classmethod
    def of(cls, file: SourceFile, number: Number, tuned: Collection[Spot]) -> Self:
        """`tuned` has the places of all the file's numbers that are tuned."""
        spot = number.spots[0]
        last_line = len(file.starts) - 1
        for extra in range(last_line + LINES_ABOVE + 1):
            first = max(number.line - extra, 1)
            last = min(number.line + max(extra - LINES_ABOVE, 0), last_line)
            code = _code_around(file, spot, tuned, first, last)
            if list(_places(file, code)) == [spot.end]:
                break
        return cls(code, spot.value)

    def find(self, file: SourceFile, saved_value: object) -> Number:
        """The number in today's source. `saved_value` is what a patch may have put there meanwhile."""
        found = []
        for end, start in _places(file, self.code).items() if THIS in self.code else ():
            line = file.line_of(end - 1)
            wholes = [spot for spot in file.worked_out_on(line) if (spot.start, spot.end) == (start, end)]
            places = [place for place, spot in enumerate(file.on_line(line), 1) if spot.end == end]
            found += [file.single(wholes[0])] if wholes else [file.at_line(line, place) for place in places]
        if "\n" in self.code or len(found) > 1:  # the line looks like others, so one of those may have taken its place
            found = [number for number in found if number.value in (self.value, saved_value)]
        if len(found) != 1:
            cause = "now appears in several places" if found else "is gone or has changed"
            raise InputError(f"when this file was saved, the number was in {self.code!r}, but that code {cause}")
        return found[0]
