"""A side at the board for one game: an orderer in this thread, or a UCI engine."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import chess

from workbench.engines.client import Client
from workbench.matches.limits import Control
from workbench.matches.move_time import MOVES_AHEAD, Thought, on_clock
from workbench.matches.rules import TimeControl
from workbench.matches.spec import Terms
from workbench.measure.clock import Clock
from workbench.measure.searcher import Stop

if TYPE_CHECKING:
    from workbench.matches.thinker import Thinker

GRACE_SECONDS = 10  # that an engine is waited for at most, once its clock has run out


class Clocks:
    """Both sides' time. Without a time control it never runs out."""

    def __init__(self, terms: Terms) -> None:
        self.control = terms.clock or TimeControl(math.inf)
        self.margin = terms.time_margin / 1000
        self.left = [self.control.base or self.control.increment] * 2  # by colour
        self.to_go = [self.control.moves] * 2

    def charge(self, colour: chess.Color, seconds: float) -> bool:
        """Whether the move was in time."""
        if seconds > self.left[colour] + self.margin:
            return False
        self.left[colour] = max(self.left[colour] - seconds, 0) + self.control.increment
        if self.to_go[colour] == 1:
            self.left[colour] += self.control.base
        self.to_go[colour] = max(self.to_go[colour] - 1, 0) or self.control.moves
        return True


@dataclass
class KernelSeat:
    thinker: "Thinker"
    control: Control
    clock: Clock
    stop: Stop

    def follow(self, board: chess.Board, _move: str) -> None:
        self.thinker.follow(board)

    def think(self, board: chess.Board, clocks: Clocks) -> Thought:
        limits = self.control
        if isinstance(limits, TimeControl):
            limits = on_clock(board, clocks.left[board.turn], limits.increment, clocks.to_go[board.turn] or MOVES_AHEAD)
        return self.thinker.think(limits, self.stop, self.clock)


class EngineSeat:
    def __init__(self, client: Client, control: Control, stop: Stop, board: chess.Board) -> None:
        self.client = client
        self.control = control
        self.stop = stop
        self.start = board.root().fen()
        self.moves = "".join(f" {move}" for move in board.move_stack)

    def follow(self, _board: chess.Board, move: str) -> None:
        self.moves += f" {move}"

    def think(self, board: chess.Board, clocks: Clocks) -> Thought:
        control = self.control
        patience = self.client.timeout
        if isinstance(control, TimeControl):
            white, black = (max(int(1000 * clocks.left[color]), 1) for color in chess.COLORS)  # to some, 0 is no limit
            gain = round(1000 * control.increment)
            to_go = clocks.to_go[board.turn]
            limit = f"wtime {white} btime {black} winc {gain} binc {gain}" + (f" movestogo {to_go}" if to_go else "")
            patience = clocks.left[board.turn] + clocks.margin + min(patience, GRACE_SECONDS)
        elif control.nodes:
            limit = f"nodes {control.nodes}"
        else:
            limit = f"movetime {math.ceil(control.seconds * 1000)}"
            patience = patience + control.seconds
        answer = self.client.go(
            f"{self.start} moves{self.moves}" if self.moves else self.start, limit, self.stop, patience
        )
        return Thought(self.client.legal(answer, board), answer.score, answer.depth, answer.nodes, answer.seconds)
