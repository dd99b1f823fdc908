"""One iteration of the exact search: with a full window, an aspiration window, or by MTD(f)."""

from numba import int64

from workbench.kernel.compiler import jit
from workbench.kernel.constants import INFINITY
from workbench.kernel.records import State
from workbench.kernel.search.exact import search
from workbench.kernel.search.root_order import remember_root


@jit
def search_root(state: State, depth: int, alpha: int, beta: int) -> int:
    root = state.frames[0]
    state.root_move = root.tried = 0
    score = search(state, root, depth, alpha, beta, False)
    if state.root_order:
        remember_root(state, root)
    return score


@jit
def by_mtdf(state: State, depth: int) -> int:
    score = state.reached_score
    lower = int64(-INFINITY)
    upper = int64(INFINITY)
    move = 0
    while lower < upper:
        beta = max(score, lower + 1)
        score = search_root(state, depth, beta - 1, beta)
        if score < beta:
            upper = score
        else:
            lower = score
            move = state.root_move
    state.root_move = move
    return score


@jit
def by_windows(state: State, depth: int) -> int:
    margin = state.aspiration_window if state.aspiration_window and state.reached else int64(2 * INFINITY)
    alpha = max(state.reached_score - margin, -INFINITY)
    beta = min(state.reached_score + margin, INFINITY)
    while True:
        score = search_root(state, depth, alpha, beta)
        margin *= 2
        if score <= alpha:
            alpha = max(score - margin, -INFINITY)
        elif score >= beta:
            beta = min(score + margin, INFINITY)
        else:
            return score
