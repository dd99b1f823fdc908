"""The selective search past its horizon. Unlike the exact search's, it uses the table and may skip captures."""

from workbench.kernel.compiler import jit
from workbench.kernel.constants import INFINITY, LOWER, MATE_BOUND, MAX_PLY, QUIESCENCE_NODE, UPPER
from workbench.kernel.frames import descend, evaluate, forget_peek
from workbench.kernel.generation import has_move
from workbench.kernel.native import call
from workbench.kernel.picker import list_horizon_moves, score_horizon_moves, take_listed
from workbench.kernel.records import Frame, State
from workbench.kernel.search.endings import game_over_score
from workbench.kernel.table import appraise, expect, keep, probe, score_of, settles, slot_of
from workbench.kernel.tally import count_node, count_rule, kind_of


@jit
def quiesce(state: State, frame: Frame, alpha: int, beta: int) -> int:
    if not state.quiescence or frame.ply >= MAX_PLY:
        return evaluate(state, frame) if has_move(frame) else game_over_score(frame)
    entry = slot_of(state, frame)
    known = probe(state, entry, frame)
    if known and beta - alpha == 1 and settles(state, entry, frame, 0, alpha, beta):
        return score_of(entry, frame)
    if not frame.board.checkers and not has_move(frame):
        return 0
    appraise(state, frame, entry, known)
    best, best_move = frame.estimate, 0  # standing pat, which a side in check cannot
    if best >= beta:
        if not known:
            keep(state, frame, 0, best, LOWER, 0)
        return best
    alpha = max(alpha, best)

    frame.depth, frame.alpha, frame.beta, frame.cut_node = 0, alpha, beta, False
    frame.principal, frame.improving, frame.history_of = beta - alpha > 1, False, 0
    frame.best, frame.best_move, frame.reduction = best, 0, 0
    forget_peek(frame)
    list_horizon_moves(frame)
    score_horizon_moves(state, frame)
    while frame.tried < frame.size:
        move = take_listed(state, frame)
        if best > -MATE_BOUND and call(state.rules.horizon_skip, state, frame, move):
            count_rule(state, frame.rule)
            continue
        expect(state, frame, move)
        child = descend(frame, move)
        count_node(state, child.ply, QUIESCENCE_NODE + kind_of(child))
        score = -quiesce(state, child, -beta, -alpha)
        best = max(best, score)
        if score >= beta:
            best_move = move
            break
        frame.alpha = alpha = max(alpha, score)
    if best == -INFINITY:
        return game_over_score(frame)
    keep(state, frame, 0, best, LOWER if best_move else UPPER, best_move)
    return best
