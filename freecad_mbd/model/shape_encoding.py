"""Shapes in the model file."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from ..errors import InputError, suggest
from .array_encoding import DOUBLE, WHOLE, from_text, to_text
from .shape_checks import ARRAYS, require
from .shapes import Shape
from .surfaces import Nurbs

_STORED_AS: dict[type, str] = {float: DOUBLE, int: WHOLE}


def shape_to_json(shape: Shape) -> dict[str, Any]:
    arrays = ((name, getattr(shape, name), dtype) for name, (dtype, _) in ARRAYS.items())
    data: dict[str, Any] = {
        name: to_text(array, _STORED_AS[dtype]) for name, array, dtype in arrays if len(array)
    }
    if shape.splines:
        data["splines"] = [
            {"columns": spline.poles.shape[1]}
            | {name: to_text(array, DOUBLE) for name, array in spline._asdict().items()}
            for spline in shape.splines
        ]
    return data


def shape_from_json(data: Mapping[str, Any]) -> Shape:
    _check_keys(data, [*ARRAYS, "splines"])
    splines = data.get("splines", [])
    require(isinstance(splines, list), "splines must be a list.")
    arrays = {name: _decoded(data, name, dtype, row) for name, (dtype, row) in ARRAYS.items()}
    require(len(splines) <= len(arrays["face_kind"]), "splines needs one entry for each spline face.")
    return Shape(splines=tuple(map(_spline_from_json, splines)), **arrays)


def _spline_from_json(data: Any) -> Nurbs:
    require(isinstance(data, Mapping), "each spline must be a dictionary.")
    _check_keys(data, ["columns", *Nurbs._fields])
    columns = data.get("columns")
    require(type(columns) is int and 0 < columns < 2**31, "a spline's columns must be a count of poles.")
    rows = ((), (), (columns, 3), (columns,))
    return Nurbs(*(_decoded(data, name, float, row) for name, row in zip(Nurbs._fields, rows, strict=True)))


def _check_keys(data: Mapping[str, Any], known: Collection[str]) -> None:
    for key in data:
        if key not in known:
            raise InputError(f"Shape: the key {key!r:.60} is unknown. {suggest(key, known)}")


def _decoded(data: Mapping[str, Any], name: str, dtype: type, row: tuple[int, ...]) -> np.ndarray:
    try:
        numbers = from_text(data.get(name, ""), _STORED_AS[dtype])
        return numbers.reshape(len(numbers) // math.prod(row), *row)
    except (ValueError, TypeError):
        raise InputError(f"Shape: {name} is damaged. Save the model again.") from None
