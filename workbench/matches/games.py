"""Playing a pair of games from one opening, each side once with each colour."""

import gc
import os
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import chess

from workbench.engines.engine import UciEngine
from workbench.engines.process import CRASH, HANG, ILLEGAL_MOVE, EngineFault, Interrupted
from workbench.matches.limits import Odds, control_of, given_odds
from workbench.matches.move_time import Thought
from workbench.matches.rules import Draw
from workbench.matches.scoresheet import Ending, Scoresheet
from workbench.matches.seats import Clocks, EngineSeat, KernelSeat
from workbench.matches.spec import Terms
from workbench.measure.clock import thread_clock
from workbench.measure.searcher import Stop
from workbench.suites import Position

if TYPE_CHECKING:  # a process that referees engines does without Numba
    from workbench.matches.thinker import Thinker
    from workbench.measure.kernel_searcher import KernelSearcher

Player: TypeAlias = "KernelSearcher | UciEngine"
RESULTS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}
ADJUDICATION_PLIES = 6
LOST_ON_TIME = "time forfeit"
DRAWN_ON_TIME = "time forfeit against insufficient material"
TERMINATIONS = {"adjudication": "adjudication", LOST_ON_TIME: LOST_ON_TIME, DRAWN_ON_TIME: LOST_ON_TIME}
TERMINATIONS |= {CRASH: "abandoned", HANG: "abandoned", ILLEGAL_MOVE: "rules infraction"}
PGN_LINE = re.compile(r"(.{1,79})(?: |$)")


@dataclass(frozen=True)
class Game:
    """`points`, and the first of each list, are those of the match's first side."""

    points: int | float
    ending: str
    moves: list[int]
    depths: list[int]  # summed over the moves, like the nodes and the seconds
    nodes: list[int]
    seconds: list[float]
    pgn: str
    fault: str = ""  # of the side that lost by one: a message, and the commands that led to it

    def __post_init__(self) -> None:
        """A line of a journal may be damaged in ways that the types of its values do not show."""
        figures: list[Sequence[float]] = [self.moves, self.depths, self.nodes, self.seconds]
        if self.points not in (0, 0.5, 1) or any(len(both) != 2 or min(both) < 0 for both in figures):
            raise ValueError("not the figures of a game")


@dataclass(frozen=True)
class Pair:
    opening: str
    games: list[Game]
    source: str | None = None  # the game that its opening comes from, or empty; None if that was not recorded

    def __post_init__(self) -> None:
        if len(self.games) != 2:
            raise ValueError("a pair has two games")

    @property
    def is_mirrored(self) -> bool:
        """Whether both games went the same way, move for move and node for node."""
        first, second = self.games
        moves = [game.pgn.partition("\n\n")[2] for game in self.games]
        return bool(moves[0]) and moves[0] == moves[1] and first.nodes == second.nodes[::-1] and not first.fault

    @property
    def half_points(self) -> int:
        return round(2 * sum(game.points for game in self.games))


def opening_of(position: Position) -> str:
    return " ".join((position.fen, *position.moves))


class _Adjudicator:
    """Ends a game by the scores that both sides give. A draw needs a run of moves with no capture or pawn's move."""

    def __init__(self, margin: int, draw: Draw | None) -> None:
        self.margin, self.draw, self.lead, self.level = margin, draw, 0, 0  # runs of plies; a lead is White's

    def hear(self, score: int | None, board: chess.Board) -> None:
        """Of the side that has just moved."""
        white = (score or 0) * (-1 if board.turn else 1)
        ahead = (white >= self.margin) - (white <= -self.margin)
        self.lead = self.lead + ahead if self.lead * ahead > 0 else ahead
        if self.draw:
            is_level = score is not None and abs(score) <= self.draw.score
            self.level = (self.level if board.halfmove_clock else 0) + 1 if is_level else 0

    def ending(self, board: chess.Board) -> Ending | None:
        if self.margin and abs(self.lead) >= ADJUDICATION_PLIES:
            return float(self.lead > 0), "adjudication"
        if self.draw and self.level >= 2 * self.draw.movecount and board.fullmove_number > self.draw.movenumber:
            return 0.5, "adjudication"
        return None


def _on_time(board: chess.Board) -> Ending:
    """The side to move has overstepped."""
    return (
        (0.5, DRAWN_ON_TIME)
        if board.has_insufficient_material(not board.turn)
        else (float(not board.turn), LOST_ON_TIME)
    )


def _give_way(exits: ExitStack) -> None:
    """On Linux this thread then waits for a free core, and does not break in on an engine at each of its lines."""
    with suppress(AttributeError, OSError):
        if os.sched_getscheduler(0) == os.SCHED_OTHER:
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
            exits.callback(os.sched_setscheduler, 0, os.SCHED_OTHER, os.sched_param(0))


def _pgn(start: chess.Board, sans: Sequence[str], tags: dict[str, str], ending: str) -> str:
    def spelled(value: str) -> str:
        return "".join(letter if letter.isprintable() else " " for letter in value).replace("\\", "/").replace('"', "'")

    tags = {"Event": "workbench match", "Site": "?", "Date": "????.??.??", **tags, "SetUp": "1", "FEN": start.fen()}
    tags["Termination"] = TERMINATIONS.get(ending, "normal")
    words = [san if ply % 2 else f"{ply // 2 + 1}. {san}" for ply, san in enumerate(sans, start.ply())]
    if words and not start.turn:
        words[0] = f"{start.fullmove_number}... {words[0]}"
    lines = PGN_LINE.findall(" ".join([*words, f"{{{ending}}}", tags["Result"]]))
    return "\n".join([*(f'[{key} "{spelled(value)}"]' for key, value in tags.items()), "", *lines, "", ""])


class Arena:
    """Two sides and the terms of their games. Several threads play in it at once.

    An arena costs nothing to make. A thread's first game makes its players, in a few milliseconds once compiled.
    """

    def __init__(
        self,
        players: Sequence[Player],
        names: Sequence[str],
        terms: Terms,
        odds: Odds | None = None,
        by_processor: bool = False,
    ) -> None:
        """With `by_processor`, a game's seconds are processor time, an engine's too."""
        self.players = players
        self.names = names
        self.terms = terms
        self.odds = odds or given_odds(terms)
        self.by_processor = by_processor
        self.engines = [isinstance(player, UciEngine) for player in players]
        self._on_the_wall_clock = any(self.engines) and not by_processor
        self._thinkers: dict[tuple[int, int], Thinker] = {}  # by thread and side

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_thinkers": {}}

    @contextmanager
    def _seated(self, index: int, board: chess.Board, stop: Stop) -> Iterator[KernelSeat | EngineSeat]:
        """One side, with nothing in memory."""
        side = self.players[index]
        key = (threading.get_ident(), index)
        control = control_of(self.terms, self.odds, index)
        if isinstance(side, UciEngine):
            with side.running(stop) as client:
                client.new_game(stop)
                yield EngineSeat(client, control, stop, board)
        else:
            from workbench.matches.thinker import Thinker

            thinker = self._thinkers[key] = self._thinkers.get(key) or Thinker(side)
            thinker.new_game()
            thinker.set_up(board)
            clock = time.perf_counter if self._on_the_wall_clock else thread_clock(watched=True)
            yield KernelSeat(thinker, control, clock, stop)

    def first_move(self, position: Position, stop: Stop) -> Thought:
        """The first side's."""
        with self._seated(0, board := position.board(), stop) as seat:
            return seat.think(board, Clocks(self.terms))

    def _moves(
        self, seats: Sequence[KernelSeat | EngineSeat], white: int, sheet: Scoresheet, thoughts: list[list[Thought]]
    ) -> Ending:
        board = sheet.board
        clocks = Clocks(self.terms)
        judge = _Adjudicator(self.terms.adjudicate, self.terms.draw_rule)
        if self.terms.clock:
            gc.freeze()  # or a full collection walks all of Numba, on the clock
        while not (end := sheet.ending() or judge.ending(board)):
            index = white if board.turn else 1 - white
            thought = seats[index].think(board, clocks)
            if seats[index].stop.is_set():
                raise Interrupted
            if not clocks.charge(board.turn, thought.seconds):
                return _on_time(board)
            thoughts[index].append(thought)
            sheet.push(thought.move)
            judge.hear(thought.score, board)
            move = thought.move.uci()
            for seat in seats:
                seat.follow(board, move)
        return end

    def _game(self, opening: Position, white: int, round_name: str, stop: Stop) -> Game:
        sheet = Scoresheet(opening)
        seats = list[KernelSeat | EngineSeat]()
        fault = ""
        thoughts: list[list[Thought]] = [[], []]
        spent = dict[int, float]()  # by the engines' processes
        try:
            with ExitStack() as exits:
                for index in (0, 1):
                    seats.append(exits.enter_context(self._seated(index, sheet.board, stop)))
                timed = {
                    at: seat.client
                    for at, seat in enumerate(seats)
                    if self.by_processor and isinstance(seat, EngineSeat)
                }
                if not self.terms.is_timed:
                    _give_way(exits)
                before = {at: client.processor_seconds() for at, client in timed.items()}
                points, ending = self._moves(seats, white, sheet, thoughts)
                spent = {at: client.processor_seconds() - before[at] for at, client in timed.items()}
        except EngineFault as error:  # both engines are ended, and start anew for the next game
            to_move = white if sheet.board.turn else 1 - white
            culprit = to_move if len(seats) == 2 else len(seats)
            points = float(culprit != white)
            ending = error.kind
            fault = "\n".join([f"# Game {round_name}: {error}", *error.commands])
        tags = {
            "Round": round_name,
            "White": self.names[white],
            "Black": self.names[1 - white],
            "Result": RESULTS[points],
        }
        if self.terms.clock:
            tags["TimeControl"] = str(self.terms.clock)
        return Game(
            1 - points if white else points,
            ending,
            moves=list(map(len, thoughts)),
            depths=[sum(thought.depth for thought in side) for side in thoughts],
            nodes=[sum(thought.nodes for thought in side) for side in thoughts],
            seconds=[
                round(spent.get(at, sum(thought.seconds for thought in side)), 6) for at, side in enumerate(thoughts)
            ],
            pgn=_pgn(sheet.board.root(), sheet.sans, tags, ending),
            fault=fault,
        )

    def play(self, opening: Position, number: int, stop: Stop) -> Pair:
        return Pair(
            opening_of(opening), [self._game(opening, at, f"{number}.{at + 1}", stop) for at in (0, 1)], opening.game
        )
