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

from ..analysis.simulation import COMPILING
from ..errors import SolveError
from .worker import SOLVED, Job, Worker

# Idle processes wait this long for the next study, since starting one costs as much as a hundred runs.
WARM_SECONDS = 30.0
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
        self.activity = ""  # what keeps the workers from starting
        self._threads = ThreadPoolExecutor(count, "freecad_mbd")  # each waits for one process
        self._idle: list[Worker] = []
        self._closing, self._compiling = threading.Event(), threading.Lock()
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
        for _ in range(2):  # the first death may have had another cause than this call
            worker = self._worker()
            job = worker.call(function, *arguments)
            while not job.outcome:
                self._wait_for(worker)
            if job.outcome == SOLVED:
                self._idle.append(worker)
                return job.answer["value"]
            worker.close()
        raise Crash(_reason(job))

    def _wait_for(self, worker: Worker) -> None:
        if self._closing.is_set():
            worker.close()
            raise CancelledError
        worker.poll(0.05)

    def _worker(self) -> Worker:
        with suppress(IndexError):
            return self._idle.pop()
        if spare := SPARES.take(self._setting):
            return spare
        worker = Worker(variables=_ONE_THREAD)
        for takes_turns in (True, False, False):
            if self._start(worker, takes_turns).outcome == SOLVED:
                return worker
            worker.close()
        raise SolveError(f"The solver does not start. {_reason(worker.job)}")

    def _start(self, worker: Worker, takes_turns: bool) -> Job:
        """Where the kernels are not yet compiled, one process does that, and the others start afterwards."""
        worker.prepare()
        job, compiles = worker.call(os.getpid), False
        try:
            while not job.outcome:
                self._wait_for(worker)
                if takes_turns and not compiles and job.activity == COMPILING:
                    compiles = self._compiling.acquire(blocking=False)
                    if compiles:
                        self.activity = COMPILING
                    else:
                        worker.close()
                        with self._compiling:
                            break
        finally:
            if compiles:
                self.activity = ""
                self._compiling.release()
        return job


def _reason(job: Job) -> str:
    """The first sentence of a worker's message, and the last line of what its process said."""
    first, *others = job.message.splitlines() or [""]
    return " ".join([first.partition(". ")[0].removesuffix(".") + ".", *others[-1:]])
