"""The trace of one of our orderers, from a plain search: iterative deepening, PVS, quiescence, and a table of moves."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from workbench.diagnosing.tracers import Search
from workbench.kernel import lending
from workbench.kernel.constants import INFINITY, MATE, MAX_PLY
from workbench.kernel.moves import decode
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.searches.player import Player
from workbench.suites import Position


@functools.cache
def _line(word: str, ply: int, move: int) -> str:
    return f"{word} {ply} {decode(move).uci()}"


class _BudgetSpent(Exception):
    pass


class _TracedSearch:
    """The kernel holds the boards and picks the moves. This holds the windows, and writes the lines."""

    def __init__(self, player: Player, most_tries: int) -> None:
        self.address = player.address
        frames = player.state["frames"]
        self.depths, self.alphas, self.betas = frames["depth"], frames["alpha"], frames["beta"]
        self.hash_moves, self.keys, self.checkers = (
            frames["hash_move"],
            frames["board"]["key"],
            frames["board"]["checkers"],
        )
        self.best_moves: dict[int, int] = {}  # by the position's key
        self.lines: list[str] = []
        self.tries_left = most_tries

    def _value_of(self, move: int, ply: int, depth: int, alpha: int, beta: int, is_first: bool) -> int:
        if not self.tries_left:
            raise _BudgetSpent
        self.tries_left -= 1
        self.lines.append(_line("try" if depth else "qtry", ply, move))
        lending.follow(self.address, ply, move)
        if depth > 1 and not is_first and beta - alpha > 1:
            value = -self.search(ply + 1, depth - 1, -alpha - 1, -alpha)
            if not alpha < value < beta:
                return value
        return -self.search(ply + 1, max(depth - 1, 0), -beta, -alpha)

    def search(self, ply: int, depth: int, alpha: int, beta: int) -> int:
        best = -INFINITY
        if not depth and (ply >= MAX_PLY or not self.checkers[ply]):
            best = lending.evaluation(self.address, ply)
            if best >= beta or ply >= MAX_PLY:
                return best
            alpha = max(alpha, best)
        key = int(self.keys[ply])
        self.depths[ply], self.alphas[ply], self.betas[ply] = depth, alpha, beta
        self.hash_moves[ply] = self.best_moves.get(key, 0) if depth else 0
        lending.open_node(self.address, ply, -1)
        while move := lending.next_move(self.address, ply):
            best = max(best, self._value_of(move, ply, depth, alpha, beta, is_first=best == -INFINITY))
            if best > alpha and depth:
                self.best_moves[key] = move
            if best >= beta:
                self.lines.append(f"cut {ply}")
                if depth:
                    lending.cut_off(self.address, ply, move)
                break
            if best > alpha:
                self.alphas[ply] = alpha = best
        if best == -INFINITY:
            return -MATE + ply if self.checkers[ply] else 0
        return best


class OrdererTracer:
    def __init__(self, name: str, searcher: KernelSearcher) -> None:
        self.name = name
        self.searcher = searcher

    @contextmanager
    def started(self) -> Iterator[Search]:
        player = self.searcher.new_player()

        def search(position: Position, depth: int, most_tries: int) -> Iterator[str]:
            player.forget()
            player.set_up(position.fen, position.moves)
            traced = _TracedSearch(player, most_tries)
            for iteration in range(1, depth + 1):
                with player.naming_faults(), suppress(_BudgetSpent):
                    traced.search(0, iteration, -INFINITY, INFINITY)
                yield "\n".join(traced.lines) + "\n"
                traced.lines.clear()

        yield search
