"""The exact search's optional null move and late-move reductions: when it passes, and how far it reduces."""

import math
from typing import Any

import numpy as np

from workbench.kernel.board import is_tactical
from workbench.kernel.compiler import inline, jit
from workbench.kernel.constants import KING, MATE_BOUND, MAX_DEPTH, PAWN
from workbench.kernel.frames import gives_check
from workbench.kernel.native import call
from workbench.kernel.records import Frame, State
from workbench.kernel.settings import Settings


def null_reductions(settings: Settings) -> Any:
    depths = np.arange(MAX_DEPTH + 1)
    reductions = np.where(depths >= settings.null_deep_depth, settings.null_deep_reduction, settings.null_reduction)
    return np.where(depths >= settings.null_depth, reductions, -1)


def late_move_reductions(settings: Settings) -> Any:
    table = np.zeros((2, MAX_DEPTH + 1, 256), int)
    for principal, after in enumerate((settings.lmr_after, settings.lmr_after_pv)):
        for depth in range(settings.lmr_depth, MAX_DEPTH + 1):
            plies = np.floor(math.log(depth) * np.log(np.arange(after + 1, 256)) / settings.lmr_divisor + 0.5)
            table[principal, depth, after + 1 :] = np.clip(plies - principal * settings.lmr_pv_relief, 0, 127)
    return table


@inline
def may_pass(state: State, frame: Frame) -> bool:
    board = frame.board
    has_piece = board.ours & ~(board.pieces[PAWN] | board.pieces[KING]) != 0
    quiet = frame.move != 0 and not board.checkers and abs(frame.beta) < MATE_BOUND
    return state.null_reductions[frame.depth] >= 0 and has_piece and quiet


@jit
def reduction_of(state: State, frame: Frame, move: int, principal: bool) -> int:
    plies = state.reductions[int(principal), frame.depth, min(frame.tried, 255)] + 0
    if not plies or frame.board.checkers or is_tactical(frame.board, move) or gives_check(frame, move):
        return 0
    if state.history and call(state.history, state, frame, move) > state.lmr_history:
        plies -= state.lmr_history_relief
    return max(min(plies, frame.depth - 2), 0)
