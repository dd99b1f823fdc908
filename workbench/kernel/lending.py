"""The kernel's picker, one step at a time, for a search that is written in Python."""

from workbench.kernel.compiler import jit
from workbench.kernel.frames import descend, descend_null, evaluate
from workbench.kernel.native import call
from workbench.kernel.picker import (
    NOTHING,
    begin_picking,
    has_next,
    list_horizon_moves,
    score_horizon_moves,
    take_listed,
)
from workbench.kernel.records import state_at


@jit
def follow(address: int, ply: int, move: int) -> None:
    """Play a move, or with 0 pass, from the node at this ply."""
    frame = state_at(address).frames[ply]
    if move:
        descend(frame, move)
    else:
        descend_null(frame)


@jit
def evaluation(address: int, ply: int) -> int:
    state = state_at(address)
    return evaluate(state, state.frames[ply])


@jit
def open_node(address: int, ply: int, given: int) -> None:
    """Its window and depth are set. Past the horizon, `given` moves are on its list already, or -1 if none are."""
    state = state_at(address)
    frame = state.frames[ply]
    state.keys[state.played + ply] = frame.board.key
    if frame.depth > 0:
        begin_picking(state, frame)
        return
    if given < 0:
        list_horizon_moves(frame)
    else:
        frame.size, frame.tried, frame.sound = given, 0, False
    frame.stage = NOTHING
    score_horizon_moves(state, frame)


@jit
def next_move(address: int, ply: int) -> int:
    """0 once there is none left."""
    state = state_at(address)
    frame = state.frames[ply]
    return take_listed(state, frame) if has_next(state, frame) else 0


@jit
def cut_off(address: int, ply: int, move: int) -> None:
    state = state_at(address)
    call(state.on_cutoff, state, state.frames[ply], move)
