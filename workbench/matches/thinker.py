"""The kernel choosing a move within limits of depth, nodes and time, with memory from move to move."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress

import chess

from workbench.kernel.constants import MATE, MATE_BOUND, MAX_DEPTH
from workbench.kernel.moves import decode, encode
from workbench.kernel.picker import move_in
from workbench.kernel.records import MAX_PLAYED
from workbench.kernel.tally import NODES_BETWEEN_CHECKS, BudgetSpent, Stopped
from workbench.matches.move_time import Limits, Thought
from workbench.measure.clock import Clock
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Stop

AT_PLAY = {"memory": "game", "max_nodes": 10**15}  # the search's defaults in a game
POLL_SECONDS = 0.01


@contextmanager
def _alarm(left: Clock, stop: Stop) -> Iterator[Stop]:
    """A flag that rises with `stop`, or when no time is left."""
    flag = Stop()
    done = threading.Event()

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
        self.settings = searcher.settings
        self.player = searcher.new_player()
        board = chess.Board()
        board.push_uci("g1f3")
        for limits in (Limits(nodes=1), Limits(depth=2)):
            self.set_up(board)
            self.think(limits, Stop())
        self.new_game()

    def new_game(self) -> None:
        self.player.forget()

    def set_up(self, board: chess.Board) -> None:
        recent = board.copy(stack=min(board.halfmove_clock, MAX_PLAYED))  # no earlier position can recur
        self._root = recent.root().fen(), tuple(move.uci() for move in recent.move_stack)
        self.player.set_up(*self._root)

    def follow(self, board: chess.Board) -> None:
        """A much quicker `set_up`, for a board that is one move further. `Limits.moves` needs the real one."""
        if board.has_pseudo_legal_en_passant() and not board.has_legal_en_passant():
            self.set_up(board)  # a FEN drops this right, and the kernel's move would keep it in the position's key
        else:
            self.player.advance(encode(board.peek()))

    def think(
        self,
        limits: Limits,
        stop: Stop,
        clock: Clock = time.perf_counter,
        report: Callable[[Thought], None] | None = None,
    ) -> Thought:
        """The position must have a legal move. `report` hears of each whole iteration."""
        player = self.player
        state = self.player.state
        start = clock()
        player.zero_counts()
        player.next_turn()
        state["max_nodes"] = budget = min(limits.nodes or self.settings.max_nodes, self.settings.max_nodes)
        state["checkpoint"] = min(NODES_BETWEEN_CHECKS, budget)  # a glance, even if stopped at once
        timed = limits.seconds < math.inf
        if not (timed or report or limits.moves or limits.enough < math.inf):
            return self._think_in_one_call(limits, stop, clock, start)
        move = score = reached = 0
        with _alarm(lambda: start + limits.seconds - clock(), stop) if timed else nullcontext(stop) as flag:
            player.watch(flag.flag)
            try:
                for depth in self._depths(limits):
                    found = self._best_among(limits.moves, depth) if limits.moves else self._best(depth)
                    seconds = clock() - start if timed or report else 0
                    if seconds > limits.seconds and move:
                        break  # an alarm that came late must not buy a better move
                    (move, score) = found
                    reached = depth
                    if report:
                        report(Thought(decode(move), score, depth, int(state["nodes"]), seconds))
                    if seconds > limits.enough or (not limits.depth and MATE - abs(score) <= depth):
                        break
            except (BudgetSpent, Stopped):
                if not limits.moves:  # a search may have found better in the iteration that was cut short
                    move, score = player.choice()
        chosen = decode(move) if move else limits.moves[0] if limits.moves else self._first_move()
        return Thought(chosen, score if move else None, reached, int(state["nodes"]), clock() - start)

    def _think_in_one_call(self, limits: Limits, stop: Stop, clock: Clock, start: float) -> Thought:
        """Where nothing is to be done between iterations. Each return to Python waits for the other threads."""
        state = self.player.state
        depths = self._depths(limits)
        self.player.watch(stop.flag)
        state["until_mate"] = not limits.depth
        with suppress(BudgetSpent, Stopped):
            self.player.deepen(depths[0], depths[-1])
        (move, score) = self.player.choice()
        reached = int(state["reached"])
        chosen = decode(move) if move else self._first_move()
        return Thought(chosen, score if move else None, reached, int(state["nodes"]), clock() - start)

    def line(self, move: chess.Move) -> list[chess.Move]:
        """The principal variation, where the search has one that begins with this move of its choice."""
        line = list(map(decode, self.player.principal_variation()))
        return line if line[:1] == [move] else [move]

    def _depths(self, limits: Limits) -> range:
        last = min(limits.depth or MAX_DEPTH, MAX_DEPTH)
        return range(last if not self.settings.deepening and limits == Limits(limits.depth or 0) else 1, last + 1)

    def _best(self, depth: int) -> tuple[int, int]:
        self.player.deepen(depth, depth)
        return self.player.choice()

    def _best_among(self, moves: tuple[chess.Move, ...], depth: int) -> tuple[int, int]:
        """The kernel cannot leave out a root move, so each of these gets a search of its own."""
        (fen, played) = self._root
        state = self.player.state
        scores = {}
        for move in moves:
            spent = int(state["nodes"])
            self.player.set_up(fen, (*played, move.uci()))
            state["nodes"] = spent
            score = -self._best(depth - 1)[1]
            scores[encode(move)] = score - (score > MATE_BOUND) + (score < -MATE_BOUND)
        return max(scores.items(), key=lambda item: item[1])

    def _first_move(self) -> chess.Move:
        return decode(move_in(self.player.root, self.player.ordered_root(1)[0]))
