"""A row of results for the state last evaluated. channel_columns.py names its columns."""

from ..codes import (
    DISSIPATED,
    FORCE_COLUMNS,
    FREEDOM_COLUMNS,
    HELD,
    INPUT,
    STORED,
)
from ..dynamics.flexible_bodies import probe_place, probe_shift
from ..dynamics.forward_dynamics import twice_kinetic_energy
from ..dynamics.inverse_dynamics import (
    find_joint_centres,
    find_reactions,
    find_self_stresses,
    holding_effort,
    remove_self_stress,
)
from ..kinematics.forward_kinematics import body_twist_at, place_link, point_in_world
from ..spatial_algebra import (
    ZERO3,
    Vec,
    add,
    add_scaled,
    angular,
    cross,
    dot,
    fill,
    linear,
    norm,
    quaternion_of,
    rotate,
    rotation_at,
    scaled6,
    six_at,
    vec_at,
)
from ..workspace import Workspace
from .carried_outputs import write_cables, write_payloads
from .columns import (
    EFFORT,
    ENERGY_ERROR,
    FRICTION,
    FRICTION_LIMIT,
    KINETIC,
    LOST,
    ORIENTATION,
    POINT_ACCELERATION,
    POINT_VELOCITY,
    POTENTIAL,
    POWER,
    SPEED,
    SPIN,
    SPIN_RATE,
    SUPPLIED,
    body_column,
    force_column,
    freedom_column,
    probe_column,
    write,
    write_wrench,
)
from .contact_outputs import write_followers, write_sites
from .drive_inertias import write_drive_inertias
from .ground_load import write_ground
from .indeterminate_channels import mark_undetermined
from .mesh_outputs import add_separating_forces, mark_meshes, write_meshes


def write_point_rates(w: Workspace, column: int, body: int, p_BQ: Vec, v_BQ: Vec, a_BQ: Vec) -> None:
    """Write the velocity and acceleration of a point that moves within its body at v_BQ, in B's axes."""
    p_WQ = point_in_world(w, body, p_BQ)
    V_WQ = body_twist_at(w, w.V_WB, body, p_WQ)
    v_WQ = linear(V_WQ)
    a_WQ = add(linear(body_twist_at(w, w.A_WB, body, p_WQ)), cross(angular(V_WQ), v_WQ))
    if w.part_count > 0:
        R_WB = rotation_at(w.R_WB, body)
        v_WQ = add(v_WQ, rotate(R_WB, v_BQ))
        a_WQ = add_scaled(add(a_WQ, rotate(R_WB, a_BQ)), cross(angular(V_WQ), rotate(R_WB, v_BQ)), 2.0)
    write(w, column + POINT_VELOCITY, v_WQ)
    write(w, column + POINT_ACCELERATION, a_WQ)
    w.output_row[column + SPEED] = norm(v_WQ)


def write_orientation(w: Workspace, column: int, body: int) -> None:
    """Of a rotation's two quaternions, write the one nearer to the last."""
    row = w.output_row
    a, b, c, d = quaternion_of(rotation_at(w.R_WB, body))
    if a * row[column] + b * row[column + 1] + c * row[column + 2] + d * row[column + 3] < 0.0:
        a, b, c, d = -a, -b, -c, -d
    row[column], row[column + 1], row[column + 2], row[column + 3] = a, b, c, d


def write_points(w: Workspace) -> None:
    """Write the bodies and probes. A regularised cluster is first put back in its true pose."""
    for body in range(1, w.body_count):
        column = body_column(body)
        write_point_rates(w, column, body, vec_at(w.p_BBo, body), ZERO3, ZERO3)
        write(w, column + SPIN, angular(six_at(w.V_WB, body)))
        write(w, column + SPIN_RATE, angular(six_at(w.A_WB, body)))
    for probe in range(w.probe_count):
        v_BQ, a_BQ = probe_shift(w, probe, w.u), probe_shift(w, probe, w.u_dot)
        write_point_rates(w, probe_column(w, probe), w.probe_body[probe], probe_place(w, probe), v_BQ, a_BQ)
    displaced = False
    for cluster in range(w.cluster_count):
        displaced = displaced or w.is_regularised[cluster] != 0
        if displaced:
            for link in range(w.cluster_links[cluster], w.cluster_tree_end[cluster]):
                place_link(w, link, w.q)
    middle = vec_at(w.middle, 0)
    for body in range(1, w.body_count):
        column = body_column(body)
        write(w, column, add(point_in_world(w, body, vec_at(w.p_BBo, body)), middle))
        write_orientation(w, column + ORIENTATION, body)
    for probe in range(w.probe_count):
        point = point_in_world(w, w.probe_body[probe], probe_place(w, probe))
        write(w, probe_column(w, probe), add(point, middle))


def write_joints(w: Workspace) -> None:
    """Write each link's wrench, each freedom's motion and effort, and the sites."""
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
    """Write the energy balance. Potential energy counts heights from the model's origin."""
    row, potential = w.output_row, w.spring_energy + w.integrals[STORED]
    for body in range(1, w.body_count):
        centre = add(point_in_world(w, body, vec_at(w.p_BBcm, body)), vec_at(w.middle, 0))
        potential -= w.mass[body] * dot(vec_at(w.gravity, 0), centre)
    kinetic = 0.5 * twice_kinetic_energy(w, w.V_WB, w.u)
    lost, supplied = w.integrals[DISSIPATED], w.integrals[INPUT]
    row[KINETIC], row[POTENTIAL], row[LOST], row[SUPPLIED] = kinetic, potential, lost, supplied
    row[ENERGY_ERROR] = kinetic + potential - w.start_energy + lost - supplied


def fill_output_row(w: Workspace, marks: bool) -> bool:
    """Fill `output_row`. With `marks`, also note in `undetermined` what is statically indeterminate."""
    find_joint_centres(w)
    if w.site_terms[w.site_count] == 0 and not find_self_stresses(w):
        return False
    find_reactions(w, 1.0)
    remove_self_stress(w)
    write_output_row(w, marks)
    return True


def write_output_row(w: Workspace, marks: bool) -> None:
    """The same, once the joints' wrenches are known."""
    if marks:
        mark_undetermined(w)
        mark_meshes(w)
    write_ground(w)
    add_separating_forces(w)
    write_joints(w)
    write_meshes(w)
    write_followers(w)
    forces = force_column(w, 0)
    for i in range(FORCE_COLUMNS * w.force_count):
        w.output_row[forces + i] = w.force_readings[i]
    write_cables(w)
    write_payloads(w)
    write_points(w)
    write_energy(w)
    if w.is_driven:
        write_drive_inertias(w)
