"""Draws nodes from real searches, and labels each move with whether it cuts off and what it costs.

The collector stands in for the orderer's scorer. The search that it watches goes on exactly as it would alone.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.kernel.compiler import inline, jit
from workbench.kernel.constants import INFINITY, MAX_DEPTH
from workbench.kernel.native import call, pointer_to, shift_down
from workbench.kernel.picker import mix, move_in, rule_in
from workbench.kernel.records import MAX_MOVES, Frame, State, hook_address, record
from workbench.kernel.tally import BudgetSpent
from workbench.learning.spec import LABELS
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.probing import improves, probe
from workbench.measure.searcher import Stop
from workbench.orderers.compile.hooks import COMPILING
from workbench.searches.player import Player
from workbench.suites import Position

MAX_FEATURES = 128
MAX_ROWS = 8192  # moves sampled from one position
FAVOURITES, OTHERS_SHARE = 6, 0.2
SELECTIVE_GROWTH, RATE_GROWTH = 1.6, 2.7  # with each ply of depth: a deep node is rare, and its choice matters more
CHEAPEST, BEST, REFUTATION = range(len(LABELS))

_LAYOUT = record(
    scorer="i8",
    inspect="i8",
    values="i8",  # the address of the terms' values, which `inspect` writes
    terms="i8",
    rule="i8",
    label="i8",
    seed="i8",
    rates=("f8", MAX_DEPTH + 1),
    size="i8",
    rows=(record(first="?", chosen="?", depth="i1", cost="i4", values=("i4", MAX_FEATURES)), MAX_ROWS),
)
_notes_at = pointer_to(_LAYOUT)
_values_at = pointer_to(record(values=("i8", MAX_FEATURES)))


@dataclass(frozen=True)
class Samples:
    """A row a move. A node's moves lie together."""

    features: Any  # the terms' values
    first: Any  # whether the move is its node's first
    chosen: Any  # whether it cuts off, or is the best
    cost: Any  # nodes in its subtree
    depth: Any

    @staticmethod
    def join(parts: Sequence["Samples"]) -> "Samples":
        return Samples(*(np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0])))


@inline
def _luck(state: State, frame: Frame, draw: int) -> float:
    """From 0 to 1, and the same in every run with this seed."""
    word = mix(mix(mix(_notes_at(state.observer).seed + draw) ^ state.nodes) ^ frame.board.key)
    return shift_down(word, 32) / 2.0**32


@inline
def _is_drawn(state: State, frame: Frame) -> bool:
    notes = _notes_at(state.observer)
    if state.frozen or frame.beta - frame.alpha != 1 or notes.size + MAX_MOVES > MAX_ROWS:
        return False
    return _luck(state, frame, 0) < notes.rates[frame.depth]


@jit
def _is_contender(state: State, frame: Frame, index: int) -> bool:
    """Labels are dear, so they go to the orderer's favourites and to a random share of the other moves."""
    ahead = 0
    for other in range(frame.tried, frame.size):
        ahead += frame.moves[other] > frame.moves[index]
    return ahead < FAVOURITES or _luck(state, frame, index + 1) < OTHERS_SHARE


@jit
def _is_preempted(state: State, frame: Frame, rule: int) -> bool:
    """Whether the rule's moves never come to be tried, since another rule's move cuts off before them all."""
    top = -(2**63)
    for index in range(frame.tried, frame.size):
        if rule_in(frame.moves[index]) == rule:
            top = max(top, frame.moves[index])
    for index in range(frame.tried, frame.size):
        key = frame.moves[index]
        if key > top and probe(state, frame, move_in(frame, key), frame.alpha, frame.beta)[0] >= frame.beta:
            return True
    return False


@jit
def _label(state: State, frame: Frame) -> None:
    notes = _notes_at(state.observer)
    end, refuted, best, best_row = notes.size, False, frame.alpha, 0
    for index in range(frame.tried, frame.size):
        if rule_in(frame.moves[index]) != notes.rule:
            continue
        if notes.label == CHEAPEST and not _is_contender(state, frame, index):
            continue
        move, row = move_in(frame, frame.moves[index]), notes.rows[end]
        call(notes.inspect, state, frame, move)
        for term in range(notes.terms):
            row.values[term] = _values_at(notes.values).values[term]
        score, row.cost = probe(state, frame, move, frame.alpha, frame.beta)
        row.first, row.chosen, row.depth = end == notes.size, score >= frame.beta, frame.depth
        refuted |= row.chosen
        if row.chosen and notes.label == BEST:
            row.chosen, score = False, improves(state, frame, move, best, INFINITY)
            if score > best:
                best, best_row = score, end
        end += 1
    if notes.label == REFUTATION or (refuted and end - notes.size > 1):  # elsewhere only pruning makes a difference
        if best > frame.alpha:
            notes.rows[best_row].chosen = True
        notes.size = end


@jit
def _score(state: State, frame: Frame, start: int) -> int:
    notes = _notes_at(state.observer)
    call(notes.scorer, state, frame, start)
    if _is_drawn(state, frame) and not _is_preempted(state, frame, notes.rule):
        _label(state, frame)
    return 0


@dataclass(frozen=True)
class Collector:
    searcher: KernelSearcher
    rule: int  # the index of the rule whose moves are sampled
    past_horizon: bool  # the rule is one of the horizon's own
    terms: Sequence[str]
    label: str  # of `LABELS`
    density: float  # about how many nodes a position gives
    seed: int

    def sample(self, turns: Sequence[Position], depth: int, stop: Stop) -> Samples:
        """From one position, or from a game's turns with the table and the memory kept."""
        player, memory = self.searcher.player(stop), np.zeros(1, _LAYOUT)
        state, notes, hook = player.state, memory[0], "score_horizon" if self.past_horizon else "score"
        notes["scorer"], notes["inspect"] = state[hook], player.program.hook("inspect")
        notes["values"] = state["storage"] + player.program.layout.fields["values"][1]
        notes["terms"], notes["rule"] = len(self.searcher.orderer.terms), self.rule
        notes["label"], notes["seed"] = LABELS.index(self.label), self.seed
        with COMPILING:
            state["observer"], state[hook] = memory.ctypes.data, hook_address(_score)
        parts: list[Samples] = []
        for position in turns:
            player.set_up(position.fen, position.moves)
            if parts:
                player.next_turn()
            parts.append(self._search(player, notes, depth))
        return Samples.join(parts)

    def _search(self, player: Player, notes: np.void, depth: int) -> Samples:
        state, notes["size"], notes["rates"] = player.state, 0, 0
        with suppress(BudgetSpent):  # the nodes sampled until then stand
            player.deepen(1, depth - 2)
            for iteration in range(max(depth - 1, 1), depth + 1):  # two, since odd and even depths differ
                base = SELECTIVE_GROWTH if player.settings.selective else RATE_GROWTH
                growth = 1 if self.past_horizon else base ** (np.arange(MAX_DEPTH + 1) - 1.0)
                notes["rates"] = self.density * growth * (1 + 3 * self.past_horizon) / (2 * state["nodes"] + 100)
                player.deepen(iteration, iteration)
        rows = notes["rows"][: notes["size"]]
        columns = [list(self.searcher.orderer.terms).index(term) for term in self.terms]
        return Samples(
            rows["values"][:, columns], *(rows[name].copy() for name in ("first", "chosen", "cost", "depth"))
        )
