"""Whether laws repeat, in time or with an angle, as found by trying them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ...errors import InputError
from ...spatial import Array
from .discontinuities import find_discontinuities
from .expression import Expression, variable

MOST_TURNS = 12  # in one cycle
SAME = 1e-7  # as a share of a law's range
THINNEST = 1e-9  # as a share of a grid: its points that are closer are the two sides of a jump
MOST_CROSSINGS = 64  # of a law's middle in one period
PROBE_SHARES = (np.arange(1, 2000) * 0.6180339887498949) % 1.0  # spread evenly, and in step with no period


def parts_in(law: Expression, name: str) -> Iterator[Expression]:
    """The largest parts of a law that depend on this variable alone. A Python function has none."""
    if any(node.operation == "python" for node in law.nodes()):
        return
    if law.variables == {name}:
        yield law
    for node in law.nodes():
        if len(node.variables) > 1:
            yield from (operand for operand in node.operands if operand.variables == {name})


def _repeats(part: Expression, name: str, places: Array, shift: float) -> bool:
    here, there = part.evaluate({name: places}), part.evaluate({name: places + shift})
    return bool((abs(there - here) <= SAME * np.ptp(here)).all())


def _between(grid: Array) -> Array:
    """A place in each cell of a grid that resolves a law, so that its narrowest pulse is tried too."""
    widths = np.diff(grid)
    return (grid[:-1] + PROBE_SHARES[0] * widths)[widths > THINNEST * grid[-1]]


def turns_to_repeat(part: Expression, angle: str) -> int | None:
    """After how many turns a law of one angle repeats, if it does: 2 for a four-stroke engine's gas force."""
    angles = math.tau * MOST_TURNS * (2 * PROBE_SHARES - 1)
    turns = [n for n in range(1, MOST_TURNS + 1) if _repeats(part, angle, angles, n * math.tau)]
    if turns:
        with suppress(InputError):  # it swings too often for a grid
            grid = find_discontinuities(part.substitute(angle, variable("time")), math.tau * MOST_TURNS).grid
            angles = _between(grid)
    return next((n for n in turns if _repeats(part, angle, angles, n * math.tau)), None)


def period_of(part: Expression, end: float) -> float | None:
    """Of a law of time as a run ends, from where it rises through its middle. It is followed past the end."""
    times = find_discontinuities(part, 2.5 * end).grid
    values = part(times)
    level = values.min() + 0.5371 * np.ptp(values)  # off the very middle, where dwells are likely
    rises = np.flatnonzero((values[:-1] < level) & (values[1:] >= level))[-MOST_CROSSINGS:]
    early, late = times[rises], times[rises + 1]
    for _ in range(60):
        is_below = part(middle := 0.5 * (early + late)) < level
        early, late = np.where(is_below, middle, early), np.where(is_below, late, middle)
    for period in (late[-1:] - late[-2::-1]).tolist():
        last, places = min(end, period), np.append(_between(times), _between(times) - period)
        places = np.append(places[(end - last < places) & (places < end)], end - last * PROBE_SHARES)
        if _repeats(part, "time", places, period):
            return period
    return None
