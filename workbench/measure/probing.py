"""Searching a move from inside a scorer, without leaving a trace in the search that asked."""

from workbench.kernel.compiler import jit
from workbench.kernel.frames import descend
from workbench.kernel.native import call
from workbench.kernel.records import Frame, State
from workbench.kernel.search.exact import horizon, search
from workbench.kernel.search.selective import AFTER_MOVE


@jit
def probe(state: State, frame: Frame, move: int, alpha: int, beta: int) -> tuple[int, int]:
    """A move's score in this window, and the nodes it takes. The table and the orderer's memory are only read."""
    nodes = state.nodes
    checkpoint = state.checkpoint
    state.frozen = True
    if state.selective:
        state.asked.depth = frame.depth - 1
        state.asked.alpha = alpha
        state.asked.beta = beta
        state.asked.move = move
        score = call(state.aside, state, frame, AFTER_MOVE)
    elif frame.depth:
        cut_node = beta - alpha == 1 and not frame.cut_node
        score = -search(state, descend(frame, move), frame.depth - 1, -beta, -alpha, cut_node)
    else:
        state.nodes += 1
        score = -horizon(state, descend(frame, move), -beta, -alpha)
    cost = state.nodes - nodes
    state.nodes = nodes
    state.checkpoint = checkpoint
    state.frozen = False
    return score, cost


@jit
def improves(state: State, frame: Frame, move: int, best: int, beta: int) -> int:
    """The move's score if it is above `best`, else `best`."""
    if probe(state, frame, move, best, best + 1)[0] <= best:
        return best
    return probe(state, frame, move, best, beta)[0]
