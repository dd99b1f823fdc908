"""Draw positions from any number of games in bounded memory.

A game's turn in the draw is a hash of the seed and its moves. One pass keeps the games whose turns come first, and
only those are played through; if they give too few positions, another pass takes the next lot.
"""

import hashlib
import heapq
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import chess

from workbench.suites.faults import Fault, Log
from workbench.suites.pgn import Game
from workbench.suites.position import Position, phase_of
from workbench.suites.recipe import Recipe
from workbench.suites.sets import shuffled, twin_identity

Entry = Game | Position
LOT = 20_000  # games held at once
OWN_PLY = 40  # two games that meet this late are one game, recorded twice or with another move order


@dataclass(slots=True)
class Candidate:
    board: chess.Board
    origin: Entry


def footprint(board: chess.Board) -> tuple[int, ...]:
    """Pieces and side to move: coarser than a position's identity, and much cheaper."""
    white = board.occupied_co[chess.WHITE]
    return board.turn, white, board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings


class Drawing:
    def __init__(self, recipe: Recipe, excluded: Iterable[Position], log: Log) -> None:
        self.recipe = recipe
        self.log = log
        self.read = self.admitted = 0
        self.taken: set[tuple[int, ...]] = set()
        self.landmarks: set[tuple[int, ...]] = set()  # where each game stood at OWN_PLY
        self.barred_games: set[str] = set()
        for position in excluded:
            self._take(position.board())
            self.barred_games.add(position.game)

    def sets(
        self, entries: Callable[[Log], Iterable[Entry]], advance: Callable[[int], object]
    ) -> dict[str, list[Position]]:
        """The recipe's sets, or as much of them as the games give. `entries` starts a pass over the games."""
        games = self._in_turn(entries)
        sets: dict[str, list[Position]] = {}
        for name, size in self.recipe.sets.items():
            drawn: list[Position] = []
            while len(drawn) < size and (game := next(games, None)):
                picked = self._pick(*game, room=size - len(drawn))
                advance(len(picked))
                drawn += picked
            sets[name] = drawn if self.recipe.consecutive else shuffled(drawn, f"{self.recipe.seed} order")
        return sets

    def _in_turn(self, entries: Callable[[Log], Iterable[Entry]]) -> Iterator[tuple[str, list[Entry]]]:
        after = -1
        log = self.log
        while True:
            lot = self._lot(entries(log), after)
            yield from (lot[turn] for turn in sorted(lot))
            if len(lot) < LOT:
                return
            after, log = max(lot), Log(skip_invalid=True)  # the first pass has told the faults
            lot.clear()

    def _lot(self, entries: Iterable[Entry], after: int) -> dict[int, tuple[str, list[Entry]]]:
        """The first games whose turns come after `after`, each with its key."""
        lot: dict[int, tuple[str, list[Entry]]] = {}
        latest: list[int] = []  # a heap of negated turns
        self.read = self.admitted = 0
        for entry in entries:
            self.read += 1
            if not self.recipe.admits_game(entry.tags):
                continue
            self.admitted += 1
            key = entry.key if isinstance(entry, Game) else entry.game or twin_identity(entry)
            turn = int.from_bytes(hashlib.sha256(f"{self.recipe.seed} {key}".encode()).digest()[:12])
            if key in self.barred_games:
                self._bar_copies(entry)
            elif turn in lot:
                if isinstance(entry, Position) and entry.game:
                    lot[turn][1].append(entry)
            elif turn > after and (len(lot) < LOT or turn < -latest[0]):
                lot[turn] = key, [entry]
                heapq.heappush(latest, -turn)
                if len(lot) > LOT:
                    del lot[-heapq.heappop(latest)]
        return lot

    def _bar_copies(self, entry: Entry) -> None:
        """An excluded game may be in the collection again, cut shorter or with another move order."""
        if isinstance(entry, Game):
            with suppress(Fault):
                self.landmarks.update(map(footprint, islice(entry.boards(Log()), OWN_PLY, OWN_PLY + 1)))

    def _pick(self, key: str, entries: list[Entry], room: int) -> list[Position]:
        candidates = [candidate for entry in entries for candidate in self._candidates(entry)]
        count = min(self.recipe.per_game, room)
        seed = f"{self.recipe.seed} {key}"
        if self.recipe.consecutive:
            return [self._position(candidate, key) for candidate in self._run(candidates, count, seed)]
        picked = []
        for candidate in shuffled(candidates, seed):
            if self._is_free(candidate.board):
                picked.append(self._position(candidate, key))
                if len(picked) == count:
                    break
        return picked

    def _candidates(self, entry: Entry) -> list[Candidate]:
        """The positions in the range of plies; none from a game that is faulty or was met before."""
        if isinstance(entry, Position):
            board = entry.board()
            return [Candidate(board, entry)] if self.recipe.admits_ply(board.ply(), from_start=False) else []
        from_start = entry.tags.get("fen", chess.STARTING_FEN) == chess.STARTING_FEN
        candidates = []
        landmark = None
        try:
            for board in entry.boards(self.log):
                ply = board.ply()
                if ply == OWN_PLY and from_start:
                    landmark = footprint(board)
                if landmark and (landmark in self.landmarks or footprint(board) in self.taken):
                    return []
                if self.recipe.admits_ply(ply, from_start=from_start):
                    candidates.append(Candidate(board.copy(stack=False), entry))
        except Fault as fault:
            self.log.refuse(entry.place, fault)
            return []
        if landmark:
            self.landmarks.add(landmark)
        return candidates

    def _run(self, candidates: list[Candidate], count: int, seed: str) -> list[Candidate]:
        """`count` different positions in a row with the same side to move, or none."""
        by_ply = {candidate.board.ply(): candidate for candidate in candidates}
        for first in shuffled(by_ply, seed):
            run = [by_ply[ply] for ply in range(first, first + 2 * count, 2) if ply in by_ply]
            if len({footprint(c.board) for c in run}) == count and all(self._is_free(c.board) for c in run):
                return run
        return []

    def _is_free(self, board: chess.Board) -> bool:
        if footprint(board) in self.taken or board.halfmove_clock >= 100 or board.is_game_over():
            return False
        return not self.recipe.phases or phase_of(board.board_fen()) in self.recipe.phases

    def _take(self, board: chess.Board) -> None:
        self.taken.update((footprint(board), footprint(board.mirror())))

    def _position(self, candidate: Candidate, key: str) -> Position:
        self._take(candidate.board)
        fen = candidate.board.fen()
        origin = candidate.origin
        if isinstance(origin, Position):
            return replace(origin, tags={**origin.tags, "phase": phase_of(fen)})
        eco = {"eco": origin.tags["eco"]} if origin.tags.get("eco", "").strip("?") else {}
        return Position(fen, game=key, tags={**eco, "phase": phase_of(fen)})
