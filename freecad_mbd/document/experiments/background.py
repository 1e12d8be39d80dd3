"""Running a saved experiment in another process, on a copy of the document.

The document itself is only read, so it can be edited, saved or closed meanwhile.
"""

from __future__ import annotations

import json
import shutil
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...model.model_file import read_model, write_model
from ...parallel.worker import CANCELLED, SOLVED, Worker
from ...sweeps.plans import Plan
from ..copying import snapshot
from ..session import App
from ..study.result_storage import are_equivalent
from .designs import Design, open_design
from .stored_outcomes import RunFiles
from .stored_plans import plan_of, study_of

_GRACE_PERIOD = 0.9  # s that a cancelled run has to save what it found, before its process is ended
_PROGRESS_INTERVAL = 0.1  # s
_MODEL, _PROGRESS, _STOP = "model.json", "progress.jsonl", "stop"


class BackgroundRun:
    """A run in a worker process. No method blocks, so a GUI can call them from a timer."""

    def __init__(self, obj: App.DocumentObject, worker: Worker, resume: bool = True, **how: Any) -> None:
        """`how` is workers and scheduler."""
        self.obj, self._worker, self.plan = obj, worker, plan_of(obj)
        study = study_of(obj)
        design = Design(study)
        self._model = design.drawn
        self.share, self.activity = 0.0, "Starting"
        self.state = ""  # empty while it runs; then one of the outcomes of a worker's job
        self.message = ""  # why it failed
        self._deadline: float | None = None
        self._bytes_read = 0  # of the progress log
        self._folder = Path(tempfile.mkdtemp(prefix="freecad_mbd-"))
        self._files = RunFiles(self._folder)
        try:
            if resume:
                self._model = self._files.take_journal(obj, self.plan, self._model)
            write_model(self._model, self._folder / _MODEL)
            copy = None
            if any(map(design.owns, paths := self.plan.variations)) or design.for_paths(paths) is not design:
                (self._folder / "design").mkdir()
                copy = str(snapshot(obj.Document, self._folder / "design"))
            worker.call(run_in_worker, str(self._folder), self.plan.to_json(), copy, study.Name, how)
        except BaseException:
            shutil.rmtree(self._folder, ignore_errors=True)
            raise

    def cancel(self) -> None:
        if not self.state and self._deadline is None:
            self._deadline = time.monotonic() + _GRACE_PERIOD
            (self._folder / _STOP).touch()

    def poll(self, patience: float = 0.0) -> str:
        """Bring `share`, `activity` and `state` up to date, and return the last."""
        if self.state:
            return self.state
        job = self._worker.poll(patience)
        with suppress(OSError, ValueError, IndexError), open(self._folder / _PROGRESS, "rb") as log:
            log.seek(self._bytes_read)
            lines = log.read().split(b"\n")[:-1]
            self._bytes_read += sum(len(line) + 1 for line in lines)
            self.share, self.activity = json.loads(lines[-1])
        if job.outcome:
            self.state, self.message = job.outcome, job.message
        elif self._deadline is not None and time.monotonic() > self._deadline:
            self._worker.close()
            self.state = CANCELLED
        return self.state

    def store(self) -> bool:
        """Keep what was found in the experiment. False if nothing was."""
        return self._files.store(self.obj, self.plan, self._model, self.state == SOLVED)

    def close(self) -> None:
        """End the run if it still goes on, and remove its files."""
        if not self.state:
            self._worker.close()
            self.state = CANCELLED
        shutil.rmtree(self._folder, ignore_errors=True)


def run_in_worker(folder: str, plan_data: Any, copy: str | None, study: str, how: dict[str, Any]) -> None:
    """The entry point in the worker process."""
    home, plan = Path(folder), Plan.from_json(plan_data)
    files, last = RunFiles(home), 0.0
    source: Any = read_model(home / _MODEL)

    with ExitStack() as stack:
        log = stack.enter_context(open(home / _PROGRESS, "a", encoding="ascii", buffering=1))

        def progress(share: float, text: str) -> bool:
            nonlocal last
            if time.monotonic() - last > _PROGRESS_INTERVAL:
                last = time.monotonic()
                log.write(json.dumps([float(share), text]) + "\n")
            return (home / _STOP).exists()

        if copy is not None:
            progress(0.0, "Opening a copy of the design")
            model, source = source, stack.enter_context(open_design(copy, study))
            if not are_equivalent(model, source.drawn):
                raise InputError(
                    "A saved copy of the design differs from the design. Recompute the document, save it "
                    "and the files that it links, and try again."
                )
            source.drawn = model  # saving rounds its numbers, and an interrupted sweep knows them exactly
        files.carry_out(source, plan, progress=progress, **how)
