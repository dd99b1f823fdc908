"""What exported code asks of its engine, and how it works out the rest from bitboards.

Nothing here is run: it is translated, like a term. A view of `Node` or `Move` that has no default here is asked of
the engine; for `export --check` it then needs a line in `host/check.cpp`.
"""

from collections.abc import Callable
from typing import Annotated, TypeAlias, TypeVar

from workbench.kernel import constants, native
from workbench.kernel.constants import BISHOP, EMPTY, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE
from workbench.kernel.evaluation import piece_squares
from workbench.kernel.native import lowest, mirrored, multiply, shift_down
from workbench.orderers import views
from workbench.orderers.views import Move, Node, count_squares

Bitboard: TypeAlias = Annotated[int, "spelt unsigned"]
Default = TypeVar("Default", bound=Callable[..., int])

BITBOARDS = {"ours", "theirs", "pieces", "attacks", "attackers", "threats", "key"}
# What a view means, where its own docstring does not tell an engine's author enough.
MEANINGS = {
    "side": "The side to move: 0 for White, 1 for Black.",
    "ours": "The squares of the side to move's pieces.",
    "theirs": "The squares of the opponent's pieces.",
    "key": "A hash of the position. The workbench's is Polyglot's.",
    "ply": f"Plies from the root, at most {constants.MAX_PLY}.",
    "alpha": "The window's lower end, as it stands when the moves are scored.",
    "beta": "The window's upper end.",
    "cut_node": "Whether this is a zero-window node that is expected to fail high.",
    "has_hash_move": "Whether the node's table entry holds a move; false past the horizon.",
    "move_count": "The number of legal moves.",
    "stored": "The node's table entry, or all 0. Its bound is 0 exact, 1 lower or 2 upper.",
    "previous": "The move of this many plies ago, where 1 is the opponent's last. "
    "All 0 for a null move, and before the root.",
    "origin": "The square that the move starts from.",
    "target": "The square that the piece moves to. In castling it is the king's new square, two files away.",
    "promotion": "The piece promoted to, or 0.",
    "is_hash_move": "Whether this is the move in the node's table entry; false past the horizon.",
    "after": "The node that the move leads to, with one ply less depth and the window negated. "
    "Only the node from the latest call needs to stay valid.",
}
DEFAULTS: dict[str, Callable[..., int]] = {}  # a move's view has `move_` in front if a node has one of the same name

FILE_A = 0x0101010101010101
FILE_H = 0x8080808080808080
RISING_DIAGONAL = 0x8040201008040201
FALLING_DIAGONAL = 0x0102040810204080
BACK_RANKS = 0xFF000000000000FF
PAWN_MIXER = constants.MIXER
UNBOUNDED = constants.INFINITY
PIECE_VALUES = constants.PIECE_VALUES[: KING + 1]  # centipawns, by piece
PIECE_SQUARES = piece_squares.PIECE_SQUARES[PAWN:]  # Tomasz Michniewski's, from a1: pawn to king, then the endgame king


def default(function: Default) -> Default:
    DEFAULTS[function.__name__] = function
    return function


def highest(squares: Bitboard) -> int:
    """The templates have their own."""
    return squares.bit_length() - 1


def piece_value(piece: int) -> int:
    return PIECE_VALUES[piece]


def square_set(square: int) -> Bitboard:
    return 1 << square


def without_lowest(squares: Bitboard) -> Bitboard:
    return squares & (squares - 1)


# For functions that check their arguments, or that are machine code.
STAND_INS: dict[object, Callable[..., int]] = {
    views.piece_value: piece_value,
    piece_squares.value_of: piece_value,
    views.square_set: square_set,
    native.bit: square_set,
    native.without_lowest: without_lowest,
}


def raised(squares: Bitboard, ranks: int) -> Bitboard:
    return squares << 8 * ranks if ranks >= 0 else shift_down(squares, -8 * ranks)


def beside(squares: Bitboard) -> Bitboard:
    return (squares & ~FILE_H) << 1 | shift_down(squares & ~FILE_A, 1)


def slide(square: int, line: Bitboard, occupied: Bitboard) -> Bitboard:
    """The squares of a line, as far as the first piece on either side."""
    here = square_set(square)
    below = line & occupied & (here - 1)
    above = line & occupied & ~below & ~here
    return line & ~here & (above ^ (above - square_set(highest(below | 1))))


def reach(side: int, piece: int, square: int, occupied: Bitboard) -> Bitboard:
    """The squares that a piece attacks."""
    here = square_set(square)
    rank = square >> 3
    file = square & 7
    next_door = beside(here)
    if piece == PAWN:
        return raised(next_door, 1 if side == WHITE else -1)
    if piece == KNIGHT:
        two_away = beside(next_door) & ~here
        return raised(next_door, 2) | raised(next_door, -2) | raised(two_away, 1) | raised(two_away, -1)
    if piece == KING:
        return next_door | raised(next_door | here, 1) | raised(next_door | here, -1)
    squares = 0
    if piece != ROOK:
        squares |= slide(square, raised(RISING_DIAGONAL, rank - file), occupied)
        squares |= slide(square, raised(FALLING_DIAGONAL, rank + file - 7), occupied)
    if piece != BISHOP:
        squares |= slide(square, FILE_A << file, occupied) | slide(square, raised(0xFF, rank), occupied)
    return squares


def attackers_among(node: Node, square: int, occupied: Bitboard) -> Bitboard:
    """The pieces of both colours that would attack a square, if only these were on the board."""
    side = node.side
    queens = node.pieces(QUEEN)
    found = reach(side ^ 1, PAWN, square, occupied) & node.pieces(PAWN) & node.ours
    found |= reach(side, PAWN, square, occupied) & node.pieces(PAWN) & node.theirs
    found |= reach(side, KNIGHT, square, occupied) & node.pieces(KNIGHT)
    found |= reach(side, BISHOP, square, occupied) & (node.pieces(BISHOP) | queens)
    found |= reach(side, ROOK, square, occupied) & (node.pieces(ROOK) | queens)
    found |= reach(side, KING, square, occupied) & node.pieces(KING)
    return found & occupied


def left_behind(node: Node, move: Move) -> Bitboard:
    """The occupied squares without the piece that moves, or a pawn taken en passant."""
    left = (node.ours | node.theirs) ^ square_set(move.origin)
    return left ^ square_set(move.target ^ 8) if move.victim and not node.piece_at(move.target) else left


def square_value(node: Node, side: int, piece: int, square: int) -> int:
    table = KING + 1 if piece == KING and not node.pieces(QUEEN) else piece
    return PIECE_SQUARES[table - PAWN, square ^ 56 * side]


@default
def white_to_move(node: Node) -> bool:
    """Whether it is White's move."""
    return node.side == WHITE


@default
def piece_at(node: Node, square: int) -> int:
    """The piece on a square, of either colour, or 0."""
    for piece in range(PAWN, KING + 1):
        if node.pieces(piece) >> square & 1:
            return piece
    return EMPTY


@default
def attacks(node: Node, piece: int, square: int) -> Bitboard:
    """The squares that such a piece of the side to move would attack from there."""
    return reach(node.side, piece, square, node.ours | node.theirs)


@default
def attackers(node: Node, square: int) -> Bitboard:
    """The pieces of both colours that attack a square."""
    return attackers_among(node, square, node.ours | node.theirs)


@default
def in_check(node: Node) -> bool:
    """Whether the side to move is in check."""
    return node.attackers(lowest(node.pieces(KING) & node.ours)) & node.theirs != 0


@default
def threats(node: Node, piece: int) -> Bitboard:
    """The squares attacked by enemy pieces of this type or a lower one. An engine can keep them for the node."""
    attacked = 0
    for attacker in range(PAWN, piece + 1):
        squares = node.pieces(attacker) & node.theirs
        while squares:
            attacked |= reach(node.side ^ 1, attacker, lowest(squares), node.ours | node.theirs)
            squares = without_lowest(squares)
    return attacked


@default
def phase(node: Node) -> int:
    """Minor pieces count 1, rooks 2 and queens 4: 24 at the start."""
    minors = count_squares(node.pieces(KNIGHT) | node.pieces(BISHOP))
    return minors + 2 * count_squares(node.pieces(ROOK)) + 4 * count_squares(node.pieces(QUEEN))


@default
def pawn_key(node: Node) -> int:
    """A 16-bit hash of the squares that pawns stand on."""
    return shift_down(multiply(node.pieces(PAWN), PAWN_MIXER), 48)


@default
def evaluation(node: Node) -> int:
    """Material and piece-square tables, for the side to move. It must be on the scale of alpha and beta."""
    total = 0
    squares = node.ours | node.theirs
    while squares:
        square = lowest(squares)
        piece = node.piece_at(square)
        if node.ours >> square & 1:
            total += piece_value(piece) + square_value(node, node.side, piece, square)
        else:
            total -= piece_value(piece) + square_value(node, node.side ^ 1, piece, square)
        squares = without_lowest(squares)
    return total


@default
def code(node: Node, move: Move) -> int:
    """15 bits, not all 0, that tell this move from any other."""
    return move.origin << 9 | move.target << 3 | move.promotion


@default
def piece(node: Node, move: Move) -> int:
    """The piece that moves."""
    return node.piece_at(move.origin)


@default
def victim(node: Node, move: Move) -> int:
    """The piece taken, en passant too, or 0."""
    standing = node.piece_at(move.target)
    return PAWN if not standing and move.piece == PAWN and (move.origin ^ move.target) & 7 else standing


@default
def is_tactical(node: Node, move: Move) -> bool:
    """Whether the move captures or promotes."""
    return move.victim != EMPTY or move.promotion != EMPTY


@default
def is_castling(node: Node, move: Move) -> bool:
    """Whether the move castles."""
    return move.piece == KING and abs(move.target - move.origin) == 2


@default
def material_gain(node: Node, move: Move) -> int:
    """The victim's value, plus what a promotion gains."""
    return piece_value(move.victim) + (piece_value(move.promotion) - piece_value(PAWN) if move.promotion else 0)


@default
def placement_gain(node: Node, move: Move) -> int:
    """What the piece-square tables give the moving piece."""
    side = node.side
    piece = move.piece
    return square_value(node, side, piece, move.target) - square_value(node, side, piece, move.origin)


@default
def move_evaluation(node: Node, move: Move) -> int:
    """The evaluation after the move, for the side that makes it."""
    return -move.after.evaluation


@default
def gives_check(node: Node, move: Move) -> bool:
    """Whether the move checks, directly or by discovery."""
    piece = move.promotion or move.piece
    square = move.target
    occupied = left_behind(node, move)
    staying = node.ours & occupied
    occupied |= square_set(square)
    if move.is_castling:
        corner = square + 1 if square > move.origin else square - 2
        piece = ROOK
        square = (move.origin + square) >> 1
        occupied ^= square_set(corner) | square_set(square)
    king = node.pieces(KING) & node.theirs
    direct = reach(node.side, piece, square, occupied) & king
    return direct != 0 or attackers_among(node, lowest(king), occupied) & staying != 0


@default
def see(node: Node, move: Move) -> int:
    """What the exchange on the target square wins. The least piece takes first, and pins are ignored."""
    target = move.target
    standing = move.promotion or move.piece
    left = left_behind(node, move)
    balance = move.material_gain
    side = node.side ^ 1
    # Either side may stop: we are sure of `low`, and they of `high`.
    low = -UNBOUNDED
    high = balance
    while standing != KING and low < high:
        army = node.ours if side == node.side else node.theirs
        ready = attackers_among(node, target, left) & army
        if not ready:
            break
        piece = PAWN
        while not ready & node.pieces(piece):
            piece += 1
        ready &= node.pieces(piece)
        left ^= square_set(lowest(ready) if side == WHITE else lowest(mirrored(ready)) ^ 56)
        if piece == KING and attackers_among(node, target, left) & ~army:
            break
        gain = piece_value(standing)
        standing = QUEEN if piece == PAWN and square_set(target) & BACK_RANKS else piece
        gain += piece_value(standing) - piece_value(piece)
        if side == node.side:
            balance += gain
            high = min(high, balance)
        else:
            balance -= gain
            low = max(low, balance)
        side ^= 1
    return min(low, high) if side == node.side else max(low, high)


@default
def see_at_least(node: Node, move: Move, threshold: int) -> bool:
    """Whether the move's SEE reaches a threshold. An engine's own test is quicker."""
    return move.see >= threshold
