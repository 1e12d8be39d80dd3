"""The columns of cables and payloads, whose loads are known only once the accelerations are."""

from ..codes import PAYLOAD, SEGMENT
from ..contact.complementarity import sweep_holding_rows
from ..dynamics.force_elements import attachment
from ..kinematics.cable_routes import measure_cable, slackening
from ..kinematics.forward_kinematics import body_twist_at
from ..spatial_algebra import add, angular, cross, linear, norm, subtract, vec_at
from ..workspace import Workspace
from .columns import force_column, write

LENGTH, SLACK = 1, 2  # among a cable's columns


def write_cables(w: Workspace) -> None:
    """Write the tension of each leg and each cable's own columns, which must be zero."""
    row = w.output_row
    for segment in range(w.segment_count):
        element, site = w.segment_force[segment], w.segment_site[segment]
        column = force_column(w, element)
        tension = max(w.site_force[3 * site], 0.0) if site >= 0 else w.segment_tension[segment]
        row[column] = max(row[column], tension)
        for leg in range(w.segment_legs[segment], w.segment_legs[segment + 1]):
            row[w.leg_column + leg] = tension
        if w.force_on[element] and row[column + LENGTH] == 0.0:
            write(w, column + LENGTH, measure_cable(w, element))


def inertia_on_cables(w: Workspace) -> float:
    """What taut cables add to the last `reflected_inertia`: s' W^-1 s, for their rates of slackening s."""
    for i in range(w.active_count):
        site = w.active[i]
        w.at_bound[site] = 0 if w.site_kind[site] == SEGMENT else 1
        w.accel_change[3 * site] = 0.0 if w.at_bound[site] else slackening(w, w.site_segment[site], w.A_WB)
    sweep_holding_rows(w)
    n, inertia, rates = w.row_count, 0.0, w.accel_change
    for row in range(n):
        for j in range(n):
            if w.row_swept[row] and w.row_swept[j]:
                inertia += rates[w.row_entry[row]] * w.swept_delassus[row * n + j] * rates[w.row_entry[j]]
    return inertia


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
