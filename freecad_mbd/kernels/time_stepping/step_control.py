"""The length of a step: where impacts and stops are due in it, and whether it was accurate enough."""

import math

from ..codes import FORCE_COLUMNS
from ..float_limits import SMALL, TINY
from ..kinematics.followers import max_follower_step
from ..kinematics.forward_kinematics import body_twist_at, point_in_world, scaled_max_norm
from ..spatial_algebra import (
    add,
    angular,
    cross,
    dot,
    linear,
    norm,
    rotate,
    rotation_at,
    six_at,
    transposed,
    unit,
    vec_at,
)
from ..time_loop import fastest_turn
from ..workspace import Workspace
from .blows import normal_acceleration, slowest_hit
from .constraint_laws import BROKEN_AWAY
from .crowds import is_crowded, judge_crowd
from .islands import is_pile, island_of
from .kicks import implicit_share, implicit_stiffness, is_soft, stiffness_of
from .manifold_list import (
    COMPLIANT,
    OF_RATE,
    RIGID,
    along_normal,
    along_surface,
    has_shapes,
    is_contact,
    manifold_motion,
    normal_of,
)
from .quasi_velocities import node_on_path, path_length, spread_rates
from .site_constraints import max_outline_step
from .solid_constraints import max_solid_step

LARGEST_TURN = 0.25  # rad in a step
# The same for a body that nutates, times the cube root of the contact tolerance in m. A step's error is then
# one of phase, which adds up over its turns. So it holds once the body has turned by the second, rad.
WOBBLING_TURN, FIRST_TURN = 2.5, 6.0
LARGEST_SWING = 1.0  # rad of a rim's swing in a step; from 2 on it would grow without end
LEAST_WOBBLE, STEADY_AXIS = 5.0, 1e-6  # in contact tolerances; and the rate at which its axis turns, in spins
LASTING_WOBBLE = 1e-3  # the first of those after FIRST_TURN, since a nutation passes through cusps
# With impacts or stops at more manifolds than this in one step, only those that rebound are located.
CROWD = 3
SURELY_OPEN = 2.0  # in contact tolerances: what must be located is not stopped by a kick from further off
STOP_OVERRUN = 1.0 + 1e-6  # so that the second kick ends the sliding
SLIGHT_SLIDE = 0.01  # in contact tolerances: a stop after less travel is not located
# An impact within a kick changes the speed at once, but its positions are nearly exact. So this many
# tolerances are allowed to the islands that it strikes, and the second number to a crowd, which is chaotic.
HIT_SLACK, SHAKEN_SLACK = 30.0, 300.0
# No contact mends the error of a speed in flight, so the first steps there get this share of a tolerance.
FLIGHT_SHARE, TAKE_OFF_STEPS = 0.1, 8
SHAKEN_DEPTH = 3.0  # in contact tolerances: the most that a step adds in a shaken crowd, in place of one
SHAKEN_TOTAL, LEAST_ADDED = 4.0, 0.25  # a crowd adds less where that would pass the first, down to the second
MOST_LIFT = 0.3  # in contact tolerances
LOAD_CHANGE = 0.1  # as a fraction of their peak: the most that the loads on what is held change in a step
POWER_BEND = 2500.0  # of the drives' peak power, for each m of contact tolerance: its second difference
BREAK_AWAY_SPEED = 100.0  # in contact tolerances, 1/s: the speed that the timing of a break-away may cost
BREAK_AWAY_TIME = 0.03  # s for the root of each m of that tolerance: a wedge that chatters is timed no better
REACH_OF_GYRATION = 1.2  # a body's radius over the root of its inertia's trace over its mass


def longest_step(w: Workspace) -> float:
    """The step that the error control proposes, within the limits of the present motion."""
    step = min(w.step, w.max_step, max_follower_step(w), LARGEST_TURN / max(fastest_turn(w), SMALL))
    step = min(step, LARGEST_SWING / max(w.fastest_swing, SMALL))
    if w.wobbled_angle > FIRST_TURN:
        step = min(step, WOBBLING_TURN * w.contact_tolerance ** (1.0 / 3.0) / max(w.fastest_wobble, SMALL))
    return max_outline_step(w, min(step, max_solid_step(w)))


def fastest_wobble(w: Workspace) -> float:
    """From `A_WB`: the highest spin about an axis that moves and is not principal, rad/s. 0 in a crowd."""
    fastest = 0.0
    least = (LASTING_WOBBLE if w.wobbled_angle > FIRST_TURN else LEAST_WOBBLE) * w.contact_tolerance
    for body in range(1, 1 if is_crowded(w) else w.body_count):
        w_WB = angular(six_at(w.V_WB, body))
        spin = norm(w_WB)
        if spin > fastest and norm(cross(w_WB, angular(six_at(w.A_WB, body)))) > STEADY_AXIS * spin**3:
            axis = rotate(transposed(rotation_at(w.R_WB, body)), unit(w_WB))
            momentum = rotate(rotation_at(w.I_BBcm_B, body), axis)
            swing = radius_of(w, body) * norm(cross(axis, momentum))
            fastest = spin if swing > least * norm(momentum) else fastest
    return fastest


def time_of_impact(w: Workspace, m: int, c: int) -> float:
    """When an open contact closes, at its present acceleration. Sets the speed of that, if it is a hit."""
    gap, speed = w.constraint_gap[c], along_normal(w, c, six_at(w.manifold_twist, m))
    acceleration = normal_acceleration(w, m, c)
    square = speed * speed - 2.0 * acceleration * gap
    if square <= slowest_hit(w, must_be_located(w, c), acceleration) ** 2 or (
        speed >= 0.0 and acceleration >= 0.0
    ):
        return math.inf
    approach = w.constraint_approach[c] = math.sqrt(square)
    time = 2.0 * gap / (approach - speed) if speed < 0.0 else -(approach + speed) / acceleration
    return time if time > 0.0 else math.inf


def time_of_stop(w: Workspace, m: int, c: int) -> float:
    slip = along_surface(w, c, six_at(w.manifold_twist, m))
    rate = add(along_surface(w, c, six_at(w.manifold_acceleration, m)), vec_at(w.constraint_swerve, c))
    slowing = -dot(slip, rate)
    time = dot(slip, slip) / slowing if slowing > 0.0 else math.inf
    is_slight = slowing > 0.0 and time * norm(slip) < SLIGHT_SLIDE * w.contact_tolerance
    return math.inf if is_slight else STOP_OVERRUN * time


def step_to_parting(w: Workspace, step: float) -> float:
    """Shorten a step to where a compliant contact lets go, since its force has a corner there."""
    for m in range(w.manifold_count if not w.is_shaken else 0):
        first, last = w.manifold_constraints[m], 0.0
        for c in range(first, w.manifold_constraints[m + 1] if w.constraint_kind[first] == COMPLIANT else 0):
            speed = along_normal(w, c, six_at(w.manifold_twist, m))
            if w.constraint_gap[c] < -w.contact_tolerance:
                last = max(last, -w.constraint_gap[c] / max(speed, SMALL))
        step = min(step, last) if last > 0.0 else step
    return step


def first_event_at(w: Workspace, m: int, step: float) -> tuple[float, float]:
    """The times of a manifold's first impact or stop, and of the first that must be located."""
    earliest = located = math.inf
    for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
        w.constraint_is_awaited[c], w.constraint_approach[c] = 0, 0.0
        if is_contact(w, c) and not w.constraint_is_closed[c] and w.constraint_mobility[c] > 0.0:
            time = time_of_impact(w, m, c)
            earliest, w.constraint_is_awaited[c] = min(earliest, time), 1 if time <= step else 0
            if must_be_located(w, c):
                located = min(located, time)
                if w.constraint_gap[c] > SURELY_OPEN * w.contact_tolerance:
                    w.constraint_is_awaited[c] = 1  # should it come sooner, the step is cut
        elif w.constraint_slides[c] and w.constraint_load[c] * w.constraint_law[3 * c] > 0.0:
            earliest = min(earliest, time_of_stop(w, m, c))
    return earliest, located


def plan_events(w: Workspace, step: float) -> float:
    """Shorten a step to the first impact or stop that is to be located, and mark the awaited impacts."""
    first_located = first_event = first_soft = step
    events = rebounds = 0
    w.locates_rebounds = 1
    for m in range(w.manifold_count):
        earliest, located = first_event_at(w, m, step)
        first_event, events = min(first_event, earliest), events + (1 if earliest <= step else 0)
        first_located, rebounds = min(first_located, located), rebounds + (1 if located <= step else 0)
        first_soft = min(first_soft, located) if is_soft(w, w.manifold_constraints[m]) else first_soft
    judge_crowd(w, step, events)
    if events <= CROWD and not w.is_shaken:
        w.ends_in_jump = 1 if events > 0 else 0
        return first_event
    if w.is_shaken and rebounds > 1:
        w.locates_rebounds, first_located = 0, first_soft
    for c in range(w.constraint_count):
        w.constraint_is_awaited[c] = w.constraint_is_awaited[c] if must_be_located(w, c) else 0
    w.ends_in_jump = 1 if first_located < step else 0
    return first_located


def must_be_located(w: Workspace, c: int) -> bool:
    return (w.constraint_law[3 * c + 2] > 0.0 and w.locates_rebounds != 0) or w.constraint_kind[c] != RIGID


def mark_hit_clusters(w: Workspace) -> None:
    """After the first kick: find the clusters in the islands where a plastic impact was not located."""
    for island in range(w.island_count + 1):
        w.island_is_hit[island] = w.is_shaken
    for m in range(w.manifold_count):
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            if w.normal_impulse[c] > 0.0 and w.constraint_approach[c] > 0.0 and not must_be_located(w, c):
                w.island_is_hit[island_of(w, m)] = 1
    for cluster in range(w.cluster_count):
        w.cluster_is_hit[cluster] = 0
        for entry in range(path_length(w, cluster)):
            island = w.node_island[node_on_path(w, cluster, entry)]
            if island >= 0 and w.island_is_hit[island]:
                w.cluster_is_hit[cluster] = 1


def radius_of(w: Workspace, body: int) -> float:
    I, i = w.I_BBcm_B, 9 * body  # noqa: E741
    if w.mass[body] == 0.0:
        return w.length
    return REACH_OF_GYRATION * math.sqrt((I[i] + I[i + 4] + I[i + 8]) / w.mass[body])


def is_taking_off(w: Workspace) -> bool:
    """Whether no solids touch, early in a flight that the smooth integrators will take over."""
    if not w.quiet_steps < min(w.patience, TAKE_OFF_STEPS) or w.is_shaken:
        return False
    impulse = 0.0
    for c in range(w.manifold_constraints[w.solid_manifolds]):
        impulse += w.normal_impulse[c]
    return impulse == 0.0


def motion_error(w: Workspace, step: float) -> float:
    """The error in position, in tolerances, from the difference of the two kicks. Spoils `A_WB`."""
    for k in range(w.freedom_count):
        w.column_rates[k] = w.state[w.position_count + k] + w.u[k] - 2.0 * w.halfway_rates[k]
    spread_rates(w, w.column_rates)
    worst, slack = 0.0, SHAKEN_SLACK if w.is_shaken else HIT_SLACK
    for body in range(1, w.body_count):
        twist = body_twist_at(w, w.A_WB, body, point_in_world(w, body, vec_at(w.p_BBcm, body)))
        speed = norm(linear(twist)) + radius_of(w, body) * norm(angular(twist))
        speed /= slack if w.cluster_is_hit[w.body_cluster[body]] else 1.0
        if not speed <= worst:
            worst = speed if speed == speed else math.inf
    return step * worst / (3.0 * w.contact_tolerance * (FLIGHT_SHARE if is_taking_off(w) else 1.0))


def depth_error(w: Workspace, step: float) -> float:
    """The depth that the step has added, in tolerances. It grows as the step does, and so is cubed."""
    added = 0.0
    for m in range(w.manifold_count):
        before = w.solid_pair_start_depth[w.manifold_item[m]] if m < w.solid_manifolds else w.start_depth
        allowed = w.contact_tolerance
        if is_crowded(w) or w.is_shaken:
            most = SHAKEN_DEPTH if w.is_shaken else 1.0
            allowed *= min(max(SHAKEN_TOTAL - before / allowed, LEAST_ADDED), most)
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            depth = -w.constraint_gap[c] - before
            if depth > added * allowed and w.constraint_kind[c] == RIGID:
                # A point that comes in from the side may be deep at once, however short the step.
                twist = manifold_motion(w, m, w.u, w.V_WB)
                speed = -along_normal(w, c, twist)
                if w.is_shaken:  # in such long steps a point may slide in, and be on its way out at the end
                    speed = abs(speed) + norm(along_surface(w, c, twist))
                added = max(added, (min(depth, 2.0 * step * speed) if has_shapes(w, m) else depth) / allowed)
    return added**3


def lift_error(w: Workspace, step: float) -> float:
    """The gap that the first kick has opened, by following a point past the end of its face."""
    opened = 0.0
    for m in range(0 if is_crowded(w) else w.solid_manifolds):
        nearest, impulse = w.manifold_constraints[m], 0.0
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            impulse += w.normal_impulse[c]
            nearest = c if w.constraint_gap[c] < w.constraint_gap[nearest] else nearest
        if impulse > 0.0 and w.constraint_kind[nearest] == RIGID:
            speed = along_normal(w, nearest, manifold_motion(w, m, w.u, w.V_WB))
            opened = max(opened, min(w.constraint_gap[nearest], 2.0 * step * abs(speed)))
    return (opened / (MOST_LIFT * w.contact_tolerance)) ** 1.5


def load_error(w: Workspace, step: float) -> float:
    """What friction or a contact holds shows no error of its own, and yet its loads must be followed."""
    if w.force_count == 0 and not w.is_driven:
        return 0.0
    for k in range(w.freedom_count):
        w.column_rates[k] = w.free_u_dot[k] - w.start_free_u_dot[k]
    change = scaled_max_norm(w, 0, w.freedom_count, w.column_rates)
    peak = max(w.peak_free_acceleration, scaled_max_norm(w, 0, w.freedom_count, w.free_u_dot), TINY)
    return min(
        (change / (LOAD_CHANGE * peak)) ** 3, step * step * change * w.length / (6.0 * w.contact_tolerance)
    )


def power_error(w: Workspace, step: float) -> float:
    """What is driven moves exactly, but its work is summed by the trapezoidal rule."""
    if w.is_shaken or not w.is_driven:
        return 0.0
    slope = (w.free_power - w.start_free_power) / step
    bend = 2.0 * step * step * abs(slope - w.last_power_slope) / (step + w.last_time_step)
    peak, energy = max(w.peak_free_power, abs(w.free_power), TINY), max(w.load_scale * w.length, TINY)
    return min(
        (bend / (POWER_BEND * w.contact_tolerance * peak)) ** 1.5,
        step * bend / (12.0 * w.contact_tolerance * energy),
    )


def memory_error(w: Workspace, step: float) -> float:
    """That of a servo's integral, which the motion does not show while the servo is at its limit."""
    worst = 0.0
    for element in range(w.force_count):
        memory = w.force_memory[element]
        if memory >= 0:
            size = (
                abs(w.integrals[memory])
                + abs(w.force_readings[FORCE_COLUMNS * element])
                + w.load_scale * w.length
            )
            change = 0.5 * step * abs(w.integral_rates[memory] - w.start_integral_rates[memory])
            worst = max(worst, change / (w.contact_tolerance ** (2.0 / 3.0) * size + TINY))
    return worst**1.5


def break_away_error(w: Workspace, m: int, c: int, step: float) -> float:
    """That of not knowing when in the step the friction dropped."""
    drop = (w.constraint_law[3 * c] - w.constraint_law[3 * c + 1]) * w.constraint_load[c]
    error = step * drop * w.manifold_mobility[m] / (BREAK_AWAY_SPEED * w.contact_tolerance)
    return min(error, step / (BREAK_AWAY_TIME * math.sqrt(w.contact_tolerance))) ** 3


def damping_error(w: Workspace, m: int, c: int, step: float) -> float:
    """That of the implicit part of a spring, which damps it; and of a stiff damper, which hides it."""
    span, speed, before = 0.5 * step, w.normal_speed[c], w.constraint_rate[c]
    damping = span * w.constraint_compliance[3 * c + 1] * w.constraint_mobility[c]
    share = min(
        span * step * implicit_stiffness(w, c, span) * w.constraint_mobility[c] / (1.0 + damping), 1.0
    )
    decay = implicit_share(damping) ** 2 * (speed - before) ** 2 / (3.0 * max(abs(speed), abs(before), TINY))
    # A swing shows no error at its ends, and steps that grew there would change its energy.
    phase = step * math.sqrt(stiffness_of(w, c) * w.constraint_mobility[c]) / (1.0 + damping)
    swing = min(phase, 1.0) * abs(speed - before) / 3.0
    lever = w.length if norm(normal_of(w, c)) == 0.0 else 1.0
    if w.manifold_kind[m] == OF_RATE:
        lever = w.length / w.freedom_scale[w.manifold_item[m]]
    return step * (share * abs(speed) + decay + swing) * lever / w.contact_tolerance


def is_disturbed(w: Workspace, m: int) -> bool:
    """Whether a manifold is in a pile, or on a body that an impact shakes."""
    first, second = w.manifold_bodies[2 * m], w.manifold_bodies[2 * m + 1]
    hits = w.cluster_is_hit[w.body_cluster[first]] + w.cluster_is_hit[w.body_cluster[second]]
    return hits > 0 or is_pile(w, island_of(w, m))


def kick_error(w: Workspace, step: float) -> float:
    """After a kick: the errors that the motion does not show, in tolerances."""
    worst = 0.0
    for m in range(w.manifold_count):
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            if w.friction_regime[c] == BROKEN_AWAY and not (w.constraint_slides[c] or is_disturbed(w, m)):
                worst = max(worst, break_away_error(w, m, c, step))
            if is_soft(w, c) and w.normal_impulse[c] != 0.0:
                worst = max(worst, damping_error(w, m, c, step))
    return worst
