"""A small model from the command line, with and without the kernels in the cache."""

import os
import tempfile
import time

from ..accuracy import PROBLEMS
from .rows import Row, duration, python


def command_seconds(**environment):
    before = os.times()
    python("-m", "freecad_mbd", "run", PROBLEMS / "double_four_bar.json", **environment)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def warm_start():
    seconds = min(command_seconds(PYTHONDONTWRITEBYTECODE="") for _ in range(5))  # as for a user
    yield Row("Double four-bar from the command line", "at most 1.5 s", duration(seconds), seconds <= 1.5)


def cold_start():
    with tempfile.TemporaryDirectory() as cache:
        start, seconds = time.monotonic(), command_seconds(FREECAD_MBD_CACHE=cache)
        python("-m", "freecad_mbd", "compile", FREECAD_MBD_CACHE=cache)
        elapsed = time.monotonic() - start
    yield Row("The same for the first time, while the solver compiles", "", duration(seconds))
    yield Row("From then until all of it is compiled", "at most 60 s", duration(elapsed), elapsed <= 60)


MEASUREMENTS = warm_start, cold_start
