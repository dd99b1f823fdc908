"""What a term sees: a `Node` and a `Move`, both read-only. They exist only inside compiled code.

Squares run from a1 = 0 to h8 = 63, pieces from PAWN = 1 to KING = 6, and White is side 0.
"""

from typing import Any, NamedTuple, Protocol

from workbench.kernel import board, exchange, frames, moves, table
from workbench.kernel.attacks import pawn_attacks
from workbench.kernel.compiler import inline
from workbench.kernel.constants import BISHOP, INFINITY, KING, KNIGHT, MIXER, PAWN, QUEEN, ROOK, WHITE
from workbench.kernel.evaluation.piece_squares import placement_gain, value_of
from workbench.kernel.generation import count_moves
from workbench.kernel.native import bit, multiply, neighbour, popcount, shift_down
from workbench.kernel.records import Frame
from workbench.kernel.search import leaves
from workbench.orderers.compile.sealed import MoveType, NodeType, code_of, expose, frame_of, node_view, state_of


class Played(NamedTuple):
    """A move on the path from the root to a node. Every field is 0 if there is no such move."""

    piece: int
    origin: int
    target: int
    victim: int


class Stored(NamedTuple):
    """A node's entry in the transposition table. Every field is 0 if there is no entry."""

    depth: int
    score: int
    bound: int
    settles: bool  # it makes the search of this node needless


@inline
def _square(square: int) -> int:
    if not 0 <= square < 64:
        raise IndexError("a square must be from 0 to 63")
    return square


@inline
def _piece(piece: int) -> int:
    if not PAWN <= piece <= KING:
        raise IndexError("a piece must be from PAWN (1) to KING (6)")
    return piece


@inline
def _with_exchanges(frame: Frame) -> Frame:
    if not frame.knows_exchanges:
        exchange.find_exchanges(frame)
    return frame


@inline
def piece_value(piece: int) -> int:
    """Return the value of a piece type in centipawns. It is 0 for the king, and for 0, which means no piece."""
    return value_of(_piece(piece)) if piece else 0


@inline
def square_set(square: int) -> int:
    """Return the bitboard that holds only this square."""
    return bit(_square(square))


@inline
def count_squares(squares: int) -> int:
    """Return the number of squares in a bitboard (its population count)."""
    return popcount(squares)


class Own(Protocol):
    """The `own` argument of a term, a search rule or an evaluation.

    Its attributes are the parameters and the memory arrays that the function declared, under the same names. The
    function can write to the cells of its memory, but cannot change a parameter.
    """

    def __getattr__(self, name: str) -> Any: ...

    def __setattr__(self, name: str, value: float) -> None:
        """For built-in terms alone: a plug-in can set only the cells of its memory."""


class Node:
    """A position in the search, as a term or an evaluation sees it. It is read-only.

    Squares run from a1 = 0 to h8 = 63, and piece types from `PAWN` = 1 to `KING` = 6. A bitboard is a signed 64-bit
    integer with one bit for each square. SEE is the static exchange evaluation.
    """

    @property
    def white_to_move(self) -> bool:
        """True if White is to move, like `board.turn` in python-chess."""
        return frame_of(self).board.side == WHITE

    @property
    def side(self) -> int:
        """The side to move as an array index: 0 for White, 1 for Black. For an `if`, use `white_to_move`."""
        return frame_of(self).board.side & 1

    @property
    def depth(self) -> int:
        """The remaining depth, in plies. It is 0 in the quiescence search."""
        return frame_of(self).depth

    @property
    def ply(self) -> int:
        """The distance from the root, in plies."""
        return frame_of(self).ply & 127

    @property
    def alpha(self) -> int:
        """The lower end of the search window, for the side to move."""
        return frame_of(self).alpha

    @property
    def beta(self) -> int:
        """The upper end of the search window, for the side to move."""
        return frame_of(self).beta

    @property
    def cut_node(self) -> bool:
        """Whether this is a zero-window node that is expected to fail high."""
        return frame_of(self).cut_node

    @property
    def in_check(self) -> bool:
        """Whether the side to move is in check."""
        return frame_of(self).board.checkers != 0

    @property
    def has_hash_move(self) -> bool:
        """Whether the transposition table has a move for this node."""
        return frame_of(self).hash_move != 0

    @property
    def evaluation(self) -> int:
        """The static evaluation, in centipawns for the side to move."""
        frame = frame_of(self)
        return frames.evaluate(state_of(self), frame) if frame.static == -INFINITY else frame.static

    @property
    def phase(self) -> int:
        """The game phase, 24 at the start: each minor piece on the board counts 1, each rook 2 and each queen 4."""
        pieces = frame_of(self).board.pieces
        return popcount(pieces[KNIGHT] | pieces[BISHOP]) + 2 * popcount(pieces[ROOK]) + 4 * popcount(pieces[QUEEN])

    @property
    def key(self) -> int:
        """The position's 64-bit Zobrist key."""
        return frame_of(self).board.key

    @property
    def pawn_key(self) -> int:
        """A 16-bit hash of the squares that pawns stand on."""
        return shift_down(multiply(frame_of(self).board.pieces[PAWN], MIXER), 48)

    @property
    def ours(self) -> int:
        """The bitboard of the pieces of the side to move."""
        return frame_of(self).board.ours

    @property
    def theirs(self) -> int:
        """The bitboard of the opponent's pieces."""
        return frame_of(self).board.theirs

    @property
    def move_count(self) -> int:
        """The number of legal moves."""
        return count_moves(frame_of(self))

    @property
    def best_exchange(self) -> int:
        """The most centipawns that the side to move wins by one capture or queen promotion, according to SEE."""
        return _with_exchanges(frame_of(self)).best_exchange

    @property
    def sound_captures(self) -> int:
        """The number of captures and queen promotions whose SEE is not negative."""
        return _with_exchanges(frame_of(self)).sound_captures

    @property
    def stored(self) -> Stored:
        """The node's entry in the transposition table. Every field is 0 if there is no entry.

        The fields are `depth`, `score`, `bound` (`EXACT`, `LOWER` or `UPPER`) and `settles`, which says whether the
        entry makes a search of this node unnecessary.
        """
        state, frame = state_of(self), frame_of(self)
        entry = table.slot_of(state, frame)
        if not table.holds(state, entry, frame):
            return Stored(0, 0, 0, False)
        settles = table.settles(state, entry, frame, frame.depth, frame.alpha, frame.beta)
        return Stored(entry.depth + 0, table.score_of(entry, frame), entry.bound + 0, settles)

    def piece_at(self, square: int) -> int:
        """The type of the piece on a square, of either colour. It is 0 for an empty square."""
        return board.piece_at(frame_of(self).board, _square(square))

    def pieces(self, piece: int) -> int:
        """The bitboard of all pieces of this type, of both colours."""
        return frame_of(self).board.pieces[_piece(piece)]

    def attacks(self, piece: int, square: int) -> int:
        """The bitboard of the squares that a piece of this type, of the side to move, would attack from `square`."""
        here = frame_of(self).board
        return frames.piece_attacks(here.side, _piece(piece), _square(square), here.ours | here.theirs)

    def attackers(self, square: int) -> int:
        """The bitboard of the pieces of both colours that attack a square."""
        here = frame_of(self).board
        ours = board.attackers(here, here.side, _square(square), here.ours | here.theirs)
        their_pawns = here.pieces[PAWN] & here.theirs
        return ours & ~their_pawns | pawn_attacks(here.side, square) & their_pawns

    def threats(self, piece: int) -> int:
        """The bitboard of the squares that the opponent attacks with any piece type from `PAWN` up to `piece`."""
        return frames.threats(frame_of(self), _piece(piece))

    def previous(self, plies: int) -> Played:
        """The move that was made this many plies ago, where 1 is the opponent's last move.

        Its fields are `piece`, `origin`, `target` and `victim`. They are all 0 for a null move, and for a move before
        the root.
        """
        if plies < 1:
            raise IndexError("previous() takes 1 or more plies")
        if plies > frame_of(self).ply:
            return Played(0, 0, 0, 0)
        frame = neighbour(frame_of(self), 1 - plies)
        return Played(frame.moved & 7, moves.origin_of(frame.move), moves.target_of(frame.move), frame.taken)


class Move:
    """A legal move, as a term sees it. It is read-only, and belongs to the `Node` that is passed with it."""

    @property
    def code(self) -> int:
        """A 15-bit number that identifies the move. Store it in memory to recognise the move later."""
        return code_of(self)

    @property
    def origin(self) -> int:
        """The square that the piece moves from."""
        return moves.origin_of(code_of(self))

    @property
    def target(self) -> int:
        """The square that the piece moves to."""
        return moves.target_of(code_of(self))

    @property
    def promotion(self) -> int:
        """The type of the piece that a pawn promotes to, or 0 if the move is not a promotion."""
        return moves.promotion_of(code_of(self))

    @property
    def piece(self) -> int:
        """The type of the piece that moves."""
        return board.piece_at(frame_of(self).board, moves.origin_of(code_of(self)))

    @property
    def victim(self) -> int:
        """The type of the captured piece, or 0 if the move is not a capture."""
        return board.victim_of(frame_of(self).board, code_of(self))

    @property
    def is_tactical(self) -> bool:
        """Whether the move is a capture or a promotion."""
        return board.is_tactical(frame_of(self).board, code_of(self))

    @property
    def is_castling(self) -> bool:
        """Whether the move is castling."""
        return board.is_castling(frame_of(self).board, code_of(self))

    @property
    def is_hash_move(self) -> bool:
        """Whether this is the move that the transposition table holds for the node."""
        return code_of(self) == frame_of(self).hash_move

    @property
    def gives_check(self) -> bool:
        """Whether the move gives check, directly or by discovery."""
        return frames.gives_check(frame_of(self), code_of(self))

    @property
    def material_gain(self) -> int:
        """The value of the captured piece plus the gain from a promotion, in centipawns, before any reply."""
        return exchange.material_gain(frame_of(self).board, code_of(self))

    @property
    def placement_gain(self) -> int:
        """The moving piece's piece-square value on its target, minus its value on its origin."""
        return placement_gain(frame_of(self).board, self.piece, self.origin, self.target)

    @property
    def see(self) -> int:
        """The static exchange evaluation (SEE) of the move, in centipawns."""
        frame, code = frame_of(self), code_of(self)
        return 0 if exchange.is_harmless(frame, code) else exchange.see(frame.board, code)

    @property
    def evaluation(self) -> int:
        """The static evaluation after the move, in centipawns for the side that makes it."""
        state, frame, code = state_of(self), frame_of(self), code_of(self)
        if state.evaluate or not leaves.is_plain(frame.board, code):
            return -frames.evaluate(state, frames.peek(frame, code))
        return frames.evaluate(state, frame) + leaves.plain_gain(state, frame.board, code)

    @property
    def after(self) -> Node:
        """The node that this move leads to, with the opponent to move."""
        return node_view(state_of(self), frames.peek(frame_of(self), code_of(self)))

    def see_at_least(self, threshold: int) -> bool:
        """Whether `see` is at least `threshold`. This is faster than computing `see`."""
        frame = frame_of(self)
        if threshold <= 0 and (frame.sound or exchange.is_harmless(frame, code_of(self))):
            return True
        return exchange.see_at_least(frame.board, code_of(self), threshold)


expose(Node, NodeType)
expose(Move, MoveType)
