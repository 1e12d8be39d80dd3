"""Checking the values in a result file's description."""

from __future__ import annotations

from typing import Any


def typed(values: Any, *types: type) -> list[Any]:
    """Values that must be of these types already, but for whole numbers in place of floats."""
    pairs = list(zip(values, types, strict=True))
    if not all(isinstance(value, (int | float) if kind is float else kind) for value, kind in pairs):
        raise TypeError
    return [value.encode().decode() if kind is str else kind(value) for value, kind in pairs]
