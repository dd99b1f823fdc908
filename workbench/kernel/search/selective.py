"""The selective search prunes, reduces and extends as an engine does. The searches `engine` and `engine-2026` use it.

It has no pruning built in. At fixed points, called moments, it asks the rules that the search file lists. The search
itself decides which nodes and moves the rules are asked about, and limits each reduction and extension, so that no rule
has to guard against those cases.

- It is a principal-variation search. With no rules and no transposition table, it gives the same scores as the exact
  search, except that it recognises more draws: a single repetition below the root, two bare kings, and a lone minor
  piece.
- A transposition table entry of sufficient depth can end a node, but not on the principal variation. The quiescence
  search uses the table too.
- An entry that was stored during the search for the current move is replaced only by an exact score, or by an entry
  at most three plies shallower. A probe compares the top 48 bits of the key, besides the bits that select the slot.
- No line goes past ply 100. The window is narrowed to the mate scores that are still possible (mate distance pruning).
- The orderer learns only about the moves that were searched, so a skipped move gets no history penalty.
- If an iteration is cut short, its best move is used only if it has already searched the previous best move. An
  unfinished iteration is never taken as proof that the position is lost.
- Node counts are the same on every processor. Unlike those of the exact search, they may change in a later release.
"""

from numba import int64

from workbench.kernel.board import is_tactical
from workbench.kernel.compiler import inline, jit
from workbench.kernel.constants import (
    ENTER,
    EXACT,
    INFINITY,
    LEAVE,
    LOWER,
    MATE,
    MATE_BOUND,
    MAX_DEPTH,
    MAX_PLY,
    RESEARCH,
    TABLE_CUTOFF,
    UPPER,
)
from workbench.kernel.frames import descend, descend_null, forget_peek
from workbench.kernel.native import call, copy_of, copy_record, neighbour
from workbench.kernel.picker import begin_picking, drop_quiets, has_next, take_listed
from workbench.kernel.records import Frame, State, state_at
from workbench.kernel.search.endings import drawn_in_play, game_over_score
from workbench.kernel.search.quiescence import quiesce
from workbench.kernel.table import appraise, expect, keep, probe, score_of, settles, slot_of
from workbench.kernel.tally import count_cutoff, count_node, count_rule, kind_of

SEARCH_ON = INFINITY  # what the `exit` hook says where no rule leaves the node
SKIP_MOVE, SKIP_QUIETS = 1, 2  # what the `skip` hook may say
AFTER_PASS, AT_HORIZON, WITHOUT_MOVE, AFTER_MOVE = range(4)  # the searches that can be asked for aside
NO_SHORTCUT = -1
NO_MOVE = -1  # to leave out, so that a node is searched whole and no rule leaves it early
MAX_EXTENSION = 3
MAX_FAILURES = 12  # of the root's window, before it is opened wide


@inline
def _note_shortcut(state: State, frame: Frame, move: int) -> None:
    """Remember that the rule which has just spoken skipped or reduced this move."""
    frame.shortcuts[frame.shortened & 255] = move << 8 | frame.rule
    frame.shortened += 1
    count_rule(state, frame.rule)


@inline
def _extend_line(state: State, frame: Frame, move: int) -> None:
    ply, length = frame.ply, neighbour(frame, 1).line_length
    state.lines[ply, 0], frame.line_length = move, length + 1
    for index in range(length):
        state.lines[ply, index + 1] = state.lines[ply + 1, index]


@inline
def _publish(state: State, root: Frame, score: int) -> None:
    state.best_score, state.best_length = score, root.line_length
    state.best_move = state.lines[0, 0] if root.line_length else 0
    for index in range(root.line_length):
        state.best_line[index] = state.lines[0, index]


@inline
def _audited(state: State, frame: Frame, score: int) -> int:
    if state.audit and not state.frozen and not frame.principal and not frame.excluded:
        call(state.audit, state, frame, score)
    return score


@inline
def _open(state: State, frame: Frame, depth: int, alpha: int, beta: int, cut_node: bool) -> None:
    """Fill in what terms and rules read of a node."""
    state.keys[state.played + frame.ply] = frame.board.key
    frame.depth, frame.alpha, frame.beta, frame.cut_node = depth, alpha, beta, cut_node
    earlier = neighbour(frame, -2).static if frame.ply >= 2 else -INFINITY
    frame.improving, frame.full_depth = frame.static > earlier, depth
    frame.tried = frame.shortened = frame.history_of = frame.best_move = frame.reduction = frame.asked_without = 0
    frame.best = frame.move_score = -INFINITY
    frame.left_by = frame.lowered_by = frame.quiets_cut_by = NO_SHORTCUT
    forget_peek(frame)


@inline
def _tell(state: State, frame: Frame, event: int, move: int) -> None:
    for party in range(2):
        if state.listeners[event, party] and not state.frozen:
            call(state.listeners[event, party], state, frame, move)


@jit
def _tell_of_table(state: State, frame: Frame, depth: int, beta: int, cut_node: bool) -> None:
    appraise(state, frame, slot_of(state, frame), True)
    frame.principal, frame.excluded = False, 0
    _open(state, frame, min(depth, MAX_DEPTH), beta - 1, beta, cut_node)
    _tell(state, frame, TABLE_CUTOFF, frame.hash_move)


@inline
def _most_added(state: State, frame: Frame, plies: int) -> int:
    """No line grows past twice the iteration's depth."""
    return plies if frame.ply < 2 * state.root_depth else 0


@inline
def _restore_child(frame: Frame, move: int) -> None:
    """A rule may have looked at another move since this one was searched."""
    if neighbour(frame, 1).move != move:
        descend(frame, move)


@inline
def _change_again(state: State, frame: Frame, move: int) -> int:
    """The plies that the rules add to the second search of a move whose reduced search beat alpha."""
    change = call(state.rules.search_again, state, frame, move) if state.rules.search_again else 0
    change = min(max(change, -1), _most_added(state, frame, 1))
    if change:
        count_rule(state, frame.rule)
    return change


@jit
def search(state: State, frame: Frame, depth: int, alpha: int, beta: int, cut_node: bool, excluded: int) -> int:
    """`excluded` is a move to leave out, or 0."""
    root, principal = frame.ply == 0, beta - alpha > 1
    frame.line_length = 0
    count_node(state, frame.ply, kind_of(frame))
    if not root and drawn_in_play(state, frame):
        state.path_draws += not state.frozen
        return 0
    if depth <= 0 or frame.ply >= MAX_PLY:
        return quiesce(state, frame, alpha, beta)
    if not root:  # no mate from here can be shorter than one that is known
        alpha, beta = max(alpha, -MATE + frame.ply), min(beta, MATE - frame.ply - 1)
        if alpha >= beta:
            return alpha

    entry = slot_of(state, frame)
    known = probe(state, entry, frame)
    if known and not principal and not excluded and settles(state, entry, frame, depth, alpha, beta):
        score = score_of(entry, frame)
        if state.listeners[TABLE_CUTOFF, 0] | state.listeners[TABLE_CUTOFF, 1] and score >= beta and entry.move:
            _tell_of_table(state, frame, depth, beta, cut_node)
        return score
    appraise(state, frame, entry, known)
    if root and state.best_move:
        frame.hash_move = state.best_move
    frame.principal, frame.excluded = principal, excluded
    _open(state, frame, min(depth, MAX_DEPTH), alpha, beta, cut_node)

    if not excluded:
        _tell(state, frame, ENTER, 0)
    if not (root or excluded):
        if not principal and not frame.board.checkers and abs(beta) < MATE_BOUND:
            score = call(state.rules.exit, state, frame, 0)
            if score != SEARCH_ON:
                frame.left_by = frame.rule
                count_rule(state, frame.rule)
                return _audited(state, frame, score)
        lower = min(call(state.rules.lower, state, frame, 0), frame.depth - 1)
        if lower > 0:
            frame.depth, frame.lowered_by = frame.depth - lower, frame.rule
            count_rule(state, frame.rule)
        elif lower < 0:
            frame.depth = min(frame.depth + _most_added(state, frame, 1), MAX_DEPTH)
            count_rule(state, frame.rule)

    depth, best, best_move, searched, trusted = frame.depth, -INFINITY, 0, 0, False
    opened = state.nodes
    begin_picking(state, frame)
    while has_next(state, frame):
        move, waste = take_listed(state, frame), state.nodes - opened
        if move == excluded:
            continue
        if not root and best > -MATE_BOUND:
            if frame.quiets_cut_by != NO_SHORTCUT and not is_tactical(frame.board, move):
                continue
            skip = call(state.rules.skip, state, frame, move)
            if skip:
                _note_shortcut(state, frame, move)
                if skip == SKIP_QUIETS:
                    frame.quiets_cut_by = frame.rule
                    drop_quiets(frame)
                continue
        expect(state, frame, move)
        if root:
            state.root_marks[searched] = state.nodes
        frame.moves[searched & 511] = frame.moves[(frame.tried - 1) & 511]  # the orderer learns from these alone
        searched += 1

        deeper, reduction = depth - 1, 0
        if not root and frame.ply < 2 * state.root_depth:
            extension = min(call(state.rules.extend, state, frame, move), MAX_EXTENSION)
            if extension:
                deeper = max(deeper + extension, 0)
                count_rule(state, frame.rule)
        if searched > 1 and deeper > 1:
            reduction = min(call(state.rules.reduce, state, frame, move), deeper - 1)
            deeper += _most_added(state, frame, reduction < 0)

        child, score, none = descend(frame, move), INFINITY, int64(0)
        if reduction > 0:
            _note_shortcut(state, frame, move)
            frame.reduction, reduced = reduction, deeper - reduction
            score = frame.move_score = -search(state, child, reduced, -alpha - 1, -alpha, reduction > 0, none)
            frame.reduction = 0
            if score > alpha:
                frame.shortened -= 1
                deeper += _change_again(state, frame, move)
                _restore_child(frame, move)
                if deeper > reduced:
                    score = frame.move_score = -search(state, child, deeper, -alpha - 1, -alpha, not cut_node, none)
                _tell(state, frame, RESEARCH, move)
                _restore_child(frame, move)
        elif searched > 1 or not principal:
            score = -search(state, child, deeper, -alpha - 1, -alpha, not cut_node, none)
        if principal and (searched == 1 or score > alpha):
            score = -search(state, child, deeper, -beta, -alpha, not principal, none)

        best, trusted = max(best, score), trusted or move == frame.hash_move
        frame.best = best
        if score > alpha:
            alpha, best_move, frame.best_move = score, move, move
            if principal:
                _extend_line(state, frame, move)
            if root and trusted:  # it is the last choice, or beats it: play it even if the iteration is cut short
                _publish(state, frame, score)
            if alpha >= beta:
                if not state.frozen:
                    frame.tried = searched
                    count_cutoff(state, frame, waste)
                    call(state.on_cutoff, state, frame, move)
                break
            frame.alpha = alpha
    if not searched:
        return alpha if excluded else game_over_score(frame)
    _audited(state, frame, best)
    if not excluded:
        _tell(state, frame, LEAVE, 0)
        keep(state, frame, depth, best, LOWER if best >= beta else EXACT if best_move else UPPER, best_move)
    return best


@jit
def aside(state: State, frame: Frame, kind: int) -> int:
    """The hook through which a rule or an observer searches, as `state.asked` says. It leaves the node as it was."""
    depth, beta, cut_node = state.asked.depth, state.asked.beta, frame.cut_node
    if kind == AFTER_PASS:
        return -search(state, descend_null(frame), depth, -beta, 1 - beta, not cut_node, int64(0))
    if kind == AFTER_MOVE:
        alpha, child = state.asked.alpha, descend(frame, state.asked.move)
        return -search(state, child, depth, -beta, -alpha, beta - alpha == 1 and not cut_node, int64(0))
    before = copy_of(frame)
    if kind == AT_HORIZON:
        score = quiesce(state, frame, beta - 1, beta)
    else:
        score = search(state, frame, max(depth, 1), beta - 1, beta, cut_node, state.asked.move)
    copy_record(frame, before)
    return score


@inline
def _window(state: State, root: Frame, depth: int) -> int:
    """How far the root's window reaches to either side."""
    root.depth = depth
    narrow = state.best_move != 0 and state.failures < MAX_FAILURES and abs(state.best_score) < MATE_BOUND
    width = call(state.rules.window, state, root, 0) if narrow else 0
    if width <= 0:
        return 2 * INFINITY
    count_rule(state, root.rule)
    return width


@jit
def deepen(address: int, first: int, last: int) -> None:
    state = state_at(address)
    root = state.frames[0]
    for depth in range(first, last + 1):
        state.root_depth, state.failures = depth, 0
        width = _window(state, root, depth)
        alpha, beta = max(state.best_score - width, -INFINITY), min(state.best_score + width, INFINITY)
        while True:
            score = search(state, root, depth, alpha, beta, False, 0)
            if alpha < score < beta:
                break
            state.failures += 1
            width = _window(state, root, depth)
            if score <= alpha:
                alpha, beta = max(score - width, -INFINITY), (alpha + beta + 1) // 2
            else:
                beta = min(score + width, INFINITY)
        _publish(state, root, score)
