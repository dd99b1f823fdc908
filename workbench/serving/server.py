"""`workbench uci` runs the workbench's search with an orderer as a UCI engine, for a chess GUI or a match runner.

The engine answers `uci` and `stop` at once. While it is searching, it also answers `isready` at once. One worker thread
carries out all other commands, in the order in which they arrive.

| command | behaviour |
|---|---|
| `isready` | waits until the search is compiled, but for 8 seconds at most |
| `setoption` | `Hash` is in MB, and is rounded down to a power of two. `Move Overhead` is in ms. `Threads` must be 1 |
| `ucinewgame` | clears the transposition table and the orderer's memory, such as killers and histories |
| `position` | an illegal position gets an `info string error`, and `go` then answers `bestmove 0000` |
| `go` | takes `depth`, `nodes`, `movetime`, `mate`, `infinite`, `searchmoves`, and the times on the clocks |
| `bench [DEPTH]` | searches 24 positions, by default to depth 6, and prints `N nodes N nps`, as OpenBench expects |

The search is compiled on first use. If that is not finished when a `go` arrives, the wait is charged to the engine's
clock. To compile ahead of a game, run `bench` once.

`Move Overhead` is 100 ms by default. After `ucinewgame`, `go depth N` reports the same number of nodes as
`workbench count`. If `go mate` finds no mate in a search that prunes, it searches again without the pruning.

Chess960 and pondering are not supported. `go ponder` simply searches until `stop` or `ponderhit`.
"""

import gc
import re
import sys
import threading
import time
from collections.abc import Callable, Iterable
from concurrent import futures
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import TextIO

import chess

from workbench import __version__, documents, suites
from workbench.engines.client import Option, find_name
from workbench.errors import InputError
from workbench.kernel.constants import MATE, MATE_BOUND, MAX_DEPTH
from workbench.kernel.table import ENTRY_BYTES
from workbench.matches.move_time import OVERHEAD as OVERHEAD_SECONDS
from workbench.matches.move_time import Limits, Thought
from workbench.matches.thinker import Thinker
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Stop
from workbench.serving import commands

THREADS = Option("Threads", "spin", 1, 1, 1)  # match runners set it
OVERHEAD = Option("Move Overhead", "spin", round(1000 * OVERHEAD_SECONDS), 0, 10_000)  # milliseconds
COMMANDS = (
    "uci",
    "isready",
    "setoption",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "debug",
    "bench",
)
BENCH_POSITIONS = 24
BENCH_DEPTH = 6
PATIENCE = 8  # seconds that `isready` waits for the compiler; Cute Chess gives an engine up after 15
STILL_COMPILING = (
    "info string still compiling the search, so the first move will lose time on the clock. This happens only once: "
    "to compile before a game, run the same command with `bench`"
)


@dataclass
class _Go:
    endless: bool
    asked: float = field(default_factory=time.perf_counter)
    stop: Stop = field(default_factory=Stop)
    answered: bool = False


def _info(thought: Thought, line: Iterable[chess.Move]) -> str:
    score = thought.score or 0
    moves = (MATE - abs(score) + 1) // 2
    spelled = f"cp {score}" if abs(score) < MATE_BOUND else f"mate {moves if score > 0 else -moves}"
    spent = (
        f"nodes {thought.nodes} nps {thought.nodes / max(thought.seconds, 1e-6):.0f} time {thought.seconds * 1e3:.0f}"
    )
    if not thought.depth:
        return f"info {spent}"
    return f"info depth {thought.depth} score {spelled} {spent} pv {' '.join(map(str, line))}"


class Server:
    def __init__(self, searcher: KernelSearcher) -> None:
        self.searcher = searcher
        self._overhead = OVERHEAD_SECONDS
        megabytes = ENTRY_BYTES << searcher.settings.table_bits >> 20
        options = (Option("Hash", "spin", megabytes, 0, 4096), THREADS, OVERHEAD)
        self.options = {option.name: option for option in options}
        self._board: chess.Board | None = chess.Board()
        self._position_words: list[str] = []
        self._searches: list[_Go] = []
        self._jobs: list[Future[None]] = []
        self._saying = threading.Lock()
        self._last_answer = 0.0

    def serve(self, lines: Iterable[str] | None = None, output: TextIO | None = None) -> None:
        """Speak UCI, by default on standard input and output, until `quit` or the input's end."""
        self._output = output or sys.stdout
        self._worker = ThreadPoolExecutor(1)
        try:
            self._later(self._prepare)
            self._compiling = self._jobs[-1]
            for line in sys.stdin if lines is None else lines:
                words = line.lstrip("\ufeff").split()
                known = [at for at, word in enumerate(words) if word in COMMANDS]  # UCI passes over unknown words
                if known:
                    self._obey(words[known[0]], words[known[0] + 1 :])
                    if words[known[0]] == "quit":
                        break
                elif words:
                    self._say(f"info string unknown command {words[0][:40]}")
            self._stop(endless_only=True)
            self._collect(wait=True)
        finally:
            gc.unfreeze()
            self._stop()
            self._worker.shutdown(wait=False, cancel_futures=True)

    def _obey(self, command: str, words: list[str]) -> None:
        self._searches = [search for search in self._searches if not search.answered]
        waits = command == "isready" and not self._searches
        if waits and futures.wait([self._compiling], PATIENCE).not_done:
            self._say(STILL_COMPILING)
            waits = False
        self._collect(wait=waits)
        if command == "uci":
            self._say(f"id name Workbench {__version__} ({self.searcher.name})")
            self._say("id author the Move Ordering Workbench project")
            for option in self.options.values():
                self._say(
                    f"option name {option.name} type spin default {option.default} min {option.low} max {option.high}"
                )
            self._say("uciok")
        elif command == "isready":
            self._say("readyok")
        elif command in ("stop", "ponderhit", "quit"):
            self._stop()
        elif command == "go":
            self._stop(endless_only=True)
            self._searches.append(_Go(commands.is_endless(words)))
            self._later(self._go, words, self._searches[-1])
        elif command == "bench":
            self._stop(endless_only=True)
            self._later(self._bench, words)
            self._collect(wait=True)  # so that a `quit` behind it does not cut it short
        elif command != "debug":
            later = {"setoption": self._set_option, "ucinewgame": self._new_game, "position": self._position}
            self._later(later[command], words)

    def _later(self, job: Callable[..., None], *arguments: object) -> None:
        self._jobs.append(self._worker.submit(job, *arguments))

    def _collect(self, wait: bool) -> None:
        """Raise what the worker raised: a fault in a plug-in ends the engine."""
        while self._jobs and (wait or self._jobs[0].done()):
            self._jobs.pop(0).result()

    def _stop(self, endless_only: bool = False) -> None:
        for search in self._searches:
            if search.endless or not endless_only:
                search.stop.set()

    def _say(self, text: str) -> None:
        with self._saying:
            print("".join(letter if letter.isprintable() else " " for letter in text), file=self._output, flush=True)

    def _prepare(self) -> None:
        self._thinker = Thinker(self.searcher)
        gc.freeze()  # or a full collection walks all of Numba, on the clock

    def _new_game(self, _words: list[str]) -> None:
        self._thinker.new_game()

    def _set_option(self, words: list[str]) -> None:
        name, _, value = re.sub(r"^name ", "", " ".join(words)).partition(" value ")
        try:
            option = self.options[find_name("option", name, list(self.options), "setoption")]
            number = int(option.check(value, option.name))
        except InputError as error:
            return self._say(f"info string error: {error}")
        if option is OVERHEAD:
            self._overhead = number / 1000
        elif option.name == "Hash":
            bits = max(((number << 20) // ENTRY_BYTES).bit_length() - 1, 0)
            searcher = self.searcher.with_settings(table_bits=bits)
            try:
                self._thinker = Thinker(searcher)
                self.searcher = searcher
            except InputError as error:  # the table that it has stays
                self._say(f"info string error: Hash: {error}")

    def _bench(self, words: list[str]) -> None:
        """A node count that tells one build from another, and the speed, in the line that OpenBench reads."""
        try:
            limits = Limits(documents.integer(words[0], "bench: depth", 1, MAX_DEPTH) if words else BENCH_DEPTH)
        except InputError as error:
            return self._say(f"info string error: {error}")
        nodes = 0
        seconds = 0.0
        self._thinker.new_game()
        for position in suites.load("validation", limit=BENCH_POSITIONS).positions:
            self._thinker.set_up(position.board())
            thought = self._thinker.think(limits, Stop())
            nodes = nodes + thought.nodes
            seconds = seconds + thought.seconds
            self._thinker.new_game()
        self._say(f"{nodes} nodes {nodes / seconds:.0f} nps")

    def _position(self, words: list[str]) -> None:
        try:
            self._board = commands.read_position(words, self._position_words, self._board)
            self._position_words = words
        except InputError as error:
            self._board = None  # better no move than a move for the position before
            self._say(f"info string error: {error}")

    def _go(self, words: list[str], search: _Go) -> None:
        board = self._board
        move = next(iter(board.legal_moves if board else ()), chess.Move.null())
        try:
            if board and move:
                move = self._think(board, words, search)
            elif board:
                self._say(f"info depth 0 score {'mate' if board.is_check() else 'cp'} 0")
            while search.endless and not search.stop.is_set():
                time.sleep(0.002)
        except InputError as error:
            self._say(f"info string error: {error}")
            raise
        finally:
            search.answered = True
            self._last_answer = time.perf_counter()
            self._say(f"bestmove {move}")

    def _think(self, board: chess.Board, words: list[str], search: _Go) -> chess.Move:
        try:
            limits = commands.read_limits(words, board, self._overhead)
        except InputError as error:
            self._say(f"info string error: {error}")
            limits = Limits(depth=1)

        def report(thought: Thought) -> None:
            self._say(_info(thought, [thought.move] if limits.moves else self._thinker.line(thought.move)))

        self._thinker.set_up(board)
        waited = time.perf_counter() - max(search.asked, self._last_answer)
        thought = self._thinker.think(replace(limits, seconds=limits.seconds - waited), search.stop, report=report)
        if thought.depth != limits.depth:
            report(thought)  # with the nodes of the unfinished iteration
        elif "mate" in words and not self.searcher.settings.exact and (thought.score or 0) < MATE - thought.depth:
            left = replace(limits, seconds=limits.seconds - waited - thought.seconds)
            return self._find_mate(board, left, thought, search.stop)
        return thought.move

    def _find_mate(self, board: chess.Board, limits: Limits, pruned: Thought, stop: Stop) -> chess.Move:
        """Pruning hides most quiet mates at their own depth, so `go mate` searches again without it."""
        thinker = Thinker(self.searcher.unpruned())
        thinker.set_up(board)
        found = thinker.think(replace(limits, nodes=limits.nodes and max(limits.nodes - pruned.nodes, 1)), stop)
        if (found.score or 0) < MATE_BOUND:
            return pruned.move
        spent = found._replace(nodes=found.nodes + pruned.nodes, seconds=found.seconds + pruned.seconds)
        self._say(_info(spent, [found.move] if limits.moves else thinker.line(found.move)))
        return found.move
