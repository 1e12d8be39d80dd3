"""The routes of cables: tangent points, lengths, and the wrenches of a unit tension.

A leg runs from the point P = c + r n of a circle on body A to the point Q of one on B; an anchor or an eye
has r = 0. With D = Q - P, the radial directions n obey g = n . D = 0 at both ends. If they have turned by the
angles theta in their bodies since time zero, the leg has taken up the length

    L = |D| + r_A theta_A - r_B theta_B.

Where D lies in both circles' planes, L is stationary in the angles, and the pull is along D. With a fleet
angle, L - mu_A g_A - mu_B g_B is stationary, for multipliers mu of the order of that angle squared. Its
derivatives at fixed angles and multipliers are those of L, so the tension does exactly the work T dL.
"""

import math

from ..array_types import Floats
from ..codes import LEAVES_PULLEY, RUNS_OUT
from ..faults import fail
from ..float_limits import TINY
from ..spatial_algebra import (
    ZERO3,
    Vec,
    across,
    add,
    add_scaled,
    add_to_six,
    angular,
    cross,
    dot,
    dot6,
    join,
    norm,
    rotate,
    rotation_at,
    scaled,
    set_six,
    set_vec,
    six_at,
    subtract,
    unit,
    vec_at,
    wrench_from,
)
from ..workspace import Workspace
from .forward_kinematics import from_origin, point_in_world, point_velocity

MAX_ITERATIONS, CONVERGED = 40, 1e-15  # for the tangent points, which take turns; rad
SHORTEST_LEG = 1e-4  # as a fraction of the mechanism's size; near zero its direction is undefined
TANGENCY = 1e-8  # the largest n . D / |D| of a true tangent
WRAP_ROUND_OFF = 1e-6  # rad: a cable that just touches a pulley has not left it


def radial_to_tangent(axis: Vec, radius: float, p_CQ: Vec, sense: float) -> Vec:
    """n of a circle's tangent through Q: one that leaves for Q with `sense` -1, or comes from it with +1."""
    if radius == 0.0:
        return ZERO3
    in_plane = across(p_CQ, axis)
    cosine, towards = min(radius / max(norm(in_plane), TINY), 1.0), unit(in_plane)
    return add_scaled(scaled(towards, cosine), cross(axis, towards), sense * math.sqrt(1.0 - cosine * cosine))


def common_tangent(p_AB: Vec, axis_A: Vec, r_A: float, axis_B: Vec, r_B: float) -> tuple[Vec, Vec]:
    """n_A and n_B, for the circles' centres p_AB apart."""
    n_A = n_B = ZERO3
    for _ in range(MAX_ITERATIONS):
        before = n_B
        n_A = radial_to_tangent(axis_A, r_A, add_scaled(p_AB, n_B, r_B), -1.0)
        n_B = radial_to_tangent(axis_B, r_B, subtract(scaled(n_A, r_A), p_AB), 1.0)
        if r_A == 0.0 or norm(subtract(n_B, before)) <= CONVERGED:
            break
    return n_A, n_B


def follow_angle(w: Workspace, end: int, axis: Vec, n: Vec, accepted: bool) -> float:
    """Find theta. Its whole turns follow from the wheel's spin, and from the last accepted state."""
    mark = rotate(rotation_at(w.R_WB, w.leg_body[end]), vec_at(w.leg_mark, end))
    spin = w.leg_gearing[end] * w.q[w.leg_freedom[end]]
    angle = math.atan2(dot(cross(mark, n), axis), dot(mark, n))
    turns = (w.leg_lead[end] - spin - angle) / (2.0 * math.pi)
    if abs(turns) < math.inf:
        angle += 2.0 * math.pi * math.floor(turns + 0.5)
    w.leg_angle[end] = angle
    if accepted:
        w.leg_lead[end] = angle + spin
    return angle


def radial_rates(n: Vec, t: Vec, w_WB: Vec, rate: float) -> tuple[Vec, Vec, Vec]:
    """dn/dt; and what the angle's rate adds to its second derivative, and that derivative."""
    added = add_scaled(scaled(cross(w_WB, t), 2.0 * rate), n, -rate * rate)
    return add_scaled(cross(w_WB, n), t, rate), added, add(cross(w_WB, cross(w_WB, n)), added)


def set_unit_wrench(w: Workspace, end: int, p_WQ: Vec, moment: Vec, force: Vec) -> None:
    set_vec(w.leg_point, end, p_WQ)
    p_CQ = from_origin(w, w.body_cluster[w.leg_body[end]], p_WQ)
    set_six(w.leg_wrench, end, wrench_from(join(moment, force), p_CQ))


def place_leg(w: Workspace, segment: int, leg: int, accepted: bool, is_taut: bool) -> bool:
    """Take a leg's L and its bias from its segment's gap. False if there is no tangent.

    The two points of a slack leg may pass each other.
    """
    first, second = 2 * leg, 2 * leg + 1
    A, B, r_A, r_B = w.leg_body[first], w.leg_body[second], w.leg_radius[first], w.leg_radius[second]
    c_A = point_in_world(w, A, vec_at(w.leg_centre, first))
    c_B = point_in_world(w, B, vec_at(w.leg_centre, second))
    axis_A = rotate(rotation_at(w.R_WB, A), vec_at(w.leg_axis, first))
    axis_B = rotate(rotation_at(w.R_WB, B), vec_at(w.leg_axis, second))
    n_A, n_B = common_tangent(subtract(c_B, c_A), axis_A, r_A, axis_B, r_B)
    t_A, t_B = cross(axis_A, n_A), cross(axis_B, n_B)
    P, Q = add_scaled(c_A, n_A, r_A), add_scaled(c_B, n_B, r_B)
    D = subtract(Q, P)
    length = max(norm(D), TINY)
    e = scaled(D, 1.0 / length)
    have_met = length < SHORTEST_LEG * w.length or (not accepted and dot(e, vec_at(w.leg_heading, leg)) < 0.0)
    if (have_met and (is_taut or r_A + r_B > 0.0)) or not abs(dot(n_A, e)) + abs(dot(n_B, e)) < TANGENCY:
        return False
    set_vec(w.leg_direction, leg, e)
    if accepted:
        set_vec(w.leg_heading, leg, e)
    w.leg_length[leg] = length
    wound = r_A * follow_angle(w, first, axis_A, n_A, accepted)
    w.segment_gap[segment] -= length + wound - r_B * follow_angle(w, second, axis_B, n_B, accepted)

    # dg/dt = 0 is M dtheta/dt = b, and the multipliers solve M' mu = dL/dtheta.
    m_AA, m_BB = dot(t_A, D) if r_A > 0.0 else 1.0, dot(t_B, D) if r_B > 0.0 else 1.0
    m_AB, m_BA = r_B * dot(n_A, t_B), -r_A * dot(n_B, t_A)
    determinant = m_AA * m_BB - m_AB * m_BA
    if not determinant > 0.0:
        return False
    k_A, k_B = r_A * (1.0 - dot(t_A, e)), -r_B * (1.0 - dot(t_B, e))
    mu_A, mu_B = (m_BB * k_A - m_BA * k_B) / determinant, (m_AA * k_B - m_AB * k_A) / determinant
    pull = add_scaled(add_scaled(e, n_A, -mu_A), n_B, -mu_B)
    set_unit_wrench(w, first, P, scaled(cross(n_A, D), mu_A), pull)
    set_unit_wrench(w, second, Q, scaled(cross(n_B, D), mu_B), scaled(pull, -1.0))

    w_WA, w_WB = angular(six_at(w.V_WB, A)), angular(six_at(w.V_WB, B))
    v_P, v_Q = point_velocity(w, A, P), point_velocity(w, B, Q)
    v_PQ = subtract(v_Q, v_P)
    b_A = -dot(cross(w_WA, n_A), D) - dot(n_A, v_PQ)
    b_B = -dot(cross(w_WB, n_B), D) - dot(n_B, v_PQ)
    rate_A, rate_B = (m_BB * b_A - m_AB * b_B) / determinant, (m_AA * b_B - m_BA * b_A) / determinant
    n_A_dot, added_A, n_A_ddot = radial_rates(n_A, t_A, w_WA, rate_A)
    n_B_dot, added_B, n_B_ddot = radial_rates(n_B, t_B, w_WB, rate_B)
    D_dot = add_scaled(add_scaled(v_PQ, t_B, r_B * rate_B), t_A, -r_A * rate_A)
    D_ddot = subtract(add_scaled(cross(w_WB, v_Q), added_B, r_B), add_scaled(cross(w_WA, v_P), added_A, r_A))
    swing = across(D_dot, e)
    w.segment_bias[segment] -= (
        dot(pull, D_ddot)
        + dot(swing, swing) / length
        - mu_A * (dot(n_A_ddot, D) + 2.0 * dot(n_A_dot, D_dot))
        - mu_B * (dot(n_B_ddot, D) + 2.0 * dot(n_B_dot, D_dot))
    )
    return True


def wrap_before(w: Workspace, leg: int) -> float:
    """The angle by which the cable lies on the pulley that a leg leaves; infinite if that is no pulley."""
    if w.leg_wrap[leg] == math.inf:
        return math.inf
    return w.leg_wrap[leg] + w.leg_angle[2 * leg] - w.leg_angle[2 * leg - 1]


def segment_is_on(w: Workspace, segment: int) -> bool:
    return w.force_on[w.segment_force[segment]] != 0


def is_slack(w: Workspace, segment: int) -> bool:
    return w.segment_site[segment] >= 0 and w.site_mode[w.segment_site[segment]] != 0.0


def share_slack(w: Workspace, accepted: bool) -> None:
    """Let a cable slip over the idlers that have slack on both sides, so that those sides tighten at once."""
    first = 0
    for end in range(1, w.segment_count + 1):
        if end < w.segment_count and w.segment_slips[end] and is_slack(w, end - 1) and is_slack(w, end):
            continue
        if end - first > 1:
            slack = shares = 0.0
            for segment in range(first, end):
                slack += w.segment_gap[segment]
                shares += w.segment_share[segment]
            for segment in range(first, end):
                gap = slack * w.segment_share[segment] / shares
                if accepted:
                    w.segment_rest[segment] += gap - w.segment_gap[segment]
                w.segment_gap[segment] = gap
        first = end


def place_cables(w: Workspace, accepted: bool) -> bool:
    """Find the routes. At a fault, `fault_index` is the leg. A slack cable may hang beside its pulleys."""
    for segment in range(w.segment_count):
        w.segment_gap[segment], w.segment_bias[segment] = w.segment_rest[segment], 0.0
        site = w.segment_site[segment]
        is_taut = w.site_mode[site] == 0.0 if site >= 0 else w.segment_tension[segment] > 0.0
        for leg in range(w.segment_legs[segment], w.segment_legs[segment + 1]):
            is_placed = place_leg(w, segment, leg, accepted, is_taut)
            has_left = is_taut and (accepted or site >= 0) and wrap_before(w, leg) < -WRAP_ROUND_OFF
            if segment_is_on(w, segment) and (has_left or not is_placed):
                w.fault_index = leg
                return fail(w, LEAVES_PULLEY if is_placed else RUNS_OUT)
    share_slack(w, accepted)
    return True


def centre_speed(w: Workspace, leg: int, end: int) -> float:
    """The speed along a leg of the centre of the waypoint at its end 0 or 1."""
    body = w.leg_body[2 * leg + end]
    centre = point_in_world(w, body, vec_at(w.leg_centre, 2 * leg + end))
    return dot(vec_at(w.leg_direction, leg), point_velocity(w, body, centre))


def measure_cable(w: Workspace, element: int) -> Vec:
    """The length of its route, its slack, and the greatest speed at which it runs past a waypoint."""
    length = slack = fastest = 0.0
    for segment in range(w.segment_count):
        if w.segment_force[segment] != element:
            continue
        slack += max(w.segment_gap[segment], 0.0)
        # A segment starts with the speed of what it is fixed to, and passes each pulley at one speed.
        first = w.segment_legs[segment]
        v_WP = point_velocity(w, w.leg_body[2 * first], vec_at(w.leg_point, 2 * first))
        passing = dot(vec_at(w.leg_direction, first), v_WP) - centre_speed(w, first, 0)
        fastest = max(fastest, abs(passing))
        for leg in range(first, w.segment_legs[segment + 1]):
            wrap = wrap_before(w, leg)
            length += w.leg_length[leg] + (w.leg_radius[2 * leg] * wrap if wrap < math.inf else 0.0)
            passing += centre_speed(w, leg, 0) - centre_speed(w, leg, 1)
            fastest = max(fastest, abs(passing))
    return length, slack, fastest


def slackening(w: Workspace, segment: int, twists: Floats) -> float:
    """The rate of a segment's gap; or from `A_WB`, its acceleration without the bias."""
    rate = 0.0
    for end in range(2 * w.segment_legs[segment], 2 * w.segment_legs[segment + 1]):
        rate += dot6(six_at(w.leg_wrench, end), six_at(twists, w.leg_body[end]))
    return rate


def add_tension(w: Workspace, segment: int, wrenches: Floats, tension: float) -> None:
    """Add what a segment's tension does to each body."""
    for end in range(2 * w.segment_legs[segment], 2 * w.segment_legs[segment + 1]):
        add_to_six(wrenches, w.leg_body[end], six_at(w.leg_wrench, end), tension)
