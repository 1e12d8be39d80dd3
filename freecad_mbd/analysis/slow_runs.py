"""Saying at once how long a run with solids takes without numba."""

from __future__ import annotations

import time
from collections.abc import Callable

from ..model import Model
from ..model.parameters import GROUND

# In the interpreter, for a second of motion: what each moving solid costs, and each triangle of its mesh, s.
SECONDS_A_SOLID, SECONDS_A_TRIANGLE = 5.0, 0.05
WORTH_SAYING = 60.0  # s
TELLING_SHARE, RENEWAL = 0.05, 20.0  # from this share on, the rate so far renews the estimate this often, s


def interpreted_seconds(model: Model, end: float) -> float:
    """Right within a factor of about three for parts that keep moving. What rests costs far less."""
    moving = (solid.shape for solid in model.solids if solid.body != GROUND)
    return end * sum(SECONDS_A_SOLID + SECONDS_A_TRIANGLE * len(shape.triangles) for shape in moving)


def duration_text(seconds: float) -> str:
    count, unit = (seconds / 3600, "h") if seconds > 5400 else (max(seconds / 60, 1), "min")
    return f"{float(f'{count:.2g}') if count > 10 else round(count):.0f} {unit}"


def slow_run_text(seconds: float) -> str:
    return f"Solving without numba may take about {duration_text(seconds)}; with it, 200 times less"


def with_time_left(report: Callable[[float, str], None], seconds: float) -> Callable[[float], None]:
    """A report of progress that says how long the run takes: `seconds`, and later what its rate shows."""
    started = renewed = time.monotonic()
    text = slow_run_text(seconds)
    report(0.0, text)

    def renewing(share: float) -> None:
        nonlocal renewed, text
        now = time.monotonic()
        if share > TELLING_SHARE and now > renewed + RENEWAL:
            renewed, text = now, slow_run_text((now - started) / share)
        report(share, text)

    return renewing
