"""Runs the kernel's own source in Python, on a player's real state, so that what it calls can be watched.

Only the functions that are asked for are interpreted, and all that they call stays compiled. The compiled search so
needs no hook for it. `Stepper.stand_ins` must name each operation of `kernel.native` that those functions use.
"""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from workbench.kernel import frames
from workbench.kernel.compiler import jit
from workbench.kernel.native import call
from workbench.kernel.records import Frame, State
from workbench.searches.player import Player

Function = Callable[..., Any]


class Live:
    """A record with its fields as attributes, as compiled code has it."""

    record: np.void

    def __init__(self, record: np.void) -> None:
        vars(self)["record"] = record

    def __getattr__(self, name: str) -> Any:
        value = self.record[name]
        if isinstance(value, np.ndarray):
            return list(map(Live, value)) if value.dtype.names else value
        return Live(value) if isinstance(value, np.void) else value.item()

    def __setattr__(self, name: str, value: Any) -> None:
        self.record[name] = value


@functools.cache
def compiled(dispatcher: Any) -> Function:
    """A kernel function that takes `Live` records. It gets the types that it declares, or it would compile again."""
    kinds = [it.annotation for it in inspect.signature(dispatcher.py_func).parameters.values()]

    def run(*given: Any) -> Any:
        pairs = zip(given, kinds, strict=True)
        return dispatcher(*(it.record if isinstance(it, Live) else kind(it) for it, kind in pairs))

    return run


@jit
def _call(hook: int, state: State, frame: Frame, number: int) -> int:
    return call(hook, state, frame, number)


class Stepper:
    def __init__(self, player: Player) -> None:
        self.player, self.state = player, Live(player.state)
        self.frames: list[Live] = self.state.frames
        self.stand_ins: dict[str, Function] = {  # a record that compiled code returns to Python is only a copy
            "state_at": lambda _address: self.state,
            "neighbour": lambda frame, steps: self.frames[frame.ply + steps],
            "slot_of": lambda state, frame: Live(player.table[frame.board.key & state.table_mask]),
            "descend": functools.partial(self._descend, frames.descend),
            "descend_null": functools.partial(self._descend, frames.descend_null),
            "call": compiled(_call),
            "arguments_apart": lambda: None,
        }

    def _descend(self, dispatcher: Any, frame: Live, *move: int) -> Live:
        compiled(dispatcher)(frame, *move)
        return self.frames[frame.ply + 1]

    def interpreted(self, dispatcher: Any, watch: Callable[[str, Any, Function], Function]) -> Function:
        """The function in Python. What it calls is replaced by `watch(its name, itself, a way to run it)`."""
        function = dispatcher.py_func
        scope = dict(function.__globals__)
        for name in scope.keys() & function.__code__.co_names:
            if name in self.stand_ins or is_jitted(scope[name]):
                scope[name] = watch(name, scope[name], self.stand_ins.get(name) or compiled(scope[name]))
        return FunctionType(function.__code__, scope, function.__name__)
