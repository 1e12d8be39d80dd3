"""The Workspace as compiled code sees it: one table of eight-byte slots, in the order of its fields."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import get_type_hints

from ..array_types import Floats, Ints
from ..workspace import Workspace

FIELDS = get_type_hints(Workspace)
ARRAY_TYPES: dict[object, type] = {Floats: float, Ints: int}  # the type of their elements

Entry = Callable[[int, int], int]  # the compiled `run_command`, of a Table's address and a command


def _slot(name: str) -> tuple[str, type[ctypes.c_int64 | ctypes.c_double]]:
    if FIELDS[name] in ARRAY_TYPES:
        return f"_{name}", ctypes.c_int64
    return name, ctypes.c_double if FIELDS[name] is float else ctypes.c_int64


class Table(ctypes.Structure):
    """A scalar's slot holds its value. An array's slot `_name` holds the address of the attribute `name`."""

    _fields_ = tuple(map(_slot, FIELDS))
