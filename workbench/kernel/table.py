"""The transposition table. A new generation empties it without a write."""

from workbench.kernel.board import likely_key
from workbench.kernel.compiler import inline
from workbench.kernel.constants import EXACT, LOWER, MATE_BOUND
from workbench.kernel.native import prefetch
from workbench.kernel.records import Entry, Frame, State, entry_at

ENTRY_BYTES = Entry.itemsize


@inline
def _slot(state: State, key: int) -> Entry:
    return entry_at(state.table + ENTRY_BYTES * (key & state.table_mask))


@inline
def slot_of(state: State, frame: Frame) -> Entry:
    return _slot(state, frame.board.key)


@inline
def expect(state: State, frame: Frame, move: int) -> None:
    """Have the entry after a move fetched from memory while other work goes on."""
    prefetch(_slot(state, likely_key(frame.board, move)))


@inline
def holds(state: State, entry: Entry, frame: Frame) -> bool:
    return entry.key == frame.board.key and entry.generation == state.generation


@inline
def _shift_mate(score: int, plies: int) -> int:
    return score + plies if score > MATE_BOUND else score - plies if score < -MATE_BOUND else score


@inline
def score_of(entry: Entry, frame: Frame) -> int:
    return _shift_mate(entry.score, -frame.ply)


@inline
def settles(entry: Entry, frame: Frame, depth: int, alpha: int, beta: int) -> bool:
    """Whether this node's entry makes its search needless."""
    if frame.ply == 0 or entry.depth != depth:
        return False
    score = score_of(entry, frame)
    return entry.bound == EXACT or (score >= beta if entry.bound == LOWER else score <= alpha)


@inline
def store(state: State, frame: Frame, depth: int, score: int, bound: int, move: int) -> None:
    if state.table_mask and not state.frozen:
        entry = slot_of(state, frame)
        entry.key, entry.generation, entry.move = frame.board.key, state.generation, move
        entry.score, entry.depth, entry.bound = _shift_mate(score, frame.ply), depth, bound
