"""The two vector operations of a network with one hidden layer.

Both round in a fixed order, with no fused multiply-add, so that counts are the same on every processor.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

OUTPUT_UNIT = 1000  # a network's output of 1.0, as a score


def _row(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    """A pointer to one row of an array in a record, as a vector."""
    data = context.make_array(kind)(context, builder, array).data
    width = kind.shape[-1]
    first = builder.gep(data, [builder.mul(row, row.type(width))])
    return builder.bitcast(first, ir.VectorType(ir.FloatType(), width).as_pointer())


@intrinsic
def add_row(_context: Any, sums: Any, matrix: Any, row: Any, factor: Any) -> Any:
    """`sums += factor * matrix[row]`"""

    def build(context: Any, builder: Any, _sig: Any, given: Any) -> None:
        target = _row(context, builder, sums, given[0], given[2].type(0))
        weights = builder.load(_row(context, builder, matrix, given[1], given[2]), align=4)
        factors = builder.insert_element(weights, given[3], given[2].type(0))
        factors = builder.shuffle_vector(factors, factors, ir.VectorType(ir.IntType(32), weights.type.count)(None))
        builder.store(builder.fadd(builder.load(target, align=4), builder.fmul(factors, weights)), target, align=4)

    return types.void(sums, matrix, types.int64, types.float32), build


@intrinsic
def rectified_dot(_context: Any, sums: Any, matrix: Any, row: Any) -> Any:
    """`maximum(sums, 0) @ matrix[row]`"""

    def build(context: Any, builder: Any, _sig: Any, given: Any) -> Any:
        units = builder.load(_row(context, builder, sums, given[0], given[2].type(0)), align=4)
        units = builder.select(builder.fcmp_ordered(">", units, units.type(None)), units, units.type(None))
        products = builder.fmul(units, builder.load(_row(context, builder, matrix, given[1], given[2]), align=4))
        while (half := products.type.count // 2) and products.type.count % 2 == 0:
            lanes = [ir.VectorType(ir.IntType(32), half)(list(range(start, start + half))) for start in (0, half)]
            products = builder.fadd(*(builder.shuffle_vector(products, products, part) for part in lanes))
        total = ir.FloatType()(0)
        for lane in range(products.type.count):
            total = builder.fadd(total, builder.extract_element(products, cgutils.int32_t(lane)))
        return total

    return types.float32(sums, matrix, types.int64), build
