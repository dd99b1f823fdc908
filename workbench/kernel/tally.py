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
def count_cutoff(state: State, frame: Frame) -> None:
    """Count a cutoff by the move that was tried last."""
    state.cutoffs_by_index[min(frame.tried, CUTOFF_INDICES) - 1] += 1
    state.cutoffs_by_rule[rule_in(frame.moves[frame.tried - 1])] += 1


@inline
def count_rule(state: State, rule: int) -> None:
    state.counters.uses_by_rule[rule] += not state.frozen
