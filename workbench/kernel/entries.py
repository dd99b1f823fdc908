"""The compiled functions that Python calls. Each takes a state by its address, which is quick to pass."""

from numba import int64

from workbench.kernel.board import complete, play
from workbench.kernel.compiler import inline, jit
from workbench.kernel.constants import INFINITY, MATE
from workbench.kernel.frames import descend, renew
from workbench.kernel.generation import ALL, count_moves, generate
from workbench.kernel.native import address_of, call, clear_array, clear_record, copy_record, neighbour, volatile_load
from workbench.kernel.picker import begin_picking, has_next, take_listed
from workbench.kernel.records import MAX_PLAYED, Frame, State, state_at
from workbench.kernel.search import selective
from workbench.kernel.search.iterations import by_mtdf, by_windows
from workbench.kernel.search.root_order import list_root
from workbench.kernel.table import holds, slot_of
from workbench.kernel.tally import Stopped


@jit
def begin(address: int, en_passant: int) -> None:
    state = state_at(address)
    complete(state.frames[0].board, en_passant)
    renew(state.frames[0], 0, 0, 0)
    state.played = 0


@jit
def play_at_root(address: int, move: int) -> None:
    state = state_at(address)
    board = state.frames[0].board
    if state.played == MAX_PLAYED:
        for index in range(1, MAX_PLAYED):
            state.keys[index - 1] = state.keys[index]
        state.played -= 1
    state.keys[state.played] = board.key
    state.played += 1
    copy_record(board, descend(state.frames[0], move).board)
    renew(state.frames[0], 0, 0, 0)


@jit
def zero_counts(address: int) -> None:
    state = state_at(address)
    state.nodes = state.checkpoint = state.path_draws = state.line = 0
    state.best_move = state.best_score = state.best_length = state.reached = state.reached_score = 0
    state.wasted = state.root_known = state.root_leader = 0
    state.frozen = False
    clear_array(state.nodes_by_ply)
    clear_array(state.cutoffs_by_index)
    clear_array(state.cutoffs_by_rule)
    clear_record(state.counters)


@jit
def run_hook(address: int, hook: int, number: int) -> int:
    state = state_at(address)
    return call(hook, state, state.frames[0], number)


@inline
def _finish(state: State, depth: int) -> bool:
    """Note that an iteration is whole, and say whether it is to be the last."""
    state.reached, state.reached_score = depth, state.best_score
    return state.until_mate and MATE - abs(state.best_score) <= depth


@jit
def deepen(address: int, first: int, last: int) -> None:
    state = state_at(address)
    for depth in range(first, last + 1):
        state.best_score = by_mtdf(state, depth) if state.mtdf else by_windows(state, depth)
        state.best_move = state.root_move
        if _finish(state, depth):
            break


@jit
def deepen_selectively(address: int, first: int, last: int) -> None:
    state = state_at(address)
    state.aside = address_of(selective.aside)
    for depth in range(first, last + 1):
        selective.deepen(address, depth, depth)
        if _finish(state, depth):
            break


@jit
def order_root(address: int, depth: int) -> None:
    """Leave the root's list as a search of this depth would try it, if no move taught the orderer anything."""
    state = state_at(address)
    root = state.frames[0]
    entry = slot_of(state, root)
    root.hash_move = entry.move if holds(state, entry, root) else 0
    root.depth, root.alpha, root.beta, root.cut_node = depth, -INFINITY, INFINITY, False
    if state.root_order:
        list_root(state, root)
    else:
        begin_picking(state, root)
    while has_next(state, root):
        take_listed(state, root)


@jit
def _perft(state: State, frame: Frame, depth: int) -> int:
    if volatile_load(state.stop):
        raise Stopped
    child, leaves = neighbour(frame, 1), int64(0)
    for index in range(generate(frame, 0, ALL)):
        play(frame.board, frame.moves[index], child.board)
        leaves += count_moves(child) if depth == 2 else _perft(state, child, depth - 1)
    return leaves


@jit
def perft(address: int, depth: int) -> int:
    state = state_at(address)
    return count_moves(state.frames[0]) if depth == 1 else _perft(state, state.frames[0], depth)
