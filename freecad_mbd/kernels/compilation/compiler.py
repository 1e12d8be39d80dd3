"""Getting the compiled kernels into this process, without making it wait unless it asks to."""

from __future__ import annotations

import math
import os
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache

from ...files import CACHE_VARIABLE, user_cache
from .builds import FULL, SMOOTH
from .cache import KernelCache, clear_marker, numba_installation, writable_cache
from .supervisor import FAILED, start_compiling
from .workspace_table import Entry

POLL_SECONDS = 0.1  # between looks at the cache
MOST_STARTS = 3  # of background compiles that come to nothing; then this process compiles by itself

_waits = ContextVar("waits for the compiler", default=False)


@contextmanager
def waiting_for_kernels() -> Iterator[None]:
    """Within this block, a model waits for its kernels and is not interpreted meanwhile."""
    token = _waits.set(True)
    try:
        yield
    finally:
        _waits.reset(token)


def is_interpreter_forced() -> bool:
    return os.environ.get("FREECAD_MBD_INTERPRET", "0") not in ("", "0")


def can_compile() -> bool:
    return not is_interpreter_forced() and compiler().is_usable


def _including(build: str) -> str:
    return FULL if build == SMOOTH else build


class Compiler:
    """Loads each build once in a process, and has it compiled first if the cache lacks it."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}  # by build
        self.problem = ""  # why numba does not work
        self.is_compiling = False  # in the background, a build that was needed at the last poll
        self._cache: KernelCache | None = None
        self._cache_warning = ""
        self._starts: Counter[str] = Counter()  # by build
        self.ahead: tuple[str, ...] = ()  # builds that a background compile goes on to, for later models
        self._last_poll = -math.inf
        self._reset_ownership()
        if hasattr(os, "register_at_fork"):  # a forked child inherits neither children nor threads
            os.register_at_fork(after_in_child=self._reset_ownership)

    def _reset_ownership(self) -> None:
        self._supervisor: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    @property
    def is_usable(self) -> bool:
        return bool(numba_installation()) and not self.problem

    @property
    def warnings(self) -> list[str]:
        if self.problem:
            return [f"numba does not work, so the slower interpreter ran: {self.problem}."]
        return [self._cache_warning] if self._cache_warning else []

    def entry(self, build: str, announce: Callable[[], None] = lambda: None) -> Entry | None:
        """The entry of a build, or of one that includes it. None while it is compiled, or if numba fails.

        `announce` is called again and again during a wait, and may raise to end it.
        """
        while not self._loaded(build) and self.is_usable:
            if _waits.get() or time.monotonic() - self._last_poll >= POLL_SECONDS:
                with self._lock:
                    self._poll(build, announce)
            if self._loaded(build) or self.problem or not _waits.get():
                break
            announce()
            time.sleep(POLL_SECONDS)
        return self._loaded(build)

    def _loaded(self, build: str) -> Entry | None:
        return self.entries.get(_including(build)) or self.entries.get(build)

    def _open_cache(self) -> None:
        self._cache = writable_cache()
        if not self._cache or self._cache.root != user_cache():
            result = "is kept in a temporary folder" if self._cache else "is compiled at every start"
            self._cache_warning = (
                f"The solver {result}, since '{user_cache()}' cannot be written. "
                f"Set {CACHE_VARIABLE} to a folder that can."
            )

    def _poll(self, build: str, announce: Callable[[], None]) -> None:
        """Take the next step towards having the build."""
        if math.isinf(self._last_poll):
            self._open_cache()
        self._last_poll, self.is_compiling = time.monotonic(), False
        if self._loaded(build):  # by another thread
            return
        if (cache := self._cache) is None:
            self._compile_here(build, announce)
            return
        # Asked first, since a compile that is over has left all its markers.
        status = self._supervisor.poll() if self._supervisor else 0
        is_compiling = status is None or cache.is_locked()
        if cache.crash_marker.exists():
            remedy = f"Reinstall it, or delete '{cache.crash_marker}' to try again"
            self.problem = f"it ended the process that ran it. {remedy}"
            return
        builds = [SMOOTH, FULL] if build == SMOOTH else [build]  # in the order of compiling
        for each in reversed(builds):
            if not self._loaded(build) and cache.ready_marker(each).exists():
                self._load(each, cache)
        if builds[-1] in self.entries or self.problem:
            return
        can_delegate = (
            status != FAILED and self._starts[build] < MOST_STARTS and not cache.failure_marker.exists()
        )
        if can_delegate and not is_compiling:
            with suppress(OSError):
                self._supervisor = start_compiling(cache, [*builds, *self.ahead])
                self._starts[build] += 1
                is_compiling = True
        if not self._loaded(build):
            self.is_compiling = is_compiling
            if not is_compiling:  # an exception in the background recurs here, where it can be reported
                self._compile_here(build, announce)

    def _load(self, build: str, cache: KernelCache) -> None:
        with self._noting_problems():
            from .numba_build import load_build
            from .quick_loading import only_loading

            with only_loading():
                entry = load_build(build, cache)
            if entry:
                self.entries[build] = entry
            else:
                clear_marker(cache.ready_marker(build))

    def _compile_here(self, build: str, announce: Callable[[], None]) -> None:
        announce()
        with self._noting_problems():
            from .numba_build import compile_build

            self.entries[_including(build)] = compile_build(_including(build), self._cache)

    @contextmanager
    def _noting_problems(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # a numba built for another numpy fails in many ways
            self.problem = f"{type(error).__name__}: {error}".splitlines()[0] + ". Reinstall it"


@cache
def compiler() -> Compiler:
    return Compiler()
