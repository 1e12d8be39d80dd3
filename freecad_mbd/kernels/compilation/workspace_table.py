"""The Workspace as compiled code sees it: one table of eight-byte slots, in the order of its fields."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate, repeat
from typing import Any, get_type_hints

import numpy as np
from numpy.typing import NDArray

from ..array_types import Floats, Ints
from ..workspace import Workspace

FIELDS = get_type_hints(Workspace)
ARRAY_TYPES: dict[object, type] = {Floats: float, Ints: int}  # the type of their elements
SLOTS = {name: slot for slot, name in enumerate(FIELDS)}
_DTYPES = {
    name: np.dtype(f"{ARRAY_TYPES[kind].__name__}64") for name, kind in FIELDS.items() if kind in ARRAY_TYPES
}

# An array is given by its entries, or by its length if it starts as zeros.
Fields = Mapping[str, Any]
Entry = Callable[[int, int], int]  # the compiled `run_command`, of a Table's address and a command


def _slot(name: str) -> tuple[str, type[ctypes.c_int64 | ctypes.c_double]]:
    if FIELDS[name] in ARRAY_TYPES:
        return f"_{name}", ctypes.c_int64
    return name, ctypes.c_double if FIELDS[name] is float else ctypes.c_int64


class Table(ctypes.Structure):
    """A scalar's slot holds its value. An array's slot `_name` holds the address of the attribute `name`."""

    _fields_ = tuple(map(_slot, FIELDS))

    def __init__(self) -> None:
        # Of each array: its block of memory, and where it starts and stops there.
        self.extents: dict[str, tuple[NDArray[np.float64], int, int]] = {}

    def install(self, fields: Fields) -> None:
        """Set these fields. Their arrays share one new block of memory."""
        sizes, given = {}, []
        for name, value in fields.items():
            if name not in _DTYPES:
                setattr(self, name, value)
            elif isinstance(value, int):
                sizes[name] = value
            else:
                sizes[name] = len(value)
                if sizes[name]:
                    given.append(name)
        bounds = list(accumulate(sizes.values(), initial=0))
        block = np.zeros(bounds[-1])
        slots = np.frombuffer(self, np.int64)
        slots[[SLOTS[name] for name in sizes]] = block.ctypes.data + block.itemsize * np.array(bounds[:-1])
        self.extents.update(zip(sizes, zip(repeat(block), bounds, bounds[1:]), strict=True))
        self.forget_views(sizes)
        for name in given:
            getattr(self, name)[:] = fields[name]

    def forget_views(self, names: Iterable[str]) -> None:
        for name in vars(self).keys() & names:
            delattr(self, name)

    def view(self, name: str) -> NDArray[np.int64 | np.float64] | memoryview:
        block, start, stop = self.extents[name]
        return block[start:stop].view(_DTYPES[name])


class InterpretedTable(Table):
    """The same memory for the interpreter, to which Python's own numbers are quicker, and raise errors."""

    @classmethod
    def of(cls, table: Table) -> InterpretedTable:
        twin = cls.from_buffer(table)
        twin.extents = table.extents
        return twin

    def view(self, name: str) -> memoryview:
        return memoryview(super().view(name))


class _LazyView:
    """Makes an array's view when it is first read, since Python reads few of the hundreds that there are."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, table: Table, owner: type) -> object:
        if self._name not in table.extents:
            raise AttributeError(self._name)
        view = vars(table)[self._name] = table.view(self._name)
        return view


for _name in _DTYPES:
    setattr(Table, _name, _LazyView(_name))
