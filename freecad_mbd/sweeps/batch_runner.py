"""Handing runs to an Executor, and collecting them while the caller stays responsive."""

from __future__ import annotations

import json
import math
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from typing import Self

from ..analysis.simulation import Progress
from ..errors import Cancelled, InputError, SolveError
from ..model import Model
from ..model.model_file import model_to_json
from ..parallel.cluster import Cluster
from ..parallel.pool import Crash, WorkerPool, core_count
from ..version import __version__
from .outcome_table import Run
from .parametric_model import ParametricModel, Values
from .tasks import Json, failure, run_elsewhere, run_here
from .variations import Count

PAUSE = 0.05  # seconds between calls of `progress`
WAITING = "Waiting for the cluster's workers"


def model_text(model: Model) -> str | None:
    """None for a Model that holds a Python function, which cannot leave this process."""
    try:
        return json.dumps(model_to_json(model))
    except InputError:
        return None


class BatchRunner:
    """`task` is what every request holds, and `count` the number of measures that it gives."""

    def __init__(
        self,
        parametric: ParametricModel,
        task: Json,
        count: int,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        try:
            self._workers = core_count() if workers is None else Count(least=0, most=4096).clean(workers)
        except InputError as error:
            raise InputError(f"The number of workers {error}") from None
        if scheduler is not None and not (isinstance(scheduler, str) and scheduler.strip()):
            raise InputError(
                f"Give the scheduler by its address, as in tcp://host:8786, not {scheduler!r:.60}."
            )
        self._sent = parametric.model, model_text(parametric.model)
        if scheduler and self._sent[1] is None:
            raise InputError(
                "The model holds a Python function, which cannot go to a cluster. "
                "Write that law as a formula or a table."
            )
        self.task, self.share, self.activity = task, 0.0, "Solving"
        self.crashed: set[Values] = set()
        self._parametric, self._count, self._scheduler, self._progress = (
            parametric,
            count,
            scheduler,
            progress,
        )
        self._executor: WorkerPool | Cluster | None = None
        self._reported = -math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=kind is not None)

    def report(self, text: str = "", always: bool = False) -> None:
        """Raises Cancelled if the caller wants that."""
        if self._progress and (always or time.monotonic() - self._reported >= PAUSE):
            self._reported = time.monotonic()
            if self._progress(min(self.share, 1.0), text or self.activity) is True:
                raise Cancelled("The experiment was cancelled.")

    def _open(self) -> WorkerPool | Cluster:
        if self._executor is None:
            self._executor = (
                Cluster(self._scheduler.strip(), lambda: self.report("Connecting to the cluster"))
                if self._scheduler
                else WorkerPool(self._workers)
            )
        return self._executor

    def solve(self, points: Iterable[tuple[int, Values]]) -> Iterator[tuple[int, Run]]:
        """The run for each set of values, with its number, in the order in which they finish."""
        pending: dict[Future[Json], tuple[int, Values]] = {}
        for number, values in points:
            self.report()
            request = self.task | self._parametric.request_at(values)
            try:
                model = self._parametric.base_at(values)
            except Cancelled:
                raise
            except (InputError, SolveError) as error:
                yield number, self._run(values, failure(error))
                continue
            if model is not self._sent[0]:
                self._sent = model, model_text(model)
            if self._sent[1] is None or not (self._workers or self._scheduler):
                yield number, self._run(values, run_here(model, request, lambda *_: self.report()))
                continue
            pending[self._open().submit(run_elsewhere, __version__, self._sent[1], request)] = number, values
            yield from self._collect(pending, 0.0)
            while len(pending) >= 4 * max(self._threads(), 1):
                yield from self._collect(pending, PAUSE)
        while pending:
            yield from self._collect(pending, PAUSE)

    def _threads(self) -> int:
        return self._executor.threads if isinstance(self._executor, Cluster) else self._workers

    def _collect(
        self, pending: dict[Future[Json], tuple[int, Values]], timeout: float
    ) -> Iterator[tuple[int, Run]]:
        for future in wait(pending, timeout, FIRST_COMPLETED).done:
            number, values = pending.pop(future)
            yield number, self._run(values, self._answer(future, values))
        self.report("" if self._threads() else WAITING)

    def _answer(self, future: Future[Json], values: Values) -> Json:
        error = CancelledError() if future.cancelled() else future.exception()
        if error is None:
            return future.result()
        if isinstance(self._executor, Cluster):
            error = self._executor.explained(error)
        if not isinstance(error, Crash):
            raise error
        self.crashed.add(values)
        return {"failure": str(error)}

    def _run(self, values: Values, answer: Json) -> Run:
        measures = tuple(answer.get("measures", [math.nan] * self._count))
        return Run(
            values,
            measures,
            answer.get("failure", ""),
            answer.get("curves", {}),
            tuple(answer.get("warnings", ())),
        )
