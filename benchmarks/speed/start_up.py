"""A small model from the command line, with and without the kernels in the cache."""

import os
import tempfile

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
        seconds = command_seconds(FREECAD_MBD_CACHE=cache)
    yield Row("The same for the first time, which compiles", "at most 60 s", duration(seconds), seconds <= 60)


MEASUREMENTS = warm_start, cold_start
