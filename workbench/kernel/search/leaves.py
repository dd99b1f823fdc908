"""A shortcut that changes no count: most leaves stand pat, and that can be seen without playing the move."""

from workbench.kernel.board import piece_at
from workbench.kernel.compiler import inline
from workbench.kernel.constants import INFINITY, QUEEN
from workbench.kernel.evaluation.piece_squares import placement_gain, square_value, value_of
from workbench.kernel.frames import evaluate, is_special, plain_move_checks
from workbench.kernel.generation import free_pawn_steps
from workbench.kernel.moves import origin_of, target_of
from workbench.kernel.native import without_lowest
from workbench.kernel.records import Board, Frame, State

UNKNOWN = INFINITY
SHORTEST_REPETITION = 8  # plies from a position's first occurrence to its third


@inline
def leaf_base(state: State, frame: Frame) -> int:
    """This node's evaluation, if no child can be a draw by rule or a stalemate; else UNKNOWN."""
    board = frame.board
    reversible = min(board.halfmoves, state.played + frame.ply) + 1
    if state.evaluate or reversible >= SHORTEST_REPETITION or board.halfmoves >= 99:
        return UNKNOWN
    if not without_lowest(free_pawn_steps(board, board.side ^ 1, board.theirs)):  # one move can stop only one pawn
        return UNKNOWN
    return evaluate(state, frame)


@inline
def is_plain(board: Board, move: int) -> bool:
    """Whether `plain_gain` holds for a move. Taking a queen may switch the kings' table."""
    return piece_at(board, target_of(move)) != QUEEN and not is_special(board, move)


@inline
def plain_gain(state: State, board: Board, move: int) -> int:
    """What a plain move adds to the built-in evaluation."""
    origin, target = origin_of(move), target_of(move)
    victim = piece_at(board, target)
    if not state.piece_squares:
        return value_of(victim)
    gain = placement_gain(board, piece_at(board, origin), origin, target)
    return gain + value_of(victim) + square_value(board.side ^ 1, victim, target)


@inline
def leaf_score(state: State, frame: Frame, move: int, base: int) -> int:
    """The evaluation after a move, if the opponent may stand pat on it; else UNKNOWN."""
    if base == UNKNOWN or not is_plain(frame.board, move) or plain_move_checks(frame, move):
        return UNKNOWN
    return base + plain_gain(state, frame.board, move)
