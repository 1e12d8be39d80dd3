"""The columns of cables and payloads, whose loads are known only once the accelerations are."""

import math

from ..codes import PAYLOAD
from ..dynamics.force_elements import attachment
from ..kinematics.cable_routes import segment_is_on, wrap_before
from ..kinematics.forward_kinematics import body_twist_at, point_in_world, point_velocity
from ..spatial_algebra import add, angular, cross, dot, linear, norm, subtract, vec_at
from ..workspace import Workspace
from .columns import force_column

TENSION, LENGTH, SLACK, RUNNING_SPEED = range(4)


def centre_speed(w: Workspace, leg: int, end: int) -> float:
    """The speed along a leg of the centre of the waypoint at its end 0 or 1."""
    body = w.leg_body[2 * leg + end]
    centre = point_in_world(w, body, vec_at(w.leg_centre, 2 * leg + end))
    return dot(vec_at(w.leg_direction, leg), point_velocity(w, body, centre))


def write_segment(w: Workspace, segment: int) -> None:
    """Add a segment to its cable's columns: the greatest tension and speed, and the sums of the lengths."""
    row, column, site = w.output_row, force_column(w, w.segment_force[segment]), w.segment_site[segment]
    tension = max(w.site_force[3 * site], 0.0) if site >= 0 else w.segment_tension[segment]
    row[column + TENSION] = max(row[column + TENSION], tension)
    row[column + SLACK] += max(w.segment_gap[segment], 0.0)
    # The cable starts with the speed of what it is fixed to, and passes each pulley at one speed.
    first = w.segment_legs[segment]
    v_WP = point_velocity(w, w.leg_body[2 * first], vec_at(w.leg_point, 2 * first))
    passing = dot(vec_at(w.leg_direction, first), v_WP) - centre_speed(w, first, 0)
    fastest = abs(passing)
    for leg in range(first, w.segment_legs[segment + 1]):
        row[w.leg_column + leg] = tension
        wrap = wrap_before(w, leg)
        row[column + LENGTH] += w.leg_length[leg] + (w.leg_radius[2 * leg] * wrap if wrap < math.inf else 0.0)
        passing += centre_speed(w, leg, 0) - centre_speed(w, leg, 1)
        fastest = max(fastest, abs(passing))
    row[column + RUNNING_SPEED] = max(row[column + RUNNING_SPEED], fastest)


def write_cables(w: Workspace) -> None:
    """Their columns among the forces' must be zero."""
    for segment in range(w.segment_count):
        if segment_is_on(w, segment):
            write_segment(w, segment)
        else:
            for leg in range(w.segment_legs[segment], w.segment_legs[segment + 1]):
                w.output_row[w.leg_column + leg] = 0.0


def write_payloads(w: Workspace) -> None:
    """The size of the force m (g - a) that each puts on its body, and its mass."""
    for element in range(w.force_count):
        if w.force_kind[element] == PAYLOAD and w.force_on[element]:
            body, p_WP = attachment(w, element, 0)
            V_WP, mass = body_twist_at(w, w.V_WB, body, p_WP), w.force_magnitude[element]
            a_WP = add(linear(body_twist_at(w, w.A_WB, body, p_WP)), cross(angular(V_WP), linear(V_WP)))
            column = force_column(w, element)
            w.output_row[column] = mass * norm(subtract(vec_at(w.gravity, 0), a_WP))
            w.output_row[column + 1] = mass
