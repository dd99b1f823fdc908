"""A shortcut that changes no count: most leaves stand pat, and that can be seen without playing the move."""

from workbench.kernel.board import piece_at
from workbench.kernel.compiler import inline
from workbench.kernel.constants import INFINITY, QUEEN
from workbench.kernel.evaluation import placement_gain, square_value, value_of
from workbench.kernel.frames import evaluate, is_special, plain_move_checks
from workbench.kernel.generation import free_pawn_steps
from workbench.kernel.moves import origin_of, target_of
from workbench.kernel.native import without_lowest
from workbench.kernel.records import Frame, State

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
def leaf_score(state: State, frame: Frame, move: int, base: int) -> int:
    """The evaluation after a move, if the opponent may stand pat on it; else UNKNOWN."""
    board, origin, target = frame.board, origin_of(move), target_of(move)
    victim = piece_at(board, target)
    # Taking a queen may switch the kings' table.
    if base == UNKNOWN or victim == QUEEN or is_special(board, move) or plain_move_checks(frame, move):
        return UNKNOWN
    score = base + value_of(victim)
    if state.piece_squares:
        score += placement_gain(board, piece_at(board, origin), origin, target)
        score += square_value(board.side ^ 1, victim, target)
    return score
