"""The transposition table. Entries older than `state.oldest` count as empty, so emptying it takes no write.

The selective search keeps a static evaluation in the low 16 bits of an entry's key, which its slot mostly tells anyway.
"""

from numba import int16

from workbench.kernel.board import likely_key
from workbench.kernel.compiler import inline, jit
from workbench.kernel.constants import EXACT, INFINITY, LOWER, MATE_BOUND, MAX_EVALUATION, UPPER
from workbench.kernel.frames import evaluate, forget_peek
from workbench.kernel.generation import ALL, generate
from workbench.kernel.native import call, prefetch
from workbench.kernel.records import Entry, Frame, State, entry_at

ENTRY_BYTES = Entry.itemsize
STATIC_BITS = 0xFFFF
DEPTH_KEPT = 4  # an entry of this turn gives way only to one that is less than so many plies shallower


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
    return (entry.key ^ frame.board.key) & state.key_mask == 0 and entry.generation >= state.oldest


@jit
def _collides(state: State, entry: Entry, frame: Frame) -> bool:
    """Whether a short key takes another position's entry for this one's. Like an engine, drop an illegal move."""
    differs = (entry.key ^ frame.board.key) & state.key_mask & state.short_key
    if differs or entry.generation < state.oldest or state.frozen:
        return False
    legal = False
    for index in range(generate(frame, 0, ALL)):
        legal |= frame.moves[index] == entry.move
    entry.move *= legal
    state.counters.collisions += 1
    return True


@inline
def probe(state: State, entry: Entry, frame: Frame) -> bool:
    """Whether a node that has listed no move yet takes this entry for its own."""
    return holds(state, entry, frame) or (state.short_key != 0 and _collides(state, entry, frame))


@inline
def _shift_mate(score: int, plies: int) -> int:
    return score + plies if score > MATE_BOUND else score - plies if score < -MATE_BOUND else score


@inline
def score_of(entry: Entry, frame: Frame) -> int:
    return _shift_mate(entry.score, -frame.ply)


@inline
def settles(state: State, entry: Entry, frame: Frame, depth: int, alpha: int, beta: int) -> bool:
    """Whether this node's entry makes its search needless."""
    if frame.ply == 0 or (entry.depth != depth and not (state.selective and entry.depth > depth)):
        return False
    score = score_of(entry, frame)
    return entry.bound == EXACT or (score >= beta if entry.bound == LOWER else score <= alpha)


@inline
def store(state: State, frame: Frame, depth: int, score: int, bound: int, move: int) -> None:
    if state.table_mask and not state.frozen:
        entry = slot_of(state, frame)
        entry.key, entry.generation, entry.move = frame.board.key, state.generation, move
        entry.score, entry.depth, entry.bound = _shift_mate(score, frame.ply), depth, bound


@inline
def _corrected(state: State, frame: Frame) -> int:
    """The node is not yet open, so the rules see only its position and the path to it."""
    frame.static = frame.estimate = frame.raw
    frame.depth = frame.alpha = frame.beta = frame.best = frame.best_move = 0
    frame.cut_node = frame.principal = frame.improving = False
    forget_peek(frame)
    return min(max(frame.raw + call(state.rules.correct, state, frame, 0), -MAX_EVALUATION), MAX_EVALUATION)


@inline
def appraise(state: State, frame: Frame, entry: Entry, known: bool) -> None:
    """Give a node of the selective search its hash move, its static evaluation, and the entry's correction of that."""
    frame.hash_move = entry.move if known else 0
    if frame.board.checkers:
        frame.raw = frame.static = frame.estimate = -INFINITY
        return
    frame.raw = int16(entry.key) if known else evaluate(state, frame)
    frame.static = frame.estimate = _corrected(state, frame) if state.rules.correct else frame.raw
    score = score_of(entry, frame)
    if known and abs(score) < MATE_BOUND and entry.bound != (UPPER if score > frame.static else LOWER):
        frame.estimate = score


@inline
def keep(state: State, frame: Frame, depth: int, score: int, bound: int, move: int) -> None:
    """The selective search's `store`. A node with no best move keeps the one that its entry had."""
    if state.table_mask and not state.frozen:
        entry = slot_of(state, frame)
        if bound == EXACT or entry.generation != state.generation or depth + DEPTH_KEPT > entry.depth:
            store(state, frame, depth, score, bound, move or frame.hash_move)
            entry.key = entry.key & ~STATIC_BITS | frame.raw & STATIC_BITS
