"""The few machine operations that Python has no words for. They exist only inside compiled code."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

WORD = ir.IntType(64)
LANES = 8  # `count_above` reads this many words


def _on_words(build: Callable[..., Any]) -> Any:
    """An operation on two 64-bit words that wraps around, where Numba's own may assume there is no overflow."""

    def typer(_context: Any, a: Any, b: Any) -> Any:
        return types.int64(types.int64, types.int64), lambda _context, builder, _sig, words: build(builder, *words)

    return intrinsic(typer)


def _on_word(build: Callable[..., Any]) -> Any:
    def typer(_context: Any, a: Any) -> Any:
        return types.int64(types.int64), lambda _context, builder, _sig, words: build(builder, *words)

    return intrinsic(typer)


popcount = _on_word(lambda builder, bits: builder.ctpop(bits))
lowest = _on_word(lambda builder, bits: builder.cttz(bits, cgutils.true_bit))  # of at least one bit
without_lowest = _on_word(lambda builder, bits: builder.and_(bits, builder.sub(bits, WORD(1))))
mirrored = _on_word(lambda builder, bits: builder.bswap(bits))
bit = _on_word(lambda builder, square: builder.shl(WORD(1), builder.and_(square, WORD(63))))
shift_down = _on_words(lambda builder, bits, places: builder.lshr(bits, places))
subtract = _on_words(lambda builder, a, b: builder.sub(a, b))
multiply = _on_words(lambda builder, a, b: builder.mul(a, b))
volatile_load = _on_word(
    lambda builder, address: builder.load_atomic(builder.inttoptr(address, WORD.as_pointer()), "monotonic", 8)
)


def lookup(name: str, values: Any, dtype: Any = np.int64) -> Any:
    """A function from a flat index to `values`, unchecked.

    Numba would copy a global array into every function that reads it. This one is linked by name instead.
    """
    array = np.ascontiguousarray(values).astype(dtype).ravel()
    symbol, cell = f"workbench_{name}", ir.IntType(8 * array.itemsize)
    binding.add_symbol(symbol, array.ctypes.data)

    def load(builder: Any, index: Any) -> Any:
        if symbol not in builder.module.globals:
            ir.GlobalVariable(builder.module, ir.ArrayType(cell, array.size), symbol).global_constant = True
        return builder.sext(builder.load(builder.gep(builder.module.globals[symbol], [WORD(0), index])), WORD)

    return _on_word(load)


def pointer_to(dtype: Any) -> Any:
    """A function from an address to the record of this layout that lies there."""
    record = numba.from_dtype(dtype)

    def typer(_context: Any, address: Any) -> Any:
        def build(context: Any, builder: Any, _sig: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(record))

        return record(types.int64), build

    return intrinsic(typer)


@intrinsic
def arguments_apart(_context: Any) -> Any:
    """Promise that nothing is reached through two of this function's records, so that LLVM need not read it again.

    A state and a frame keep that promise as long as frames are reached by `neighbour`, not by `state.frames`.
    """

    def build(context: Any, builder: Any, _sig: Any, _given: Any) -> None:
        for argument in context.call_conv.get_arguments(builder.function):
            if isinstance(argument.type, ir.PointerType):
                argument.add_attribute("noalias")
                argument.attributes.dereferenceable, argument.attributes.align = argument.type.pointee.count, 8

    return types.void(), build


class _Readable(ir.Instruction):
    def descr(self, text: list[str]) -> None:
        record, size = (f"{it.type} {it.get_reference()}" for it in self.operands)
        facts = f'"dereferenceable"({record}, {size}), "align"({record}, i64 8)'
        text.append(f"call void @llvm.assume(i1 true) [{facts}]\n")


@intrinsic
def readable(_context: Any, record: Any) -> Any:
    """Promise that a record is there, so that LLVM may read a field once, before a loop that might need it."""

    def build(_context: Any, builder: Any, _sig: Any, given: Any) -> None:
        builder.module.declare_intrinsic("llvm.assume")
        builder._insert(_Readable(builder.block, ir.VoidType(), "call", [given[0], WORD(record.size)]))

    return types.void(record), build


@intrinsic
def prefetch(_context: Any, record: Any) -> Any:
    """Start to bring a record into the processor's cache."""

    def build(_context: Any, builder: Any, _sig: Any, given: Any) -> None:
        address = builder.bitcast(given[0], cgutils.voidptr_t)
        reading, keep, data = map(cgutils.int32_t, (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, reading, keep, data])

    return types.void(record), build


@intrinsic
def neighbour(_context: Any, record: Any, steps: Any) -> Any:
    """The record that lies `steps` further on in the same array."""
    return record(record, types.int64), lambda _context, builder, _sig, given: builder.gep(given[0], [given[1]])


@intrinsic
def copy_record(_context: Any, target: Any, source: Any) -> Any:
    def build(_context: Any, builder: Any, _sig: Any, records: Any) -> None:
        cgutils.raw_memcpy(builder, records[0], records[1], WORD(1), target.size)

    return types.void(target, source), build


@intrinsic
def clear_record(_context: Any, target: Any) -> Any:
    def build(_context: Any, builder: Any, _sig: Any, records: Any) -> None:
        cgutils.memset(builder, records[0], WORD(target.size), 0)

    return types.void(target), build


@intrinsic
def clear_array(_context: Any, target: Any) -> Any:
    """For an array inside a record. It compiles far sooner than `fill`."""

    def build(context: Any, builder: Any, _sig: Any, given: Any) -> None:
        cells = context.make_array(target)(context, builder, given[0]).data
        cgutils.memset(builder, cells, WORD(target.nitems * target.size), 0)

    return types.void(target), build


@intrinsic
def copy_of(_context: Any, source: Any) -> Any:
    """A copy of a record, which lasts until the calling function returns."""

    def build(context: Any, builder: Any, _sig: Any, given: Any) -> Any:
        words = cgutils.alloca_once(builder, ir.ArrayType(WORD, source.size // 8 + 1), zfill=False)
        copy = builder.bitcast(words, context.get_value_type(source))
        cgutils.raw_memcpy(builder, copy, given[0], WORD(1), source.size)
        return copy

    return source(source), build


@intrinsic
def count_above(_context: Any, words: Any, start: Any, bar: Any) -> Any:
    """How many of `words[start : start + LANES]` exceed `bar`, by one vector comparison."""

    def build(context: Any, builder: Any, _sig: Any, given: Any) -> Any:
        vector, indices = ir.VectorType(WORD, LANES), ir.VectorType(ir.IntType(32), LANES)
        first = builder.gep(context.make_array(words)(context, builder, given[0]).data, [given[1]])
        loaded = builder.load(builder.bitcast(first, vector.as_pointer()), align=8)
        bars = builder.insert_element(vector(None), given[2], WORD(0))
        above = builder.icmp_signed(">", loaded, builder.shuffle_vector(bars, bars, indices(None)))
        return builder.ctpop(builder.zext(builder.bitcast(above, ir.IntType(LANES)), WORD))

    return types.int64(words, types.int64, types.int64), build


@intrinsic
def address_of(_context: Any, hook: Any) -> Any:
    """The address of a function that is compiled into this one, so that they share their callees' code."""
    compiled = hook.dispatcher.declared_part()

    def build(context: Any, builder: Any, _sig: Any, _given: Any) -> Any:
        context.add_linking_libs([compiled.library])
        return builder.ptrtoint(context.declare_function(builder.module, compiled.fndesc), WORD)

    return types.int64(hook), build


@intrinsic
def call(_context: Any, address: Any, state: Any, frame: Any, number: Any) -> Any:
    """Call the hook at `address`. Unlike a C callback's, its exceptions travel on to the caller."""
    kinds = (state, frame, types.int64)

    def build(context: Any, builder: Any, _sig: Any, given: Any) -> Any:
        convention = context.call_conv
        hook = builder.inttoptr(given[0], convention.get_function_type(types.int64, kinds).as_pointer())
        status, result = convention.call_function(builder, hook, types.int64, kinds, given[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, *kinds), build
