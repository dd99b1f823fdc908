"""Static exchange evaluation (SEE)."""

from workbench.kernel.attacks import BACK_RANKS
from workbench.kernel.board import attackers, is_en_passant, is_tactical, piece_at, victim_of
from workbench.kernel.compiler import inline, jit
from workbench.kernel.constants import INFINITY, KING, PAWN, QUEEN
from workbench.kernel.evaluation.piece_squares import value_of
from workbench.kernel.generation import FORCING, generate
from workbench.kernel.moves import origin_of, promotion_of, target_of
from workbench.kernel.native import bit, lowest, mirrored
from workbench.kernel.records import Board, Frame


@inline
def material_gain(board: Board, move: int) -> int:
    promotion = promotion_of(move)
    return value_of(victim_of(board, move)) + (value_of(promotion) - value_of(PAWN) if promotion else 0)


@jit
def see_within(board: Board, move: int, low: int, high: int) -> int:
    """The move's SEE, clamped to a window. A narrow window ends the exchange early."""
    target = target_of(move)
    standing = promotion_of(move) or piece_at(board, origin_of(move))
    left = (board.ours | board.theirs) ^ bit(origin_of(move)) ^ (bit(target ^ 8) if is_en_passant(board, move) else 0)
    balance, sign, side, army, enemy = material_gain(board, move), 1, board.side & 1, board.ours, board.theirs
    while True:
        # As in negamax, the balance and the window turn to the side that may now capture or stop.
        balance, low, high = -balance, -high, -low
        sign, side, army, enemy = -sign, side ^ 1, enemy, army
        low = max(low, balance)
        if low >= high:
            return sign * high
        ready = attackers(board, side, target, left) & left & army
        if not ready or standing == KING:
            return sign * low
        piece = PAWN
        while not ready & board.pieces[piece]:
            piece += 1
        ready &= board.pieces[piece]
        left ^= bit(lowest(mirrored(ready)) ^ 56 if side else lowest(ready))
        if piece == KING and attackers(board, side ^ 1, target, left) & left & enemy:
            return sign * low
        promotes = piece == PAWN and bit(target) & BACK_RANKS != 0
        balance += value_of(standing) + (value_of(QUEEN) - value_of(PAWN) if promotes else 0)
        standing = QUEEN if promotes else piece


@inline
def see(board: Board, move: int) -> int:
    return see_within(board, move, -INFINITY, INFINITY)


@inline
def see_at_least(board: Board, move: int, threshold: int) -> bool:
    at_worst = value_of(victim_of(board, move)) - value_of(piece_at(board, origin_of(move)))
    if at_worst >= threshold and not bit(target_of(move)) & BACK_RANKS:
        return True
    return see_within(board, move, threshold - 1, threshold) >= threshold


@inline
def is_harmless(frame: Frame, move: int) -> bool:
    """Whether the threats are known, and show an SEE of 0: a quiet move between two squares that no enemy attacks."""
    squares = bit(origin_of(move)) | bit(target_of(move))
    return frame.knows_threats and not frame.threats[KING] & squares and not is_tactical(frame.board, move)


@jit
def find_exchanges(frame: Frame) -> None:
    """Count the captures and queen promotions that lose nothing, and find the most that one of them wins."""
    frame.best_exchange = frame.sound_captures = 0
    for index in range(frame.size, generate(frame, frame.size, FORCING)):
        gain = see_within(frame.board, frame.moves[index], -1, INFINITY)
        frame.best_exchange = max(frame.best_exchange, gain)
        frame.sound_captures += gain >= 0
    frame.knows_exchanges = True
