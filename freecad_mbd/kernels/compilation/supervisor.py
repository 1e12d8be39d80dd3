"""Compiling in the background, for whichever processes want the kernels.

A supervisor holds the cache's lock and outlives the process that started it. It compiles each build in a
child of its own, so that someone is left to tell if numba ends that process. macOS does so to a Python
that is not allowed to run the code which it has compiled.
"""

from __future__ import annotations

import os
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...processes import end_with_parent, start_python
from .cache import KernelCache, clear_marker, set_marker

SUCCEEDED, FAILED = 0, 1  # exit statuses; Python's for an exception is 1, and any other is a crash
ATTEMPTS = 2  # the first crash may have had another cause, such as a user who killed a busy process


def start_compiling(cache: KernelCache, builds: Sequence[str]) -> subprocess.Popen[bytes]:
    """Start a supervisor, which shares no pipe and no working directory with this process."""
    arguments = str(cache.root), cache.folder.name, *builds
    supervisor = start_python(_supervise, *arguments, folder=cache.root.anchor)
    threading.Thread(target=supervisor.wait, daemon=True).start()  # so that it leaves no zombie
    return supervisor


def _supervise(root: str, digest: str, *builds: str) -> int:
    cache = KernelCache(Path(root))
    if cache.folder.name != digest:  # the sources have changed, or this is another Python than the parent
        return FAILED
    with cache.lock() as is_ours:
        if not is_ours or cache.crash_marker.exists():
            return SUCCEEDED
        with suppress(OSError):
            cache.lock_file.write_text(str(os.getpid()), "ascii")
        for build in builds:
            status = SUCCEEDED if cache.ready_marker(build).exists() else _compile_in_child(cache, build)
            if status != SUCCEEDED:
                set_marker(cache.failure_marker if status == FAILED else cache.crash_marker)
                return FAILED
        clear_marker(cache.failure_marker)
    return SUCCEEDED


def _compile_in_child(cache: KernelCache, build: str) -> int:
    for _ in range(ATTEMPTS):
        with start_python(_compile, str(cache.root), build, stdin=subprocess.PIPE) as child:
            status = child.wait()
        if status in (SUCCEEDED, FAILED):
            break
    return status


def _compile(root: str, build: str) -> None:
    end_with_parent()
    cache = KernelCache(Path(root))
    from .numba_build import compile_build

    compile_build(build, cache)
    os._exit(SUCCEEDED if cache.ready_marker(build).exists() else FAILED)  # tidying up would take seconds
