"""An Executor on this machine's cores, made of the worker processes that the GUI also uses."""

from __future__ import annotations

import atexit
import math
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import SolveError
from .worker import SOLVED, Job, Worker

# Idle processes wait this long for the next sweep, since starting one costs as much as a hundred runs.
WARM_SECONDS = 30.0
POLL_SECONDS = 0.05
ATTEMPTS = 2  # the first death of a process may have had another cause than its call
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class Crash(Exception):
    """A call ended its process, on the second attempt too."""


def core_count() -> int:
    """The cores that this process may use, also inside a container."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text("ascii").split()
        count = min(count, math.ceil(int(quota) / int(period)))
    return count


class _Spares:
    """The idle workers of this process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._workers: list[tuple[Any, Worker]] = []
        self._timer: threading.Timer | None = None

    def take(self, setting: Any) -> Worker | None:
        with self._lock:
            found = next((spare for spare in reversed(self._workers) if spare[0] == setting), None)
            if found:
                self._workers.remove(found)
        return found[1] if found else None

    def put(self, setting: Any, workers: list[Worker]) -> None:
        with self._lock:
            self._workers += [(setting, worker) for worker in workers]
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(WARM_SECONDS, self.close)
            self._timer.daemon = True
            self._timer.start()

    def close(self) -> None:
        with self._lock:
            while self._workers:
                self._workers.pop()[1].close()


SPARES = _Spares()
atexit.register(SPARES.close)
if hasattr(os, "register_at_fork"):  # a forked child must leave its parent's workers alone
    os.register_at_fork(after_in_child=lambda: _Spares.__init__(SPARES))


class WorkerPool(Executor):
    """Calls functions of modules, with arguments and values that JSON can hold."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count, "freecad_mbd")  # each waits for one process
        self._idle: list[Worker] = []
        self._closing = threading.Event()
        variables = {name: text for name, text in os.environ.items() if name.startswith("FREECAD_MBD")}
        self._setting = (list(sys.path), variables)

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Future[Any]:  # type: ignore[override]
        return self._threads.submit(self._call, function, arguments)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Cancelling also ends the calls that are under way."""
        if cancel_futures:
            self._closing.set()
        self._threads.shutdown(cancel_futures=cancel_futures)
        SPARES.put(self._setting, self._idle)
        self._idle = []

    def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        for _ in range(ATTEMPTS):
            worker = self._worker()
            if self._succeeds(worker, function, *arguments):
                value = worker.job.answer["value"]
                self._idle.append(worker)
                return value
        raise Crash(_reason(worker.job))

    def _succeeds(self, worker: Worker, function: Callable[..., Any], *arguments: Any) -> bool:
        """Wait for a call. A worker that fails in it is closed."""
        job = worker.call(function, *arguments)
        while not job.outcome:
            if self._closing.is_set():
                worker.close()
                raise CancelledError
            worker.poll(POLL_SECONDS)
        if job.outcome != SOLVED:
            worker.close()
        return job.outcome == SOLVED

    def _worker(self) -> Worker:
        with suppress(IndexError):
            return self._idle.pop()
        if spare := SPARES.take(self._setting):
            return spare
        worker = Worker(variables=_ONE_THREAD)
        for _ in range(ATTEMPTS):
            if self._succeeds(worker, os.getpid):  # to tell a failure to start from a crash in a run
                return worker
        raise SolveError(f"The solver does not start. {_reason(worker.job)}")


def _reason(job: Job) -> str:
    """The first sentence of a worker's message, and the last line of what its process said."""
    first, *others = job.message.splitlines() or [""]
    return " ".join([first.partition(". ")[0].removesuffix(".") + ".", *others[-1:]])
