"""The kernel with an orderer installed: the thing that searches. A player serves one thread at a time."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from workbench.errors import InputError, unknown
from workbench.kernel.compiler import compile_lazily
from workbench.kernel.constants import HASH_RULE, MATE_BOUND, MAX_SCORE, NO_RULE
from workbench.kernel.machine import Machine
from workbench.kernel.moves import decode
from workbench.kernel.picker import ScoreOverflow
from workbench.kernel.records import hook_address
from workbench.kernel.settings import EVALUATIONS, Settings
from workbench.kernel.tally import BudgetSpent, Stopped
from workbench.orderers import plugins, term
from workbench.orderers.compile import sketches
from workbench.orderers.compile.guard import PLACES
from workbench.orderers.compile.program import COMPILING, Program, whole
from workbench.orderers.compile.sealed import NODE, node_view

MAX_EVALUATION = MATE_BOUND - 1000


def evaluation_plugin(settings: Settings) -> term.Term | None:
    name = settings.evaluation
    if name not in EVALUATIONS and name not in term.EVALUATIONS:
        raise InputError(f"search.evaluation: {unknown('evaluation', name, [*EVALUATIONS, *term.EVALUATIONS])}")
    return None if name in EVALUATIONS else plugins.frozen(term.EVALUATIONS[name])


@functools.cache
def _evaluation_hook(function: Any) -> Any:
    def evaluate(state: Any, frame: Any, _given: int) -> int:
        hook, state.evaluate = state.evaluate, 0  # inside the plug-in, `node.evaluation` is the built-in one
        score = whole(function(node_view(state, frame)))
        state.evaluate = hook
        return min(max(score, -MAX_EVALUATION), MAX_EVALUATION)

    return compile_lazily(evaluate, None, no_cpython_wrapper=True)


class Player(Machine):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._fen, self._played = "", list[int]()
        self.deepen(1, 0)  # searches nothing, but loads the compiled search before any clock runs

    def install(self, program: Program, evaluation: term.Term | None = None) -> None:
        """Order with this program from now on, with an empty table and memory."""
        state, switches = self.state, program.orderer.switches
        for name in ("score", "at_once", "on_cutoff"):
            state[name] = program.hook(name)
        state["score_horizon"] = program.hook("score_horizon") or state["score"]
        state["history"] = program.hook("history") if self.settings.lmr else 0
        with COMPILING:
            state["evaluate"] = (
                evaluation and hook_address(_evaluation_hook(plugins.compiled(evaluation, "value", (NODE,))))
            ) or 0
        state["hash_first"] = switches["hash_move"]
        for name in ("staged", "stage_floor", "tie_seed"):
            state[name] = switches[name]
        self.program, self._storage = program, np.empty_like(program.initial)
        state["storage"] = self._storage.ctypes.data
        self.forget()

    def set_up(self, fen: str, moves: tuple[str, ...] = ()) -> None:
        self._fen, self._played = fen, []
        super().set_up(fen, moves)

    def advance(self, move: int) -> None:
        self._played.append(move)
        super().advance(move)

    def _at_position(self, message: object) -> InputError:
        moves = ["moves", *(decode(move).uci() for move in self._played)] if self._played else []
        return InputError(" ".join([f"{message}, in the search of", self._fen, *moves]))

    def forget(self) -> None:
        self.clear_table()
        self._storage[:] = self.program.initial

    def next_turn(self) -> None:
        """Get ready to search the game's next position, which is set up."""
        self.age() if self.settings.memory == "game" else self.forget()

    def age(self) -> None:
        """Let the terms age their memory before another search of the same game."""
        with self.faults():
            self.run_hook(self.program.hook("on_new_search"))

    @contextmanager
    def faults(self) -> Iterator[None]:
        """Turn an exception from compiled code into an error that names the orderer, or the plug-in's line."""
        try:
            yield
        except sketches.SketchFailed:
            file = sketches.last_fault.function.__code__.co_filename
            raise self._at_position(plugins.fault(sketches.last_fault.error, file)) from None
        except ScoreOverflow:
            raise InputError(
                f"{self.program.orderer.name}: a score overflows ±{MAX_SCORE:,}; use smaller weights"
            ) from None
        except (BudgetSpent, Stopped, InputError):
            raise
        except Exception as error:
            if not self.state["line"]:
                raise
            raise self._at_position(f"{PLACES[self.state['line']]}: {type(error).__name__}: {error}") from None

    def deepen(self, first: int, last: int) -> None:
        with self.faults():
            super().deepen(first, last)

    def rule_name(self, index: int) -> str:
        return {HASH_RULE: "hash move", NO_RULE: "no rule"}.get(index) or self.program.orderer.rules[index].name

    def term_values(self, move: int) -> dict[str, int]:
        """Every term's value for a move at the root."""
        with self.faults():
            self.run_hook(self.program.hook("inspect"), move)
        values = self._storage.view(self.program.layout)["values"][0].tolist()
        return dict(zip(self.program.orderer.terms, values, strict=False))
