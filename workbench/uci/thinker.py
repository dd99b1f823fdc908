"""The kernel choosing a move within limits of depth, nodes and time, with memory from move to move."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import chess

from workbench.kernel.constants import MATE, MATE_BOUND, MAX_DEPTH
from workbench.kernel.moves import decode
from workbench.kernel.picker import move_in
from workbench.kernel.records import MAX_PLAYED
from workbench.kernel.tally import NODES_BETWEEN_CHECKS, BudgetSpent, Stopped
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Stop

Clock = Callable[[], float]
POLL_SECONDS = 0.01


@dataclass(frozen=True)
class Limits:
    depth: int | None = None
    nodes: int | None = None
    seconds: float = math.inf
    enough: float = math.inf  # no iteration begins after so many seconds
    moves: tuple[chess.Move, ...] = ()  # choose among these only


class Thought(NamedTuple):
    """The last whole iteration's result. Depth 0: none ended, and the move is the orderer's first."""

    move: chess.Move
    score: int | None = None
    depth: int = 0
    nodes: int = 0
    seconds: float = 0


def thread_clock() -> Clock:
    """The calling thread's CPU time, readable from another; the wall clock where the system has no such thing."""
    if hasattr(time, "pthread_getcpuclockid"):
        return partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    return time.perf_counter


@contextmanager
def _alarm(left: Clock, stop: Stop) -> Iterator[Stop]:
    """A flag that rises with `stop`, or when no time is left."""
    if left() == math.inf:
        yield stop
        return
    flag, done = Stop(), threading.Event()

    def watch() -> None:
        with suppress(OSError):  # a thread's clock ends with it
            while (seconds := left()) > 0 and not stop.is_set() and not done.wait(min(seconds + 1e-4, POLL_SECONDS)):
                pass
        flag.set()

    # On a busy machine each wait for another thread costs milliseconds: none is begun in vain, and none is joined.
    threading.Thread(target=watch, daemon=True).start() if left() > 0 else flag.set()
    try:
        yield flag
    finally:
        done.set()


class Thinker:
    """Serves one thread at a time. Making one compiles all that it will need."""

    def __init__(self, searcher: KernelSearcher) -> None:
        self.settings, self.player = searcher.settings, searcher.new_player()
        board = chess.Board()
        board.push_uci("g1f3")
        for limits in (Limits(nodes=1), Limits(depth=2)):
            self.think(board, limits, Stop())
        self.new_game()

    def new_game(self) -> None:
        self.player.forget()

    def think(
        self,
        board: chess.Board,
        limits: Limits,
        stop: Stop,
        clock: Clock = time.perf_counter,
        report: Callable[[Thought], None] = lambda _thought: None,
    ) -> Thought:
        """`board` must be legal and have a legal move. The clock starts once it is set up."""
        player, state = self.player, self.player.state
        recent = board.copy(stack=min(board.halfmove_clock, MAX_PLAYED))  # no earlier position can recur
        root = recent.root().fen(), tuple(move.uci() for move in recent.move_stack)
        player.set_up(*root)
        player.next_turn()
        state["max_nodes"] = min(limits.nodes or self.settings.max_nodes, self.settings.max_nodes)
        state["checkpoint"] = min(NODES_BETWEEN_CHECKS, state["max_nodes"])  # a glance, even if stopped at once
        thought, start = None, clock()
        with _alarm(lambda: start + limits.seconds - clock(), stop) as flag, suppress(BudgetSpent, Stopped):
            player.watch(flag.flag)
            for depth in self._depths(limits):
                move, score = self._best_among(limits.moves, root, depth) if limits.moves else self._best(depth)
                if (seconds := clock() - start) > limits.seconds and thought:
                    break  # an alarm that came late must not buy a better move
                report(thought := Thought(move, score, depth, int(state["nodes"]), seconds))
                if seconds > limits.enough or (not limits.depth and MATE - abs(score) <= depth):
                    break
        thought = thought or Thought(limits.moves[0] if limits.moves else self._first_move())
        return thought._replace(nodes=int(state["nodes"]), seconds=clock() - start)

    def _depths(self, limits: Limits) -> range:
        last = min(limits.depth or MAX_DEPTH, MAX_DEPTH)
        return range(last if limits == Limits(limits.depth or 0) and not self.settings.deepening else 1, last + 1)

    def _best(self, depth: int) -> tuple[chess.Move, int]:
        self.player.deepen(depth, depth)
        return decode(int(self.player.state["best_move"])), int(self.player.state["best_score"])

    def _best_among(
        self, moves: tuple[chess.Move, ...], root: tuple[str, tuple[str, ...]], depth: int
    ) -> tuple[chess.Move, int]:
        """The kernel cannot leave out a root move, so each of these gets a search of its own."""
        (fen, played), state, scores = root, self.player.state, {}
        for move in moves:
            spent = int(state["nodes"])
            self.player.set_up(fen, (*played, move.uci()))
            state["nodes"] = spent
            score = -self._best(depth - 1)[1]
            scores[move] = score - (score > MATE_BOUND) + (score < -MATE_BOUND)
        return max(scores.items(), key=lambda item: item[1])

    def _first_move(self) -> chess.Move:
        with self.player.faults():
            return decode(move_in(self.player.root, self.player.ordered_root(1)[0]))
