"""The search of docs/search.md, to be read beside it."""

from workbench.kernel.board import is_tactical
from workbench.kernel.compiler import inline, jit
from workbench.kernel.constants import EXACT, INFINITY, LOWER, MAX_PLY, QUIESCENCE_NODE, UPPER
from workbench.kernel.frames import descend, descend_null, evaluate
from workbench.kernel.generation import has_move
from workbench.kernel.native import arguments_apart, call
from workbench.kernel.picker import (
    begin_picking,
    has_next,
    likely_next,
    list_horizon_moves,
    score_horizon_moves,
    take_listed,
)
from workbench.kernel.records import Frame, State
from workbench.kernel.search.endings import drawn_by_rule, game_over_score
from workbench.kernel.search.leaves import UNKNOWN, leaf_base, leaf_score
from workbench.kernel.search.reductions import may_pass, reduction_of
from workbench.kernel.search.root_order import list_root
from workbench.kernel.table import expect, holds, probe, score_of, settles, slot_of, store
from workbench.kernel.tally import count_cutoff, count_node, kind_of


@inline
def arrive(state: State, frame: Frame) -> bool:
    """Count a main node, and say whether it is a draw by rule. The root never is."""
    count_node(state, frame.ply, kind_of(frame))
    drawn = frame.ply > 0 and drawn_by_rule(state, frame)
    if drawn:
        state.path_draws += not state.frozen
    return drawn


@jit
def horizon(state: State, frame: Frame, alpha: int, beta: int) -> int:
    arguments_apart()
    best = -INFINITY
    last = not state.quiescence or frame.ply >= MAX_PLY
    if last or not frame.board.checkers:
        if not has_move(frame):
            return game_over_score(frame)
        best = evaluate(state, frame)
        if last or best >= beta:
            return best
        alpha = max(alpha, best)

    frame.depth, frame.alpha, frame.beta, frame.cut_node = 0, alpha, beta, False
    list_horizon_moves(frame)
    score_horizon_moves(state, frame)
    while frame.tried < frame.size:
        move = take_listed(state, frame)
        child = descend(frame, move)
        count_node(state, child.ply, QUIESCENCE_NODE + kind_of(child))
        score = -horizon(state, child, -beta, -alpha)
        best, alpha = max(best, score), max(alpha, score)
        if alpha >= beta:
            break
    return game_over_score(frame) if best == -INFINITY else best


@inline
def leaf(state: State, frame: Frame, alpha: int, beta: int) -> int:
    """`search` at depth 0, without the cost of calling it."""
    return 0 if arrive(state, frame) else horizon(state, frame, alpha, beta)


@jit
def search(state: State, frame: Frame, depth: int, alpha: int, beta: int, cut_node: bool) -> int:
    arguments_apart()
    if depth == 0:
        return leaf(state, frame, alpha, beta)
    if arrive(state, frame):
        return 0

    entry = slot_of(state, frame)
    frame.hash_move = 0
    if probe(state, entry, frame):
        if settles(state, entry, frame, depth, alpha, beta):
            return score_of(entry, frame)
        frame.hash_move = entry.move
    state.keys[state.played + frame.ply] = frame.board.key
    frame.depth, frame.alpha, frame.beta, frame.cut_node = depth, alpha, beta, cut_node
    principal = beta - alpha > 1

    if state.null_move and may_pass(state, frame) and has_move(frame):
        shallower = max(depth - 1 - state.null_reductions[depth], 0)
        if -search(state, descend_null(frame), shallower, -beta, 1 - beta, not cut_node) >= beta:
            return beta

    if depth >= state.iid_depth and frame.ply > 0 and not frame.hash_move and (principal or state.iid_everywhere):
        search(state, frame, max(depth - state.iid_reduction, 1), alpha, beta, cut_node)
        frame.hash_move = entry.move if holds(state, entry, frame) else 0
        frame.depth, frame.alpha, frame.beta = depth, alpha, beta

    best, best_move, base, opened = -INFINITY, 0, UNKNOWN, state.nodes
    if frame.ply == 0 and state.root_order:
        list_root(state, frame)
    else:
        begin_picking(state, frame)
    while has_next(state, frame):
        move, waste = take_listed(state, frame), state.nodes - opened
        if frame.ply == 0:
            state.root_marks[frame.tried - 1] = state.nodes
        if depth > 1:
            expect(state, frame, move)
            expect(state, frame, likely_next(frame))
        elif frame.tried == 2 and frame.ply > 0:  # not before: most cutoffs come with the first move
            base = leaf_base(state, frame)
        score = leaf_score(state, frame, move, base)
        if score <= alpha:
            count_node(state, frame.ply + 1, is_tactical(frame.board, move))
            best = max(best, score)
            continue

        reduction = reduction_of(state, frame, move, principal) if state.lmr else 0
        child, score = descend(frame, move), INFINITY
        if depth == 1 and beta - alpha == 1:
            score = -leaf(state, child, -beta, -alpha)
        else:
            if reduction:
                score = -search(state, child, depth - 1 - reduction, -alpha - 1, -alpha, not cut_node)
            scout = state.pvs and frame.tried > 1
            if scout and score > alpha:
                score = -search(state, child, depth - 1, -alpha - 1, -alpha, not cut_node)
            if score > alpha and (not scout or score < beta):
                score = -search(state, child, depth - 1, -beta, -alpha, not (principal or cut_node))

        if frame.ply == 0:
            state.root_scores[frame.tried - 1] = score
        best = max(best, score)
        if score > alpha:
            alpha, best_move = score, move
        if alpha >= beta:
            if not state.frozen:
                count_cutoff(state, frame, waste)
                call(state.on_cutoff, state, frame, move)
            break
        frame.alpha = alpha

    if best == -INFINITY:
        return game_over_score(frame)
    if frame.ply == 0:
        state.root_move = best_move
    bound = LOWER if best >= beta else EXACT if best_move else UPPER
    store(state, frame, depth, best, bound, best_move or frame.hash_move)
    return best
