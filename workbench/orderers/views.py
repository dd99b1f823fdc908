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
    """A move on the path to a node. All is 0 where there is none."""

    piece: int
    origin: int
    target: int
    victim: int


class Stored(NamedTuple):
    """A node's table entry. All is 0 where there is none."""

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
    """Centipawns; 0 for no piece and for the king."""
    return value_of(_piece(piece)) if piece else 0


@inline
def square_set(square: int) -> int:
    """The bitboard of one square."""
    return bit(_square(square))


@inline
def count_squares(squares: int) -> int:
    """The number of squares in a bitboard."""
    return popcount(squares)


class Own(Protocol):
    """A term's own parameters and memory, as attributes under the names that it declared."""

    def __getattr__(self, name: str) -> Any: ...

    def __setattr__(self, name: str, value: float) -> None:
        """For built-in terms alone: a plug-in can set only the cells of its memory."""


class Node:
    """A position in the search, as a term or an evaluation sees it."""

    @property
    def white_to_move(self) -> bool:
        """True if White is to move, like `board.turn` in python-chess."""
        return frame_of(self).board.side == WHITE

    @property
    def side(self) -> int:
        """An index for memory: 0 if White is to move, 1 if Black is. As a condition, use `white_to_move`."""
        return frame_of(self).board.side & 1

    @property
    def depth(self) -> int:
        """Plies left; 0 at the horizon and past it."""
        return frame_of(self).depth

    @property
    def ply(self) -> int:
        """Plies from the root."""
        return frame_of(self).ply & 127

    @property
    def alpha(self) -> int:
        """The lower end of the window, for the side to move."""
        return frame_of(self).alpha

    @property
    def beta(self) -> int:
        """The upper end of the window, for the side to move."""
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
        """Whether the table has a move for this node."""
        return frame_of(self).hash_move != 0

    @property
    def evaluation(self) -> int:
        """The static evaluation, in centipawns for the side to move."""
        frame = frame_of(self)
        return frames.evaluate(state_of(self), frame) if frame.static == -INFINITY else frame.static

    @property
    def phase(self) -> int:
        """Minor pieces count 1, rooks 2 and queens 4: 24 at the start."""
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
        """The bitboard of the other side's pieces."""
        return frame_of(self).board.theirs

    @property
    def move_count(self) -> int:
        """The number of legal moves."""
        return count_moves(frame_of(self))

    @property
    def best_exchange(self) -> int:
        """The most that the side to move wins by one capture or promotion, by SEE."""
        return _with_exchanges(frame_of(self)).best_exchange

    @property
    def sound_captures(self) -> int:
        """The number of captures and queen promotions whose SEE is not negative."""
        return _with_exchanges(frame_of(self)).sound_captures

    @property
    def stored(self) -> Stored:
        """The node's table entry."""
        state, frame = state_of(self), frame_of(self)
        entry = table.slot_of(state, frame)
        if not table.holds(state, entry, frame):
            return Stored(0, 0, 0, False)
        settles = table.settles(state, entry, frame, frame.depth, frame.alpha, frame.beta)
        return Stored(entry.depth + 0, table.score_of(entry, frame), entry.bound + 0, settles)

    def piece_at(self, square: int) -> int:
        """The type of the piece there, of either colour; 0 for none."""
        return board.piece_at(frame_of(self).board, _square(square))

    def pieces(self, piece: int) -> int:
        """The bitboard of this type's pieces, of both colours."""
        return frame_of(self).board.pieces[_piece(piece)]

    def attacks(self, piece: int, square: int) -> int:
        """The squares that such a piece of the side to move would attack from there."""
        here = frame_of(self).board
        return frames.piece_attacks(here.side, _piece(piece), _square(square), here.ours | here.theirs)

    def attackers(self, square: int) -> int:
        """The pieces of both colours that attack a square."""
        here = frame_of(self).board
        ours = board.attackers(here, here.side, _square(square), here.ours | here.theirs)
        their_pawns = here.pieces[PAWN] & here.theirs
        return ours & ~their_pawns | pawn_attacks(here.side, square) & their_pawns

    def threats(self, piece: int) -> int:
        """The squares attacked by enemy pieces of this type or a lower one."""
        return frames.threats(frame_of(self), _piece(piece))

    def previous(self, plies: int) -> Played:
        """The move made this many plies ago, within the search: 1 is the opponent's last."""
        if plies < 1:
            raise IndexError("previous() takes 1 or more plies")
        if plies > frame_of(self).ply:
            return Played(0, 0, 0, 0)
        frame = neighbour(frame_of(self), 1 - plies)
        return Played(frame.moved & 7, moves.origin_of(frame.move), moves.target_of(frame.move), frame.taken)


class Move:
    """A legal move of the node that a term is given with it."""

    @property
    def code(self) -> int:
        """15 bits that tell this move from any other, to keep in memory."""
        return code_of(self)

    @property
    def origin(self) -> int:
        """The square that the piece leaves."""
        return moves.origin_of(code_of(self))

    @property
    def target(self) -> int:
        """The square that it goes to."""
        return moves.target_of(code_of(self))

    @property
    def promotion(self) -> int:
        """The type promoted to; 0 for none."""
        return moves.promotion_of(code_of(self))

    @property
    def piece(self) -> int:
        """The type of the piece that moves."""
        return board.piece_at(frame_of(self).board, moves.origin_of(code_of(self)))

    @property
    def victim(self) -> int:
        """The type of the piece taken; 0 for none."""
        return board.victim_of(frame_of(self).board, code_of(self))

    @property
    def is_tactical(self) -> bool:
        return board.is_tactical(frame_of(self).board, code_of(self))

    @property
    def is_castling(self) -> bool:
        return board.is_castling(frame_of(self).board, code_of(self))

    @property
    def is_hash_move(self) -> bool:
        """Whether the table names this move for the node."""
        return code_of(self) == frame_of(self).hash_move

    @property
    def gives_check(self) -> bool:
        return frames.gives_check(frame_of(self), code_of(self))

    @property
    def material_gain(self) -> int:
        """The centipawns that it takes or promotes to, before any reply."""
        return exchange.material_gain(frame_of(self).board, code_of(self))

    @property
    def placement_gain(self) -> int:
        """What the piece-square tables give the moving piece."""
        return placement_gain(frame_of(self).board, self.piece, self.origin, self.target)

    @property
    def see(self) -> int:
        """The static exchange evaluation, in centipawns."""
        frame, code = frame_of(self), code_of(self)
        return 0 if exchange.is_harmless(frame, code) else exchange.see(frame.board, code)

    @property
    def evaluation(self) -> int:
        """The evaluation after the move, for the side that makes it."""
        state, frame, code = state_of(self), frame_of(self), code_of(self)
        if state.evaluate or not leaves.is_plain(frame.board, code):
            return -frames.evaluate(state, frames.peek(frame, code))
        return frames.evaluate(state, frame) + leaves.plain_gain(state, frame.board, code)

    @property
    def after(self) -> Node:
        """The node that this move leads to, with the opponent to move."""
        return node_view(state_of(self), frames.peek(frame_of(self), code_of(self)))

    def see_at_least(self, threshold: int) -> bool:
        """Whether `see` reaches the threshold, which is quicker to tell."""
        frame = frame_of(self)
        if threshold <= 0 and (frame.sound or exchange.is_harmless(frame, code_of(self))):
            return True
        return exchange.see_at_least(frame.board, code_of(self), threshold)


expose(Node, NodeType)
expose(Move, MoveType)
