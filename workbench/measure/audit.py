"""The audit (`compare --audit`) measures how often the pruning and reduction rules of the selective search make a node
reach the wrong result. Each such node is a *miss*.

The audit samples zero-window nodes with 1 to 6 plies of depth left: one in eight at depth 1, one in four at depth 2,
and one in two at greater depths. It searches each sampled node again:

- If the node failed low, each move that was skipped or reduced is searched to the full depth. If any of them scores at
  least beta, the node missed a refutation.
- If a rule ended the node early with a cutoff, the node's moves are searched after all. If none of them scores at least
  beta, the cutoff was wrong: the opponent can refute every move, and the rule missed that.

The transposition table and the orderer's memory are frozen during these extra searches, so no node count changes.

The misses that are found are scaled up by the sampling rate, and then divided by the number of all cutoffs at those
depths.
"""

from dataclasses import replace

import numpy as np

from workbench.errors import InputError
from workbench.files import digest
from workbench.kernel.board import is_tactical
from workbench.kernel.compiler import inline, jit, source_digest
from workbench.kernel.constants import MATE_BOUND, MAX_RULES
from workbench.kernel.generation import ALL, generate
from workbench.kernel.native import call, lookup, pointer_to, shift_down
from workbench.kernel.picker import mix
from workbench.kernel.records import Frame, State, hook_address, record
from workbench.kernel.search.selective import AFTER_MOVE, NO_MOVE, NO_SHORTCUT, WITHOUT_MOVE
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Count, Searcher, Stop
from workbench.orderers.compile.hooks import COMPILING
from workbench.searches.player import Player

ONE_IN = (0, 8, 4, 2, 2, 2, 2)  # nodes are drawn, by depth. A deep one is expensive, but rare
DEEPEST = len(ONE_IN) - 1
FINDINGS = record(audited_cutoffs="i8", missed="i8", missed_by_rule=("i8", MAX_RULES))

_findings_at, _one_in = pointer_to(FINDINGS), lookup("audit_one_in", ONE_IN)


@inline
def _holds_beta(state: State, frame: Frame, kind: int, depth: int, move: int) -> bool:
    state.asked.depth, state.asked.alpha, state.asked.beta, state.asked.move = depth, frame.beta - 1, frame.beta, move
    return call(state.aside, state, frame, kind) >= frame.beta


@inline
def _shortened_by(frame: Frame, move: int) -> int:
    """The rule that kept this move from a search at the node's full depth, or NO_SHORTCUT."""
    for index in range(min(frame.shortened, len(frame.shortcuts))):
        if frame.shortcuts[index] >> 8 == move:
            return frame.shortcuts[index] & 255
    if frame.quiets_cut_by != NO_SHORTCUT and not is_tactical(frame.board, move):
        return frame.quiets_cut_by
    return max(frame.left_by, frame.lowered_by)


@inline
def _culprit(state: State, frame: Frame, score: int) -> int:
    """The rule that made the node miss a refutation, its own or the opponent's; or NO_SHORTCUT."""
    if score >= frame.beta:
        return NO_SHORTCUT if _holds_beta(state, frame, WITHOUT_MOVE, frame.full_depth, NO_MOVE) else frame.left_by
    for index in range(generate(frame, 0, ALL)):
        rule = _shortened_by(frame, frame.moves[index])
        if rule != NO_SHORTCUT and _holds_beta(state, frame, AFTER_MOVE, frame.full_depth - 1, frame.moves[index]):
            return rule
    return NO_SHORTCUT


@jit
def _audit(state: State, frame: Frame, score: int) -> int:
    if frame.full_depth > DEEPEST or abs(frame.beta) > MATE_BOUND:
        return 0
    findings, one_in = _findings_at(state.auditor), _one_in(frame.full_depth)
    findings.audited_cutoffs += score >= frame.beta
    by_a_move = score >= frame.beta and frame.left_by == NO_SHORTCUT
    if by_a_move or shift_down(mix(mix(state.nodes) ^ frame.board.key), 32) % one_in:
        return 0
    nodes, checkpoint = state.nodes, state.checkpoint
    state.frozen, state.nodes, state.checkpoint = True, -(2**62), -(2**62)  # so that it never spends the budget
    rule = _culprit(state, frame, score)
    state.frozen, state.nodes, state.checkpoint = False, nodes, checkpoint
    if rule != NO_SHORTCUT:
        findings.missed += one_in
        findings.missed_by_rule[rule] += one_in
    return 0


class Audited(KernelSearcher):
    """Its counts are those of the plain search, with the findings among their counters. Its times mean nothing."""

    def __init__(self, plain: KernelSearcher) -> None:
        super().__init__(plain.orderer, plain.definition)
        self.fingerprint = self.fingerprint and digest(self.fingerprint, source_digest("measure"))

    def player(self, stop: Stop) -> Player:
        player = super().player(stop)
        with COMPILING:
            player.state["audit"] = hook_address(_audit)
        return player

    def count(self, player: Player, depth: int, start: float) -> Count:
        findings = np.zeros(1, FINDINGS)
        player.state["auditor"] = findings.ctypes.data
        count = super().count(player, depth, start)
        assert count.profile
        counters = {**count.profile.counters, "audited_cutoffs": 0, **player.counters(findings[0])}
        return replace(count, profile=replace(count.profile, counters=counters))


def _selective(searcher: Searcher) -> KernelSearcher | None:
    return searcher if isinstance(searcher, KernelSearcher) and searcher.settings.selective else None


def can_audit(searcher: Searcher) -> bool:
    return (_selective(searcher) or searcher.self_audited()) is not None


def audited(searcher: Searcher) -> Searcher:
    if plain := _selective(searcher):
        return Audited(plain)
    if own := searcher.self_audited():
        return own
    raise InputError(
        f"{searcher.name}: cannot be audited; use an orderer in a selective search, as with --search engine"
    )
