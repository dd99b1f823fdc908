"""What a GUI's `position` and `go` lines mean."""

import functools
import itertools
from dataclasses import replace

import chess

from workbench import documents, suites
from workbench.errors import InputError
from workbench.matches.move_time import MOVES_AHEAD, Limits, on_clock

TIMES = ("wtime", "btime", "winc", "binc", "movetime")  # in milliseconds, which may have a fraction
COUNTS = ("movestogo", "depth", "nodes", "mate")
NUMBERS = (*TIMES, *COUNTS)
LARGEST = 10**15
KEYWORDS = (*NUMBERS, "searchmoves", "infinite", "ponder")


@functools.lru_cache(maxsize=16)
def _checked(fen: str) -> str:
    try:
        board = chess.Board(fen)
    except ValueError as error:
        raise InputError(f"position: {error}") from None
    return suites.load(board).positions[0].fen


def _legal(board: chess.Board, word: str) -> chess.Move:
    try:
        if move := board.parse_uci(word):
            return move
    except ValueError:
        pass
    raise InputError(f"{word[:20]!r} is not a legal move in {board.fen()}")


def read_position(words: list[str], last_words: list[str], last_board: chess.Board | None) -> chess.Board:
    """A legal position. One that continues the last is not replayed, which would cost time late in a game."""
    at = words.index("moves") if "moves" in words else len(words)
    if last_board and len(last_words) > at and words[: len(last_words)] == last_words:
        board = last_board
        moves = words[len(last_words) :]
    elif words[:at] == ["startpos"]:
        board = chess.Board()
        moves = words[at + 1 :]
    elif words[:1] == ["fen"] and at > 2:
        board = chess.Board(_checked(" ".join(words[1:at])))
        moves = words[at + 1 :]
    else:
        raise InputError("position: expected `startpos` or `fen FEN`, optionally followed by `moves ...`")
    for word in moves:
        board.push(_legal(board, word))
    return board


def is_endless(words: list[str]) -> bool:
    """Whether this `go` must not be answered before `stop`."""
    return "infinite" in words or "ponder" in words or not set(words) & set(NUMBERS)


def read_limits(words: list[str], board: chess.Board, overhead: float) -> Limits:
    """`overhead` is the seconds that are kept back for the GUI's delays; of a `movetime`, half at most."""
    pairs = list(itertools.pairwise([*words, ""]))
    times = {key: documents.number(value, f"go {key}", -LARGEST, LARGEST) for key, value in pairs if key in TIMES}
    given = {key: documents.integer(value, f"go {key}", -LARGEST, LARGEST) for key, value in pairs if key in COUNTS}
    listed = words[words.index("searchmoves") + 1 :] if "searchmoves" in words else []
    moves = tuple(_legal(board, word) for word in itertools.takewhile(lambda word: word not in KEYWORDS, listed))
    depth = given.get("depth", 2 * given["mate"] - 1 if "mate" in given else None)
    depth, nodes = (None if bound is None else max(bound, 1) for bound in (depth, given.get("nodes")))
    limits = Limits(depth, nodes, moves=moves)
    if is_endless(words):
        return limits
    side = "w" if board.turn else "b"
    if {"wtime", "btime"} & set(times):
        left = times.get(f"{side}time", times.get("wtime", times.get("btime", 0))) / 1000
        plan = on_clock(board, left, times.get(f"{side}inc", 0) / 1000, given.get("movestogo") or MOVES_AHEAD, overhead)
        limits = replace(limits, seconds=plan.seconds, enough=plan.enough)
    if "movetime" in times:
        seconds = times["movetime"] / 1000
        limits = replace(limits, seconds=min(limits.seconds, max(seconds - overhead, seconds / 2)))
    return limits
