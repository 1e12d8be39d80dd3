"""The two ways to run the kernels: interpreted on lists, or compiled on bare pointers."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable
from functools import partial
from typing import cast

from ..codes import SOLID_COMMANDS, STALLED
from ..dispatch import run_command
from ..workspace import Workspace
from .builds import FULL, SOLIDS, build_for, build_of
from .compiler import can_compile, compiler
from .python_calls import PythonCalls, PythonLaws
from .workspace_table import ARRAY_TYPES, FIELDS, Arena, Entry, Fields, InterpretedTable, Table


class Interpreted:
    entry = None

    def __init__(self, python_laws: PythonLaws = ()) -> None:
        self.w = Workspace()
        self.w.python_laws = python_laws  # type: ignore[attr-defined]
        self.install(dict.fromkeys(FIELDS, 0))

    def install(self, fields: Fields | Arena) -> None:
        for name, value in (fields.fields if isinstance(fields, Arena) else fields).items():
            number = ARRAY_TYPES.get(FIELDS[name])
            if number is None:
                value = FIELDS[name](value)
            else:
                value = [number(0)] * value if isinstance(value, int) else list(map(number, value))
            setattr(self.w, name, value)

    def entry_for(self, command: int) -> None:
        """No command is compiled."""

    def run(self, command: int) -> int:
        return _interpret(self.w, command)

    def runner(self, command: int) -> Callable[[], int]:
        return partial(self.run, command)

    def writer(self, name: str) -> Callable[..., None]:
        array = getattr(self.w, name)
        layout = struct.Struct(f"{len(array)}d")

        def write(*values: float) -> None:
            array[:] = layout.unpack(layout.pack(*values))

        return write


def _dispatcher(command: int) -> Callable[[Workspace, int], int]:
    """Most models have no solids, and start sooner without those kernels."""
    if command < SOLID_COMMANDS:
        return run_command
    from ..solids.solid_commands import run_solid_command
    from ..time_stepping.stepping_commands import run_stepping_command

    return run_solid_command if build_of(command) == SOLIDS else run_stepping_command


def _interpret(w: Workspace, command: int) -> int:
    try:
        return _dispatcher(command)(w, command)
    except (ZeroDivisionError, OverflowError) as error:
        if getattr(w, "python_laws", None):  # it may be the user's own function that failed
            raise error
        return STALLED  # compiled code would have carried an infinity to the same end


class Compiled:
    """Until the kernels are compiled, the interpreter works on the same memory, so a run can change over."""

    def __init__(self, announce: Callable[[], None], python_laws: PythonLaws = ()) -> None:
        self.entry: Entry | None = compiler().entries.get(FULL)  # for the commands of dispatch.py
        self._has_full_build, self._announce, self._table = self.entry is not None, announce, Table()
        self.w = cast(Workspace, self._table)
        self._interpreted_view: InterpretedTable | None = None
        self._laws = self._table.python_laws = python_laws
        self._calls: PythonCalls | None = None

    def install(self, fields: Fields | Arena) -> None:
        arena = fields if isinstance(fields, Arena) else Arena(fields)
        self._table.install(arena)
        if self._interpreted_view is not None:
            self._interpreted_view.forget_views(arena.extents)
        if self._laws and "program_arguments" in arena.extents:
            self._calls = PythonCalls(self._laws, memoryview(self._table.program_arguments))
            self._table.python_callback = self._calls.address
        if self.w.link_count:  # a workspace of solids alone never needs that build
            self._choose_entry()

    def _choose_entry(self) -> None:
        """Before each command, so that the smooth build never meets a workspace that needs the full one."""
        if not self._has_full_build:
            self.entry = compiler().entry(build_for(self.w), self._announce)
            self._has_full_build = FULL in compiler().entries and self.entry is compiler().entries[FULL]

    def entry_for(self, command: int) -> Entry | None:
        """None while the command would be interpreted."""
        if command >= SOLID_COMMANDS:
            return compiler().entry(build_of(command), self._announce)
        self._choose_entry()
        return self.entry

    def run(self, command: int) -> int:
        if entry := self.entry_for(command):
            if self._calls is None:
                return entry(ctypes.addressof(self._table), command)
            self._calls.errors.clear()
            outcome = entry(ctypes.addressof(self._table), command)
            if self._calls.errors:
                raise self._calls.errors.pop(0)
            return outcome
        if self._interpreted_view is None:
            self._interpreted_view = InterpretedTable.of(self._table)
            self._interpreted_view.python_laws = self._laws
        return _interpret(cast(Workspace, self._interpreted_view), command)

    def runner(self, command: int) -> Callable[[], int]:
        """The quickest way to run a command again and again, while the workspace needs the same build."""
        entry = None if self._laws else self.entry_for(command)
        return partial(entry, ctypes.addressof(self._table), command) if entry else partial(self.run, command)

    def writer(self, name: str) -> Callable[..., None]:
        """The quickest way to set all entries of an array of floats. Raises struct.error for a misfit."""
        array = getattr(self.w, name)
        return partial(struct.Struct(f"{len(array)}d").pack_into, memoryview(array), 0)


Backend = Interpreted | Compiled


def make_backend(
    compiled: bool, announce: Callable[[], None] = lambda: None, python_laws: PythonLaws = ()
) -> Backend:
    """The compiled backend if it is wanted and numba works. `announce` is called while waiting for it."""
    if compiled and can_compile():
        return Compiled(announce, python_laws)
    return Interpreted(python_laws)
