"""Where a game is over: mate, stalemate, and the draws that each search knows."""

from workbench.kernel.compiler import inline
from workbench.kernel.constants import MATE, PAWN, QUEEN, ROOK
from workbench.kernel.generation import has_move
from workbench.kernel.native import popcount
from workbench.kernel.records import Frame, State


@inline
def game_over_score(frame: Frame) -> int:
    return -MATE + frame.ply if frame.board.checkers else 0


@inline
def _fifty_moves(frame: Frame) -> bool:
    return frame.board.halfmoves >= 100 and (not frame.board.checkers or has_move(frame))


@inline
def drawn_by_rule(state: State, frame: Frame) -> bool:
    board, now = frame.board, state.played + frame.ply
    if _fifty_moves(frame):
        return True
    seen, back = 0, 4
    while back <= min(board.halfmoves, now):
        seen += state.keys[now - back] == board.key
        back += 2
    return seen >= 2


@inline
def drawn_in_play(state: State, frame: Frame) -> bool:
    """As engines have it: one repetition below the root is enough, and so is a lone minor piece."""
    board, now, pieces = frame.board, state.played + frame.ply, frame.board.pieces
    if popcount(board.ours | board.theirs) <= 3 and not pieces[PAWN] | pieces[ROOK] | pieces[QUEEN]:
        return True
    seen, back = 0, 4
    while back <= min(board.halfmoves, now):
        if state.keys[now - back] == board.key:
            seen += 2 if back < frame.ply else 1
        back += 2
    return seen >= 2 or _fifty_moves(frame)
