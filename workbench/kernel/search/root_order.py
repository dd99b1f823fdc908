"""The root's order by what its last search found, as docs/search.md defines it."""

from workbench.kernel.compiler import jit
from workbench.kernel.constants import INFINITY
from workbench.kernel.picker import ALL_MOVES, best_listed, has_next, move_in, rule_in, sort_key
from workbench.kernel.records import Frame, State

BY_ORDERER, BY_SCORES, BY_NODES = range(3)
UNSEARCHED, BEST = -2 * INFINITY, 2**62


@jit
def _place_of(state: State, move: int) -> int:
    """In the root's memory; the first free place for a move that is not there."""
    place = 0
    while place < state.root_known and state.root_moves[place] != move:
        place += 1
    return place


@jit
def _worth(state: State, move: int) -> int:
    place = _place_of(state, move)
    if place == state.root_known:
        return UNSEARCHED
    return BEST if move == state.root_leader else state.root_values[place]


@jit
def list_root(state: State, root: Frame) -> None:
    """In place of `begin_picking`."""
    root.size = root.tried = 0
    root.wasted_at_first = state.wasted
    root.stage = ALL_MOVES
    if not has_next(state, root):
        return
    root.sort_at = 0
    best_listed(state, root)
    worths = state.spare
    for index in range(root.size):
        worths[index] = _worth(state, move_in(root, root.moves[index]))
    for index in range(root.size):
        ahead = 0
        for other in range(root.size):
            ahead += worths[other] > worths[index] or (worths[other] == worths[index] and other < index)
        key = root.moves[index]
        root.moves[index] = sort_key(root, move_in(root, key), -ahead, rule_in(key))


@jit
def remember_root(state: State, root: Frame) -> None:
    for index in range(root.tried):
        move = move_in(root, root.moves[index])
        place = _place_of(state, move)
        state.root_known = max(state.root_known, place + 1)
        end = state.root_marks[index + 1] if index + 1 < root.tried else state.nodes
        state.root_moves[place] = move
        is_by_scores = state.root_order == BY_SCORES
        state.root_values[place] = state.root_scores[index] if is_by_scores else end - state.root_marks[index]
    if state.root_move:
        state.root_leader = state.root_move
