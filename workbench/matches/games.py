"""Playing a pair of games from one opening, each side once with each colour."""

import gc
import math
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import chess

from workbench.errors import InputError
from workbench.matches.conditions import Conditions, TimeControl
from workbench.matches.scoresheet import Ending, Scoresheet
from workbench.matches.seats import EngineSeat, KernelSeat
from workbench.measure.clock import thread_clock
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Adopted, Searcher, Stop
from workbench.suites import Position
from workbench.uci.external import UciEngine
from workbench.uci.process import Interrupted
from workbench.uci.thinker import Thinker, Thought

Side = KernelSearcher | UciEngine
RESULTS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}
ADJUDICATION_PLIES = 6
LOST_ON_TIME, DRAWN_ON_TIME = "time forfeit", "time forfeit against insufficient material"
TERMINATIONS = {"adjudication": "adjudication", LOST_ON_TIME: LOST_ON_TIME, DRAWN_ON_TIME: LOST_ON_TIME}
PGN_LINE = re.compile(r"(.{1,79})(?: |$)")


@dataclass(frozen=True)
class Game:
    """`points`, and the first of each list, are those of the match's first side."""

    points: float
    ending: str
    moves: list[int]
    depths: list[int]  # summed over the moves, like the nodes and the seconds
    nodes: list[int]
    seconds: list[float]
    pgn: str


@dataclass(frozen=True)
class Pair:
    opening: str
    games: list[Game]

    @property
    def half_points(self) -> int:
        return round(2 * sum(game.points for game in self.games))


def as_side(searcher: Searcher, name: str | None = None) -> Side:
    """The searcher as it plays, with its memory kept through a game, and perhaps under another name."""
    inner, name = searcher.inner if isinstance(searcher, Adopted) else searcher, name or searcher.name
    if isinstance(inner, UciEngine):
        return inner.named(name)
    if type(inner) is KernelSearcher:  # not the oracle, which is a subclass
        return KernelSearcher(inner.orderer.named(name), inner.definition.extended({"memory": "game"}))
    raise InputError(f"{searcher.name}: only an orderer or a UCI engine can play a match")


def opening_of(position: Position) -> str:
    return " ".join((position.fen, *position.moves))


def _by_scores(white_scores: Sequence[int], margin: int) -> Ending | None:
    last = white_scores[-ADJUDICATION_PLIES:]
    if margin and len(last) == ADJUDICATION_PLIES and (min(last) >= margin or max(last) <= -margin):
        return float(last[0] > 0), "adjudication"
    return None


def _on_time(board: chess.Board) -> Ending:
    """The side to move has overstepped."""
    return (
        (0.5, DRAWN_ON_TIME)
        if board.has_insufficient_material(not board.turn)
        else (float(not board.turn), LOST_ON_TIME)
    )


def _pgn(start: chess.Board, sans: Sequence[str], tags: dict[str, str], ending: str) -> str:
    def spelled(value: str) -> str:
        return "".join(it if it.isprintable() else " " for it in value).replace("\\", "/").replace('"', "'")

    tags = {"Event": "workbench match", "Site": "?", "Date": "????.??.??", **tags, "SetUp": "1", "FEN": start.fen()}
    tags["Termination"] = TERMINATIONS.get(ending, "normal")
    words = [san if ply % 2 else f"{ply // 2 + 1}. {san}" for ply, san in enumerate(sans, start.ply())]
    if words and not start.turn:
        words[0] = f"{start.fullmove_number}... {words[0]}"
    lines = PGN_LINE.findall(" ".join([*words, f"{{{ending}}}", tags["Result"]]))
    return "\n".join([*(f'[{key} "{spelled(value)}"]' for key, value in tags.items()), "", *lines, "", ""])


class Arena:
    """Two sides and the conditions of their games. Several threads play in it at once.

    Making one costs nothing. A thread's first game makes its players, which takes a few milliseconds once compiled.
    """

    def __init__(self, sides: Sequence[Side], names: Sequence[str], conditions: Conditions) -> None:
        self.sides, self.names, self.conditions, self.control = sides, names, conditions, conditions.control
        self._on_the_wall_clock = any(isinstance(side, UciEngine) for side in sides)
        self._thinkers: dict[tuple[int, int], Thinker] = {}  # by thread and side

    @contextmanager
    def _seated(self, index: int, board: chess.Board, stop: Stop) -> Iterator[KernelSeat | EngineSeat]:
        """One side, with nothing in memory."""
        side, key = self.sides[index], (threading.get_ident(), index)
        if isinstance(side, UciEngine):
            with side.running(stop) as client:
                client.new_game(stop)
                yield EngineSeat(client, self.control, stop, board)
        else:
            thinker = self._thinkers[key] = self._thinkers.get(key) or Thinker(side)
            thinker.new_game()
            thinker.set_up(board)
            clock = time.perf_counter if self._on_the_wall_clock else thread_clock(watched=True)
            yield KernelSeat(thinker, self.control, clock, stop)

    def _game(self, opening: Position, white: int, round_name: str, stop: Stop) -> Game:
        sheet, scores = Scoresheet(opening), list[int]()
        board = sheet.board
        thoughts: list[list[Thought]] = [[], []]
        tags = {"Round": round_name, "White": self.names[white], "Black": self.names[1 - white]}
        tc = self.control if isinstance(self.control, TimeControl) else None
        clocks = dict.fromkeys(chess.COLORS, tc.base if tc else math.inf)
        with self._seated(0, board, stop) as first, self._seated(1, board, stop) as second:
            if tc:
                gc.freeze()  # or a full collection walks all of Numba, on the clock
            while not (end := sheet.ending() or _by_scores(scores, self.conditions.adjudicate)):
                index = white if board.turn else 1 - white
                thought = (first, second)[index].think(board, clocks)
                if stop.is_set():
                    raise Interrupted
                if thought.seconds > clocks[board.turn]:
                    end = _on_time(board)
                    break
                clocks[board.turn] += (tc.increment if tc else 0) - thought.seconds
                thoughts[index].append(thought)
                scores.append((thought.score or 0) * (1 if board.turn else -1))
                sheet.push(thought.move)
                first.follow(board)
                second.follow(board)
        points, ending = end
        tags |= {"Result": RESULTS[points]} | ({"TimeControl": str(tc)} if tc else {})
        return Game(
            1 - points if white else points,
            ending,
            moves=list(map(len, thoughts)),
            depths=[sum(thought.depth for thought in side) for side in thoughts],
            nodes=[sum(thought.nodes for thought in side) for side in thoughts],
            seconds=[round(sum(thought.seconds for thought in side), 6) for side in thoughts],
            pgn=_pgn(board.root(), sheet.sans, tags, ending),
        )

    def play(self, opening: Position, number: int, stop: Stop) -> Pair:
        return Pair(opening_of(opening), [self._game(opening, at, f"{number}.{at + 1}", stop) for at in (0, 1)])
