"""The two ways to run the kernels: interpreted on lists, or compiled on bare pointers."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, cast, get_type_hints

import numpy as np

from .arrays import Floats, Ints
from .codes import STALLED
from .commands import run_command
from .workspace import Workspace

FIELDS: dict[str, Any] = get_type_hints(Workspace)
ARRAY_TYPES: dict[Any, type] = {Floats: float, Ints: int}

# An array is given by its entries, or by its length if it starts as zeros.
Fields = Mapping[str, Any]


class Interpreted:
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
        try:
            return run_command(self.w, command)
        except (ZeroDivisionError, OverflowError) as error:
            if getattr(self.w, "python_laws", None):  # it may be the user's own function that failed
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
    def __init__(self, entry: Callable[[int, int], int]) -> None:
        self._entry, self._table = entry, _Table()
        self.w = cast(Workspace, self._table)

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
            setattr(table, name, value)

    def run(self, command: int) -> int:
        return self._entry(ctypes.addressof(self._table), command)


Backend = Interpreted | Compiled


class _Compiler:
    """Compiles once in a process, or remembers why it could not."""

    def __init__(self) -> None:
        self.entry: Callable[[int, int], int] | None = None
        self.problem = self.cache_problem = ""
        self._tried = False

    def load(self, announce: Callable[[], None]) -> None:
        if self._tried:
            return
        try:
            from .compiling import cache_problem, compiled_entry, is_cached
        except ModuleNotFoundError as error:
            self.problem = "" if error.name == "numba" else str(error)
        except Exception as error:  # a numba built for another numpy fails in many ways
            self.problem = str(error)
        else:
            if not is_cached():
                announce()
            try:
                self.entry, self.cache_problem = compiled_entry(), cache_problem()
            except Exception as error:
                self.problem = f"{type(error).__name__}: {error}".splitlines()[0]
        self._tried = True


@cache
def compiler() -> _Compiler:
    return _Compiler()


def make_backend(compiled: bool, announce: Callable[[], None] = lambda: None) -> Backend:
    """The compiled backend if it is wanted and numba works. `announce` is called before compiling."""
    if compiled and os.environ.get("FREECAD_MBD_INTERPRET", "0") in ("", "0"):
        compiler().load(announce)
        entry = compiler().entry
        if entry is not None:
            return Compiled(entry)
    return Interpreted()
