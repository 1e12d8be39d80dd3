"""Compiling one kernel into a library, without the work that numba does for code of other kinds.

Most of a build's time goes to numba's own passes, in Python, and little to LLVM.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from numba.core import typed_passes, untyped_passes
from numba.core.compiler import CompilerBase, Flags, compile_extra
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target

from .numba_lowering import KernelLowering

_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,  # so that a constant index into a tuple needs no check
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
    KernelLowering,
    typed_passes.NoPythonBackend,
)


class _Pipeline(CompilerBase):
    """Kernels have no closures, `with` blocks, arrays of numpy or calls of other compiled functions."""

    def define_pipelines(self) -> list[Any]:
        manager = PassManager("kernel")
        for each in _PASSES:
            manager.add_pass(each)
        manager.finalize()
        return [manager]


@cache
def _with_memory(context: Any) -> Any:
    """A typing context that finds the type of, say, a sum of two floats only once."""
    twin = copy.copy(context)
    known = cache(lambda function, arguments: context.resolve_function_type(function, arguments, {}))
    twin.resolve_function_type = lambda function, arguments, keywords: (
        context.resolve_function_type(function, arguments, keywords)
        if keywords
        else known(function, tuple(arguments))
    )
    return twin


def compile_kernel(
    body: Callable[..., Any], arguments: Sequence[Any], result: Any, library: Any, is_inlined: bool
) -> Any:
    """Returns the description by which compiled code calls it."""
    flags = Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.error_model, flags.nrt, flags.forceinline = "numpy", False, is_inlined
    typing, target = _with_memory(cpu_target.typing_context), cpu_target.target_context
    return compile_extra(
        typing, target, body, arguments, result, flags, {}, library=library, pipeline_class=_Pipeline
    ).fndesc
