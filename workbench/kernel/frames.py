"""Going from a node to its child, and what a node works out at most once."""

from workbench.kernel.attacks import (
    bishop_attacks,
    eastward,
    forward,
    king_attacks,
    knight_attacks,
    line,
    pawn_attacks,
    rook_attacks,
    westward,
)
from workbench.kernel.board import is_castling, is_en_passant, king_of, pass_turn, piece_at, play, shields, victim_of
from workbench.kernel.compiler import inline, jit
from workbench.kernel.constants import BISHOP, EMPTY, INFINITY, KING, KNIGHT, PAWN, QUEEN, ROOK
from workbench.kernel.evaluation.piece_squares import full_evaluation
from workbench.kernel.moves import origin_of, promotion_of, target_of
from workbench.kernel.native import bit, call, copy_record, lowest, neighbour, without_lowest
from workbench.kernel.records import Board, Frame, State


@inline
def evaluate(state: State, frame: Frame) -> int:
    if state.evaluate:
        return call(state.evaluate, state, frame, 0)
    return full_evaluation(frame.board) if state.piece_squares else frame.board.material


@inline
def renew(frame: Frame, move: int, moved: int, taken: int) -> None:
    frame.move, frame.moved, frame.taken = move, moved, taken
    frame.size = frame.hash_move = 0
    frame.static = -INFINITY
    frame.sound = frame.knows_checks = frame.knows_threats = frame.knows_exchanges = frame.knows_captures = False


@inline
def descend(frame: Frame, move: int) -> Frame:
    """Play a move into the next frame, and return that."""
    child = neighbour(frame, 1)
    play(frame.board, move, child.board)
    renew(child, move, piece_at(frame.board, origin_of(move)), victim_of(frame.board, move))
    return child


@inline
def descend_null(frame: Frame) -> Frame:
    child = neighbour(frame, 1)
    copy_record(child.board, frame.board)
    pass_turn(child.board)
    child.board.halfmoves = 0  # no repetition reaches across a null move
    renew(child, 0, EMPTY, EMPTY)
    return child


@inline
def forget_peek(frame: Frame) -> None:
    """The next frame may hold a child of another node: call this before a node's first `peek`."""
    neighbour(frame, 1).move = 0


@jit
def peek(frame: Frame, move: int) -> Frame:
    """The child after a move, for an orderer to look at. Looking twice plays it once."""
    child = neighbour(frame, 1)
    if child.move != move:
        descend(frame, move)
    child.depth, child.alpha, child.beta = max(frame.depth - 1, 0), -frame.beta, -frame.alpha
    child.cut_node = frame.beta - frame.alpha == 1 and not frame.cut_node
    return child


@inline
def is_special(board: Board, move: int) -> bool:
    """Whether a move does more than bring one piece to its target."""
    return promotion_of(move) != 0 or is_en_passant(board, move) or is_castling(board, move)


@jit
def _find_checks(frame: Frame) -> None:
    board, squares = frame.board, frame.check_squares
    king, occupied = king_of(board, board.theirs), board.ours | board.theirs
    squares[PAWN], squares[KNIGHT] = pawn_attacks(board.side ^ 1, king), knight_attacks(king)
    squares[BISHOP], squares[ROOK] = bishop_attacks(king, occupied), rook_attacks(king, occupied)
    squares[QUEEN] = squares[BISHOP] | squares[ROOK]
    frame.discoverers = shields(board, king, board.ours)
    frame.knows_checks = True


@inline
def plain_move_checks(frame: Frame, move: int) -> bool:
    """Whether a move that is not special gives check, directly or by discovery."""
    if not frame.knows_checks:
        _find_checks(frame)
    board, origin, target = frame.board, origin_of(move), target_of(move)
    if frame.check_squares[piece_at(board, origin)] & bit(target):
        return True
    return frame.discoverers & bit(origin) != 0 and not line(king_of(board, board.theirs), origin) & bit(target)


@inline
def gives_check(frame: Frame, move: int) -> bool:
    return peek(frame, move).board.checkers != 0 if is_special(frame.board, move) else plain_move_checks(frame, move)


@inline
def piece_attacks(side: int, piece: int, square: int, occupied: int) -> int:
    if piece == PAWN:
        return pawn_attacks(side, square)
    if piece == KNIGHT:
        return knight_attacks(square)
    if piece == KING:
        return king_attacks(square)
    diagonal = bishop_attacks(square, occupied) if piece != ROOK else 0
    return diagonal | (rook_attacks(square, occupied) if piece != BISHOP else 0)


@jit
def _find_threats(frame: Frame) -> None:
    board, enemy = frame.board, frame.board.side ^ 1
    ahead = forward(enemy, board.pieces[PAWN] & board.theirs)
    attacked = frame.threats[PAWN] = westward(ahead) | eastward(ahead)
    for piece in range(KNIGHT, KING + 1):
        squares = board.pieces[piece] & board.theirs
        while squares:
            attacked |= piece_attacks(enemy, piece, lowest(squares), board.ours | board.theirs)
            squares = without_lowest(squares)
        frame.threats[piece] = attacked
    frame.knows_threats = True


@inline
def threats(frame: Frame, up_to: int) -> int:
    """The squares attacked by enemy pieces of this type or a lower one."""
    if not frame.knows_threats:
        _find_threats(frame)
    return frame.threats[up_to]
