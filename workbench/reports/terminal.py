"""An answer or a whole report as plain text."""

import textwrap
from collections.abc import Iterator
from itertools import zip_longest

from workbench.reports.page import Answer, Block, Diagram, Listing, Page, Table
from workbench.rows import one_line, printable

WIDTH, NARROWEST_NAME = 100, 16


def _wrapped(text: str, width: int = WIDTH) -> list[str]:
    return textwrap.wrap(one_line(text), width, break_on_hyphens=False)


def _table(table: Table) -> Iterator[str]:
    """Where it is too wide, the names in its first column take more lines."""
    rows = [list(map(one_line, row)) for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    widths[0] = min(widths[0], max(WIDTH - sum(widths[1:]) - 2 * len(widths[1:]), NARROWEST_NAME)) or 1
    for name, *cells in rows:
        for first, rest in zip_longest(_wrapped(name, widths[0]), [cells], fillvalue=""):
            parts = zip([first, *rest], widths, table.kinds, strict=False)
            yield "  ".join(it.rjust(size) if kind == "number" else it.ljust(size) for it, size, kind in parts).rstrip()


def _lines(block: Block) -> list[str]:
    match block:
        case str():
            return _wrapped(block)
        case Table():
            return ["", *_wrapped(block.caption), *_table(block), ""]
        case Listing(title="", text=text):
            return ["", *printable(text).splitlines(), ""]
        case [Diagram(), *_]:
            return [one_line(f"{it.title}: {'; '.join(it.lines)}") for it in block if isinstance(it, Diagram)]
    return []


def as_terminal(answer: Answer, details: Page | None = None) -> str:
    """The decision comes last, where the eye is. With `details`, all the report's tables and remarks come before."""
    blocks = (
        [*details.summary, *(it for own in details.sections.values() for it in own), Listing("", "")] if details else []
    )
    lines = [line for block in [*blocks, *answer.blocks, *answer.hints] for line in _lines(block)]
    lines += ["", *_wrapped(answer.reason), *_wrapped(answer.advice)]
    return "\n".join(line for line, before in zip(lines, ["", *lines], strict=False) if line or before).strip("\n")
