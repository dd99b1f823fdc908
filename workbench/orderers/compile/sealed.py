"""Numba types that are read only through the accessors of a class, and so can be neither written nor forged."""

import functools
import inspect
from collections.abc import Sequence
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic, models, overload_attribute, overload_method, register_model

from workbench.kernel.compiler import PART_OPTIONS, refuse_floats
from workbench.kernel.records import Frame, State

STATE, FRAME = numba.from_dtype(State), numba.from_dtype(Frame)


class NodeType(types.Type):
    pass


class MoveType(types.Type):
    pass


class SearchNodeType(NodeType):
    pass


class SearchMoveType(MoveType):
    pass


NODE, MOVE = NodeType("Node"), MoveType("Move")
SEARCH_NODE, SEARCH_MOVE = SearchNodeType("SearchNode"), SearchMoveType("SearchMove")


@register_model(NodeType)
@register_model(MoveType)
@register_model(SearchNodeType)
@register_model(SearchMoveType)
class ViewModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("state", types.voidptr), ("frame", types.voidptr), ("code", types.int64)])


def seal(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    view = cgutils.create_struct_proxy(signature.return_type)(context, builder)
    for index, value in enumerate(values):
        view[index] = builder.bitcast(value, view[index].type)
    return view._getvalue()


@intrinsic
def node_view(_context: Any, state: Any, frame: Any) -> Any:
    return NODE(state, frame), seal


@intrinsic
def move_view(_context: Any, state: Any, frame: Any, code: Any) -> Any:
    return MOVE(state, frame, types.int64), seal


@intrinsic
def search_node(_context: Any, state: Any, frame: Any) -> Any:
    return SEARCH_NODE(state, frame), seal


@intrinsic
def search_move(_context: Any, state: Any, frame: Any, code: Any) -> Any:
    return SEARCH_MOVE(state, frame, types.int64), seal


def _member(index: int, kind: Any) -> Any:
    def build(context: Any, builder: Any, _sig: Any, given: Any) -> Any:
        return builder.bitcast(builder.extract_value(given[0], index), context.get_value_type(kind))

    def typer(_context: Any, view: Any) -> Any:
        return kind(view), build

    return intrinsic(typer)


state_of, frame_of, code_of = _member(0, STATE), _member(1, FRAME), _member(2, types.int64)


def _refuse_strangers(function: Any, given: Sequence[object]) -> None:
    """A number in place of a move, or the reverse, would pass Numba's typing and fail deep in its compiler."""
    for argument, kind in zip(list(inspect.signature(function).parameters.values())[1:], given[1:], strict=False):
        is_move = getattr(argument.annotation, "__name__", "") == "Move"
        if not isinstance(kind, MoveType if is_move else (types.Integer, types.Boolean, types.Omitted, int)):
            raise TypingError(
                f"{function.__name__}() takes a {'move' if is_move else 'whole number'} as `{argument.name}`"
            )


def expose(accessors: type, kind: type) -> None:
    """Give a sealed type the properties and methods of a class."""

    def offer(overload: Any, name: str, function: Any) -> None:
        @functools.wraps(function)
        def choose(*given: object) -> Any:
            refuse_floats(function, given)
            _refuse_strangers(function, given)
            return function

        overload(kind, name, jit_options=PART_OPTIONS | {"forceinline": True})(choose)

    for name, member in vars(accessors).items():
        if isinstance(member, property):
            offer(overload_attribute, name, member.fget)
        elif not name.startswith("_"):
            offer(overload_method, name, member)
