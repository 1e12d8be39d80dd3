"""Solving in another process, which is kept for the next job.

Interpreted kernels hold the GIL, and a crash must not take unsaved work with it. The two
processes exchange one JSON object a line over pipes. Models and Results travel as their own files.
"""

from __future__ import annotations

import json
import os
import pkgutil
import queue
import shutil
import subprocess
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from ..errors import Cancelled, InputError, SolveError
from ..libraries import explain_missing
from ..model import Model
from ..model.model_file import read_model, write_model
from ..processes import end_with_parent, find_python, start_python
from .jobs import PREPARE, SIMULATE, ModelTasks, prepare

SOLVED, FAILED, CANCELLED, CRASHED = "solved", "failed", "cancelled", "crashed"

# Seconds that a cancelled job has to stop by itself. After that, its process is killed.
GRACE = 0.5

_MODEL, _LOG, _CALL = "model.json", "log.txt", "call"


@dataclass
class Job:
    """What is known so far of one run. `Worker.poll` brings it up to date."""

    fraction: float = 0.0
    activity: str = "Starting the solver"
    mobility: dict[str, Any] = field(default_factory=dict)  # "dof", "report" and "warnings"
    outcome: str = ""  # empty while it runs; then SOLVED, FAILED, CANCELLED or CRASHED
    message: str = ""  # why it did not solve
    result_file: str = ""  # the saved Result, even a partial one; it lasts until the next job starts
    answer: dict[str, Any] = field(default_factory=dict)  # of a task other than SIMULATE; see jobs.py


class Worker:
    """Runs one job at a time. No method waits unless asked to, so a GUI can call them from a timer."""

    def __init__(self, python: str | None = None, variables: dict[str, str] | None = None) -> None:
        """`variables` are added to the environment of the process."""
        self.python, self.variables = python or find_python(), variables or {}
        self.job = Job(outcome=CANCELLED)
        self.is_outdated = False  # a package was installed, which only a new process finds
        self._process: subprocess.Popen[bytes] | None = None
        self._folder = Path()
        self._inbox: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        self._deadline: float | None = None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def prepare(self) -> None:
        """Start the process, and the compiling. Jobs are interpreted meanwhile."""
        if self._process is None:
            self._launch()
            self._send(json.dumps({"task": PREPARE}))

    def start(self, model: Model, task: str = SIMULATE, **options: Any) -> Job:
        """Begin a task of jobs.py on a model, in place of any job that is still running."""
        self._ensure_idle_process()
        self._folder.mkdir(mode=0o700, exist_ok=True)  # temporary folders get swept while FreeCAD stays open
        write_model(model, self._folder / _MODEL)
        return self._begin({"task": task, **options})

    def call(self, function: Callable[..., Any], *arguments: Any) -> Job:
        """Begin a call of a module's function. Its arguments and its `answer["value"]` travel as JSON."""
        self._ensure_idle_process()
        name = f"{function.__module__}:{function.__qualname__}"
        return self._begin({"task": _CALL, "function": name, "arguments": arguments})

    def _ensure_idle_process(self) -> None:
        if (
            self.is_outdated
            or not self.poll().outcome
            or (self._process and self._process.poll() is not None)
        ):
            self.close()
        if self._process is None:
            self._launch()

    def _begin(self, request: dict[str, Any]) -> Job:
        self.job, self._deadline = Job(), None
        self._send(json.dumps(request))
        return self.job

    def cancel(self) -> None:
        """Stop the job. `poll` reports it as cancelled within GRACE seconds."""
        if not self.job.outcome and self._deadline is None:
            self._deadline = time.monotonic() + GRACE
            self._send("cancel")

    def poll(self, timeout: float = 0.0) -> Job:
        """Waits up to `timeout` seconds for an update."""
        job = self.job
        with suppress(queue.Empty):
            while not job.outcome:
                update, timeout = self._inbox.get(timeout=timeout), 0.0
                vars(job).update(self._crash_report() if update is None else update)
        if self._deadline is not None:
            if not job.outcome and time.monotonic() > self._deadline:
                self.close()
            if job.outcome:  # also when it happened to finish before the request arrived
                job.outcome, job.message, job.result_file, job.answer = CANCELLED, "", "", {}
        return job

    def close(self) -> None:
        """End the process and remove its files. A later job starts a new one."""
        process, self._process = self._process, None
        self.job.outcome = self.job.outcome or CANCELLED
        if process is not None:
            process.kill()
            process.wait()
            with suppress(OSError):
                assert process.stdin
                process.stdin.close()
            shutil.rmtree(self._folder, ignore_errors=True)

    def _launch(self) -> None:
        self.is_outdated = False
        self._folder = Path(tempfile.mkdtemp(prefix="freecad_mbd-"))
        try:
            with open(self._folder / _LOG, "wb") as log:
                self._process = start_python(
                    serve,
                    str(self._folder),
                    python=self.python,
                    variables=self.variables,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                )
        except OSError as error:
            shutil.rmtree(self._folder, ignore_errors=True)
            raise InputError(
                f"Cannot start the solver with the Python '{self.python}': {error.strerror or error}. "
                "Choose FreeCAD's Python under Preferences, Python, General, and restart FreeCAD."
            ) from None
        self._inbox = queue.SimpleQueue()
        threading.Thread(target=_read_updates, args=(self._process.stdout, self._inbox), daemon=True).start()

    def _send(self, request: str) -> None:
        assert self._process and self._process.stdin
        with suppress(OSError):  # a process that has died is reported by `poll`
            self._process.stdin.write(f"{request}\n".encode())
            self._process.stdin.flush()

    def _crash_report(self) -> dict[str, str]:
        assert self._process
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE)
        message = (
            f"The solver stopped unexpectedly (exit status {self._process.returncode}). "
            "The document is unharmed, and the next run starts a new solver."
        )
        with suppress(OSError):
            message += "\n" + (self._folder / _LOG).read_text("utf-8", "replace")[-1500:]
        self.close()
        return {"outcome": CRASHED, "message": message.strip()}


def _read_updates(pipe: IO[bytes], inbox: queue.SimpleQueue[dict[str, Any] | None]) -> None:
    with pipe:
        for line in pipe:
            with suppress(ValueError):  # something printed during start-up, or a line cut short by a crash
                if line.startswith(b"{"):
                    inbox.put(json.loads(line))
    inbox.put(None)


def serve(folder: str) -> None:
    """The other process."""
    answers = os.fdopen(os.dup(1), "wb")  # a private copy, since libraries print to stdout
    os.dup2(2, 1)
    jobs: queue.SimpleQueue[tuple[dict[str, Any], threading.Event]] = queue.SimpleQueue()
    latest_is_cancelled = threading.Event()

    def receive(request: bytes) -> None:
        nonlocal latest_is_cancelled
        if request.strip() == b"cancel":
            latest_is_cancelled.set()
        else:
            latest_is_cancelled = threading.Event()
            jobs.put((json.loads(request), latest_is_cancelled))

    def send_update(**update: Any) -> None:
        with suppress(OSError):  # the parent has gone, so this process is about to end
            answers.write(json.dumps(update).encode() + b"\n")
            answers.flush()

    end_with_parent(receive, lambda: shutil.rmtree(folder, ignore_errors=True))
    while True:
        options, cancelled = jobs.get()
        if options["task"] == PREPARE:
            with suppress(Exception):  # the next job meets the same fault, and reports it
                prepare()
            continue
        try:
            if options["task"] == _CALL:
                value = pkgutil.resolve_name(options["function"])(*options["arguments"])
                send_update(outcome=SOLVED, answer={"value": value})
                continue
            update = ModelTasks(read_model(Path(folder, _MODEL)), Path(folder), send_update, cancelled).do(
                **options
            )
            send_update(outcome=FAILED if update.get("message") else SOLVED, **update)
        except Cancelled:
            send_update(outcome=CANCELLED)
        except (InputError, SolveError) as error:
            send_update(outcome=FAILED, message=str(error))
        except Exception as error:
            if missing := explain_missing(error):
                send_update(outcome=FAILED, message=missing)
            else:
                details = traceback.format_exc()
                send_update(
                    outcome=CRASHED, message=f"The solver has a fault. Please report this:\n{details}"
                )
