"""Compiling the kernels with numba, and caching the result.

To numba a Workspace is one pointer to a Table. Its arrays are bare pointers, so a
call passes a single word and counts no references.
"""

from __future__ import annotations

import ctypes
import inspect
import shutil
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, get_args, get_origin, get_type_hints

import numba
from llvmlite import ir
from numba import types
from numba.core.errors import TypingError
from numba.core.imputils import lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, ConcreteTemplate, infer_global
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
)

from .. import block_algebra
from ..array_types import Floats, Ints
from ..dispatch import FIND_EXIT, run_command
from ..register_machine import call_python
from ..solids.solid_commands import run_solid_command
from ..spatial_algebra import half_turn
from ..time_stepping.stepping_commands import run_stepping_command
from .builds import FULL, SMOOTH, SOLIDS, STEPPING, smooth_version
from .cache import KernelCache, can_write, set_marker
from .numba_passes import compile_kernel
from .numba_rows import ROW_OPERATIONS, RowType
from .numba_sines import series, series_half_turn
from .workspace_table import ARRAY_TYPES, FIELDS, SLOTS, Entry, Table

NUMBA_TYPES = {
    type(None): types.none,
    bool: types.boolean,
    int: types.int64,
    float: types.float64,
    complex: types.complex128,
    Ints: types.CPointer(types.int64),
    Floats: types.CPointer(types.float64),
    block_algebra.Row: RowType(),
}
WORD = ir.IntType(64)
# These and all of block_algebra.py, which LLVM finds too long, though a call costs more than their work.
_INLINED = {"matrix_times", "eliminate", "twist_from", "add_point_masses", "gap_of_kind", "gap_in_frames"}
# And the inner loops of an evaluation.
_INLINED |= {"outward_pass", "link_twist", "passed_row", "momentum"}
_INLINED |= {"reduce_lone_joint", "balance_lone_joint", "accelerate_lone_joint"}
_INLINED |= {"half_turn", "series", "rotation_of", "product", "symmetric_times", "rotated_inertia"}
_INLINED |= {"find_half_turns", "compose_link", "turn_about", "find_velocities", "twist_rate", "inward_pass"}
_INLINED |= {"fill_loop_jacobian", "exchange", "add_to_column", "add_to_solved", "loop_rows"}
_INLINED |= {"body_twist_at", "point_in_world", "project_residual", "summed_inertia", "remove_idle"}
_INLINED |= {"find_mass_row", "find_link_mass_row", "find_loop_biases", "weld_inertia_to_root"}
_INLINED |= {"apply_axis", "effort_along_coordinate", "law_value", "add_row"}


class WorkspaceType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Workspace")


@register_model(WorkspaceType)
class _WorkspaceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


@infer_getattr
class _WorkspaceFields(AttributeTemplate):
    key = WorkspaceType

    def generic_resolve(self, kind: Any, name: str) -> Any:
        return NUMBA_TYPES[FIELDS[name]]


def _field_pointer(context: Any, builder: Any, table: Any, name: str) -> Any:
    field = context.get_value_type(NUMBA_TYPES[FIELDS[name]])
    return builder.bitcast(builder.gep(table, [WORD(SLOTS[name])]), field.as_pointer())


@lower_getattr_generic(WorkspaceType)
def _load_field(context: Any, builder: Any, kind: Any, table: Any, name: str) -> Any:
    value = builder.load(_field_pointer(context, builder, table, name))
    if FIELDS[name] in ARRAY_TYPES:  # no kernel moves an array, so its address may stay in a register
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


@lower_setattr_generic(WorkspaceType)
def _store_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    table, value = arguments
    value = context.cast(builder, value, signature.args[1], NUMBA_TYPES[FIELDS[name]])
    builder.store(value, _field_pointer(context, builder, table, name))


@intrinsic
def _workspace_at(typing_context: Any, address: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], WORD.as_pointer())

    return WorkspaceType()(types.int64), lower


def _full_entry(address: int, command: int) -> int:
    return run_command(_workspace_at(address), command)


def _smooth_entry(address: int, command: int) -> int:
    return run_command(_workspace_at(address), command)


def _solids_entry(address: int, command: int) -> int:
    return run_solid_command(_workspace_at(address), command)


def _stepping_entry(address: int, command: int) -> int:
    return run_stepping_command(_workspace_at(address), command)


# A process may load them all, so their names differ.
_ENTRIES = {FULL: _full_entry, SMOOTH: _smooth_entry, SOLIDS: _solids_entry, STEPPING: _stepping_entry}


def _numba_type(annotation: Any) -> Any:
    if get_origin(annotation) is tuple:
        return types.BaseTuple.from_types([_numba_type(item) for item in get_args(annotation)])
    return NUMBA_TYPES.get(annotation) or WorkspaceType()


def _register(kernel: Callable[..., Any], body: Callable[..., Any]) -> None:
    """Let compiled code call a kernel with the types of its annotations.

    Its body goes straight into the caller's library. numba's own way, a library for each function,
    optimises the same code again at every level of the calls, and takes three times as long.
    """
    *arguments, result = map(_numba_type, get_type_hints(kernel, include_extras=True).values())

    @infer_global(kernel)
    class Template(ConcreteTemplate):
        key = kernel
        cases = (result(*arguments),)

    is_inlined = kernel.__name__ in _INLINED or kernel.__module__ == block_algebra.__name__

    @cache
    def compile_into(library: Any) -> Any:
        return compile_kernel(body, arguments, result, library, is_inlined)

    @lower_builtin(kernel, *arguments)
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if kernel in ROW_OPERATIONS:
            return ROW_OPERATIONS[kernel](builder, *values) or context.get_dummy_value()
        description = compile_into(context.active_code_library)
        return context.call_internal_no_propagate(builder, description, signature, values)[1]  # none raises


@intrinsic
def _call_at(typing_context: Any, address: Any, index: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callback = builder.inttoptr(arguments[0], ir.FunctionType(ir.DoubleType(), [WORD]).as_pointer())
        return builder.call(callback, arguments[1:])

    return types.float64(types.int64, types.int64), lower


def _call_back(w: Any, index: int) -> float:
    """The compiled `call_python`; see python_calls.py."""
    return _call_at(w.python_callback, index)


@cache
def _register_kernels(is_smooth: bool) -> None:
    """Once in a process, which can therefore compile either the smooth build or the others."""
    kernels = __package__.rpartition(".")[0]
    bodies: dict[object, Any] = {call_python: _call_back, half_turn: series_half_turn}
    _register(series, series)
    for name, module in list(sys.modules.items()):
        if name.startswith(f"{kernels}.") and not name.startswith(__package__):
            for function in vars(module).values():
                if inspect.isfunction(function) and function.__module__ == name:
                    body = bodies.get(function, function)
                    _register(function, smooth_version(body) if is_smooth else body)


def _jit(function: Entry, folder: Path | None) -> Entry:
    """From the cache in a folder, or else compiled and saved there."""
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        dispatcher = numba.njit(cache=bool(folder), nogil=True, error_model="numpy", _nrt=False)(function)
    finally:
        numba.config.CACHE_DIR = usual
    # Pairing like operations on a twist's entries makes an evaluation a tenth quicker, with the same bits.
    usual = numba.config.SLP_VECTORIZE
    numba.config.SLP_VECTORIZE = usual or function in (_full_entry, _smooth_entry)
    try:
        return dispatcher.compile("int64(int64, int64)")
    finally:
        numba.config.SLP_VECTORIZE = usual


def compile_cached(function: Entry, folder: Path) -> Entry:
    """A function from the cache in a folder, or compiled afresh if that is empty, damaged or unwritable."""
    try:
        return _jit(function, folder if can_write(folder) else None)
    except (OSError, EOFError, UnpicklingError) as error:
        shutil.rmtree(folder, ignore_errors=True)
        return _jit(function, folder if not isinstance(error, OSError) and can_write(folder) else None)


def compile_build(build: str, cache: KernelCache | None) -> Entry:
    """Compile it, try it, and mark it as ready if it could be saved."""
    _register_kernels(build == SMOOTH)
    function = _ENTRIES[build]
    entry = compile_cached(function, cache.folder / build) if cache else _jit(function, None)
    empty = Table()
    # This reads no array, since there are no guards to look at, or the build has no such command.
    entry(ctypes.addressof(empty), FIND_EXIT)
    if cache and any((cache.folder / build).rglob("*.nbc")):
        set_marker(cache.ready_marker(build))
    return entry


def load_build(build: str, cache: KernelCache) -> Entry | None:
    """None if the saved build is missing, damaged, or for another processor.

    This never compiles: with no kernels registered, numba's attempt fails at once.
    """
    try:
        return _jit(_ENTRIES[build], cache.folder / build)
    except TypingError:  # what is saved may still serve other machines that share the folder
        return None
    except Exception:  # a damaged file fails in many ways
        shutil.rmtree(cache.folder / build, ignore_errors=True)
        return None
