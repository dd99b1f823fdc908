"""Talking UCI to somebody else's engine: its options, and one search at a time."""

import re
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations, starmap
from typing import NamedTuple

import chess

from workbench import documents
from workbench.engines import silence
from workbench.engines.process import ILLEGAL_MOVE, Launch, Process
from workbench.errors import InputError, UnknownParameter, unknown
from workbench.kernel.constants import MATE
from workbench.measure.searcher import Stop

GREETING_SECONDS = 15
GREETING_BLOCKS = 64
MORE_TIME = "; if it only needs longer, raise uci.timeout"
NO_NODE_LIMIT = "; some engines ignore `go nodes`, and need --movetime or --tc"
OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s+(spin|check|combo|string|button)\b(.*)")
SPIN_NUMBER = re.compile(r"\b(default|min|max)\s+([-+]?(?:\d{1,18}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d\d?)?)(?!\S)")
RANGED = re.compile(r"(-?\d*\.?\d+)\s+min\s+(-?\d*\.?\d+)\s+max\s+(-?\d*\.?\d+)")

NODES = re.compile(r"\snodes\s+(\d{1,18})\b")
DEPTH = re.compile(r"\sdepth\s+(\d{1,9})\b")
SCORE = re.compile(r"\sscore\s+(cp|mate)\s+([-+]?\d{1,18})\b")
ASIDE = re.compile(r"multipv\s+(?!1\b)\d|(?:lower|upper)bound\b")
Value = bool | int | float | str


@dataclass(frozen=True)
class Option:
    name: str
    kind: str
    default: Value
    low: float = -(2**31)
    high: float = 2**31 - 1
    choices: tuple[str, ...] = ()

    @classmethod
    def parse(cls, line: str) -> "Option | None":
        if not (match := OPTION.match(line)):
            return None
        name, kind, rest = match.groups()
        if kind == "spin":
            numbers = {key: documents.number(number, name) for key, number in SPIN_NUMBER.findall(rest)}
            exact = int if all(number == int(number) for number in numbers.values()) else float
            low = numbers.get("min", cls.low)
            high = numbers.get("max", cls.high)
            default = numbers.get("default", max(low, 0))
            return cls(name, kind, exact(default), exact(min(low, default)), exact(max(high, default)))
        first, *choices = re.split(r"\s+var\s+", rest.strip()) if kind == "combo" else [rest.strip()]
        given = first.removeprefix("default").strip()
        if kind == "string" and (ranged := RANGED.fullmatch(given)):  # a fraction, which UCI's spin cannot hold
            return cls(name, kind, ranged[1], float(ranged[2]), float(ranged[3]))
        return cls(name, kind, given.lower() == "true" if kind == "check" else given, choices=tuple(choices))

    def check(self, value: object, place: str) -> Value:
        if isinstance(self.default, float):
            return float(documents.number(value, place, self.low, self.high))
        if self.kind == "spin":
            return documents.integer(value, place, self.low, self.high)
        if self.kind == "check":
            return documents.switch(value, place)
        if self.kind == "button":
            raise InputError(f"{place}: a button takes no value")
        if self.choices:
            return find_name("value", str(value), self.choices, place)
        if not str(value).isprintable():  # a line break would begin another command
            raise InputError(f"{place}: {value!r} holds a control character")
        is_whole = isinstance(value, float) and value.is_integer() and "." not in str(self.default)
        return str(int(value)) if is_whole else str(value)  # type: ignore[call-overload]


def find_name(kind: str, name: str, names: Sequence[str], place: str) -> str:
    """UCI's names are the same in any case."""
    known = {known.lower(): known for known in names}
    if (key := " ".join(name.lower().split())) not in known:
        raise UnknownParameter(f"{place}: {unknown(kind, name, known)}")
    return known[key]


class Answer(NamedTuple):
    move: str  # as it was spelled, legal or not
    score: int | None  # the last exact one, of the best line
    depth: int  # that the score came from
    nodes: int  # the last that it reported, or 0
    seconds: float
    doing: str  # for a message
    counted_depth: int = 0  # of the line that gave `nodes`; 0 if that names none


def _info(line: str) -> str:
    return line.partition(" string ")[0] if line.lstrip().startswith("info") else ""


def nodes_in(line: str) -> re.Match[str] | None:
    return NODES.search(_info(line))


def _scored(line: str) -> tuple[int, int] | None:
    """A line's score, with a mate as the kernel has it, and its depth."""
    if not (found := SCORE.search(info := _info(line))) or ASIDE.search(info):
        return None
    number = int(found[2])
    depth = DEPTH.search(info)
    score = number if found[1] == "cp" else MATE - (2 * number - 1) if number > 0 else -MATE - 2 * number
    return score, int(depth[1]) if depth else 0


def _why_no_move(seen: silence.Silence) -> str:
    nodes_by_depth = {}
    for line in seen.output.splitlines():
        if (nodes := nodes_in(line)) and (depth := DEPTH.search(nodes.string)):
            nodes_by_depth[int(depth[1])] = int(nodes[1])
    return f". {silence.explanation(seen, nodes_by_depth)}"


ADVICE: dict[str, str | Callable[[silence.Silence], str]] = {"nodes": NO_NODE_LIMIT + MORE_TIME, "depth": _why_no_move}
_MOVES = {move.uci(): move for move in starmap(chess.Move, permutations(chess.SQUARES, 2))}


class Client(Process):
    """An engine that has been greeted and given its options. `timeout` is the longest wait for an answer."""

    def __init__(self, launch: Launch, name: str, values: Mapping[str, Value], timeout: float, stop: Stop) -> None:
        super().__init__(launch, name)
        self.timeout = timeout
        try:
            self.send("uci")
            patience = min(timeout, GREETING_SECONDS)
            greeting = self.read_until("uciok", patience, stop, "after `uci`", "; is it a UCI engine?")
            lines = [line.strip() for text in deque(greeting, GREETING_BLOCKS) for line in text.splitlines()]
        except BaseException:
            self.close()
            raise
        self.own_name = next((line[8:].strip() for line in lines if line.startswith("id name ")), name)
        self.options = {option.name: option for option in map(Option.parse, lines) if option}
        for key, value in values.items():
            spelled = str(value).lower() if isinstance(value, bool) else str(value) or "<empty>"
            self.settings.append(f"setoption name {key} value {spelled}")
            self.send(self.settings[-1])

    def new_game(self, stop: Stop) -> None:
        for commands in (["isready"], ["ucinewgame", "isready"]):  # some make their tables at the first `isready`
            self.send(*commands)
            for _ in self.read_until("readyok", self.timeout, stop, "before a new game", MORE_TIME):
                pass

    def go(
        self, position: str, limit: str, stop: Stop, seconds: float, heard: Callable[[str], None] | None = None
    ) -> Answer:
        """Search a position that has a legal move, given as `FEN moves …`. `heard` is shown all that it prints."""
        advice = ADVICE.get(limit.split()[0], MORE_TIME)
        counted = None
        scored = None
        doing = f"on `go {limit}` in {position}"
        start = time.perf_counter()
        self.send(f"position fen {position}", f"go {limit}")
        for text in self.read_until("bestmove", seconds, stop, doing, advice):
            took = time.perf_counter() - start
            lines = text.splitlines()
            if heard:
                heard(text)
            counted = next(filter(None, map(nodes_in, reversed(lines))), counted)
            scored = next(filter(None, map(_scored, reversed(lines))), scored)
        score, depth = scored or (None, 0)
        move = [*lines[-1].split(), ""][1]
        if counted is None:
            return Answer(move, score, depth, 0, took, doing)
        counted_depth = DEPTH.search(counted.string)
        return Answer(move, score, depth, int(counted[1]), took, doing, int(counted_depth[1]) if counted_depth else 0)

    def legal(self, answer: Answer, board: chess.Board) -> chess.Move:
        if (move := _MOVES.get(answer.move)) and not board.kings >> move.from_square & 1 and board.is_legal(move):
            return move
        with suppress(ValueError):  # a promotion, or castling in either spelling
            if move := board.parse_uci(answer.move.lower()):
                return move
        raise self.fault(ILLEGAL_MOVE, f"answered the illegal move {answer.move[:20]!r} {answer.doing}")
