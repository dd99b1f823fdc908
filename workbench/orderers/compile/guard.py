"""Compiles a user's function so that a fault in it is caught, and can be traced to its line."""

from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.errors import UnsupportedError
from numba.core.ir_utils import build_definitions
from numba.core.untyped_passes import InlineClosureLikes
from numba.extending import intrinsic

from workbench.kernel.compiler import compile_lazily, inline
from workbench.orderers.compile.sealed import STATE

PLACES = [""]  # `state.line` is an index into this list of "file:line"


@intrinsic
def _reach(_context: Any, node: Any, place: Any) -> Any:
    def build(context: Any, builder: Any, _sig: Any, given: Any) -> None:
        state = builder.bitcast(builder.extract_value(given[0], 0), context.get_value_type(STATE))
        context.get_setattr("line", types.void(STATE, types.int64))(builder, (state, given[1]))

    return types.void(node, types.int64), build


@inline
def _refuse_negative(index: int) -> None:
    if index < 0:
        raise IndexError("an index is negative")


@intrinsic
def _check_index(typing: Any, index: Any) -> Any:
    """Numba checks an index against the end of its array, but lets a negative one wrap around."""
    check = types.Dispatcher(_refuse_negative)
    signature = typing.resolve_function_type(check, (types.int64,), {})

    def build(context: Any, builder: Any, _sig: Any, given: Any) -> None:
        several = isinstance(index, types.BaseTuple)
        for at, kind in enumerate(index if several else [index]):
            if isinstance(kind, types.Integer):
                value = builder.extract_value(given[0], at) if several else given[0]
                context.get_function(check, signature)(builder, [context.cast(builder, value, kind, types.int64)])

    return types.void(index), build


def _assign(scope: Any, value: Any, location: Any) -> Any:
    return ir.Assign(value, scope.redefine("$guard", location), location)


def _call(scope: Any, function: Any, arguments: list[Any], location: Any) -> list[Any]:
    named = _assign(scope, ir.Global("guard", function, location), location)
    return [named, _assign(scope, ir.Expr.call(named.target, arguments, (), location), location)]


def _index_in(statement: Any) -> Any:
    if isinstance(statement, ir.SetItem):
        return statement.index
    value = getattr(statement, "value", None)
    return value.index if isinstance(value, ir.Expr) and value.op == "getitem" else None


@register_pass(mutates_CFG=False, analysis_only=False)
class _Guard(FunctionPass):
    """Note each line as it is reached, and check each index before it is used."""

    _name = "workbench_guard"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        blocks, node = state.func_ir.blocks, None
        for label in sorted(blocks):
            scope, body, line = blocks[label].scope, [], None
            for statement in blocks[label].body:
                at = statement.loc
                if isinstance(statement, ir.SetAttr):
                    raise UnsupportedError(f"`{statement.attr}` is read-only; only cells of memory can be set", at)
                if isinstance(getattr(statement, "value", None), ir.Arg):
                    body.append(statement)
                    if statement.value.index == 0:
                        body.append(_assign(scope, statement.target, at))
                        node = body[-1].target
                    continue
                if at.line != line:
                    line = at.line
                    PLACES.append(f"{at.filename}:{line}")
                    body.append(_assign(scope, ir.Const(len(PLACES) - 1, at, use_literal_type=False), at))
                    body += _call(scope, _reach, [node, body[-1].target], at)
                if (index := _index_in(statement)) is not None:
                    body += _call(scope, _check_index, [index], at)
                body.append(statement)
            blocks[label].body = body
        state.func_ir._definitions = build_definitions(blocks)
        return True


class _GuardedCompiler(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_Guard, InlineClosureLikes)
        passes.finalize()
        return [passes]


def guarded(function: Any) -> Any:
    """A dispatcher for a function whose first argument is a node."""
    checks = {"boundscheck": True, "error_model": "python", "_nrt": True}
    return compile_lazily(
        function, None, pipeline_class=_GuardedCompiler, forceinline=True, no_cpython_wrapper=True, **checks
    )
