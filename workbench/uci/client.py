"""Talking UCI to somebody else's engine: its options, and one search at a time."""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import chess

from workbench import documents
from workbench.errors import InputError, unknown
from workbench.kernel.constants import MATE
from workbench.measure.searcher import Count, Stop
from workbench.uci import probe
from workbench.uci.process import Process

GREETING_SECONDS = 15
MORE_TIME = "; if it only needs longer, raise uci.timeout"
NO_NODE_LIMIT = "; some engines ignore `go nodes`, and need --movetime or --tc"
OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s+(spin|check|combo|string|button)\b(.*)")
SPIN_NUMBER = re.compile(r"\b(default|min|max)\s+([-+]?(?:\d{1,18}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d\d?)?)(?!\S)")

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
            low, high = numbers.get("min", cls.low), numbers.get("max", cls.high)
            default = numbers.get("default", max(low, 0))
            return cls(name, kind, exact(default), exact(min(low, default)), exact(max(high, default)))
        first, *choices = re.split(r"\s+var\s+", rest.strip()) if kind == "combo" else [rest.strip()]
        given = first.removeprefix("default").strip()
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
        return str(value)


def find_name(kind: str, name: str, names: Sequence[str], place: str) -> str:
    """UCI's names are the same in any case."""
    known = {known.lower(): known for known in names}
    if (key := " ".join(name.lower().split())) not in known:
        raise InputError(f"{place}: {unknown(kind, name, known)}")
    return known[key]


def _score(unit: str, number: int) -> int:
    """A mate in so many moves, as the kernel scores it."""
    return number if unit == "cp" else MATE - (2 * number - 1) if number > 0 else -MATE - 2 * number


class Client(Process):
    """An engine that has been greeted and given its options. `timeout` is the longest wait for an answer."""

    def __init__(
        self,
        command: Sequence[str],
        name: str,
        values: Mapping[str, Value],
        timeout: float,
        stop: Stop,
        folder: Path | None = None,
    ) -> None:
        super().__init__(command, name, folder)
        self.timeout, self.depth = timeout, 0  # the depth that its last score came from
        self.fall: tuple[int, int] | None = None  # two `nodes` of its last search, where the later was the smaller
        self.reports: list[str] = []  # what its probe printed in that search
        try:
            self.send("uci")
            patience = min(timeout, GREETING_SECONDS)
            lines = list(self.read_until("uciok", patience, stop, "after `uci`", "; is it a UCI engine?"))
        except BaseException:
            self.close()
            raise
        self.identity = next((line[8:].strip() for line in lines if line.startswith("id name ")), name)
        self.options = {option.name: option for option in map(Option.parse, lines) if option}
        for key, value in values.items():
            self.send(f"setoption name {key} value {str(value).lower() if isinstance(value, bool) else value}")

    def new_game(self, stop: Stop) -> None:
        for commands in (["isready"], ["ucinewgame", "isready"]):  # some make their tables at the first `isready`
            self.send(*commands)
            for _ in self.read_until("readyok", self.timeout, stop, "before a new game", MORE_TIME):
                pass

    def go(self, board: chess.Board, limit: str, stop: Stop, allowed: float = 0) -> Count:
        """Search a position that has a legal move. `nodes` is 0 where the engine reports none.

        The wait is longer by `allowed`, the seconds that the limit lets it take.
        """
        moves = "".join(f" {move.uci()}" for move in board.move_stack)
        self.send(f"position fen {board.root().fen()}{moves and ' moves'}{moves}")
        nodes, score, start, doing = 0, None, time.perf_counter(), f"on `go {limit}` in {board.fen()}"
        advice = NO_NODE_LIMIT + MORE_TIME if limit.startswith("nodes") else MORE_TIME
        self.depth, self.fall, self.reports = 0, None, []
        self.send(f"go {limit}")
        for line in self.read_until("bestmove", self.timeout + allowed, stop, doing, advice):
            if line.startswith(probe.PREFIX):
                self.reports.append(line)
            info = line.partition(" string ")[0] if line.startswith("info") else ""
            if match := re.search(r"\snodes\s+(\d{1,18})\b", info):
                before, nodes = nodes, int(match[1])
                if nodes < before:
                    self.fall = before, nodes
            match = re.search(r"\sscore\s+(cp|mate)\s+([-+]?\d{1,18})\b", info)
            if match and not re.search(r"\s(multipv\s+(?!1\b)\d|(lower|upper)bound\b)", info):
                score = _score(match[1], int(match[2]))
                self.depth = int([0, *re.findall(r"\sdepth\s+(\d{1,9})\b", info)][-1])
        seconds, answer = time.perf_counter() - start, [*line.split(), ""][1]
        try:
            move = board.parse_uci(answer.lower())
        except ValueError:
            move = chess.Move.null()
        if not move:
            raise InputError(f"{self.name}: answered the illegal move {answer[:20]!r} {doing}")
        return Count(nodes, score, move.uci(), seconds=seconds)
