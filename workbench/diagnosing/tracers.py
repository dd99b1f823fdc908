"""Where a trace comes from: an engine that prints one, or our own search with an orderer."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol

from workbench.engines.engine import UciEngine
from workbench.engines.traces.lines import OF_A_TRACE
from workbench.engines.traces.snippets import FOR_NODE, lines_to_add
from workbench.errors import InputError
from workbench.measure.searcher import Stop
from workbench.sides.side import Side
from workbench.suites import Position

SLOWEST = 5_000  # lines a second. A slower engine is stopped before its budget
FIRST_DEPTH = 2  # at which an engine shows that it has a trace
STALLED = f"It hangs, or it holds its output back. In Node, begin the program with `{FOR_NODE}`"

# It searches a position to a depth, as a new game, and yields the output in pieces of whole lines. The last argument
# is the most tries that the reader wants. After a search that was not read to its end, no other may follow.
Search = Callable[[Position, int, int], Iterator[str]]


class Tracer(Protocol):
    name: str

    def started(self) -> AbstractContextManager[Search]:
        """Begin with an empty memory, as in a new process."""
        ...


class TooSlow(Exception):
    """A search was given up before it had printed its budget of lines."""


class EngineTracer:
    def __init__(self, side: Side, stop: Stop) -> None:
        self.name = side.name
        self.side = side
        self.engine: UciEngine = side.original.named(side.name)
        self.stop = stop
        self._needs_movetime = False
        self._errors = ""  # the end of its last process's standard error

    @contextmanager
    def started(self) -> Iterator[Search]:
        with self.engine.start(self.stop) as client:

            def search(position: Position, depth: int, most_tries: int) -> Iterator[str]:
                client.new_game(self.stop)
                moves = ["moves", *position.moves] if position.moves else []
                seconds = most_tries / SLOWEST
                movetime = f" movetime {math.ceil(1000 * seconds)}" if self._needs_movetime else ""
                client.send(" ".join(["position fen", position.fen, *moves]), f"go depth {depth}{movetime}")
                deadline = time.monotonic() + seconds
                doing = f"on `go depth {depth}` in {position.root_fen}"
                try:
                    for text in client.read_until("bestmove", seconds + self.engine.timeout, self.stop, doing):
                        yield text
                        if time.monotonic() > deadline:
                            raise TooSlow
                except InputError as error:
                    if time.monotonic() < deadline + self.engine.timeout:
                        raise
                    raise InputError(f"{error}. {STALLED}") from None

            yield search
        self._errors = client.errors

    def allow_time(self) -> None:
        """For an engine that takes `go depth` alone to mean a moment's thought."""
        self._needs_movetime = True

    def require_a_trace(self, position: Position) -> None:
        """Refuse an engine that prints none, and show its author what to add."""
        with self.started() as search:
            words = (found[1] for text in search(position, FIRST_DEPTH, 10**5) for found in OF_A_TRACE.finditer(text))
            if "try" in words:
                return
        if OF_A_TRACE.search(self._errors):
            raise InputError(f"{self.name}: prints its trace to standard error. Print it to standard output")
        built = self.side.built
        files = built.builder.source.hashes if built else self.engine.command
        committed = " For a git: engine, the print statements must be committed." if built and built.is_commit else ""
        raise InputError(f"{self.name}: prints no trace.{committed} {lines_to_add(files)}")
