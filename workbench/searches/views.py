"""What a search's rule sees: all that a term does, and what only the selective search knows."""

from typing import Any

from numba import types
from numba.extending import intrinsic, register_model

from workbench.kernel.compiler import inline
from workbench.kernel.constants import KING, MATE, PAWN
from workbench.kernel.native import call
from workbench.kernel.records import Frame, State
from workbench.kernel.search.selective import AFTER_PASS, AT_HORIZON, WITHOUT_MOVE
from workbench.orderers.compile.sealed import MoveType, NodeType, ViewModel, code_of, expose, frame_of, seal, state_of
from workbench.orderers.views import Move, Node


class SearchNodeType(NodeType):
    pass


class SearchMoveType(MoveType):
    pass


SEARCH_NODE, SEARCH_MOVE = SearchNodeType("SearchNode"), SearchMoveType("SearchMove")
register_model(SearchNodeType)(ViewModel)
register_model(SearchMoveType)(ViewModel)


@intrinsic
def search_node(_context: Any, state: Any, frame: Any) -> Any:
    return SEARCH_NODE(state, frame), seal


@intrinsic
def search_move(_context: Any, state: Any, frame: Any, code: Any) -> Any:
    return SEARCH_MOVE(state, frame, types.int64), seal


@inline
def _ask(state: State, frame: Frame, kind: int, depth: int, beta: int, move: int) -> int:
    if frame.depth < 1 or frame.ply == 0 or (kind == WITHOUT_MOVE and frame.depth < 2):
        raise ValueError("a rule cannot search at the root, or so near the horizon")
    if kind == AFTER_PASS and frame.board.checkers:
        raise ValueError("a side in check cannot pass")
    line = state.line
    state.asked.depth, state.asked.move = min(depth, frame.depth - 1), move
    state.asked.beta = min(max(beta, -MATE), MATE)
    score = call(state.aside, state, frame, kind)
    state.line = line
    return score


class SearchMove(Move):
    """A move of the selective search, as a rule sees it."""

    @property
    def number(self) -> int:
        """Its place in the order, from 1. Skipped moves count."""
        return frame_of(self).tried

    @property
    def history(self) -> int:
        """The sum that the orderer's file names as `history`; 0 if it has none."""
        state, frame = state_of(self), frame_of(self)
        if frame.history_of != code_of(self):
            frame.history_of = code_of(self)
            frame.history = call(state.history, state, frame, code_of(self)) if state.history else 0
        return frame.history


class SearchNode(Node):
    """A node of the selective search, as a rule sees it. Its searches leave it as it was, and their nodes count."""

    @property
    def static(self) -> int:
        """The evaluation, at no cost; -32000 in check."""
        return frame_of(self).static

    @property
    def estimate(self) -> int:
        """The evaluation, or the table's score where its bound shows that to be nearer the truth."""
        return frame_of(self).estimate

    @property
    def improving(self) -> bool:
        """Whether the evaluation is above that of two plies ago."""
        return frame_of(self).improving

    @property
    def principal(self) -> bool:
        """Whether the node began with a window wider than 1."""
        return frame_of(self).principal

    @property
    def after_pass(self) -> bool:
        """Whether a null move led here."""
        return frame_of(self).move == 0 and frame_of(self).ply > 0

    @property
    def has_piece(self) -> bool:
        """Whether the side to move has more than pawns and its king."""
        board = frame_of(self).board
        return board.ours & ~(board.pieces[PAWN] | board.pieces[KING]) != 0

    @property
    def failures(self) -> int:
        """How often the root's window has failed in this iteration."""
        return state_of(self).failures

    def score_after_pass(self, depth: int) -> int:
        """Pass, and search the opponent's reply to this depth, asking only whether beta holds."""
        return _ask(state_of(self), frame_of(self), AFTER_PASS, depth, frame_of(self).beta, 0)

    def score_at_horizon(self) -> int:
        """The quiescence search of this node, asking only whether it passes alpha."""
        return _ask(state_of(self), frame_of(self), AT_HORIZON, 0, frame_of(self).alpha + 1, 0)

    def score_without(self, move: Move, depth: int, beta: int) -> int:
        """Search this node less deeply and without a move, asking only whether it holds this beta."""
        return _ask(state_of(self), frame_of(self), WITHOUT_MOVE, depth, beta, code_of(move))


expose(SearchNode, SearchNodeType)
expose(SearchMove, SearchMoveType)
