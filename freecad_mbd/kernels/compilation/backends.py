"""The two ways to run the kernels: interpreted on lists, or compiled on bare pointers."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Mapping
from typing import Any, cast, get_type_hints

import numpy as np

from ..array_types import Floats, Ints
from ..codes import STALLED
from ..dispatch import run_command
from ..workspace import Workspace
from .compiler import compiler

FIELDS: dict[str, Any] = get_type_hints(Workspace)
ARRAY_TYPES: dict[Any, type] = {Floats: float, Ints: int}

# An array is given by its entries, or by its length if it starts as zeros.
Fields = Mapping[str, Any]


class Interpreted:
    entry = None

    def __init__(self) -> None:
        self.w = Workspace()
        self.install(dict.fromkeys(FIELDS, 0))

    def install(self, fields: Fields) -> None:
        for name, value in fields.items():
            number = ARRAY_TYPES.get(FIELDS[name])
            if number is None:
                value = FIELDS[name](value)
            else:
                value = [number(0)] * value if isinstance(value, int) else list(map(number, value))
            setattr(self.w, name, value)

    def run(self, command: int) -> int:
        return _interpret(self.w, command)


def _interpret(w: Workspace, command: int) -> int:
    try:
        return run_command(w, command)
    except (ZeroDivisionError, OverflowError) as error:
        if getattr(w, "python_laws", None):  # it may be the user's own function that failed
            raise error
        return STALLED  # compiled code would have carried an infinity to the same end


def _slot(name: str) -> tuple[str, Any]:
    if FIELDS[name] in ARRAY_TYPES:
        return f"_{name}", ctypes.c_int64
    return name, ctypes.c_double if FIELDS[name] is float else ctypes.c_int64


class _Table(ctypes.Structure):
    """Eight bytes for each field: a scalar's value, or an array's address. Arrays are attributes too."""

    _fields_ = tuple(map(_slot, FIELDS))


_DTYPES = {
    name: np.dtype(f"{kind.__args__[0].__name__}64") for name, kind in FIELDS.items() if kind in ARRAY_TYPES
}


class Compiled:
    """Until the kernels are compiled, the interpreter works on the same memory, so a run can change over."""

    def __init__(self) -> None:
        self.entry, self._table = compiler().entry, _Table()
        self.w = cast(Workspace, self._table)
        self._twin = None if self.entry else _Table.from_buffer(self._table)

    def install(self, fields: Fields) -> None:
        table = self._table
        sizes = {name: v if isinstance(v, int) else len(v) for name, v in fields.items() if name in _DTYPES}
        block = np.zeros(sum(sizes.values()))
        views = {block.dtype: block, np.dtype(np.int64): block.view(np.int64)}
        address, start = block.ctypes.data, 0
        for name, value in fields.items():
            if name in sizes:
                array = views[_DTYPES[name]][start : start + sizes[name]]
                if not isinstance(value, int):
                    array[:] = value
                setattr(table, f"_{name}", address + 8 * start)
                start, value = start + sizes[name], array
                if self._twin is not None:  # a view gives Python's own numbers, which are quicker and raise
                    setattr(self._twin, name, memoryview(array))
            setattr(table, name, value)

    def run(self, command: int) -> int:
        if self.entry is None:
            compiler().load()
            self.entry = compiler().entry
            if self.entry is None:
                return _interpret(cast(Workspace, self._twin), command)
        return self.entry(ctypes.addressof(self._table), command)


Backend = Interpreted | Compiled


def make_backend(compiled: bool, announce: Callable[[], None] = lambda: None) -> Backend:
    """The compiled backend if it is wanted and numba works. `announce` is called before compiling."""
    if compiled and os.environ.get("FREECAD_MBD_INTERPRET", "0") in ("", "0"):
        compiler().load(announce)
        if compiler().entry or not compiler().is_settled:
            return Compiled()
    return Interpreted()
