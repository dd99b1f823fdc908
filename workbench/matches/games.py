"""Playing a pair of games from one opening, each side once with each colour."""

import math
import textwrap
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import chess

from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Stop
from workbench.suites import Position
from workbench.uci.external import UciEngine
from workbench.uci.process import Interrupted
from workbench.uci.thinker import Limits, Thinker, Thought, thread_clock

Side = KernelSearcher | UciEngine
Mover = Callable[[chess.Board], Thought]
RESULTS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}
ADJUDICATION_PLIES = 6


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


class Pair(NamedTuple):
    opening: str
    games: list[Game]

    @property
    def half_points(self) -> int:
        return round(2 * sum(game.points for game in self.games))


def opening_of(position: Position) -> str:
    return " ".join((position.fen, *position.moves))


def by_rule(board: chess.Board) -> tuple[float, str] | None:
    """White's points and the cause, if the game is over. A draw that can be claimed is."""
    if not any(board.generate_legal_moves()):
        return (float(not board.turn), "checkmate") if board.is_check() else (0.5, "stalemate")
    if board.is_insufficient_material():
        return 0.5, "insufficient material"
    if board.halfmove_clock >= 100:
        return 0.5, "fifty moves"
    return (0.5, "repetition") if board.halfmove_clock >= 8 and board.is_repetition() else None


def _by_scores(white_scores: Sequence[int], margin: int) -> tuple[float, str] | None:
    last = white_scores[-ADJUDICATION_PLIES:]
    if margin and len(last) == ADJUDICATION_PLIES and (min(last) >= margin or max(last) <= -margin):
        return float(last[0] > 0), "adjudication"
    return None


def _pgn(start: chess.Board, moves: Sequence[chess.Move], tags: dict[str, str], ending: str) -> str:
    def spelled(value: str) -> str:
        return "".join(it if it.isprintable() else " " for it in value).replace("\\", "/").replace('"', "'")

    tags = {"Event": "workbench match", "Site": "?", "Date": "????.??.??", **tags, "SetUp": "1", "FEN": start.fen()}
    tags["Termination"] = "adjudication" if ending == "adjudication" else "normal"
    text = f"{start.variation_san(moves)} {{{ending}}} {tags['Result']}"
    lines = textwrap.wrap(text, 79, break_on_hyphens=False)
    return "\n".join([*(f'[{key} "{spelled(value)}"]' for key, value in tags.items()), "", *lines, "", ""])


class Arena:
    """Two sides and the terms of their games. Several threads play in it at once."""

    def __init__(self, sides: Sequence[Side], names: Sequence[str], limits: Limits, adjudicate: int) -> None:
        self.sides, self.names, self.limits, self.adjudicate = sides, names, limits, adjudicate
        self._this_thread = threading.local()

    @contextmanager
    def _seated(self, index: int, stop: Stop) -> Iterator[Mover]:
        """One side, with nothing in memory."""
        side, limits = self.sides[index], self.limits
        if isinstance(side, UciEngine):
            limit = f"nodes {limits.nodes}" if limits.nodes else f"movetime {math.ceil(limits.seconds * 1000)}"
            with side.running(stop) as client:
                client.new_game(stop)

                def ask(board: chess.Board) -> Thought:
                    count = client.go(board, limit, stop)
                    move = chess.Move.from_uci(count.best_move)
                    return Thought(move, count.score, client.depth, count.nodes, count.seconds or 0)

                yield ask
        else:
            thinkers = vars(self._this_thread).setdefault("thinkers", {})
            thinker = thinkers[index] = thinkers.get(index) or Thinker(side)
            thinker.new_game()
            yield lambda board: thinker.think(board, limits, stop, thread_clock())

    def _game(self, opening: Position, white: int, round_name: str, stop: Stop) -> Game:
        board, scores = opening.board(), list[int]()
        thoughts: list[list[Thought]] = [[], []]
        with self._seated(0, stop) as first, self._seated(1, stop) as second:
            while not (end := by_rule(board) or _by_scores(scores, self.adjudicate)):
                index = white if board.turn else 1 - white
                thought = (first, second)[index](board)
                if stop.is_set():
                    raise Interrupted
                thoughts[index].append(thought)
                scores.append((thought.score or 0) * (1 if board.turn else -1))
                board.push(thought.move)
        points, ending = end
        tags = {"Round": round_name, "White": self.names[white], "Black": self.names[1 - white]}
        return Game(
            1 - points if white else points,
            ending,
            moves=list(map(len, thoughts)),
            depths=[sum(thought.depth for thought in side) for side in thoughts],
            nodes=[sum(thought.nodes for thought in side) for side in thoughts],
            seconds=[round(sum(thought.seconds for thought in side), 6) for side in thoughts],
            pgn=_pgn(board.root(), board.move_stack, tags | {"Result": RESULTS[points]}, ending),
        )

    def play(self, opening: Position, number: int, stop: Stop) -> Pair:
        return Pair(opening_of(opening), [self._game(opening, at, f"{number}.{at + 1}", stop) for at in (0, 1)])
