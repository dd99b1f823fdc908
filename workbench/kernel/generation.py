"""Legal moves. One generator either lists them or only counts them."""

from workbench.kernel.attacks import (
    BACK_RANKS,
    between,
    bishop_attacks,
    bishop_rays,
    eastward,
    forward,
    king_attacks,
    knight_attacks,
    line,
    pawn_attacks,
    rook_attacks,
    rook_rays,
    westward,
)
from workbench.kernel.board import attackers, king_of, shields
from workbench.kernel.compiler import inline, jit
from workbench.kernel.constants import BISHOP, KNIGHT, PAWN, QUEEN, ROOK
from workbench.kernel.moves import make_move
from workbench.kernel.native import bit, lowest, popcount, without_lowest
from workbench.kernel.records import Board, Frame

FORCING, UNDER_PROMOTIONS, QUIET = 1, 2, 4  # FORCING: captures and promotions, less under-promotions
TACTICAL = FORCING | UNDER_PROMOTIONS
ALL = TACTICAL | QUIET
COUNT_ONLY = 8


@inline
def _add(frame: Frame, size: int, kinds: int, origin: int, targets: int) -> int:
    if kinds & COUNT_ONLY:
        return size + popcount(targets)
    while targets:
        frame.moves[size & 511] = make_move(origin, lowest(targets))
        size, targets = size + 1, without_lowest(targets)
    return size


@inline
def _add_pawn_steps(frame: Frame, size: int, kinds: int, step: int, targets: int) -> int:
    if kinds & COUNT_ONLY:
        return size + popcount(targets) + 3 * popcount(targets & BACK_RANKS)
    while targets:
        target = lowest(targets)
        move = make_move(target - step, target)
        if bit(target) & BACK_RANKS:
            for piece in range(KNIGHT if kinds & UNDER_PROMOTIONS else QUEEN, QUEEN + 1):
                frame.moves[size & 511], size = move | piece, size + 1
        else:
            frame.moves[size & 511], size = move, size + 1
        targets = without_lowest(targets)
    return size


@inline
def _add_pawn_moves(frame: Frame, size: int, kinds: int, pawns: int, allowed: int) -> int:
    board = frame.board
    side, empty = board.side, ~(board.ours | board.theirs)
    up, ahead = 8 - 16 * side, forward(side, pawns)
    pushable = (BACK_RANKS if kinds & FORCING else 0) | (~BACK_RANKS if kinds & QUIET else 0)
    size = _add_pawn_steps(frame, size, kinds, up, ahead & empty & pushable & allowed)
    if kinds & FORCING:
        size = _add_pawn_steps(frame, size, kinds, up - 1, westward(ahead) & board.theirs & allowed)
        size = _add_pawn_steps(frame, size, kinds, up + 1, eastward(ahead) & board.theirs & allowed)
    if kinds & QUIET:
        third_rank = 0xFF << (16 + 24 * side)
        size = _add_pawn_steps(frame, size, kinds, 2 * up, forward(side, ahead & empty & third_rank) & empty & allowed)
    return size


@inline
def _add_en_passant(frame: Frame, size: int, kinds: int, king: int) -> int:
    board = frame.board
    target, enemy = board.en_passant, board.side ^ 1
    takers = pawn_attacks(enemy, target) & board.pieces[PAWN] & board.ours
    while takers:
        left = (board.ours | board.theirs) ^ bit(lowest(takers)) ^ bit(target) ^ bit(target ^ 8)
        if not attackers(board, enemy, king, left) & board.theirs & left:
            size = _add(frame, size, kinds, lowest(takers), bit(target))
        takers = without_lowest(takers)
    return size


@inline
def _safe_squares(board: Board, king: int, squares: int) -> int:
    occupied, safe = (board.ours | board.theirs) ^ bit(king), 0
    while squares:
        square = lowest(squares)
        safe |= 0 if attackers(board, board.side ^ 1, square, occupied) & board.theirs else bit(square)
        squares = without_lowest(squares)
    return safe


@inline
def _castling_targets(board: Board, king: int, safe_steps: int) -> int:
    occupied, rights, targets = board.ours | board.theirs, board.rights >> 2 * board.side, 0
    if rights & 1 and safe_steps & bit(king + 1) and not between(king, king + 3) & occupied:
        targets |= bit(king + 2)
    if rights & 2 and safe_steps & bit(king - 1) and not between(king, king - 4) & occupied:
        targets |= bit(king - 2)
    return _safe_squares(board, king, targets)


@inline
def _generate(frame: Frame, size: int, kinds: int) -> int:
    board = frame.board
    pieces, ours, checkers, occupied = board.pieces, board.ours, board.checkers, board.ours | board.theirs
    king = king_of(board, ours)
    targets = (board.theirs if kinds & FORCING else 0) | (~occupied if kinds & QUIET else 0)
    steps = _safe_squares(board, king, king_attacks(king) & targets)
    if kinds & QUIET and board.rights and not checkers:
        steps |= _castling_targets(board, king, steps)
    size = _add(frame, size, kinds, king, steps)
    if without_lowest(checkers):
        return size

    allowed = checkers | between(king, lowest(checkers)) if checkers else -1
    targets &= allowed
    pinned = shields(board, king, board.theirs) & ours
    knights = pieces[KNIGHT] & ours & ~pinned
    while knights:
        size = _add(frame, size, kinds, lowest(knights), knight_attacks(lowest(knights)) & targets)
        knights = without_lowest(knights)
    sliders = (pieces[BISHOP] | pieces[QUEEN]) & ours
    while sliders:
        origin, sliders = lowest(sliders), without_lowest(sliders)
        free = line(king, origin) if pinned & bit(origin) else -1
        size = _add(frame, size, kinds, origin, bishop_attacks(origin, occupied) & targets & free)
    sliders = (pieces[ROOK] | pieces[QUEEN]) & ours
    while sliders:
        origin, sliders = lowest(sliders), without_lowest(sliders)
        free = line(king, origin) if pinned & bit(origin) else -1
        size = _add(frame, size, kinds, origin, rook_attacks(origin, occupied) & targets & free)

    size = _add_pawn_moves(frame, size, kinds, pieces[PAWN] & ours & ~pinned, allowed)
    pawns = pieces[PAWN] & pinned
    while pawns:
        size = _add_pawn_moves(frame, size, kinds, bit(lowest(pawns)), allowed & line(king, lowest(pawns)))
        pawns = without_lowest(pawns)
    if kinds & FORCING and board.en_passant:
        size = _add_en_passant(frame, size, kinds, king)
    return size


@jit
def generate(frame: Frame, start: int, kinds: int) -> int:
    """Write the legal moves of these kinds into the frame's list from `start` on, and return where they end."""
    return _generate(frame, start, kinds & ALL)


@jit
def count_moves(frame: Frame) -> int:
    return _generate(frame, 0, ALL | COUNT_ONLY)


@inline
def free_pawn_steps(board: Board, side: int, army: int) -> int:
    """Where this army's pawns can step that stand on no line from their king, and so cannot be pinned."""
    king = king_of(board, army)
    pawns = board.pieces[PAWN] & army & ~(bishop_rays(king) | rook_rays(king))
    return forward(side, pawns) & ~(board.ours | board.theirs)


@inline
def has_move(frame: Frame) -> bool:
    board = frame.board
    return (not board.checkers and free_pawn_steps(board, board.side, board.ours) != 0) or count_moves(frame) > 0
