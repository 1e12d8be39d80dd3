"""The rows of block_algebra.py as vectors of the processor. Each entry gets the same arithmetic."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from .. import block_algebra

_VECTOR, _TUPLE, _LANE = ir.VectorType(ir.DoubleType(), 6), ir.ArrayType(ir.DoubleType(), 6), ir.IntType(32)


class RowType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Row")


@register_model(RowType)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _vector_of(builder: Any, entries: list[Any]) -> Any:
    vector = _VECTOR(ir.Undefined)
    for lane, entry in enumerate(entries):
        vector = builder.insert_element(vector, entry, _LANE(lane))
    return vector


def _as_six(builder: Any, row: Any) -> Any:
    six = _TUPLE(ir.Undefined)
    for lane in range(6):
        six = builder.insert_value(six, builder.extract_element(row, _LANE(lane)), lane)
    return six


def _address(builder: Any, array: Any, index: Any) -> Any:
    return builder.bitcast(builder.gep(array, [builder.mul(index, index.type(6))]), _VECTOR.as_pointer())


def _scaled(builder: Any, row: Any, factor: Any) -> Any:
    return builder.fmul(row, _vector_of(builder, [factor] * 6))


def _absolute(builder: Any, row: Any) -> Any:
    bits = ir.VectorType(ir.IntType(64), 6)
    return builder.bitcast(builder.and_(builder.bitcast(row, bits), bits([2**63 - 1] * 6)), _VECTOR)


def _store(builder: Any, array: Any, index: Any, row: Any) -> None:
    builder.store(row, _address(builder, array, index), align=8)


ROW_OPERATIONS: dict[Callable[..., Any], Callable[..., Any]] = {
    block_algebra.as_row: lambda b, six: _vector_of(b, [b.extract_value(six, lane) for lane in range(6)]),
    block_algebra.as_six: _as_six,
    block_algebra.row_at: lambda b, array, index: b.load(_address(b, array, index), align=8),
    block_algebra.set_row: _store,
    block_algebra.absolute_row: _absolute,
    block_algebra.scaled_row: _scaled,
    block_algebra.add_scaled_row: lambda b, row, other, factor: b.fadd(row, _scaled(b, other, factor)),
}
