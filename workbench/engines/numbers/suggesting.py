"""Guesses for a user who has not named the right numbers. They rest on names, so they are only ever shown."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from workbench.engines.numbers.finding import Number, SourceFile
from workbench.errors import InputError
from workbench.rows import listed

OF_ORDERING = re.compile(
    r"(?i)killer|mvv|lva|victim|(?<!b)order|counter_?move|(?:score|sort|rank)_?moves?|moves?_?score"
)
GIVES_A_SCORE = re.compile(
    r"(?i)\breturn\b|(?:score|value|key|rank|priority|order|sort)\w*(?:\[[^]]*\]+)*\s*[-+:]?=(?!=)"
)
OF_A_MATE = re.compile(r"(?i)\bply\s*[-+]|[-+]\s*ply\b")
NO_SCORE = re.compile(r"(?i)mate|inf|max|min|size|limit|mask|depth|ply|window|margin|none")  # in a name
NAME = re.compile(r"(?<![\w.])[A-Za-z_]\w*")
CONSTANT = re.compile(r"(?<![\w.])(?=\w*[A-Z])[A-Za-z_]\w*")  # a name in small letters alone is mostly a variable's
COMPILED_ALONE = (".c", ".cc", ".cpp", ".cxx")
LINES_ABOVE = 6  # within which a line that gives a score must speak of ordering
LEAST_SCORE = 1000  # of a number on such a line
LEAST_CONSTANT = 50  # of a constant that such a line reads
MOST_CELLS = 169
MOST_LISTED = 16
CODE_WIDTH = 70


def _code_at(file: SourceFile, line: int) -> str:
    code = " ".join(file.text_of(line).split())
    return code if len(code) <= CODE_WIDTH else f"{code[: CODE_WIDTH - 3]}..."


def _on_line(file: SourceFile, line: int, least: int) -> Iterator[str]:
    """Name the numbers on a line that are at least so large."""
    with suppress(InputError):  # it has several numbers
        if abs(file.at_line(line, None).value) >= least:
            yield f"{file.name}:{line}"
        return
    with suppress(InputError):  # it has an octal number
        spots = file.on_line(line)
        yield from (f"{file.name}:{line}:{place}" for place, spot in enumerate(spots, 1) if abs(spot.value) >= least)


def _constants(names: Sequence[str], files: Sequence[SourceFile]) -> Iterator[tuple[str, SourceFile, list[Number]]]:
    """Those of the names that one of the files gives a number or an array of numbers, and that are never changed."""
    for name in dict.fromkeys(names):
        change = re.compile(rf"\b{name}\b(?:\s*\[[^]]*\]+)*\s*(?:[-+*/|]=|\+\+|--)")
        for file in files:
            with suppress(InputError):
                if name in file.code and not change.search(file.code):
                    numbers = list(file.named(name).values())
                    if any(number.value for number in numbers):
                        yield name, file, numbers
                        break


def _scoring_lines(file: SourceFile) -> Iterator[int]:
    last_mention = -LINES_ABOVE
    for line in range(1, len(file.starts)):
        if OF_ORDERING.search(file.text_of(line)):
            last_mention = line
        code = re.sub(r"\[[^]]*\]", "[]", file.text_of(line))
        if line - last_mention <= LINES_ABOVE and GIVES_A_SCORE.search(code) and not OF_A_MATE.search(code):
            yield line


def likely_scores(files: Sequence[SourceFile], build: str) -> dict[str, str]:
    """Name the numbers on lines that seem to score moves, and the constants that these lines read."""
    if any(file.name in build for file in files):  # the folder may hold other programs too
        files = [file for file in files if file.name in build or file.suffix not in COMPILED_ALONE]
    found: dict[str, str] = {}
    names = []
    for file in files:
        for line in _scoring_lines(file):
            found |= dict.fromkeys(_on_line(file, line, LEAST_SCORE), _code_at(file, line))
            names += CONSTANT.findall(file.text_of(line))
        names += [name for name in NAME.findall(file.code) if OF_ORDERING.search(name)]
    for name, file, numbers in _constants([name for name in names if not NO_SCORE.search(name)], files):
        is_score = len(numbers) > 1 or abs(numbers[0].value) >= LEAST_CONSTANT
        if is_score and len(numbers) <= MOST_CELLS:
            found.pop(f"{file.name}:{numbers[0].line}", None)
            found[f"{file.name}:{name}"] = _code_at(file, numbers[0].line)
    return dict(list(found.items())[:MOST_LISTED])


def how_it_is_filled(name: str, files: Sequence[SourceFile]) -> str:
    """If code works out the cells of this table, say from which numbers. Else return nothing."""
    assignment = re.compile(rf"\b{name}\s*(?:\[[^=;\n]*\])\s*=(?!=)([^;\n]*)")
    for file in files:
        if found := assignment.search(file.code):
            line = file.line_of(found.start(1))
            sources = [f"{holder.name}:{read}" for read, holder, _ in _constants(NAME.findall(found[1]), files)]
            sources += _on_line(file, line, least=2)
            advice = (
                f"Tune the numbers that it is made from: {listed(sources)}"
                if sources
                else "That line has no number to tune"
            )
            cause = "this table cannot be tuned, because the program fills it at run time"
            return f"{cause}, at {file.name}:{line}: {_code_at(file, line)!r}. {advice}"
    return ""
