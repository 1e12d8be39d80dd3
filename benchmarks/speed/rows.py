"""A row of the table, and the ways to measure one."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

MOST_RUNS = 15
PATIENCE = 2.0  # CPU seconds after which a measurement is not repeated


class Row(NamedTuple):
    work: str
    target: str
    measured: str
    met: bool | None = None  # None where there is no target

    def __str__(self):
        verdict = {True: "met", False: "**missed**", None: ""}[self.met]
        return f"| {self.work} | {self.target} | {self.measured} | {verdict} |"


class Unmeasured(Exception):
    """A run went wrong, so its time means nothing."""


def figure(value):
    """Three significant digits, without an exponent."""
    return f"{float(f'{value:.3g}'):,g}" if value < 1e6 else f"{value:,.0f}"


def duration(seconds):
    return f"{figure(seconds)} s" if seconds >= 1 else f"{figure(1e3 * seconds)} ms"


def first_and_again(first, again):
    """The seconds of a call on a new model, and of a later one on the same."""
    return f"{duration(first)} (again {duration(again)})"


def least(measure):
    """The least of several calls of a function that returns seconds. A slow one is called once."""
    start, values = time.process_time(), [measure()]
    while len(values) < MOST_RUNS and time.process_time() - start < PATIENCE:
        values.append(measure())
    return min(values)


def cpu_time(work):
    def measure():
        start = time.process_time()
        work()
        return time.process_time() - start

    return least(measure)


def peak_bytes():
    """The most memory that this process has held."""
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # On Linux, getrusage would count the peak of the parent process too.
    return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])


@contextmanager
def without_numba():
    with mock.patch.dict(os.environ, FREECAD_MBD_INTERPRET="1"):
        yield


def python(*arguments, **environment):
    """Run a new Python, and keep what it prints out of the table."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], env=os.environ | environment, capture_output=True, text=True
    )
    if done.returncode:
        raise Unmeasured(done.stderr.strip().rpartition("\n")[2] or f"Python ended with {done.returncode}.")


def in_new_process(function):
    """What a function of this package returns there. It must be something that JSON can hold."""
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder, "answer.json")
        program = (
            f"import json, pathlib, sys; from {function.__module__} import {function.__name__} as function; "
            "pathlib.Path(sys.argv[1]).write_text(json.dumps(function()))"
        )
        python("-c", program, answer)
        return json.loads(answer.read_text())
