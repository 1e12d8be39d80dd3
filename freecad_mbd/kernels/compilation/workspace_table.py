"""The Workspace as compiled code sees it: one table of eight-byte slots, in the order of its fields."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable, Iterable, Mapping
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


Extents = dict[str, tuple[int, int, int]]  # of each array: its region, and its start and stop there
_FLOATS, _INTS, _REST = range(3)  # the regions: listed floats, listed ints, and all others
_REGIONS = {name: _INTS if kind == np.int64 else _FLOATS for name, kind in _DTYPES.items()}


class Arena:
    """Some fields, with their arrays' places in one block of memory. It serves any number of tables."""

    def __init__(self, fields: Fields) -> None:
        self.fields = fields
        self.extents: Extents = {}
        self.scalars: list[tuple[str, float]] = []
        self.copied: list[tuple[int, NDArray[Any]]] = []  # numpy's arrays, each with its start in the rest
        extents, rest = self.extents, 0
        listed: tuple[list[float], list[float]] = [], []
        for name, value in fields.items():
            region = _REGIONS.get(name)
            if region is None:
                self.scalars.append((name, value))
            elif isinstance(value, (int, np.ndarray)):
                start, rest = rest, rest + (value if isinstance(value, int) else len(value))
                extents[name] = _REST, start, rest
                if not isinstance(value, int):
                    self.copied.append((start, np.asarray(value, _DTYPES[name]).view(np.float64)))
            else:
                entries = listed[region]
                start = len(entries)
                entries += value
                extents[name] = region, start, len(entries)
        floats, ints = listed
        self.origins = origins = 0, len(floats), len(floats) + len(ints)
        self.size = origins[_REST] + rest
        self.head = struct.pack(f"{len(floats)}d{len(ints)}q", *floats, *map(int, ints))
        self.slots = np.array([SLOTS[name] for name in extents], np.intp)
        self.offsets = np.array([8 * (origins[region] + start) for region, start, _ in extents.values()], int)


class Table(ctypes.Structure):
    """A scalar's slot holds its value. An array's slot `_name` holds the address of the attribute `name`."""

    _fields_ = tuple(map(_slot, FIELDS))

    def __init__(self) -> None:
        # Of each array: its block of memory, where the regions start in that, and its extent among others.
        self.homes: dict[str, tuple[NDArray[np.float64], tuple[int, int, int], Extents]] = {}

    def install(self, arena: Arena) -> None:
        """Set its fields, with their arrays in a new block of memory."""
        for name, value in arena.scalars:
            setattr(self, name, value)
        block = np.zeros(arena.size + 1)  # an empty one would have no address
        memory = ctypes.c_char.from_buffer(block)  # type: ignore[arg-type]
        ctypes.memmove(ctypes.addressof(memory), arena.head, len(arena.head))
        for start, array in arena.copied:
            block[arena.origins[_REST] + start :][: len(array)] = array
        np.frombuffer(self, np.int64)[arena.slots] = arena.offsets + ctypes.addressof(memory)
        self.homes.update(dict.fromkeys(arena.extents, (block, arena.origins, arena.extents)))
        self.forget_views(arena.extents.keys())

    def forget_views(self, names: Iterable[str]) -> None:
        for name in vars(self).keys() & names:
            delattr(self, name)

    def view(self, name: str) -> NDArray[np.int64 | np.float64] | memoryview:
        block, origins, extents = self.homes[name]
        region, start, stop = extents[name]
        view = block[origins[region] + start : origins[region] + stop]
        return view.view(np.int64) if _REGIONS[name] else view


class InterpretedTable(Table):
    """The same memory for the interpreter, to which Python's own numbers are quicker, and raise errors."""

    @classmethod
    def of(cls, table: Table) -> InterpretedTable:
        twin = cls.from_buffer(table)
        twin.homes = table.homes
        return twin

    def view(self, name: str) -> memoryview:
        return memoryview(super().view(name))


class _LazyView:
    """Makes an array's view when it is first read, since Python reads few of the hundreds that there are."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, table: Table, owner: type) -> object:
        if self._name not in table.homes:
            raise AttributeError(self._name)
        view = vars(table)[self._name] = table.view(self._name)
        return view


for _name in _DTYPES:
    setattr(Table, _name, _LazyView(_name))
