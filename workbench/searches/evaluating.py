"""A search's evaluation: which plug-in it names, if any, and the hook that the kernel calls for it."""

import functools
from typing import Any

import numba

from workbench.errors import InputError, unknown
from workbench.kernel.compiler import compile_lazily
from workbench.kernel.constants import MAX_EVALUATION
from workbench.kernel.native import pointer_to
from workbench.kernel.records import hook_address, record
from workbench.kernel.settings import EVALUATIONS, Settings
from workbench.orderers import plugins, term
from workbench.orderers.compile.hooks import whole
from workbench.orderers.compile.sealed import NODE, node_view
from workbench.orderers.term import Evaluation, Term


def as_evaluation(given: Any, place: str) -> Term:
    """What `evaluation` made, or a function for it to take."""
    if not isinstance(given, Evaluation) and not hasattr(given, "__code__"):
        raise InputError(f"{place}: expected an evaluation or its name, not {getattr(given, 'name', given)!r}")
    made = given if isinstance(given, Evaluation) else term.evaluation(given)
    if made.name in EVALUATIONS:
        raise InputError(f"{made.place}: {made.name!r} is the name of a built-in evaluation; rename your function")
    return made


def unknown_evaluation(name: str) -> str:
    known = unknown("evaluation", name, [*EVALUATIONS, *term.EVALUATIONS])
    return f"{known.rstrip('?.')}. If it is an evaluation of your own, load its file with --plugin."


def own_layout(plugin: Term | None) -> Any:
    """The record of its parameters, which lies just before the rules' constants."""
    return record(**{name: kind.dtype for name, kind in plugin.parameters.items()} if plugin else {}, _="i8")


@functools.cache
def _hook(function: Any, layout: Any, takes_own: bool) -> Any:
    own_at = pointer_to(layout)
    size = layout.itemsize

    def without_own(node: Any, _own: Any) -> Any:
        return function(node)

    value = function if takes_own else compile_lazily(without_own, None, forceinline=True, no_cpython_wrapper=True)

    def evaluate(state: Any, frame: Any, _given: int) -> int:
        hook, state.evaluate = state.evaluate, 0  # inside the plug-in, `node.evaluation` is the built-in one
        score = whole(value(node_view(state, frame), own_at(state.constants - size)))
        state.evaluate = hook
        return min(max(score, -MAX_EVALUATION), MAX_EVALUATION)

    return compile_lazily(evaluate, None, no_cpython_wrapper=True)


def evaluation_address(settings: Settings, plugin: Term | None) -> int:
    """0 for an evaluation that the board keeps up as it is played on."""
    if plugin:
        layout = own_layout(plugin)
        function = plugins.compiled(plugin, "value", (NODE, numba.from_dtype(layout))[: plugin.arity()])
        return hook_address(_hook(function, layout, plugin.arity() > 1))
    if settings.evaluation == "tapered":
        from workbench.kernel.evaluation import tapered

        return hook_address(tapered.evaluate)
    return 0
