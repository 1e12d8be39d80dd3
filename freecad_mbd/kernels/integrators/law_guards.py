"""Guards, which keep a step from passing over a feature of a law of position, velocity or channels.

Each operation that can make such a feature has one. Its signal is its operand, which is smooth as long as the
operations inside it are, and must stay in a band:

| Guard | Operations | Band | At its edge |
|---|---|---|---|
| Corner | comparisons, floor, a table's rows | That of its branch, to which the step is locked | An event |
| Smooth | sin, exp, tanh, 1/x and their like | About one feature wide | The step is too long |

A corner that chatters, as sign(v) does at rest, becomes a ramp as narrow as the tolerance. That gives
Filippov's sliding motion.
"""

import math

from ..float_limits import TINY
from ..register_machine import (
    ANGLE,
    COMPARISON,
    EXPONENTIAL,
    HIGH_POWER,
    ON_RAMP,
    PIECE,
    WAVE,
    run_guarded,
    run_program,
)
from ..spatial_algebra import fill
from ..workspace import Workspace

# A signal's round-off, as fractions of its operands' level and of their size.
LEVEL_NOISE, SIZE_NOISE = 1e-13, 1e-15
CORNER_OVERSHOOT = 30.0  # in noises: how far past a corner an event may be located
# Beyond this argument exp is nothing beside 1, and tanh is level.
SATURATION = 30.0
# The factors by which a divisor may shrink and grow in a step.
LARGEST_RATIO, LARGEST_GROWTH = 4.0, 1e4
CHATTER_FLIPS = 3
RAMP_TIME = 0.01  # in tolerances of a second, or of a very short or long run: no ramp is crossed quicker
SIZE_CAP = 1e3  # in levels of a comparison: a larger signal says nothing about it near the corner
LONG_RUN = 1e-4  # in a run so long that this fraction of it exceeds a second, RAMP_TIME counts in that
BARELY = 0.1  # as a fraction of the ramp: a signal that goes no deeper into its band chatters


def has_corners(w: Workspace, guard: int) -> bool:
    return w.guard_kind[guard] <= PIECE


def is_on_ramp(w: Workspace, guard: int) -> bool:
    """Whether a guard is between two branches, on the ramp that replaces its corner."""
    return has_corners(w, guard) and w.guard_branch[guard] % 1.0 == ON_RAMP


def clear_signals(w: Workspace) -> None:
    fill(w.guard_signal, 0, w.guard_count, math.nan)


def clear_branches(w: Workspace) -> None:
    fill(w.guard_branch, 0, w.guard_count, math.nan)


def has_armed_conditions(w: Workspace) -> bool:
    armed = 0
    for i in range(w.condition_count):
        armed += w.condition_armed[i]
    return armed > 0


def a_condition_holds(w: Workspace) -> bool:
    """Test the armed conditions on `output_row`, and put the first that holds in `fired`."""
    holds = False
    for i in range(w.condition_count - 1, -1, -1):
        if w.condition_armed[i]:
            run_guarded(w, w.condition_program[i], w.guard_mode)
            if run_program(w, w.condition_program[i]) > 0.5:
                w.fired, holds = i, True
    return holds


def size_near_corner(w: Workspace, guard: int, size: float) -> float:
    """Cap a signal's size. One such as (x / width)^2 - 1 is vast far from its corner."""
    is_capped = w.guard_kind[guard] == COMPARISON and w.guard_level[guard] > 0.0
    return min(size, SIZE_CAP * w.guard_level[guard]) if is_capped else size


def signal_noise(w: Workspace, guard: int) -> float:
    """The round-off in a guard's signal."""
    return LEVEL_NOISE * w.guard_level[guard] + SIZE_NOISE * size_near_corner(w, guard, w.guard_size[guard])


def corner_margin(w: Workspace, guard: int) -> float:
    """How far a guard's signal is from its next corner; infinite if it has none."""
    signal = w.guard_signal[guard]
    if not (has_corners(w, guard) and abs(signal) < math.inf) or math.isnan(w.guard_branch[guard]):
        return math.inf
    return min(signal - w.guard_low[guard], w.guard_high[guard] - signal) + signal_noise(w, guard)


def passes_a_corner(w: Workspace) -> bool:
    """Whether any signal has left its branch's band. If none has, update their sizes and depths."""
    passes = False
    for guard in range(w.guard_count):
        passes = passes or corner_margin(w, guard) < 0.0
    # Beyond a corner, the locked branch may have flung the mechanism anywhere.
    for guard in range(0 if passes else w.guard_count):
        if has_corners(w, guard) and abs(w.guard_signal[guard]) < math.inf:
            w.guard_size[guard] = max(w.guard_size[guard], w.guard_scale[guard])
            w.guard_depth[guard] = max(w.guard_depth[guard], corner_margin(w, guard))
    return passes


def ramp_width(w: Workspace, guard: int) -> float:
    """Half the width of the ramp for a guard at its corner. One that has never left it has only its rate."""
    size = max(
        w.guard_size[guard],
        RAMP_TIME * max(min(w.end_time, 1.0), LONG_RUN * w.end_time) * w.guard_rate[guard],
    )
    return w.tolerance * size_near_corner(w, guard, size)


def set_ramp(w: Workspace, guard: int, ramp: float) -> None:
    """Give a ramp to a guard and its twins: sign(v) is two comparisons, and one ramp alone would kick."""
    for other in range(w.guard_count):
        is_twin = w.guard_kind[other] == w.guard_kind[guard] and w.guard_level[other] == w.guard_level[guard]
        if is_twin and abs(w.guard_signal[other]) == abs(w.guard_signal[guard]):
            w.guard_ramp[other] = ramp


def detect_chatter(w: Workspace) -> bool:
    """Give a ramp to each guard that keeps leaving a band that it has barely entered.

    True if any has left.
    """
    has_left = False
    for guard in range(w.guard_count):
        if corner_margin(w, guard) < 0.0:
            ramp, has_left = ramp_width(w, guard), True
            w.guard_flips[guard] = w.guard_flips[guard] + 1 if w.guard_depth[guard] < BARELY * ramp else 0
            w.guard_depth[guard] = 0.0
            if w.guard_flips[guard] >= CHATTER_FLIPS:
                set_ramp(w, guard, max(ramp, w.guard_ramp[guard]))
    return has_left


def exponent_band(exponent: float) -> tuple[float, float]:
    """Far from zero, an exponent may come half of the way in a step, or as far as it stays without effect."""
    reach = 2.0 + 0.5 * abs(exponent)
    low, high = exponent - reach, exponent + reach
    return (
        -math.inf if low < -SATURATION else min(low, SATURATION),
        math.inf if high > SATURATION else max(high, -SATURATION),
    )


def smooth_band(kind: int, signal: float, other: float) -> tuple[float, float]:
    """The band, about one feature wide, round a smooth guard's signal. `other` is its second operand."""
    size = abs(signal)
    if kind == WAVE:
        return signal - 0.5 * math.pi, signal + 0.5 * math.pi
    if kind == EXPONENTIAL:
        return exponent_band(signal)
    if kind == ANGLE:
        reach = 0.75 * size + abs(other) if other != 0.0 else math.inf
        return signal - reach, signal + reach
    if kind == HIGH_POWER:
        low, high = exponent_band(other * math.log(max(size, TINY)))
        high = math.exp(high / other) if high < math.inf else high
        low = math.exp(low / other) if low > -math.inf else -math.exp(-SATURATION / other)
    else:  # a pulse needs a divisor that becomes small, and is lost in the round-off of one that grows vast
        low, high = size / LARGEST_RATIO, size * LARGEST_GROWTH if size > 0.0 else math.inf
    return (low, high) if signal >= 0.0 else (-high, -low)


def centre_smooth_bands(w: Workspace) -> None:
    """Put the band of each smooth guard round its present signal."""
    for guard in range(w.guard_count):
        if not has_corners(w, guard):
            low, high, signal = -math.inf, math.inf, w.guard_signal[guard]
            if abs(signal) < math.inf:
                low, high = smooth_band(w.guard_kind[guard], signal, w.guard_scale[guard])
            w.guard_low[guard], w.guard_high[guard] = low, high
