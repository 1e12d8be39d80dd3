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
Block = tuple[NDArray[np.float64], tuple[int, int, int], Extents]  # memory, its regions' starts, its arrays
_FLOATS, _INTS, _REST = range(3)  # the regions: listed floats, listed ints, and all others
_REGIONS = {name: _INTS if kind == np.int64 else _FLOATS for name, kind in _DTYPES.items()}


class Arena:
    """Some fields, with their arrays' places in one block of memory. It serves any number of tables."""

    def __init__(self, fields: Fields, ends_with_buffer: bool = False) -> None:
        """A buffer is given by its length, and is written before it is read, so it need not be cleared."""
        self.fields = fields
        self._uncleared = list(fields.values())[-1] if ends_with_buffer else 0
        self.extents: Extents = {}
        self.scalars: list[tuple[str, float]] = []
        self._copied: list[tuple[int, NDArray[Any]]] = []  # numpy's arrays, each with its start in the rest
        extents, scalars, rest = self.extents, self.scalars, 0
        listed: tuple[list[float], list[float]] = [], []
        for name, value in fields.items():
            if name not in _REGIONS:
                scalars.append((name, value))
            elif type(value) is list or not isinstance(value, (int, np.ndarray)):
                entries = listed[region := _REGIONS[name]]
                start = len(entries)
                entries += value
                extents[name] = region, start, len(entries)
            else:
                start, rest = rest, rest + (value if isinstance(value, int) else len(value))
                extents[name] = _REST, start, rest
                if not isinstance(value, int):
                    self._copied.append((start, np.asarray(value, _DTYPES[name]).view(np.float64)))
        floats, ints = listed
        self.origins = origins = 0, len(floats), len(floats) + len(ints)
        self._size = origins[_REST] + rest + 1  # an empty block would have no address
        self._head = struct.pack(f"{len(floats)}d{len(ints)}q", *floats, *map(int, ints))
        places = [8 * (origins[region] + start) for region, start, _ in extents.values()]
        both = struct.pack(f"{2 * len(places)}q", *map(SLOTS.__getitem__, extents), *places)
        self.slots, self.offsets = np.frombuffer(both, np.int64).reshape(2, len(places))

    def new_memory(self) -> NDArray[np.float64]:
        memory = np.empty(self._size) if self._uncleared else np.zeros(self._size)
        if self._uncleared:
            memory[: -1 - self._uncleared] = 0.0
        memory.data.cast("B")[: len(self._head)] = self._head
        for start, array in self._copied:
            first = self.origins[_REST] + start
            memory[first : first + len(array)] = array
        return memory


class Table(ctypes.Structure):
    """A scalar's slot holds its value. An array's slot `_name` holds the address of the attribute `name`."""

    _fields_ = tuple(map(_slot, FIELDS))

    def __init__(self) -> None:
        self.blocks: list[Block] = []  # an array is in the first that has it

    def install(self, arena: Arena) -> None:
        """Set its fields, with their arrays in a new block of memory."""
        for name, value in arena.scalars:
            setattr(self, name, value)
        memory, names = arena.new_memory(), arena.extents.keys()
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        np.frombuffer(self, np.int64)[arena.slots] = arena.offsets + address
        older = [block for block in self.blocks if not block[2].keys() <= names]
        self.blocks[:] = (memory, arena.origins, arena.extents), *older
        self.forget_views(names)

    def forget_views(self, names: Iterable[str]) -> None:
        for name in vars(self).keys() & names:
            delattr(self, name)

    def view(self, name: str) -> NDArray[np.int64 | np.float64] | memoryview:
        for memory, origins, extents in self.blocks:
            if name in extents:
                region, start, stop = extents[name]
                view = memory[origins[region] + start : origins[region] + stop]
                return view.view(np.int64) if _REGIONS[name] else view
        raise AttributeError(name)


class InterpretedTable(Table):
    """The same memory for the interpreter, to which Python's own numbers are quicker, and raise errors."""

    @classmethod
    def of(cls, table: Table) -> InterpretedTable:
        twin = cls.from_buffer(table)
        twin.blocks = table.blocks
        return twin

    def view(self, name: str) -> memoryview:
        """An array that is not yet installed is empty, since a kernel may pass it on without reading it."""
        is_installed = any(name in extents for *_, extents in self.blocks)
        return memoryview(super().view(name) if is_installed else np.empty(0, _DTYPES[name]))


class _LazyView:
    """Makes an array's view when it is first read, since Python reads few of the hundreds that there are."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, table: Table, owner: type) -> object:
        view = vars(table)[self._name] = table.view(self._name)
        return view


for _name in _DTYPES:
    setattr(Table, _name, _LazyView(_name))
