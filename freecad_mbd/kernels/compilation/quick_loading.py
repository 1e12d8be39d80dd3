"""Loading a saved build without the part of numba that only compiling needs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys


@contextmanager
def only_loading() -> Iterator[None]:
    """numba would first import all that it can compile, and scipy, which takes longer than the load.

    A build needs none of that, since it allocates nothing and calls only the C library.
    """
    context = cpu_target.target_context
    with global_compiler_lock:
        rtsys.initialize(context)  # LLVM ends the process if a symbol is missing
        context.refresh = lambda: None
        try:
            yield
        finally:
            del context.refresh
