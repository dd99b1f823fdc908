"""Hands out a node's moves, highest score first. The orderer only scores them.

A scored move is one word that sorts as the move should: 32 bits of score, 11 of random tie-break, the move as the
mover sees it (15 bits, inverted so that low squares come first), and 6 for the rule that scored it.
"""

from workbench.kernel.board import is_tactical
from workbench.kernel.compiler import inline, jit
from workbench.kernel.constants import HASH_RULE, MAX_SCORE, MIXER
from workbench.kernel.exchange import see_at_least
from workbench.kernel.frames import forget_peek
from workbench.kernel.generation import ALL, FORCING, QUIET, TACTICAL, generate
from workbench.kernel.native import LANES, call, count_above, multiply, shift_down
from workbench.kernel.records import Frame, State

SCORE_SHIFT, TIE_SHIFT, MOVE_SHIFT = 32, 21, 6
LOWEST_KEY = -(2**63)
PICKS_BEFORE_SORT = 2  # most cutoffs come this early; a node that goes on will probably need every move

# Stages: what is still to be done when the listed moves run out.
HASH_MOVE, FIRST_MOVES, ALL_MOVES, QUIET_MOVES, NOTHING = range(5)


class ScoreOverflow(Exception):
    """A move's score does not fit its 32 bits."""


@inline
def _view(frame: Frame) -> int:
    return 0o07070 if frame.board.side else 0o77770


@inline
def sort_key(frame: Frame, move: int, score: int, rule: int) -> int:
    if not -MAX_SCORE <= score <= MAX_SCORE:
        raise ScoreOverflow
    return score << SCORE_SHIFT | (move ^ _view(frame)) << MOVE_SHIFT | rule


@inline
def move_in(frame: Frame, key: int) -> int:
    return (key >> MOVE_SHIFT & 0o77777) ^ _view(frame)


@inline
def rule_in(key: int) -> int:
    return key & HASH_RULE


@inline
def mix(word: int) -> int:
    word = multiply(word, MIXER)
    return multiply(word ^ shift_down(word, 32), MIXER)


@jit
def _break_ties(state: State, frame: Frame, start: int) -> None:
    seed = mix(state.tie_seed) ^ frame.board.key
    for index in range(start, frame.size):
        luck = mix(seed ^ move_in(frame, frame.moves[index]))
        frame.moves[index] |= shift_down(luck, 64 - (SCORE_SHIFT - TIE_SHIFT)) << TIE_SHIFT


@inline
def _score(state: State, frame: Frame, scorer: int, start: int) -> None:
    if start < frame.size:
        forget_peek(frame)
        call(scorer, state, frame, start)
        if state.tie_seed:
            _break_ties(state, frame, start)
    frame.sort_at = frame.tried + PICKS_BEFORE_SORT


@jit
def add_moves(state: State, frame: Frame, kinds: int, searched: int) -> None:
    """Generate and score more of a main node's moves, but for the one already `searched`."""
    start, moves = frame.size, frame.moves
    frame.size = generate(frame, start, kinds)
    if searched:
        for index in range(start, frame.size):
            if moves[index & 511] == searched:
                frame.size -= 1
                moves[index] = moves[frame.size]
                break
    _score(state, frame, state.score, start)


@inline
def list_horizon_moves(frame: Frame) -> None:
    """All moves in check; otherwise the captures and queen promotions that do not lose material."""
    board, moves = frame.board, frame.moves
    frame.tried, frame.sound = 0, board.checkers == 0
    frame.size = generate(frame, 0, FORCING if frame.sound else ALL)
    if frame.sound:
        kept = 0
        for index in range(frame.size):
            moves[kept & 511] = moves[index]
            kept += see_at_least(board, moves[index], 0)
        frame.size = kept


@inline
def score_horizon_moves(state: State, frame: Frame) -> None:
    if frame.size == 1:  # nothing to order
        frame.moves[0], frame.sort_at = sort_key(frame, frame.moves[0], 0, 0), PICKS_BEFORE_SORT
    else:
        _score(state, frame, state.score_horizon, 0)


@jit
def _sort_rest(state: State, frame: Frame) -> None:
    """Put each key where the count of higher ones says. It is quadratic, but has no branch to mispredict."""
    start, size, keys = frame.tried & 511, frame.size - frame.tried, state.spare
    for index in range(size):
        keys[index] = frame.moves[start + index]
    for index in range(LANES):
        keys[(size & 511) + index] = LOWEST_KEY
    for index in range(size):
        higher = block = 0
        while block < size:
            higher += count_above(keys, block, keys[index])
            block += LANES
        frame.moves[(start + higher) & 511] = keys[index]


@inline
def best_listed(state: State, frame: Frame) -> int:
    """Bring the best untried key to the front of the untried ones, and return it."""
    first, keys = frame.tried & 511, frame.moves
    if first == frame.sort_at:
        _sort_rest(state, frame)
    elif first < frame.sort_at:
        best = keys[first]
        for index in range(first + 1, frame.size):
            key = keys[index & 511]
            keys[index & 511], best = min(key, best), max(key, best)
        keys[first] = best
    return keys[first]


@inline
def take_listed(state: State, frame: Frame) -> int:
    """The best untried move. There must be one on the list."""
    key = best_listed(state, frame)
    frame.tried += 1
    frame.wasted_at_latest = state.wasted
    return move_in(frame, key)


@inline
def likely_next(frame: Frame) -> int:
    """A guess at the move after the one just taken, which is right once the list is sorted."""
    return move_in(frame, frame.moves[min(frame.tried, frame.size - 1) & 511])


@inline
def begin_picking(state: State, frame: Frame) -> None:
    frame.size = frame.tried = 0
    frame.wasted_at_first = state.wasted
    if state.at_once and call(state.at_once, state, frame, 0):
        frame.stage = ALL_MOVES
    else:
        frame.stage = HASH_MOVE if state.hash_first and frame.hash_move else FIRST_MOVES


@inline
def _advance(state: State, frame: Frame) -> None:
    """List whatever must be known before the next move can be picked."""
    if frame.stage == HASH_MOVE:
        frame.moves[0] = sort_key(frame, frame.hash_move, MAX_SCORE, HASH_RULE)
        frame.size, frame.sort_at, frame.stage = 1, -1, FIRST_MOVES
        return
    searched = frame.hash_move if state.hash_first and frame.stage != ALL_MOVES else 0
    if frame.stage != QUIET_MOVES:
        staged = state.staged and frame.stage == FIRST_MOVES
        add_moves(state, frame, TACTICAL if staged else ALL, searched)
        frame.stage = QUIET_MOVES if staged else NOTHING
    if frame.stage == QUIET_MOVES and (
        frame.tried == frame.size or best_listed(state, frame) >> SCORE_SHIFT < state.stage_floor
    ):
        add_moves(state, frame, QUIET, searched)
        frame.stage = NOTHING


@inline
def has_next(state: State, frame: Frame) -> bool:
    """Whether a main node has a move left. If so, the next one is on the list."""
    if frame.stage != NOTHING:
        _advance(state, frame)
    return frame.tried < frame.size


@inline
def drop_quiets(frame: Frame) -> None:
    """Take the untried quiet moves off the list, and do not generate them if that is still to come."""
    kept = frame.tried
    for index in range(frame.tried, frame.size):
        frame.moves[kept & 511] = frame.moves[index]
        kept += is_tactical(frame.board, move_in(frame, frame.moves[index]))
    frame.size = kept
    if frame.stage == QUIET_MOVES:
        frame.stage = NOTHING
