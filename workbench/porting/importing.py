"""`import` reads a capture table from an engine's source, or a whole orderer from a file that `export` wrote.

A table may be a nested array, a flat array or bare rows of numbers, with 5 to 16 rows and columns. It may contain
comments, type suffixes, hexadecimal numbers, rows written as `{0}` or `[0; 7]`, and arithmetic on constants that are
defined earlier. A table may also have separate rows and columns for the white and the black pieces, as in 12 by 12 or
13 by 13. Such a table is read only if its scores do not depend on the pieces' colours.

`import` has to find out which table to read, which axis holds the victims, and in which order the pieces come. It
infers these from names and comments, from the code that indexes the table, from an `enum`, or from the values. If the
evidence is missing or contradictory, the error names the flag to give. The values alone cannot show which of the knight
and the bishop comes first.
"""

import json
import math
import re
from pathlib import PurePath
from typing import Any

import numpy as np

from workbench import documents
from workbench.engines.numbers.lexing import lex
from workbench.errors import InputError, unknown
from workbench.orderers.orderer import Orderer
from workbench.orderers.rules import bounded
from workbench.porting import constants, exporting, layout
from workbench.porting.literals import Literal, literals

SIZES = range(5, 17)  # of an axis
LIKELY_NAME = re.compile(r"mvv|lva|capture|victim", re.IGNORECASE)


def exported_orderer(source: str, place: str) -> Orderer | None:
    """The orderer of a file that `export` wrote, with the values that its constants have now."""
    is_json = bool(re.match(r'\s*\{\s*"', source))
    if not (text := source if is_json else exporting.embedded_frame(source)):
        return None
    try:
        document = json.JSONDecoder().raw_decode(text.lstrip())[0]
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: the exported structure is damaged: {error}") from None
    if document.get("kind") != exporting.KIND:
        raise InputError(f"{place}: this JSON was not written by `workbench export`; paste the table alone")
    documents.check_format(document, place, exporting.FORMAT)
    if is_json:
        values = documents.table(document.get("constants"), f"{place}: constants")
    else:
        values = {
            literal.name: literal.value
            for literal in literals(lex(source, PurePath(place).suffix).code)
            if not literal.fault
        }
    return constants.assemble(documents.table(document.get("orderer"), f"{place}: orderer"), values, place)


def _rows(literal: Literal) -> list[Any] | None:
    """The literal as rows, if it has about the size of a capture table."""
    value = literal.value
    if not isinstance(value, list):
        return None
    if not any(isinstance(row, list) for row in value):
        width = literal.sizes[1] if len(literal.sizes) == 2 and literal.sizes[1] else math.isqrt(len(value))
        if width not in SIZES or (len(literal.sizes) < 2 and width**2 != len(value)):
            return None
        value = [value[at : at + width] for at in range(0, len(value), width)]
    value = [row[0] if isinstance(row, list) and len(row) == 1 and isinstance(row[0], list) else row for row in value]
    lengths = [len(row) for row in value if isinstance(row, list)]
    return value if len(value) in SIZES and max(lengths, default=0) in SIZES else None


def _choose(found: list[Literal], name: str | None, place: str) -> Literal:
    tables = [it for it in found if it.fault or _rows(it)]
    if name is not None and not (tables := [table for table in tables if table.name == name]):
        raise InputError(f"{place}: {unknown('table', name, [it.name for it in found if it.fault or _rows(it)])}")
    if not tables:
        raise InputError(f"{place}: holds no table of numbers with {SIZES[0]} to {SIZES[-1]} rows and columns")
    likely = [table for table in tables if LIKELY_NAME.search(table.name)] or tables
    if len(likely) > 1:
        listed = ", ".join(f"{it.name} (line {it.line})" for it in likely[:10])
        raise InputError(f"{place}: holds several tables: {listed}; name one with --table, or paste it alone")
    return likely[0]


def _numbers(literal: Literal, place: str) -> layout.Table:
    if literal.fault:
        raise InputError(f"{place}: {literal.name or 'the table'}: {literal.fault}")
    rows = [documents.listed(row) for row in _rows(literal) or []]
    width = max(map(len, rows))
    for number, row in enumerate(rows, 1):
        if literal.braced and row in ([], [0]):  # C fills the rest with zeros
            row[:] = [0] * width
        if len(row) != width:
            raise InputError(f"{place}: row {number} has {len(row)} numbers, and another has {width}")
    return np.array([[bounded(cell, f"{place}: row {at}") for cell in row] for at, row in enumerate(rows, 1)])


def _one_colour(table: layout.Table, place: str) -> layout.Table:
    """A table by coloured piece holds the same six by six four times, or twice with zeros for taking one's own."""
    if not all(size in (11, 12, 13) for size in table.shape):
        return table
    first_row, first_column = (int(size == 13) for size in table.shape)  # for no piece
    if table[:first_row].any() or table[:, :first_column].any():
        raise InputError(
            f"{place}: expected zeros first in a table of 13 pieces, in the row and column for no piece; "
            "paste only one colour's rows and columns"
        )
    inner = table[first_row:, first_column:]
    whole = np.pad(inner, [(0, 12 - size) for size in inner.shape])  # the last king may be left off
    blocks = [block for half in np.vsplit(whole, 2) for block in np.hsplit(half, 2) if block.any()]
    rows, columns = (size - 6 for size in inner.shape)
    if not blocks or any((block != blocks[0])[:rows, :columns].any() for block in blocks):
        size = "{} by {}".format(*table.shape)
        raise InputError(f"{place}: the quarters of this {size} table differ; paste one colour's rows and columns")
    return np.pad(max(blocks, key=np.count_nonzero), [(first_row, 0), (first_column, 0)])


def _hints(literal: Literal, code: str, comments: dict[int, str], height: int) -> layout.Hints:
    lines = code.split("\n")
    first = literal.line
    first -= first > 1 and lines[first - 2].rstrip().endswith("=")
    while first > 1 and not lines[first - 2].strip():
        first -= 1
    numbered = [
        at for at in range(literal.line, literal.last_line + 1) if re.search(r"\d", lines[at - 1].split("=")[-1])
    ]
    labels = [comments.get(at, "") for at in numbered] if len(numbered) == height else []
    nearby = [comments[at] for at in range(first, literal.last_line + 1) if at in comments]
    return layout.Hints(literal.name, code, nearby, labels)


def capture_table(
    source: str, place: str, name: str | None, rows: str | None, pieces: str | None
) -> tuple[list[list[int]], list[str]]:
    """The cells of `mvv_lva.table`, and notes on how the source was read."""
    code, comments = lex(source, PurePath(place).suffix)
    literal = _choose(list(literals(code)), name, place)
    place = f"{place}:{literal.line}"
    whole = _numbers(literal, place)
    table = _one_colour(whole, place)
    hints = _hints(literal, code, comments, len(whole))
    hints = hints._replace(row_labels=hints.row_labels[: len(table)])
    rows, why = (
        (documents.choice(rows, "rows", layout.AXES), "given") if rows else layout.find_rows(table, hints, place)
    )
    table = table if rows == "victims" else table.T
    victims, attackers, how = layout.find_orders(table, rows, pieces, hints, place)
    found = layout.cells(table, victims, attackers)
    notes = [
        f"{place}: read {literal.name or 'a table'}, {whole.shape[0]} by {whole.shape[1]}",
        f"rows are {rows} ({why})",
        f"victims are {victims} and attackers {attackers} ({how})",
    ]
    if left_out := np.count_nonzero(table) - np.count_nonzero(found):
        notes.append(f"{left_out} cells that are not 0 were left out, since they are padding or have a king as victim")
    return found.tolist(), notes
