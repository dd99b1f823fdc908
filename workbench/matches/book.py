"""A match's openings. None comes twice: the same pair again would narrow the interval and tell nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, islice

import chess

from workbench import suites
from workbench.errors import InputError, warn
from workbench.matches.scoresheet import by_rule
from workbench.sides.side import Side
from workbench.suites import Position, Suite, marks, twin_identity
from workbench.suites.sets import shuffled

WORTH = (0, 1, 3, 3, 5, 9, 99)  # by piece type
LEAST_TO_VARY = 100  # openings
ROUNDS_A_LENGTH = 50  # of variations, before they get two plies longer


def _has_loose_piece(board: chess.Board, colour: chess.Color) -> bool:
    """One that is attacked, and is either undefended or worth more than its attacker."""
    for square in chess.scan_forward(board.occupied_co[colour]):
        if attackers := board.attackers(not colour, square):
            cheapest = min(WORTH[board.piece_type_at(attacker) or 0] for attacker in attackers)
            if cheapest < WORTH[board.piece_type_at(square) or 0] or not board.is_attacked_by(colour, square):
                return True
    return False


def _varied(opening: Position, plies: int, seed: int) -> Position | None:
    """After some random quiet moves that neither miss a free piece nor leave one. None where there are none."""
    board = opening.board()
    played = list[str]()
    for _ in range(plies):
        if _has_loose_piece(board, not board.turn):
            return None
        quiet = sorted(
            move.uci() for move in board.generate_legal_moves(~board.kings, ~board.occupied) if not move.promotion
        )
        for move in shuffled(quiet, f"{seed} {opening.fen} {played}"):
            board.push_uci(move)
            if not board.is_check() and not _has_loose_piece(board, not board.turn):
                played.append(move)
                break
            board.pop()
        else:
            return None
    return None if by_rule(board) else Position(opening.fen, (*opening.moves, *played))


def _game_by_game(openings: Sequence[Position]) -> list[Position]:
    """The first opening of each game, then the second of each, and so on. Those of one game tell much the same."""
    seen = Counter[str]()
    rounds = []
    for opening in openings:
        rounds.append(seen[opening.game])
        seen[opening.game] += bool(opening.game)
    return [openings[at] for at in sorted(range(len(openings)), key=rounds.__getitem__)]


def openings_that_chose(sides: Sequence[Side], suite: Suite) -> list[Position]:
    """Find the openings that had a part in choosing any of the sides, and warn that they will not be played."""
    found = []
    for side in sides:
        if places := marks.choosers(side.chosen_on, suite.positions):
            warn(
                f"{suite.name}: {len(places):,} positions had a part in choosing {side.name} and could favour it, "
                "so they are not used as openings"
            )
            found += [suite.positions[place] for place in places]
    return found


class Book:
    """A suite's own positions, less those that were `played`. A whole bundled set goes on with variations of them."""

    def __init__(self, suite: Suite, played: Iterable[Position] = ()) -> None:
        distinct = {twin_identity(position): position for position in reversed(suite.positions)}
        firsts = set(map(id, distinct.values()))
        self.suite = suite
        self._all = [
            position for position in suite.positions if id(position) in firsts and not by_rule(position.board())
        ]
        self._played = set(map(twin_identity, played))
        self._seen = distinct.keys() | self._played
        self.own = [opening for opening in self._all if not self._played or twin_identity(opening) not in self._played]

    @cached_property
    def is_endless(self) -> bool:
        is_bundled = self.suite.name in suites.bundled_names() and len(self._all) >= LEAST_TO_VARY
        return is_bundled and self.suite.positions == suites.load(self.suite.name).positions

    @property
    def digest(self) -> str:
        return Suite("", tuple(self.own)).digest

    def check(self, games: int, place: str = "") -> None:
        """Refuse more games than there are openings for."""
        if games > 2 * len(self.own) and not self.is_endless:
            has = f"has openings{' left' if self._played else ''} for {2 * len(self.own):,} games, not {games:,}"
            cause = "each pair of games needs a different position, in which the game is not yet over"
            raise InputError(f"{place}{self.suite.name}: {has}; {cause}")
        if skipped := len(self.suite.positions) - len(self._all):
            warn(
                f"{self.suite.name}: {skipped:,} positions are not used as openings, because the game is over in them "
                "or they repeat another position, perhaps with the colours flipped"
            )

    def __iter__(self) -> Iterator[Position]:
        yield from _game_by_game(self.own)
        seen = set(self._seen)
        for seed in count() if self.is_endless else ():
            for found in filter(
                None, (_varied(opening, 2 + 2 * (seed // ROUNDS_A_LENGTH), seed) for opening in self._all)
            ):
                if (key := twin_identity(found)) not in seen:
                    seen.add(key)
                    yield found

    def first(self, games: int) -> Sequence[Position]:
        return list(islice(self, games // 2))
