"""One line of a trace."""

import re
from typing import NamedTuple

from workbench.engines.traces.board import NULL, Move, move_of

OF_A_TRACE = re.compile(r"^[ \t]*(?:info string[ \t]+)?(q?try|cut)[ \t]+(-?\d{1,6})\b(.*)", re.MULTILINE)
LACKS_A_PLY = re.compile(r"\s*(?:info string\s+)?(?:q?try\s+[a-h][1-8][a-h][1-8]\w?|cut)\s*")
MOVE = re.compile(r"([a-h][1-8])[-x]?([a-h][1-8])=?([nbrq]?)")
NULL_MOVES = ("0000", "null")


class Step(NamedTuple):
    ply: int
    move: Move | None  # None for a cutoff
    is_quiescence: bool = False


class Malformed(Exception):
    """A line of a trace that cannot be read. The message says why."""


def step_of(line: str) -> Step | None:
    """Return None for a line that is no part of the trace."""
    found = OF_A_TRACE.match(line)
    if not found:
        if LACKS_A_PLY.fullmatch(line):
            raise Malformed("It has no ply. Print `try PLY MOVE` and `cut PLY`")
        return None
    word, ply, rest = found.groups()
    if word == "cut":
        return Step(int(ply), None)
    spelled, *more = rest.lower().split() or [""]
    if spelled in NULL_MOVES:
        return Step(int(ply), NULL)
    squares = MOVE.fullmatch(spelled)
    if (more and {"try", "qtry", "cut"} & set(more)) or (not squares and re.search("try|cut", rest)):
        raise Malformed("Two lines have run together. End each line with a line break, and search with one thread")
    if not squares:
        raise Malformed("Its move is not in UCI's notation, such as e2e4 or e7e8q. Print the move as for `bestmove`")
    return Step(int(ply), move_of("".join(squares.groups())), word == "qtry")
