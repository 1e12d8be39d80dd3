"""A row of results for the state last evaluated. channel_columns.py names its columns."""

from ..codes import (
    BODY_COLUMNS,
    DISSIPATED,
    ENERGY_COLUMNS,
    FORCE_COLUMNS,
    FREEDOM_COLUMNS,
    HELD,
    INPUT,
    POINT_COLUMNS,
    STORED,
)
from ..dynamics.forward_dynamics import reflected_inertia, twice_kinetic_energy
from ..dynamics.inverse_dynamics import (
    find_joint_centres,
    find_reactions,
    find_self_stresses,
    holding_effort,
    remove_self_stress,
    write_wrench,
)
from ..kinematics.followers import write_followers
from ..kinematics.forward_kinematics import body_twist_at, place_link, point_in_world
from ..spatial_algebra import (
    Vec,
    add,
    angular,
    cross,
    dot,
    fill,
    linear,
    norm,
    quaternion_of,
    rotation_at,
    scaled6,
    six_at,
    vec_at,
)
from ..workspace import Workspace
from .columns import (
    EFFORT,
    FRICTION,
    FRICTION_LIMIT,
    INERTIA,
    POWER,
    force_column,
    freedom_column,
    write,
)
from .contact_outputs import write_sites
from .indeterminate_channels import mark_undetermined


def write_point_rates(w: Workspace, column: int, body: int, start: Vec) -> None:
    point = point_in_world(w, body, start)
    twist = body_twist_at(w, w.V_WB, body, point)
    spatial = linear(body_twist_at(w, w.A_WB, body, point))
    write(w, column + 3, linear(twist))
    write(w, column + 6, add(spatial, cross(angular(twist), linear(twist))))
    w.output_row[column + 9] = norm(linear(twist))


def write_orientation(w: Workspace, column: int, body: int) -> None:
    """Of a rotation's two quaternions, write the one nearer to the last."""
    row = w.output_row
    a, b, c, d = quaternion_of(rotation_at(w.R_WB, body))
    if a * row[column] + b * row[column + 1] + c * row[column + 2] + d * row[column + 3] < 0.0:
        a, b, c, d = -a, -b, -c, -d
    row[column], row[column + 1], row[column + 2], row[column + 3] = a, b, c, d


def write_points(w: Workspace) -> None:
    """Write the bodies and probes. The true pose takes the place of a stand-in."""
    probes = ENERGY_COLUMNS + BODY_COLUMNS * (w.body_count - 1)
    for body in range(1, w.body_count):
        column = ENERGY_COLUMNS + BODY_COLUMNS * (body - 1)
        write_point_rates(w, column, body, vec_at(w.p_BBcm, body))
        write(w, column + POINT_COLUMNS + 4, angular(six_at(w.V_WB, body)))
        write(w, column + POINT_COLUMNS + 7, angular(six_at(w.A_WB, body)))
    for probe in range(w.probe_count):
        write_point_rates(
            w, probes + POINT_COLUMNS * probe, w.probe_body[probe], vec_at(w.probe_point, probe)
        )
    displaced = False
    for cluster in range(w.cluster_count):
        displaced = displaced or w.is_regularised[cluster] != 0
        if displaced:
            for link in range(w.cluster_links[cluster], w.cluster_tree_end[cluster]):
                place_link(w, link, w.q)
    middle = vec_at(w.middle, 0)
    for body in range(1, w.body_count):
        column = ENERGY_COLUMNS + BODY_COLUMNS * (body - 1)
        write(w, column, add(point_in_world(w, body, vec_at(w.p_BBcm, body)), middle))
        write_orientation(w, column + POINT_COLUMNS, body)
    for probe in range(w.probe_count):
        point = point_in_world(w, w.probe_body[probe], vec_at(w.probe_point, probe))
        write(w, probes + POINT_COLUMNS * probe, add(point, middle))


def write_joints(w: Workspace) -> None:
    row = w.output_row
    for link in range(w.link_count):
        write_wrench(w, link, scaled6(six_at(w.link_wrench, link), w.link_sign[link]))
        for k in range(w.link_freedoms[link], w.link_freedoms[link + 1]):
            column = freedom_column(w, k)
            write(w, column, (w.q[k] + w.freedom_start[k], w.u[k], w.u_dot[k]))
            fill(row, column + EFFORT, column + FREEDOM_COLUMNS, 0.0)
            row[column + FRICTION] = -w.viscosity[k] * w.u[k]
            row[column + FRICTION_LIMIT] = abs(row[column + FRICTION])
            if w.status[k] == HELD:
                row[column + EFFORT] = holding_effort(w, link, k)
                row[column + POWER] = row[column + EFFORT] * w.u[k]
    write_sites(w)


def write_energy(w: Workspace) -> None:
    """Potential energy counts heights from the world's origin."""
    row, potential = w.output_row, w.spring_energy + w.integrals[STORED]
    for body in range(1, w.body_count):
        column = ENERGY_COLUMNS + BODY_COLUMNS * (body - 1)
        potential -= w.mass[body] * dot(vec_at(w.gravity, 0), (row[column], row[column + 1], row[column + 2]))
    kinetic = 0.5 * twice_kinetic_energy(w, w.V_WB, w.u)
    row[0], row[1], row[2], row[3] = kinetic, potential, w.integrals[DISSIPATED], w.integrals[INPUT]
    row[4] = row[0] + row[1] - w.start_energy + row[2] - row[3]


def fill_output_row(w: Workspace, marks: bool) -> bool:
    """With `marks`, also note in `undetermined` what statics leaves open at this pose."""
    find_joint_centres(w)
    if w.site_terms[w.site_count] == 0 and not find_self_stresses(w):
        return False
    find_reactions(w, 1.0)
    remove_self_stress(w)
    if marks:
        mark_undetermined(w)
    write_joints(w)
    write_followers(w)
    forces = force_column(w, 0)
    for i in range(FORCE_COLUMNS * w.force_count):
        w.output_row[forces + i] = w.force_readings[i]
    write_points(w)
    write_energy(w)
    for k in range(w.freedom_count):
        if w.drive_program[k] >= 0:
            w.output_row[freedom_column(w, k) + INERTIA] = reflected_inertia(w, k)
    return True
