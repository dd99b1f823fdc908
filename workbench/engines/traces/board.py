"""A board that is just enough to follow a trace, and many times quicker than python-chess.

It is 64 bytes, from a1. A byte is 0, or a piece's type from 1 to 6, plus 8 for Black. A side is 0, or 8 for Black.
"""

import functools
from typing import TypeAlias

import chess
from chess import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK

Squares: TypeAlias = tuple[int, ...]
WHITE = 0
BLACK = 8
TYPE = 7  # the bits of a piece that hold its type
PIECES = 16


def _squares(mask: int) -> Squares:
    return tuple(chess.scan_forward(mask))


def _pawn_path(side: int, origin: int, target: int) -> Squares | None:
    forward = -8 if side else 8
    if chess.BB_PAWN_ATTACKS[not side][origin] & chess.BB_SQUARES[target]:
        return ()
    if target == origin + forward:
        return (target,)
    is_at_home = chess.square_rank(origin) == (6 if side else 1)
    return (origin + forward, target) if is_at_home and target == origin + 2 * forward else None


def _is_castling(side: int, origin: int, target: int) -> bool:
    """The king goes two squares, or onto its own rook."""
    home = chess.E8 if side else chess.E1
    return origin == home and target - home in (-4, -2, 2, 3)


def _path(piece: int, origin: int, target: int, promotion: int) -> Squares | None:
    """The squares that must be empty for this piece to make the move. None if it never can."""
    kind = piece & TYPE
    side = piece & BLACK
    promotes = kind == PAWN and chess.square_rank(target) in (0, 7)
    if promotes != bool(promotion) or origin == target:
        return None
    if kind == PAWN:
        return _pawn_path(side, origin, target)
    files = abs(chess.square_file(origin) - chess.square_file(target))
    ranks = abs(chess.square_rank(origin) - chess.square_rank(target))
    can_reach = {
        KNIGHT: files * ranks == 2,
        BISHOP: files == ranks,
        ROOK: files * ranks == 0,
        QUEEN: files == ranks or files * ranks == 0,
        KING: max(files, ranks) == 1 or _is_castling(side, origin, target),
    }
    return _squares(chess.between(origin, target)) if can_reach.get(kind) else None


class Move:
    """There is one object for each spelling, so `is` compares two moves. `move_of` makes it."""

    __slots__ = ("changes_file", "origin", "paths", "promotion", "target", "uci")

    def __init__(self, uci: str) -> None:
        move = chess.Move.from_uci(uci) if uci[:2] != uci[2:4] else chess.Move.null()
        self.uci = uci
        self.origin = move.from_square
        self.target = move.to_square
        self.promotion = move.promotion or 0
        self.changes_file = chess.square_file(self.origin) != chess.square_file(self.target)
        self.paths = [_path(piece, self.origin, self.target, self.promotion) for piece in range(PIECES)]


move_of = functools.cache(Move)
NULL = move_of("0000")


def squares_of(board: chess.Board) -> bytearray:
    squares = bytearray(64)
    for square, piece in board.piece_map().items():
        squares[square] = piece.piece_type | (WHITE if piece.color else BLACK)
    return squares


def as_chess_board(squares: bytearray, side: int, previous: Move) -> chess.Board:
    """A trace does not show the rights to castle, so a king and a rook at home are taken to have them."""
    board = chess.Board(None)
    for square, piece in enumerate(squares):
        if piece:
            board.set_piece_at(square, chess.Piece(piece & TYPE, not piece & BLACK))
    board.turn = not side
    board.castling_rights = chess.BB_CORNERS
    board.castling_rights = board.clean_castling_rights()
    if squares[previous.target] & TYPE == PAWN and abs(previous.target - previous.origin) == 16:
        board.ep_square = (previous.target + previous.origin) // 2
    return board


def san_of(board: chess.Board, move: Move) -> str:
    """A move that turned out illegal keeps its own spelling."""
    try:
        return board.san(board.parse_uci(move.uci))
    except ValueError:
        return move.uci


def _passed_pawn_square(move: Move) -> int:
    """Where the victim of a capture en passant stands."""
    return chess.square(chess.square_file(move.target), chess.square_rank(move.origin))


def fits(squares: bytearray, side: int, move: Move) -> bool:
    """Whether the side could make the move, if it might leave its king in check."""
    piece = squares[move.origin]
    path = move.paths[piece]
    if path is None or piece & BLACK != side:
        return False
    for square in path:
        if squares[square]:
            return False
    victim = squares[move.target]
    if victim:
        return victim & BLACK != side or (victim & TYPE == ROOK and bool(path) and piece & TYPE == KING)
    if piece & TYPE == PAWN and move.changes_file:
        return squares[_passed_pawn_square(move)] == piece ^ BLACK
    return True


def after(squares: bytearray, move: Move) -> bytearray:
    if move is NULL:
        return squares
    squares = squares.copy()
    origin = move.origin
    target = move.target
    piece = squares[origin]
    squares[origin] = 0
    if piece & TYPE == PAWN:
        if move.promotion:
            piece = move.promotion | piece & BLACK
        elif move.changes_file and not squares[target]:
            squares[_passed_pawn_square(move)] = 0
    elif piece & TYPE == KING and move.paths[piece]:  # it castles
        step = 1 if target > origin else -1
        squares[origin + 3 if step > 0 else origin - 4] = 0
        squares[origin + step] = ROOK | piece & BLACK
        target = origin + 2 * step
    squares[target] = piece
    return squares


def _ray(square: int, file_step: int, rank_step: int) -> Squares:
    steps = [
        (chess.square_file(square) + file_step * far, chess.square_rank(square) + rank_step * far)
        for far in range(1, 8)
    ]
    return tuple(chess.square(file, rank) for file, rank in steps if 0 <= file < 8 and 0 <= rank < 8)


_SLIDES = {ROOK: ((0, 1), (1, 0), (0, -1), (-1, 0)), BISHOP: ((1, 1), (1, -1), (-1, 1), (-1, -1))}
_RAYS = [[(kind, _ray(square, *step)) for kind, steps in _SLIDES.items() for step in steps] for square in chess.SQUARES]
_LEAPS = {  # for each side and square, each piece that attacks it without sliding, with the square that it stands on
    side: [
        [
            (kind | side, origin)
            for kind, masks in (
                (PAWN, chess.BB_PAWN_ATTACKS[bool(side)]),
                (KNIGHT, chess.BB_KNIGHT_ATTACKS),
                (KING, chess.BB_KING_ATTACKS),
            )
            for origin in _squares(masks[square])
        ]
        for square in chess.SQUARES
    ]
    for side in (WHITE, BLACK)
}


def is_attacked(squares: bytearray, square: int, side: int, vacated: int = -1) -> bool:
    """Whether the side attacks the square, once the piece on `vacated` has left."""
    for piece, origin in _LEAPS[side][square]:
        if squares[origin] == piece:
            return True
    for kind, ray in _RAYS[square]:
        for origin in ray:
            piece = squares[origin]
            if piece and origin != vacated:
                if piece == kind | side or piece == QUEEN | side:
                    return True
                break
    return False


def is_in_check(squares: bytearray, side: int) -> bool:
    """A side whose king has been captured, after an illegal move, counts as in check."""
    king = squares.find(KING | side)
    return king < 0 or is_attacked(squares, king, side ^ BLACK)
