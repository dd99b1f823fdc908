"""Compiles a user's function so that a fault in it is caught, and can be traced to its line."""

from typing import Any

from numba import types
from numba.core import cgutils, ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.errors import UnsupportedError
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.untyped_passes import InlineClosureLikes
from numba.extending import intrinsic

from workbench.kernel.compiler import compile_in_full
from workbench.kernel.native import WORD
from workbench.orderers.compile.sealed import STATE
from workbench.orderers.term import Function

PLACES = [""]  # `state.line` is an index into this list of "file:line"
_ARRAYS: list[str] = []  # an exception from compiled code names an array by its index here


@intrinsic
def _reach(_context: Any, node: Any, place: Any) -> Any:
    def build(context: Any, builder: Any, _sig: Any, given: Any) -> None:
        state = builder.bitcast(builder.extract_value(given[0], 0), context.get_value_type(STATE))
        context.get_setattr("line", types.void(STATE, types.int64))(builder, (state, given[1]))

    return types.void(node, types.int64), build


class BadIndex(IndexError):
    def __str__(self) -> str:
        array, axis, index, size = self.args
        where = _ARRAYS[array] + (f", axis {axis}," if axis >= 0 else "")
        fault = "is negative" if index < 0 else f"is out of bounds for its size of {size}"
        return f"index {index} into {where} {fault}"


class NotWhole(ValueError):
    def __str__(self) -> str:
        array, value = self.args
        return f"{_ARRAYS[array]} holds whole numbers, not {value}; round it with // or int()"


def _refuse_index(array: int, axis: int, index: int, size: int) -> None:
    raise BadIndex(array, axis, index, size)


def _refuse_fraction(array: int, value: float) -> None:
    if value % 1 != 0:
        raise NotWhole(array, value)


# An exception with values in it needs Numba's runtime.
_REFUSE_INDEX, _REFUSE_FRACTION = (compile_in_full(it, forceinline=False) for it in (_refuse_index, _refuse_fraction))


def _sizes(context: Any, builder: Any, kind: Any, value: Any) -> list[Any]:
    if isinstance(kind, types.Array):
        return cgutils.unpack_tuple(builder, context.make_array(kind)(context, builder, value).shape)
    return [WORD(len(kind))] if isinstance(kind, types.BaseTuple) else []


@intrinsic
def _check_index(typing: Any, name: Any, array: Any, index: Any) -> Any:
    """Numba lets a negative index wrap around, and does not say which index is too large."""
    refuse = types.Dispatcher(_REFUSE_INDEX)
    signature = typing.resolve_function_type(refuse, (types.int64,) * 4, {})
    several = isinstance(index, types.BaseTuple)
    kinds = list(index) if several else [index]
    axis_by_axis = all(isinstance(kind, types.Integer | types.SliceType) for kind in kinds)

    def build(context: Any, builder: Any, _sig: Any, given: Any) -> None:
        sizes = _sizes(context, builder, array, given[1]) if axis_by_axis else []
        for axis, kind in enumerate(kinds):
            if isinstance(kind, types.Integer):
                value = builder.extract_value(given[2], axis) if several else given[2]
                value = context.cast(builder, value, kind, types.int64)
                size = sizes[axis] if axis < len(sizes) else WORD(2**63 - 1)
                with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", value, size)):
                    facts = [given[0], WORD(axis if several else -1), value, size]
                    context.get_function(refuse, signature)(builder, facts)

    return types.void(types.int64, array, index), build


@intrinsic
def _check_whole(typing: Any, name: Any, array: Any, value: Any) -> Any:
    """Numba cuts the fraction off a number that is stored among whole ones."""
    refuse, holds_whole = types.Dispatcher(_REFUSE_FRACTION), isinstance(getattr(array, "dtype", None), types.Integer)
    is_cut = holds_whole and isinstance(value, types.Float)
    signature = is_cut and typing.resolve_function_type(refuse, (types.int64, types.float64), {})

    def build(context: Any, builder: Any, _sig: Any, given: Any) -> None:
        if holds_whole and isinstance(getattr(value, "dtype", None), types.Float):
            raise UnsupportedError("an array of whole numbers cannot take floats; round them with astype()")
        if is_cut:
            number = context.cast(builder, given[2], value, types.float64)
            context.get_function(refuse, signature)(builder, [given[0], number])

    return types.void(types.int64, array, value), build


def _assign(scope: Any, value: Any, location: Any) -> Any:
    return ir.Assign(value, scope.redefine("$guard", location), location)


def _call(scope: Any, function: Any, arguments: list[Any], location: Any) -> list[Any]:
    named = _assign(scope, ir.Global("guard", function, location), location)
    return [named, _assign(scope, ir.Expr.call(named.target, arguments, (), location), location)]


def _spelling(function: Any, variable: Any) -> str:
    """How the plug-in's source names an array."""
    if not variable.is_temp:
        return variable.unversioned_name
    source = guard(get_definition, function, variable)
    if isinstance(source, ir.Expr) and source.op in ("getattr", "getitem"):
        return _spelling(function, source.value) + (f".{source.attr}" if source.op == "getattr" else "[...]")
    return source.name if isinstance(source, ir.Global | ir.FreeVar) else "a table"


def _checks(function: Any, scope: Any, statement: Any) -> list[Any]:
    """What must hold before a statement that reads or writes a cell."""
    value, at = getattr(statement, "value", None), statement.loc
    if isinstance(statement, ir.SetItem):
        array, checks = statement.target, {_check_index: statement.index, _check_whole: value}
    elif isinstance(value, ir.Expr) and value.op == "getitem":
        array, checks = value.value, {_check_index: value.index}
    else:
        return []
    _ARRAYS.append(_spelling(function, array))
    name = _assign(scope, ir.Const(len(_ARRAYS) - 1, at, use_literal_type=False), at)
    return [name, *(step for check, it in checks.items() for step in _call(scope, check, [name.target, array, it], at))]


@register_pass(mutates_CFG=False, analysis_only=False)
class _Guard(FunctionPass):
    """Note each line as it is reached, and check each index and each number that is stored."""

    _name = "workbench_guard"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        blocks, node = state.func_ir.blocks, None
        state.func_ir._definitions = build_definitions(blocks)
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
                body += [*_checks(state.func_ir, scope, statement), statement]
            blocks[label].body = body
        state.func_ir._definitions = build_definitions(blocks)
        return True


class _GuardedCompiler(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_Guard, InlineClosureLikes)
        passes.finalize()
        return [passes]


def guarded(function: Function) -> Any:
    """A dispatcher for a function whose first argument is a node."""
    checks = {"boundscheck": True, "error_model": "python"}
    return compile_in_full(function, pipeline_class=_GuardedCompiler, forceinline=True, **checks)
