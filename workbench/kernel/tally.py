"""Counting nodes and cutoffs, and stopping."""

from workbench.kernel.compiler import inline, jit
from workbench.kernel.constants import CHECK_NODE, CUTOFF_INDICES, TACTICAL_NODE
from workbench.kernel.moves import promotion_of
from workbench.kernel.native import volatile_load
from workbench.kernel.picker import rule_in
from workbench.kernel.records import Frame, State

NODES_BETWEEN_CHECKS = 1024


class BudgetSpent(Exception):
    """The search has counted `max_nodes` nodes and needs another."""


class Stopped(Exception):
    """Another thread has raised the stop flag."""


@jit
def _checkpoint(state: State) -> None:
    if volatile_load(state.stop):
        raise Stopped
    if state.nodes >= state.max_nodes:
        raise BudgetSpent
    state.checkpoint = min(state.nodes + NODES_BETWEEN_CHECKS, state.max_nodes)


@inline
def count_node(state: State, ply: int, kind: int) -> None:
    if state.nodes >= state.checkpoint:
        _checkpoint(state)
    state.nodes += 1
    state.nodes_by_ply[ply & 127, kind & 7] += not state.frozen


@inline
def kind_of(frame: Frame) -> int:
    return (TACTICAL_NODE if frame.taken | promotion_of(frame.move) else 0) + (
        CHECK_NODE if frame.board.checkers else 0
    )


@inline
def count_cutoff(state: State, frame: Frame, waste: int) -> None:
    """Count a cutoff by the move that was tried last. The moves before it took `waste` nodes."""
    counters, stage = state.counters, rule_in(frame.moves[frame.tried - 1])
    state.cutoffs_by_index[min(frame.tried, CUTOFF_INDICES) - 1] += 1
    state.cutoffs_by_rule[stage] += 1
    counters.cutoffs_by_depth[frame.depth] += 1
    counters.first_cutoffs_by_depth[frame.depth] += frame.tried == 1
    state.wasted += waste - (frame.wasted_at_latest - frame.wasted_at_first)  # some of it was counted further down
    counters.waste_by_depth[frame.depth] += waste
    counters.waste_by_stage[stage] += waste


@inline
def count_rule(state: State, rule: int) -> None:
    state.counters.uses_by_rule[rule] += not state.frozen
