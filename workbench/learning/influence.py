"""What each term does to the order: some nodes are scored again without it, and the two first moves are searched."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from workbench.kernel.compiler import inline, jit
from workbench.kernel.native import call, pointer_to, shift_down
from workbench.kernel.picker import LOWEST_KEY, mix, move_in, rule_in
from workbench.kernel.records import MAX_MOVES, Frame, State, hook_address, record
from workbench.kernel.tally import BudgetSpent
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.probing import probe
from workbench.measure.searcher import Stop
from workbench.orderers.compile.hooks import COMPILING
from workbench.suites import Position

MAX_TERMS = 128
ONE_IN = 8
COUNTS = ("nodes", "changed", "better", "worse")
_TERM = record(rules="i8", numbers="i8", without="i8", **dict.fromkeys(COUNTS, "i8"))
_LAYOUT = record(scorer="i8", size="i8", plain=("i8", MAX_MOVES), terms=(_TERM, MAX_TERMS))
_notes_at = pointer_to(_LAYOUT)
_word_at = pointer_to(record(value="i8"))


@inline
def _swap(storage: int, others: int) -> None:
    """The orderer's numbers, which come first in its storage, with others that follow their count."""
    for index in range(_word_at(others).value):
        ours = _word_at(storage + 8 * index)
        theirs = _word_at(others + 8 + 8 * index)
        ours.value, theirs.value = theirs.value, ours.value


@inline
def _first(frame: Frame, start: int, rules: int) -> int:
    """Among the moves that these rules scored; 0 if there are none."""
    top = LOWEST_KEY
    for index in range(start, frame.size):
        if rules >> rule_in(frame.moves[index]) & 1:
            top = max(top, frame.moves[index])
    return 0 if top == LOWEST_KEY else move_in(frame, top)


@jit
def _refutes(state: State, frame: Frame, move: int) -> bool:
    return probe(state, frame, move, frame.alpha, frame.beta)[0] >= frame.beta


@jit
def _score(state: State, frame: Frame, start: int) -> int:
    notes = _notes_at(state.observer)
    if state.frozen or frame.beta - frame.alpha != 1 or shift_down(mix(state.nodes ^ frame.board.key), 32) % ONE_IN:
        return call(notes.scorer, state, frame, start)
    for index in range(start, frame.size):
        notes.plain[index] = frame.moves[index]
    for at in range(notes.size):
        term = notes.terms[at]
        _swap(state.storage, term.numbers)
        call(notes.scorer, state, frame, start)
        _swap(state.storage, term.numbers)
        term.without = _first(frame, start, term.rules)
        for index in range(start, frame.size):
            frame.moves[index] = notes.plain[index]
    call(notes.scorer, state, frame, start)
    for at in range(notes.size):
        term = notes.terms[at]
        first = _first(frame, start, term.rules)
        term.nodes += first != 0
        if first != term.without:
            ours = _refutes(state, frame, first)
            other = _refutes(state, frame, term.without)
            term.changed += 1
            term.better += ours and not other
            term.worse += other and not ours
    return 0


def added_terms(searcher: KernelSearcher) -> dict[str, int]:
    """Those that the main search's rules add, each with a bit for each such rule."""
    found: dict[str, int] = {}
    for number, rule in enumerate(searcher.orderer.rules):
        found |= {name: found.get(name, 0) | 1 << number for name in rule.add if rule.enabled}
    return dict(list(found.items())[:MAX_TERMS])


def measure(searcher: KernelSearcher, turns: Sequence[Position], depth: int, stop: Stop) -> Any:
    """A row of `COUNTS` for each of `added_terms`, from one position or along one game."""
    player = searcher.player(stop)
    memory = np.zeros(1, _LAYOUT)
    terms = added_terms(searcher)
    source = player.program.source
    notes = memory[0]
    state = player.state
    others = np.tile([len(source.numbers), *source.numbers], (len(terms), 1))
    for row, (name, rules) in enumerate(terms.items()):
        others[row, [1 + at for term, at in source.weights if term == source.scopes[0][name]]] = 0
        notes["terms"][row]["rules"] = rules
        notes["terms"][row]["numbers"] = others[row].ctypes.data
    notes["scorer"] = state["score"]
    notes["size"] = len(terms)
    with COMPILING:
        state["observer"] = memory.ctypes.data
        state["score"] = hook_address(_score)
    for turn, position in enumerate(turns):
        player.set_up(position.fen, position.moves)
        if turn:
            player.next_turn()
        with suppress(BudgetSpent):
            player.deepen(1, depth)
    return np.column_stack([notes["terms"][name][: len(terms)] for name in COUNTS])
