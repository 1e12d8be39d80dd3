"""The error that a step may make in each entry of the state, in proportion to the motion so far."""

import math

from ..codes import ENERGY_TERMS
from ..dynamics.flexible_bodies import twice_vibration_energy
from ..dynamics.forward_dynamics import twice_kinetic_energy
from ..float_limits import EPSILON, SMALL
from ..kinematics.forward_kinematics import quaternion_index, scaled_max_norm
from ..spatial_algebra import ZERO3
from ..workspace import Workspace

# The friction monitors need only be resolved well enough that the search for a break-away sees their shape.
MONITOR_TOLERANCE = 1e-4
# As a fraction of the run. Their errors count against at least this time, since no step resolves noise.
MONITORED_TIME = 2e-3
# A freedom that moves less than this fraction of what another does is resolved as if it moved that much.
MINOR_MOTION = 1e-3
# What round-off leaves in a position, as a fraction of the mechanism's size.
POSITION_NOISE = 1e-13
# What the solver of the sites' forces leaves in an acceleration, as a fraction of the typical one.
ACCELERATION_NOISE = 1e-10
RESOLUTION = 10.0  # 1 / (frequency * step)^2 for a vibration that is well resolved
MIN_MEMORY = 1e-3  # the size, in its own unit, that a servo's memory counts as having at least
MONITOR_ROUND_OFF = 1e-9  # as a fraction of a monitor's own value
# Vibrations are resolved to this many times the tolerance, since no mesh is good to more than 0.1 %.
ELASTIC_SLACK = 100.0
LOOSEST_ELASTIC = 1e-2  # beyond this the implicit method damps the lowest vibration away
# The closed-form Jacobian has no rows for the energy terms, so their estimates hold the stiff forces' noise.
ENERGY_SLACK = 100.0


def typical_size(w: Workspace, i: int) -> float:
    """The size of a position, a rate or a servo's memory, in a motion as large as the mechanism."""
    rates, size = w.position_count, max(abs(w.state[i]), abs(w.next_state[i]))
    if i < rates:  # a coordinate's error matters no less after many turns
        return w.freedom_scale[i] if i < w.freedom_count else 0.5
    return size + (w.freedom_scale[i - rates] if i < rates + w.freedom_count else MIN_MEMORY)


def travel_so_far(w: Workspace, k: int) -> float:
    return max(w.freedom_travel[k], abs(w.next_state[k] - w.freedom_origin[k]))


def rate_so_far(w: Workspace, k: int) -> float:
    i = w.position_count + k
    return max(w.freedom_peak_rate[k], abs(w.state[i]), abs(w.next_state[i]))


def elastic_energy_so_far(w: Workspace, part: int) -> float:
    vibration = 0.5 * twice_vibration_energy(w, part, ZERO3, w.u)
    return max(w.part_peak_energy[part], w.part_energy[part] + vibration)


def update_motion_scales(w: Workspace) -> None:
    """Update each freedom's largest travel and rate after a step."""
    for k in range(w.freedom_count):
        w.freedom_travel[k] = max(w.freedom_travel[k], abs(w.q[k] - w.freedom_origin[k]))
        w.freedom_peak_rate[k] = max(w.freedom_peak_rate[k], abs(w.u[k]))
        w.largest_travel = max(w.largest_travel, w.freedom_travel[k] / w.freedom_scale[k])
    for part in range(w.part_count):
        w.part_peak_energy[part] = elastic_energy_so_far(w, part)


def present_acceleration(w: Workspace) -> float:
    """The largest scaled acceleration, 1/s^2. A quaternion oscillates even while its rates are steady."""
    acceleration = scaled_max_norm(w, 0, w.freedom_count, w.u_dot)
    for ball in range(w.ball_count):
        for motion in range(w.ball_motions[2 * ball], w.ball_motions[2 * ball + 1]):
            acceleration = max(acceleration, w.u[w.motion_freedom[motion]] ** 2)
    return acceleration


def resolved_amplitude(w: Workspace, step: float) -> float:
    """As an angle: the size of a vibration that this step would just resolve, at the accelerations so far.

    An error that is small beside a long steady travel may be all the stretch of a stiff spring, and so all
    its load. This bounds the errors of the loads in proportion to the loads themselves.
    """
    if not w.has_springs:
        return math.inf
    return RESOLUTION * max(w.peak_acceleration, present_acceleration(w)) * step * step


def scale_elastic_errors(w: Workspace, tolerance: float) -> None:
    """Measure them by energy. Joints share the vibration of their seats, so they may err as much."""
    travel, rate, share = 0.0, 0.0, min(ELASTIC_SLACK * tolerance, LOOSEST_ELASTIC)
    for part in range(w.part_count):
        loaded = (max(w.start_load, w.load_scale) + SMALL) * w.part_compliance[part]
        strain = share * max(math.sqrt(2.0 * elastic_energy_so_far(w, part)), loaded)
        for i in range(w.part_coordinates[part], w.part_coordinates[part + 1]):
            k = w.elastic_freedom[i]
            w.error_scale[k] = strain * w.unit_strain_travel[i]
            w.error_scale[w.position_count + k] = strain * w.unit_strain_rate[i]
            travel = max(travel, w.error_scale[k] / w.freedom_scale[k])
            rate = max(rate, w.error_scale[w.position_count + k] / w.freedom_scale[k])
    for k in range(w.freedom_count):
        if w.pivot_weight[k] == 1.0:
            i = w.position_count + k
            w.error_scale[k] = max(w.error_scale[k], travel * w.freedom_scale[k])
            w.error_scale[i] = max(w.error_scale[i], rate * w.freedom_scale[k])


def scale_motion_errors(w: Workspace, step: float, tolerance: float) -> float:
    """Set the errors of positions and rates. Returns the size of the motion: as an angle, and 1 at most."""
    travel = rate = 0.0
    for k in range(w.freedom_count):
        travel = max(travel, travel_so_far(w, k) / w.freedom_scale[k])
        rate = max(rate, rate_so_far(w, k) / w.freedom_scale[k])
    travel = min(travel, 1.0)
    noise = POSITION_NOISE + ACCELERATION_NOISE * w.typical_acceleration * step * step
    amplitude = resolved_amplitude(w, step)
    for k in range(w.freedom_count):
        scale, i = w.freedom_scale[k], w.position_count + k
        own_travel = max(travel_so_far(w, k), MINOR_MOTION * travel * scale)
        own_rate = max(rate_so_far(w, k), MINOR_MOTION * rate * scale)
        own_travel, own_rate = min(own_travel, amplitude * scale), min(own_rate, amplitude * scale / step)
        least = noise * scale + 10.0 * EPSILON * abs(w.state[k])
        w.error_scale[k] = min(tolerance * scale, max(tolerance * own_travel, least))
        w.error_scale[i] = min(tolerance * typical_size(w, i), max(2.0 * tolerance * own_rate, least / step))
    if w.part_count > 0:
        scale_elastic_errors(w, tolerance)
    for ball in range(w.ball_count):
        angle = 0.0
        for motion in range(w.ball_motions[2 * ball], w.ball_motions[2 * ball + 1]):
            angle = max(angle, w.error_scale[w.motion_freedom[motion]])
        for i in range(4):
            w.error_scale[quaternion_index(w, ball) + i] = 0.5 * angle
    return min(max(travel, noise / tolerance), 1.0)


def find_error_scales(w: Workspace, step: float, tolerance: float) -> None:
    """Set `error_scale` for a step from `state` to `next_state`, with the last evaluation's loads."""
    n, integrals = w.state_count, w.position_count + w.freedom_count
    force = max(w.start_load, w.load_scale) + SMALL
    energy = force * w.length * scale_motion_errors(w, step, tolerance)
    energy += 0.5 * twice_kinetic_energy(w, w.V_WB, w.u)
    is_unfiltered = w.implicit != 0 and not w.takes_differences
    for i in range(integrals, n):
        size = max(abs(w.state[i]), abs(w.next_state[i]))
        if i < integrals + ENERGY_TERMS:
            w.error_scale[i] = tolerance * (energy + size) * (ENERGY_SLACK if is_unfiltered else 1.0)
        elif i < n - w.site_count:
            w.error_scale[i] = tolerance * typical_size(w, i)
        else:
            site = i - n + w.site_count
            load = force + abs(w.site_load[site]) + abs(w.site_force[3 * site])
            fraction = w.site_static[site] if w.site_static[site] > 0.0 else 1.0
            w.error_scale[i] = (
                MONITOR_TOLERANCE * max(step, MONITORED_TIME * w.end_time) * fraction * load
                + MONITOR_ROUND_OFF * size
            )


def largest_error(w: Workspace, first: int) -> float:
    """Of the errors from `interpolant[first]` on, each over what it may be."""
    largest = 0.0
    for i in range(w.state_count):
        largest = max(largest, abs(w.interpolant[first + i]) / w.error_scale[i])
    return largest
