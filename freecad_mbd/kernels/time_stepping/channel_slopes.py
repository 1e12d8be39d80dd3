"""How the channels that a law reads change with its element's own rate.

A law such as sign(rail.velocity) flips with the motion that it causes, as sign(v) does. Its ramp is then a
damper in the kicks' matrix too. The slopes are taken along the motion that the element's force gives.
"""

from ..codes import AXIS, COUPLE, LINE, POINT_FORCE
from ..float_limits import TINY
from ..nonsmooth.law_channels import element_reading, read_channels
from ..spatial_algebra import fill
from ..workspace import Workspace
from .quasi_velocities import add_quasi_change

RATE = 2  # among an element's readings
NUDGE = 1e-3  # of a quasi-velocity; rates are linear in it
LEAST_SHARE = 0.2  # the square of the cosine by which a channel must go with the element's rate to count


def has_scalar_law(w: Workspace, element: int) -> bool:
    return w.force_law[element] >= 0 and w.force_kind[element] in (LINE, AXIS, POINT_FORCE, COUPLE)


def needs_channel_slopes(w: Workspace) -> bool:
    """Only once a guard has begun to chatter."""
    for guard in range(w.guard_count if w.reading_count > 0 else 0):
        if w.guard_flips[guard] > 0 or w.guard_ramp[guard] > 0.0:
            return True
    return False


def add_rates(w: Workspace, factor: float) -> None:
    """Add a multiple of each reading, and after those of each element's rate, to `nudged_rates`."""
    read_channels(w)
    for i in range(w.reading_count):
        w.nudged_rates[i] += factor * w.program_registers[w.reading_register[i]]
    for element in range(w.force_count):
        if has_scalar_law(w, element):
            w.nudged_rates[w.reading_count + element] += factor * element_reading(w, element, RATE)


def measure_channel_slopes(w: Workspace) -> None:
    """Fill `channel_slope`, from the gradients over the quasi-velocities. Spoils the applied loads."""
    n, count = w.reading_count, w.reading_count + w.force_count
    fill(w.channel_slope, 0, n * w.force_count, 0.0)
    fill(w.gradient_squares, 0, count, 0.0)
    fill(w.quasi_change, 0, 6 * w.node_count, 0.0)
    for column in range(6 * w.node_count):
        fill(w.nudged_rates, 0, count, 0.0)
        w.quasi_change[column] = NUDGE
        for sign in (1.0, -1.0):
            add_quasi_change(w, sign, w.u, w.V_WB)
            add_rates(w, sign / NUDGE)
        w.quasi_change[column] = 0.0
        for i in range(count):
            w.gradient_squares[i] += w.nudged_rates[i] * w.nudged_rates[i]
        for element in range(w.force_count):
            for i in range(n):
                w.channel_slope[element * n + i] += w.nudged_rates[i] * w.nudged_rates[n + element]
    for element in range(w.force_count):
        for i in range(n):
            product, square = w.channel_slope[element * n + i], w.gradient_squares[n + element]
            counts = product * product > LEAST_SHARE * square * w.gradient_squares[i]
            w.channel_slope[element * n + i] = product / max(square, TINY) if counts else 0.0


def nudge_channels(w: Workspace, element: int, rate: float) -> None:
    """Change the readings as they would if an element gained this rate."""
    for i in range(w.reading_count):
        w.program_registers[w.reading_register[i]] += rate * w.channel_slope[element * w.reading_count + i]
