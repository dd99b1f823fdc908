"""`diagnose` picks 32 positions from a set, so that each of its checks finds enough cases to judge.

Ordinary positions would not do: they have almost no promotions, and few captures to compare. So it takes the 14
positions with the most pawns about to promote, the 5 with the most chances of an en passant capture, and the 7 with the
most possible captures. The other 6 are the first middlegame positions that the set lists. Two of these 6 are searched
ten times as long as the rest, to show whether the move order gets worse as the search grows.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import chess

from workbench.errors import InputError
from workbench.suites import Position

ORDINARY = 6
LEAST_PIECES = 20  # of a middlegame, with its pawns and kings
LONG_SEARCHES = 2
LONG = 10  # times the lines of the other searches


class Task(NamedTuple):
    position: Position
    most_tries: int


def _promotions(board: chess.Board) -> int:
    """Count the pawns on the sixth or seventh rank with a free way to promote. More pieces break a tie."""
    pawns = 0
    for colour, ranks, last_rank in (
        (chess.WHITE, chess.BB_RANK_6 | chess.BB_RANK_7, 7),
        (chess.BLACK, chess.BB_RANK_2 | chess.BB_RANK_3, 0),
    ):
        for square in chess.scan_forward(board.pieces_mask(chess.PAWN, colour) & ranks):
            target = chess.square(chess.square_file(square), last_rank)
            is_blocked = board.occupied & (chess.between(square, target) | chess.BB_SQUARES[target])
            if not (is_blocked or board.is_attacked_by(not colour, target)):
                pawns += 2 if chess.square_distance(square, target) == 1 else 1
    return 32 * pawns + board.occupied.bit_count() if pawns else 0


def _en_passant_chances(board: chess.Board) -> int:
    """Count the pawns whose double step would land beside an enemy pawn."""
    white = board.pieces_mask(chess.PAWN, chess.WHITE)
    black = board.pieces_mask(chess.PAWN, chess.BLACK)
    chances = 0
    for pawns, enemies, step in (
        (white & chess.BB_RANK_2, black, chess.shift_up),
        (black & chess.BB_RANK_7, white, chess.shift_down),
    ):
        landings = step(step(pawns) & ~board.occupied) & ~board.occupied
        chances += (landings & (chess.shift_left(enemies) | chess.shift_right(enemies))).bit_count()
    return chances


def _captures(board: chess.Board) -> int:
    """Count the attacks on enemy pieces other than pawns, by both sides."""
    total = 0
    for colour in chess.COLORS:
        for square in chess.scan_forward(board.occupied_co[not colour] & ~board.pawns):
            total += board.attackers_mask(colour, square).bit_count()
    return total


KINDS: dict[Callable[[chess.Board], int], int] = {_promotions: 14, _en_passant_chances: 5, _captures: 7}


def _is_middlegame(board: chess.Board) -> bool:
    return board.occupied.bit_count() >= LEAST_PIECES and not board.is_check()


def _chosen(positions: Sequence[Position]) -> list[Position]:
    """The ordinary positions come last."""
    boards = {position: position.board() for position in positions}
    playable = [position for position, board in boards.items() if any(board.legal_moves)]
    if not playable:
        raise InputError("positions: the game is over in all of them, so there is nothing to search")
    playable.sort(key=lambda position: _is_middlegame(boards[position]), reverse=True)
    ordinary = playable[:ORDINARY]
    left = playable[ORDINARY:]
    special: list[Position] = []
    for score, number in KINDS.items():
        left.sort(key=lambda position: score(boards[position]), reverse=True)
        special += left[:number]
        del left[:number]
    return special + ordinary[::-1]


def tasks_for(positions: Sequence[Position], lines: int) -> list[Task]:
    """Pick the positions, and share out the lines among them."""
    chosen = _chosen(positions)
    weights = [LONG if place >= len(chosen) - LONG_SEARCHES else 1 for place in range(len(chosen))]
    return [Task(position, lines * weight // sum(weights)) for position, weight in zip(chosen, weights, strict=True)]
