"""The kernel with an orderer and a search's rules installed. A player serves one thread at a time."""

import functools
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError, SideFailed
from workbench.kernel.constants import EVENTS, HASH_RULE, MAX_SCORE, NO_RULE
from workbench.kernel.machine import Machine
from workbench.kernel.moves import decode
from workbench.kernel.picker import ScoreOverflow
from workbench.kernel.records import RULE_HOOKS
from workbench.kernel.settings import EVALUATIONS, Settings
from workbench.kernel.tally import BudgetSpent, Stopped
from workbench.orderers import plugins, term
from workbench.orderers.compile import sketches
from workbench.orderers.compile.guard import PLACES
from workbench.orderers.compile.hooks import COMPILING
from workbench.orderers.compile.program import Program
from workbench.searches.evaluating import evaluation_address, unknown_evaluation
from workbench.searches.rulebook import Rulebook
from workbench.searches.search import Search, load


def evaluation_plugin(search: Search | Settings) -> term.Term | None:
    search = load(search)
    if search.evaluation is None and search.settings.evaluation not in EVALUATIONS:
        raise InputError(f"search.evaluation: {unknown_evaluation(search.settings.evaluation)}")
    return plugins.frozen(search.evaluation.rule) if search.evaluation else None


@functools.cache
def _places_in(counters: np.dtype[np.void]) -> list[tuple[str, int | None]]:
    """The field and the index of each cell of a record of 64-bit counters. A single counter has no index."""
    places: list[tuple[str, int | None]] = []
    for name in counters.names or ():
        shape = counters[name].shape
        places += [(name, index) for index in range(shape[0])] if shape else [(name, None)]
    return places


class Player(Machine):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._fen = ""
        self._played = list[int]()
        self.deepen(1, 0)  # searches nothing, but loads the compiled search before any clock runs

    def install(self, program: Program, evaluation: term.Term | None = None, rulebook: Rulebook | None = None) -> None:
        """Order with this program and prune by these rules from now on, with an empty table and memory."""
        state = self.state
        switches = program.orderer.switches
        for name in ("score", "at_once", "on_cutoff"):
            state[name] = program.hook(name)
        state["score_horizon"] = program.hook("score_horizon") or state["score"]
        with COMPILING:
            state["evaluate"] = evaluation_address(self.settings, evaluation)
            if rulebook and self.settings.selective:
                state["rules"] = tuple(rulebook.hooks[name] for name in RULE_HOOKS)
                state["listeners"] = [(program.hook(event), rulebook.hooks[event]) for event in EVENTS]
                state["history"] = program.hook("history_sum")
            elif self.settings.lmr:
                state["history"] = program.hook("history")
        self._rules_at_start = rulebook.constants.view(np.uint8) if rulebook else np.zeros(0, np.uint8)
        self._rules = self._rules_at_start.copy()  # their memory is this player's own
        state["constants"] = self._rules.view(rulebook.constants.dtype)["rules"].ctypes.data if rulebook else 0
        self._on_new_search = program.hook("on_new_search")
        state["audit"] = 0
        state["hash_first"] = switches["hash_move"]
        for name in ("staged", "stage_floor"):
            state[name] = switches[name]
        state["tie_seed"] = switches["tie_seed"] or int(self.settings.has_random_ties)
        self.program = program
        self.rulebook = rulebook
        self._counter_names: dict[object, dict[int, str]] = {}  # for each kind of record, by a cell's place
        self._storage = np.empty_like(program.initial)
        state["storage"] = self._storage.ctypes.data
        self.forget()

    def set_up(self, fen: str, moves: tuple[str, ...] = ()) -> None:
        self._fen = fen
        self._played = []
        super().set_up(fen, moves)

    def advance(self, move: int) -> None:
        self._played.append(move)
        super().advance(move)

    def _at_position(self, message: object) -> InputError:
        moves = ["moves", *(decode(move).uci() for move in self._played)] if self._played else []
        return InputError(" ".join([f"{message}, in the search of", self._fen, *moves]))

    def forget(self) -> None:
        self.clear_table()
        self._storage[:], self._rules[:] = self.program.initial, self._rules_at_start

    def next_turn(self) -> None:
        """Get ready to search the game's next position, which is set up."""
        if self.settings.memory != "game":
            return self.forget()
        if self.settings.selective:
            self.age_table()
        self.age()

    def age(self) -> None:
        """Let the terms age their memory before another search of the same game."""
        self.run_hook(self._on_new_search)

    def _explained(self, error: Exception) -> Exception:
        """For an exception from compiled code, an error that names the orderer, or the plug-in's line."""
        if isinstance(error, sketches.SketchFailed):
            file = sketches.last_fault.function.__code__.co_filename
            return self._at_position(plugins.fault(sketches.last_fault.error, file))
        if isinstance(error, ScoreOverflow):
            return SideFailed(f"{self.program.orderer.name}: a score overflows ±{MAX_SCORE:,}; use smaller weights")
        if isinstance(error, BudgetSpent | Stopped | InputError) or not self.state["line"]:
            return error
        return self._at_position(f"{PLACES[self.state['line']]}: {type(error).__name__}: {error}")

    @contextmanager
    def naming_faults(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise self._explained(error) from None

    @contextmanager
    def undone(self) -> Iterator[None]:
        """Afterwards, the search's state and the orderer's memory are as they were."""
        parts = [self._memory.view(np.uint8), self._storage, self._rules]
        copies = [part.copy() for part in parts]
        yield
        for part, copy in zip(parts, copies, strict=True):
            part[:] = copy

    def deepen(self, first: int, last: int) -> None:
        with self.naming_faults():
            super().deepen(first, last)

    def ordered_root(self, depth: int) -> list[int]:
        with self.naming_faults():
            return super().ordered_root(depth)

    def run_hook(self, hook: int, number: int = 0) -> int:
        with self.naming_faults():
            return super().run_hook(hook, number)

    @property
    def table(self) -> NDArray[np.void]:
        return self._table

    @property
    def storage(self) -> np.void:
        """The orderer's numbers and memory, laid out as its program says."""
        return self._storage.view(self.program.layout)[0]

    def counters(self, counters: np.void | None = None) -> dict[str, int]:
        """The cells of the kernel's counters, or of a record like them, that are not 0. Their names are dotted."""
        counters = self.state["counters"] if counters is None else counters
        cells = np.frombuffer(counters.tobytes(), np.int64)
        used = cells.nonzero()[0]
        places = used.tolist()
        names = self._counter_names.setdefault(counters.dtype.names, {})
        for place in set(places) - names.keys():
            name, index = _places_in(counters.dtype)[place]
            dotted = name if index is None else f"{name}.{self._cell_name(name, index)}"
            names[place] = sys.intern(dotted)  # every position's count keeps these names
        return dict(zip(map(names.__getitem__, places), cells[used].tolist(), strict=True))

    def _cell_name(self, counter: str, index: int) -> str | int:
        if counter.endswith("_by_stage"):
            return self.rule_name(index)
        return self.rulebook.names[index] if self.rulebook and counter.endswith("_by_rule") else index

    def rule_name(self, index: int) -> str:
        return {HASH_RULE: "hash move", NO_RULE: "no rule"}.get(index) or self.program.orderer.rules[index].name

    def term_values(self, move: int) -> dict[str, int]:
        """Every term's value for a move at the root."""
        self.run_hook(self.program.hook("inspect"), move)
        return self.inspected()

    def inspected(self) -> dict[str, int]:
        """The terms' values that the hook `inspect` last left."""
        return dict(zip(self.program.orderer.terms, self.storage["values"].tolist(), strict=False))
