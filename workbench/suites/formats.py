"""Tell EPD, tables and PGN apart by what they hold."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import TypeVar

from workbench.suites.epd import COMMENTS, START, find_placement, pass_over, read_epd
from workbench.suites.faults import Fault, Log
from workbench.suites.pgn import FIRST_MOVE, TAG
from workbench.suites.position import Position
from workbench.suites.streams import Lines
from workbench.suites.tables import read_table, separator_of

T = TypeVar("T")
MAX_PREAMBLE = 1000  # lines in which a file shows its format


def read_text(
    name: str, lines: Lines, log: Log, pgn: Callable[[str, Lines, Log], Iterator[T]]
) -> Iterator[Position | T]:
    """The text's positions, or what `pgn` makes of it if it holds games."""
    head: list[tuple[int, str]] = []
    for number, line in islice(lines, MAX_PREAMBLE):
        head.append((number, line))
        if TAG.match(line):
            break
        if line.lstrip().startswith(COMMENTS) and not line.startswith(";"):
            continue
        if START.match(line) or find_placement(line):
            for index, (_, header) in reversed(list(enumerate(head[:-1]))):
                if separator := separator_of(header, line):
                    _titles(name, head[:index], log)
                    return read_table(name, header, separator, chain(head[index + 1 :], lines), log)
            if not line.startswith(";"):
                return read_epd(name, chain(head, lines), log)
    for index, (_, line) in enumerate(head):
        if TAG.match(line) or FIRST_MOVE.match(line):
            _titles(name, head[:index], log)
            return pgn(name, chain(head[index:], lines), log)
    if len(head) < MAX_PREAMBLE and not any(line.strip() for _, line in head):
        log.refuse(name, "the file is empty")
    return read_epd(name, chain(head, lines), log)


def _titles(name: str, lines: list[tuple[int, str]], log: Log) -> None:
    for number, line in lines:
        try:
            if not line.lstrip().startswith(COMMENTS):
                pass_over(line.strip(), f"{name}:{number}", log, title=True)
        except Fault as fault:
            log.refuse(f"{name}:{number}", fault)
