"""The position: what stands where, and how a move changes it."""

import numpy as np
from chess.polyglot import POLYGLOT_RANDOM_ARRAY
from numba import int64

from workbench.kernel.attacks import (
    between,
    bishop_attacks,
    bishop_rays,
    king_attacks,
    knight_attacks,
    pawn_attacks,
    rook_attacks,
    rook_rays,
)
from workbench.kernel.compiler import inline, jit
from workbench.kernel.constants import BISHOP, EMPTY, KING, KNIGHT, PAWN, QUEEN, ROOK
from workbench.kernel.evaluation.piece_squares import square_value, value_of
from workbench.kernel.moves import origin_of, promotion_of, target_of
from workbench.kernel.native import arguments_apart, bit, copy_record, lookup, lowest, without_lowest
from workbench.kernel.records import Board

CASTLING_ROOKS = (7, 0, 63, 56)  # a right is the bit with its rook's index here
EN_PASSANT_KEYS, WHITE_KEY = 772, 780

_keys = np.array(POLYGLOT_RANDOM_ARRAY, np.uint64)
_polyglot = lookup("polyglot", _keys)
_rights_key = lookup(
    "rights_keys",
    [np.bitwise_xor.reduce(_keys[[768 + n for n in range(4) if rights >> n & 1]]) for rights in range(16)],
)
_rights_lost = lookup("rights_lost", [{7: 1, 0: 2, 4: 3, 63: 4, 56: 8, 60: 12}.get(at, 0) for at in range(64)], np.int8)


@inline
def piece_at(board: Board, square: int) -> int:
    return int64(board.squares[square & 63])


@inline
def king_of(board: Board, army: int) -> int:
    return lowest(board.pieces[KING] & army)


@inline
def is_en_passant(board: Board, move: int) -> bool:
    square = board.en_passant
    return square != 0 and target_of(move) == square and piece_at(board, origin_of(move)) == PAWN


@inline
def is_castling(board: Board, move: int) -> bool:
    return piece_at(board, origin_of(move)) == KING and abs(target_of(move) - origin_of(move)) == 2


@inline
def victim_of(board: Board, move: int) -> int:
    return PAWN if is_en_passant(board, move) else piece_at(board, target_of(move))


@inline
def is_tactical(board: Board, move: int) -> bool:
    if piece_at(board, target_of(move)) | promotion_of(move):
        return True
    # A pawn that goes to square 0, which also means "none", has promoted and is not asked about here.
    return target_of(move) == board.en_passant and piece_at(board, origin_of(move)) == PAWN


@inline
def attackers(board: Board, side: int, square: int, occupied: int) -> int:
    """The pieces of either colour that attack a square, if all pawns were `side`'s. Mask it with that army."""
    pieces = board.pieces
    return (
        pawn_attacks(side ^ 1, square) & pieces[PAWN]
        | knight_attacks(square) & pieces[KNIGHT]
        | king_attacks(square) & pieces[KING]
        | bishop_attacks(square, occupied) & (pieces[BISHOP] | pieces[QUEEN])
        | rook_attacks(square, occupied) & (pieces[ROOK] | pieces[QUEEN])
    )


@inline
def shields(board: Board, king: int, army: int) -> int:
    """The pieces that stand alone between a king and one of this army's sliders."""
    pieces, found = board.pieces, 0
    diagonal, straight = pieces[BISHOP] | pieces[QUEEN], pieces[ROOK] | pieces[QUEEN]
    snipers = (bishop_rays(king) & diagonal | rook_rays(king) & straight) & army
    while snipers:
        shield = between(king, lowest(snipers)) & (board.ours | board.theirs)
        found |= 0 if without_lowest(shield) else shield
        snipers = without_lowest(snipers)
    return found


@inline
def _piece_key(side: int, piece: int, square: int) -> int:
    return _polyglot(64 * (2 * piece - 1 - side) + square)


@inline
def likely_key(board: Board, move: int) -> int:
    """The key after a move, unless it promotes or has to do with castling rights or en passant."""
    origin, target, side = origin_of(move), target_of(move), board.side
    piece, victim = piece_at(board, origin), piece_at(board, target)
    key = board.key ^ _polyglot(WHITE_KEY) ^ _piece_key(side, piece, origin) ^ _piece_key(side, piece, target)
    return key ^ _piece_key(side ^ 1, victim, target) if victim else key


@inline
def _toggle(board: Board, side: int, piece: int, square: int, worth: int) -> None:
    """Add or remove a piece, but for the armies. `worth` is 1 if that helps the side to move, else -1."""
    board.pieces[piece & 7] ^= bit(square)
    board.key ^= _piece_key(side, piece, square)
    board.material += worth * value_of(piece)
    board.placement += 0 if piece == KING else worth * square_value(side, piece, square)


@inline
def _shift(board: Board, piece: int, origin: int, arriving: int, target: int) -> None:
    side = board.side
    _toggle(board, side, piece, origin, -1)
    _toggle(board, side, arriving, target, 1)
    board.ours ^= bit(origin) | bit(target)
    board.squares[origin & 63], board.squares[target & 63] = EMPTY, arriving


@inline
def _offer_en_passant(board: Board, square: int) -> None:
    if pawn_attacks(board.side ^ 1, square) & board.pieces[PAWN] & board.ours:
        board.en_passant = square
        board.key ^= _polyglot(EN_PASSANT_KEYS + (square & 7))


@inline
def _find_checkers(board: Board) -> None:
    king = king_of(board, board.ours)
    board.checkers = attackers(board, board.side ^ 1, king, board.ours | board.theirs) & board.theirs


@inline
def pass_turn(board: Board) -> None:
    if board.en_passant:
        board.key ^= _polyglot(EN_PASSANT_KEYS + (board.en_passant & 7))
        board.en_passant = 0
    board.side ^= 1
    board.key ^= _polyglot(WHITE_KEY)
    board.ours, board.theirs = board.theirs, board.ours
    board.material, board.placement = -board.material, -board.placement


@jit
def play(before: Board, move: int, board: Board) -> None:
    """Make `board` the position after a legal move."""
    arguments_apart()
    origin, target = origin_of(move), target_of(move)
    piece, victim = piece_at(before, origin), victim_of(before, move)
    copy_record(board, before)
    board.halfmoves = 0 if piece == PAWN or victim else before.halfmoves + 1
    if victim:
        square = target if piece_at(before, target) else target ^ 8
        _toggle(board, before.side ^ 1, victim, square, 1)
        board.theirs ^= bit(square)
        board.squares[square] = EMPTY
    _shift(board, piece, origin, promotion_of(move) or piece, target)
    lost = before.rights & (_rights_lost(origin) | _rights_lost(target))
    if lost:
        board.rights ^= lost
        board.key ^= _rights_key(lost)
        if is_castling(before, move):
            _shift(board, ROOK, origin + 3 if target > origin else origin - 4, ROOK, (origin + target) // 2)
    pass_turn(board)
    if piece == PAWN and origin ^ target == 16:
        _offer_en_passant(board, target ^ 8)
    _find_checkers(board)


@jit
def complete(board: Board, en_passant: int) -> None:
    """Fill in an otherwise zeroed board from its squares, armies, side, rights and clock."""
    for square in range(64):
        piece = piece_at(board, square)
        if piece:
            ours = board.ours & bit(square) != 0
            _toggle(board, board.side if ours else board.side ^ 1, piece, square, 1 if ours else -1)
    board.key ^= _rights_key(board.rights) ^ (0 if board.side else _polyglot(WHITE_KEY))
    if en_passant:
        _offer_en_passant(board, en_passant)
    _find_checkers(board)
