"""A side at the board for one game: an orderer in this thread, or a UCI engine."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import chess

from workbench.matches.conditions import Control, TimeControl
from workbench.measure.clock import Clock
from workbench.measure.searcher import Stop
from workbench.uci.client import Client
from workbench.uci.limits import on_clock
from workbench.uci.thinker import Thinker, Thought

Clocks = Mapping[chess.Color, float]  # the seconds left


@dataclass
class KernelSeat:
    thinker: Thinker
    control: Control
    clock: Clock
    stop: Stop

    def follow(self, board: chess.Board) -> None:
        self.thinker.follow(board)

    def think(self, board: chess.Board, clocks: Clocks) -> Thought:
        limits = self.control
        if isinstance(limits, TimeControl):
            limits = on_clock(board, clocks[board.turn], limits.increment)
        return self.thinker.think(limits, self.stop, self.clock)


class EngineSeat:
    def __init__(self, client: Client, control: Control, stop: Stop, board: chess.Board) -> None:
        self.client, self.control, self.stop, self.start = client, control, stop, board.root().fen()
        self.moves = "".join(f" {move}" for move in board.move_stack)

    def follow(self, board: chess.Board) -> None:
        self.moves += f" {board.peek()}"

    def think(self, board: chess.Board, clocks: Clocks) -> Thought:
        control = self.control
        if isinstance(control, TimeControl):
            white, black = (max(int(1000 * clocks[colour]), 1) for colour in chess.COLORS)  # to some, 0 is no limit
            gain = round(1000 * control.increment)
            limit, allowed = f"wtime {white} btime {black} winc {gain} binc {gain}", clocks[board.turn]
        elif control.nodes:
            limit, allowed = f"nodes {control.nodes}", 0
        else:
            limit, allowed = f"movetime {math.ceil(control.seconds * 1000)}", control.seconds
        position = f"{self.start} moves{self.moves}" if self.moves else self.start
        answer = self.client.go(position, limit, self.stop, self.client.timeout + allowed)
        return Thought(self.client.legal(answer, board), answer.score, answer.depth, answer.nodes, answer.seconds)
