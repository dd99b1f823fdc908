"""The node and the move that the selective search passes to its rules, and to the term hooks that only it calls."""

from typing import Any, NamedTuple

from workbench.kernel.compiler import inline, jit
from workbench.kernel.constants import INFINITY, KING, MATE, PAWN
from workbench.kernel.exchange import material_gain
from workbench.kernel.frames import threats
from workbench.kernel.generation import FORCING, generate
from workbench.kernel.native import call, neighbour
from workbench.kernel.records import MAX_CAPTURES, Frame, State
from workbench.kernel.search.selective import AFTER_MOVE, AFTER_PASS, AT_HORIZON, NO_MOVE, WITHOUT_MOVE
from workbench.orderers.compile.sealed import (
    SearchMoveType,
    SearchNodeType,
    code_of,
    expose,
    frame_of,
    search_move,
    state_of,
)
from workbench.orderers.views import Move, Node


@inline
def _ask(state: State, frame: Frame, kind: int, depth: int, beta: int, move: int) -> int:
    if frame.depth < 1 or frame.ply == 0 or (kind == WITHOUT_MOVE and frame.depth < 2):
        raise ValueError(
            "a rule cannot search at the root or past the horizon, and score_at() and score_without() "
            "need a depth of 2 or more"
        )
    if kind == AFTER_PASS and frame.board.checkers:
        raise ValueError("a side in check cannot pass")
    line = state.line
    state.asked.depth, state.asked.move = min(depth, frame.depth - 1), move
    state.asked.beta = min(max(beta, -MATE), MATE)
    state.asked.alpha = state.asked.beta - 1
    score = call(state.aside, state, frame, kind)
    state.line = line
    return score


@inline
def _view(state: State, frame: Frame, move: int) -> Any:
    if not move:
        raise ValueError("this node has no such move; check has_hash_move or has_best_move first")
    return search_move(state, frame, move)


@jit
def _list_captures(frame: Frame) -> None:
    """The greatest gain first."""
    count, listed = 0, frame.captures
    for index in range(frame.size, min(generate(frame, frame.size, FORCING), frame.size + MAX_CAPTURES)):
        move, at = frame.moves[index], count
        while at and material_gain(frame.board, listed[at - 1]) < material_gain(frame.board, move):
            listed[at], at = listed[at - 1], at - 1
        listed[at], count = move, count + 1
    frame.capture_count, frame.knows_captures = count, True


@inline
def _with_captures(frame: Frame) -> Frame:
    if not frame.knows_captures:
        _list_captures(frame)
    return frame


class Parent(NamedTuple):
    """The node before, for its own side to move. At the root `static` is -32000, as in check, and the rest 0."""

    static: int
    depth: int
    move_number: int  # of the move that led here
    reduction: int  # the plies taken off that move


class SearchMove(Move):
    """A move in the selective search, as a search rule sees it. It also has every member of `Move`."""

    @property
    def score(self) -> int:
        """The score from the move's latest search. Read it at the moment `search_again`, or in `on_research`."""
        return frame_of(self).move_score

    @property
    def number(self) -> int:
        """The move's place in the node's move order, counted from 1. Skipped moves are counted too."""
        return frame_of(self).tried

    @property
    def history(self) -> int:
        """The move's history score, which is the sum of terms that the key `history` defines in the orderer's file.

        Without that key, it is the orderer's term `history`, or 0 if the orderer has no such term.
        """
        state, frame = state_of(self), frame_of(self)
        if frame.history_of != code_of(self):
            frame.history_of = code_of(self)
            frame.history = call(state.history, state, frame, code_of(self)) if state.history else 0
        return frame.history


class SearchNode(Node):
    """A node in the selective search, as a search rule sees it. It also has every member of `Node`.

    The methods whose names begin with `score_` run an extra search with a zero window, and return its score for the
    side to move. They leave this node unchanged, and the nodes that they search are added to the count.
    """

    @property
    def static(self) -> int:
        """The static evaluation, which the search has already computed. It is -32000 in check."""
        return frame_of(self).static

    @property
    def estimate(self) -> int:
        """The static evaluation, or the transposition table's score if its bound shows that to be more accurate."""
        return frame_of(self).estimate

    @property
    def improving(self) -> bool:
        """Whether the static evaluation is higher than it was two plies ago."""
        return frame_of(self).improving

    @property
    def principal(self) -> bool:
        """Whether this is a PV node, which means that it began with a window wider than 1."""
        return frame_of(self).principal

    @property
    def after_pass(self) -> bool:
        """Whether the move that led to this node was a null move."""
        return frame_of(self).move == 0 and frame_of(self).ply > 0

    @property
    def has_piece(self) -> bool:
        """Whether the side to move has any piece besides its pawns and its king."""
        board = frame_of(self).board
        return board.ours & ~(board.pieces[PAWN] | board.pieces[KING]) != 0

    @property
    def failures(self) -> int:
        """How many times the root's aspiration window has failed, high or low, in this iteration."""
        return state_of(self).failures

    @property
    def score(self) -> int:
        """The best score among the moves searched so far. In `on_leave`, it is the node's result.

        The node has failed high if this score is at least beta.
        """
        return frame_of(self).best

    @property
    def has_best_move(self) -> bool:
        """Whether a move has raised alpha."""
        return frame_of(self).best_move != 0

    @property
    def best_move(self) -> SearchMove:
        """The last move that raised alpha. Check `has_best_move` first."""
        return _view(state_of(self), frame_of(self), frame_of(self).best_move)

    @property
    def hash_move(self) -> SearchMove:
        """The move that the transposition table holds for this node. Check `has_hash_move` first."""
        return _view(state_of(self), frame_of(self), frame_of(self).hash_move)

    @property
    def parent(self) -> Parent:
        """The parent node's `static` and `depth`, and the `move_number` and `reduction` of the move that led here."""
        if frame_of(self).ply == 0:
            return Parent(-INFINITY, 0, 0, 0)
        before = neighbour(frame_of(self), -1)
        return Parent(before.static, before.depth, before.tried, before.reduction)

    @property
    def parent_threats(self) -> int:
        """The bitboard of the squares that the side now to move was attacking one ply ago, at the parent node."""
        return threats(neighbour(frame_of(self), -1), KING) if frame_of(self).ply else 0

    @property
    def capture_count(self) -> int:
        """The number of legal captures and queen promotions."""
        return _with_captures(frame_of(self)).capture_count

    def capture(self, index: int) -> SearchMove:
        """Return a capture or queen promotion by its index, from 0. The greatest material gain comes first."""
        frame = _with_captures(frame_of(self))
        if not 0 <= index < frame.capture_count:
            raise IndexError("capture() takes an index below capture_count")
        return search_move(state_of(self), frame, frame.captures[index])

    def score_after(self, move: Move, depth: int, beta: int) -> int:
        """Make `move`, and search the position after it to `depth`, to test whether the move scores at least `beta`."""
        if frame_of(move).ply != frame_of(self).ply:
            raise ValueError("score_after() takes a move of this node")
        return _ask(state_of(self), frame_of(self), AFTER_MOVE, depth, beta, code_of(move))

    def score_at(self, depth: int) -> int:
        """Search this node to a lower `depth`, without its `exit` rules, to test whether it reaches beta."""
        return _ask(state_of(self), frame_of(self), WITHOUT_MOVE, depth, frame_of(self).beta, NO_MOVE)

    def score_after_pass(self, depth: int) -> int:
        """Make a null move, and search the position after it to `depth`, to test whether the score reaches beta."""
        return _ask(state_of(self), frame_of(self), AFTER_PASS, depth, frame_of(self).beta, 0)

    def score_at_horizon(self) -> int:
        """Run the quiescence search at this node, to test whether its score is above alpha."""
        return _ask(state_of(self), frame_of(self), AT_HORIZON, 0, frame_of(self).alpha + 1, 0)

    def score_without(self, move: Move, depth: int, beta: int) -> int:
        """Search this node to a lower `depth` with `move` excluded, to test whether another move reaches `beta`.

        If two rules in a row make the same call, the search is run only once.
        """
        frame, question = (
            frame_of(self),
            (beta << 8 | min(max(depth, 1), frame_of(self).depth - 1)) << 16 | code_of(move),
        )
        if frame.asked_without != question or frame.depth < 2:
            score = _ask(state_of(self), frame, WITHOUT_MOVE, depth, beta, code_of(move))
            frame.asked_without, frame.score_without = question, score
        return frame.score_without


expose(SearchNode, SearchNodeType)
expose(SearchMove, SearchMoveType)
