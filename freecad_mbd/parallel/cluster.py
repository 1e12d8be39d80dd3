"""An Executor on a Dask cluster. Its workers need this package, and its scheduler does not."""

from __future__ import annotations

import json
import pkgutil
import time
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from ..errors import InputError, SolveError
from .pool import Crash

CONNECTING_SECONDS = 10


class Cluster(Executor):
    """Calls functions of modules. Each gets a progress callback too, which tells of a cancel."""

    def __init__(self, address: str, waiting: Callable[[], None]) -> None:
        """`waiting` is called until the scheduler answers, and may raise to give up."""
        try:
            import distributed
        except ImportError:
            raise InputError(
                "Running on a cluster needs Dask. Install the package 'distributed', or give no scheduler."
            ) from None
        self._address, self._cancel = address, f"freecad_mbd-{uuid.uuid4().hex}"
        thread = ThreadPoolExecutor(1)
        connecting = thread.submit(
            distributed.Client, address, timeout=CONNECTING_SECONDS, set_as_default=False
        )
        thread.shutdown(wait=False)
        try:
            while not wait([connecting], 0.05).done:
                waiting()
        except BaseException:
            connecting.add_done_callback(lambda late: late.exception() or late.result().close())
            raise
        try:
            self._client = connecting.result()
        except Exception as error:  # each protocol has errors of its own
            raise InputError(
                f"Cannot reach a Dask scheduler at '{address}': {str(error).rstrip('.')}. "
                "Check that it runs, and give its address as in tcp://host:8786."
            ) from None
        self._executor = self._client.get_executor(pure=False)
        self._counted, self._threads = -1.0, 0

    @property
    def threads(self) -> int:
        """How many calls the cluster can work on; workers may come and go."""
        if time.monotonic() - self._counted > 1:
            with suppress(Exception):  # the futures tell of a scheduler that has gone
                self._threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
        return self._threads

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Future[Any]:  # type: ignore[override]
        # Dask sends a local function as its code, so the scheduler has nothing of ours to import.
        def freecad_mbd(name: str, cancel: str, text: str) -> Any:
            return pkgutil.resolve_name(f"{__name__}:on_worker")(name, cancel, json.loads(text))

        name = f"{function.__module__}:{function.__qualname__}"
        try:
            return self._executor.submit(freecad_mbd, name, self._cancel, json.dumps(arguments))
        except Exception as error:
            raise self.explained(error) from None

    def explained(self, error: BaseException) -> BaseException:
        """What a future's exception means to the user."""
        from distributed import KilledWorker

        if isinstance(error, KilledWorker):
            return Crash("The solver stopped unexpectedly on every worker that tried this run.")
        if isinstance(error, ImportError):
            return InputError(
                f"A worker of the cluster at '{self._address}' cannot solve: {error}. "
                "Install this version of freecad_mbd on every worker."
            )
        if isinstance(error, CancelledError | OSError) or self._client.status != "running":
            return SolveError(f"The connection to the Dask scheduler at '{self._address}' was lost.")
        return Crash(f"The solver has a fault. Please report this: {type(error).__name__}: {error}")

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        from distributed import Event

        with suppress(Exception):  # the scheduler may have gone
            if cancel_futures and self._client.status == "running":
                Event(self._cancel, self._client).set()
            self._executor.shutdown(wait=wait and not cancel_futures)
        self._client.close()


def on_worker(name: str, cancel: str, arguments: list[Any]) -> Any:
    from distributed import Event

    asked = time.monotonic()

    def progress(share: float, text: str) -> bool:
        nonlocal asked
        if time.monotonic() - asked < 1:
            return False
        asked = time.monotonic()
        return bool(Event(cancel).is_set())

    return pkgutil.resolve_name(name)(*arguments, progress)
