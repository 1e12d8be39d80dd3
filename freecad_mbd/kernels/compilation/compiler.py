"""Getting the compiled kernels: from the cache, by compiling here, or by compiling in another process.

A solver's process uses another one. It can then interpret meanwhile, and it outlives a numba
that the system kills, as macOS does to a Python that may not run what it has compiled.
"""

from __future__ import annotations

import ctypes
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import get_type_hints

from ..dispatch import FIND_EXIT
from ..workspace import Workspace
from .cache import cache_folder, can_write, crash_note, leave_note, numba_installation, proof, user_cache

_BOOTSTRAP = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    f"from {__name__} import compile_for_parent; compile_for_parent()"
)


class Compiler:
    """Gets the kernels once in a process, or remembers why it could not."""

    def __init__(self) -> None:
        self.entry: Callable[[int, int], int] | None = None
        self.problem = self.cache_problem = ""
        self.is_settled = False
        self.uses_another_process, self.waits = False, True
        self._child: subprocess.Popen[bytes] | None = None

    def load(self, announce: Callable[[], None] = lambda: None) -> None:
        """Unless it `waits`, this returns while the other process compiles, and is to be called again."""
        if self.is_settled or (self._child and not self.waits and self._child.poll() is None):
            return
        if numba_installation() and not crash_note().exists():
            if self.uses_another_process and not proof().exists() and can_write(cache_folder()):
                self._child = self._child or _start_child()
            if self._child and self._child.poll() is None:
                if not self.waits:
                    return
                announce()
            if self._child and self._child.wait() not in (0, 1):  # 1 is an exception, which recurs here
                leave_note(crash_note())
                self._note_crash()
            else:
                self._load_here(announce)
        elif numba_installation():
            self._note_crash()
        self.is_settled = True

    def _note_crash(self) -> None:
        self.problem = (
            f"it ended the process that ran it. Reinstall it, or delete '{crash_note()}' to try again"
        )

    def _load_here(self, announce: Callable[[], None]) -> None:
        if not proof().exists():
            announce()
        try:
            from .numba_build import compiled_entry

            entry = compiled_entry()
        except Exception as error:  # a numba built for another numpy fails in many ways
            self.problem = f"{type(error).__name__}: {error}".splitlines()[0] + ". Reinstall it"
            return
        nothing = (ctypes.c_int64 * len(get_type_hints(Workspace)))()
        entry(ctypes.addressof(nothing), FIND_EXIT)  # a trial, with no guards to look at
        self.entry = entry
        leave_note(proof())
        self.cache_problem = "" if proof().exists() else f"'{user_cache()}' cannot be written"


@cache
def compiler() -> Compiler:
    return Compiler()


def _start_child() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOTSTRAP, json.dumps(sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def compile_for_parent() -> None:
    """The other process. It ends when its input does, that is, when its parent ends in any way."""
    pipe = os.dup(0)  # on Windows, loading a library can block while another thread reads stdin itself
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(pipe, 1)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
    compiler().load()
    os._exit(0)
