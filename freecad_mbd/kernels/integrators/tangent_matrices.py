"""The mass, damping and stiffness matrices M, C and K of the independent freedoms, in closed form.

They hold what can be stiff: springs, dampers, laws, compliant contacts and flexible bodies. Each acts on a
*motion*, which is a twist or a rate, and so couples only the few freedoms that take part in that.
"""

from ..array_types import Floats
from ..codes import AXIS, BUSHING, COUPLE, DRAG, FREE, LINE, NORMAL, POINT_FORCE, TANGENTIAL
from ..collision.contact_points import pair_normal
from ..contact.slip_direction import floored_speed, slides_in_plane
from ..contact.unilateral import compliant_force, contact_force, is_compliant, site_gap, spring_force
from ..dynamics.articulated_inertia import basis_offset
from ..dynamics.force_elements import attachment
from ..dynamics.force_slopes import bushing_direction, slopes_of
from ..float_limits import TINY
from ..kinematics.forward_kinematics import from_origin
from ..skyline import entry_of
from ..spatial_algebra import (
    ZERO3,
    ZERO6,
    Six,
    Vec,
    add,
    add_to_six,
    angular,
    axis_vector,
    cross,
    dot,
    dot6,
    fill,
    join,
    linear,
    norm,
    rotate,
    rotation_at,
    scaled,
    set_six,
    six_at,
    subtract,
    twist_at,
    unit,
    vec_at,
)
from ..workspace import Workspace

NUDGE = 1e-7  # as a fraction of the mechanism's size: the travel over which a law's slope is taken
UNIT_RATE = (1.0, 0.0, 0.0, 0.0, 0.0, 0.0)  # stands for a motion that is one freedom's rate


def is_independent(w: Workspace, freedom: int) -> bool:
    return w.solved_in[freedom] < 0 and w.status[freedom] == FREE


def number_rows(w: Workspace) -> None:
    """Give each independent freedom a row, which reaches back to the first tree coupled to its own."""
    count, w.skyline_work = 0, 0.0
    for place in range(w.cluster_count):
        cluster = w.ordered_cluster[place]
        w.cluster_row[cluster] = count
        for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
            w.freedom_row[k] = count if is_independent(w, k) else -1
            if is_independent(w, k):
                width = count + 1 - w.cluster_row[w.cluster_reach[cluster]]
                w.row_ends[count + 1], w.row_owner[count] = w.row_ends[count] + width, k
                w.skyline_work += width * width
                count += 1
    w.skyline_rows = count


def add_to_motion(w: Workspace, row: int, twist: Six, factor: float) -> None:
    place = w.motion_place[row]
    if not (place < w.motion_size and w.motion_row[place] == row):
        place = w.motion_place[row] = w.motion_size
        w.motion_row[place], w.motion_size = row, place + 1
        set_six(w.motion_slope, place, ZERO6)
    add_to_six(w.motion_slope, place, twist, factor)


def add_freedom(w: Workspace, cluster: int, k: int, twist: Six, sign: float) -> None:
    """Let a unit rate of a freedom add this to the motion. A dependent one passes it on through `basis`."""
    if w.freedom_row[k] >= 0:
        add_to_motion(w, w.freedom_row[k], twist, sign)
    for i in range(w.independent_count[cluster] if w.solved_in[k] >= 0 else 0):
        row = w.freedom_row[w.independent[w.cluster_freedoms[cluster] + i]]
        if row >= 0:
            add_to_motion(w, row, twist, sign * w.basis[basis_offset(w, cluster, i) + k])


def add_body(w: Workspace, body: int, p_WQ: Vec, sign: float) -> None:
    """Add a body's twist at a point to the motion."""
    while body != 0:
        cluster = w.body_cluster[body]
        link = w.cluster_links[cluster] + body - w.link_to[w.cluster_links[cluster]]
        for k in range(w.link_freedoms[link], w.link_freedoms[link + 1]):
            add_freedom(
                w, cluster, k, twist_at(six_at(w.freedom_twist, k), from_origin(w, cluster, p_WQ)), sign
            )
        body = w.link_from[link]


def start_motion(w: Workspace, body: int, p_WQ: Vec, other: int, p_WP: Vec) -> None:
    """The twist of a body at Q, less that of another at P."""
    w.motion_size = 0
    add_body(w, body, p_WQ, 1.0)
    add_body(w, other, p_WP, -1.0)


def start_rate(w: Workspace, cluster: int, k: int) -> None:
    w.motion_size = 0
    add_freedom(w, cluster, k, UNIT_RATE, 1.0)


def add_square(w: Workspace, matrix: Floats, direction: Six, factor: float) -> None:
    """Add factor d d', where d is how the motion goes in a direction with each row."""
    for one in range(w.motion_size if factor != 0.0 else 0):
        w.motion_share[one] = dot6(six_at(w.motion_slope, one), direction)
        row, own = w.motion_row[one], factor * w.motion_share[one]
        for other in range(one + 1 if own != 0.0 else 0):
            column = w.motion_row[other]
            matrix[entry_of(w.row_ends, row, column)] += own * w.motion_share[other]


def add_spring(w: Workspace, direction: Six, stiffness: float, damping: float) -> None:
    add_square(w, w.tangent_stiffness, direction, stiffness)
    add_square(w, w.tangent_damping, direction, damping)


def add_body_inertia(w: Workspace, body: int) -> None:
    p_WBcm = add(vec_at(w.p_CBcm, body), vec_at(w.p_WC, w.body_cluster[body]))
    start_motion(w, body, p_WBcm, 0, ZERO3)
    for one in range(w.motion_size):
        twist, row = six_at(w.motion_slope, one), w.motion_row[one]
        momentum = join(
            rotate(rotation_at(w.I_BBcm_W, body), angular(twist)), scaled(linear(twist), w.mass[body])
        )
        for other in range(one + 1):
            column = w.motion_row[other]
            entry = entry_of(w.row_ends, row, column)
            w.tangent_mass[entry] += dot6(momentum, six_at(w.motion_slope, other))


def add_element(w: Workspace, element: int) -> None:
    kind, first = w.force_kind[element], w.force_bodies[2 * element]
    if kind == AXIS:
        stiffness, damping = slopes_of(w, element, NUDGE * w.freedom_scale[first])
        start_rate(w, w.freedom_cluster[first], first)
        add_spring(w, UNIT_RATE, stiffness, damping)
        return
    (A, p_WP), (B, p_WQ) = attachment(w, element, 0), attachment(w, element, 1)
    if kind == BUSHING:
        start_motion(w, B, p_WQ, A, p_WQ)
        for i in range(6):
            axis, stiffness, damping = bushing_direction(w, element, i)
            add_spring(w, join(axis, ZERO3) if i >= 3 else join(ZERO3, axis), stiffness, damping)
    elif kind == DRAG:
        start_motion(w, A, p_WP, 0, ZERO3)
        for i in range(3):
            add_spring(w, join(ZERO3, axis_vector(i)), 0.0, w.force_damping[element])
    elif kind in (LINE, POINT_FORCE, COUPLE):
        stiffness, damping = slopes_of(w, element, NUDGE * w.length)
        axis = unit(subtract(p_WQ, p_WP)) if kind == LINE else vec_at(w.force_direction, element)
        axis = rotate(rotation_at(w.R_WB, A), axis) if w.force_follows[element] else axis
        start_motion(w, A, p_WP, B if kind == LINE else 0, p_WQ)
        add_spring(w, join(axis, ZERO3) if kind == COUPLE else join(ZERO3, axis), stiffness, damping)


def add_compliant_contact(w: Workspace, site: int) -> None:
    pair, depth = w.site_pair[site], max(-site_gap(w, site), TINY)
    p_WQ = vec_at(w.pair_point, pair)
    start_motion(w, w.pair_bodies[2 * pair], p_WQ, w.pair_bodies[2 * pair + 1], p_WQ)
    stiffness = w.site_compliance[3 * site + 2] * spring_force(w, site) / depth
    add_spring(w, join(ZERO3, pair_normal(w, pair)), stiffness, w.site_compliance[3 * site + 1])


def add_sliding_contact(w: Workspace, site: int) -> None:
    """Friction turns with the slip, so across that it acts as a damper."""
    pair, friction = w.site_pair[site], contact_force(w, site, vec_at(w.site_force, site))
    p_WQ, side = vec_at(w.pair_point, pair), unit(cross(pair_normal(w, pair), friction))
    start_motion(w, w.pair_bodies[2 * pair], p_WQ, w.pair_bodies[2 * pair + 1], p_WQ)
    add_spring(w, join(ZERO3, side), 0.0, norm(friction) / floored_speed(w, site))


def add_flexible_body(w: Workspace, part: int) -> None:
    """With x = B z for the rows z: K = (B' dy/dx) (B' dy/dx)', and M is B' M B and the spin's coupling."""
    body, first, pairs = w.part_body[part], w.part_coordinates[part], w.part_pairs[part]
    n, cluster = w.part_coordinates[part + 1] - first, w.body_cluster[body]
    start_motion(w, body, ZERO3, 0, ZERO3)
    for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
        add_freedom(w, cluster, k, ZERO6, 0.0)
    size, rows = w.motion_size, w.part_rows  # for each row: its x, y and momenta
    fill(rows, 0, 3 * n * size, 0.0)
    for i in range(w.independent_count[cluster]):
        row = w.freedom_row[w.independent[w.cluster_freedoms[cluster] + i]]
        start = 3 * n * w.motion_place[max(row, 0)]
        for k in range(n if row >= 0 else 0):
            x = rows[start + k] = w.basis[basis_offset(w, cluster, i) + w.elastic_freedom[first + k]]
            for j in range(n if x != 0.0 else 0):
                rows[start + n + j] += x * w.strain_slope[pairs + k * n + j]
                rows[start + 2 * n + j] += x * w.elastic_mass[pairs + k * n + j]
    for one in range(size):
        a, spin, coupled = 3 * n * one, angular(six_at(w.motion_slope, one)), ZERO3
        for k in range(n):
            rows[a + 2 * n + k] += dot(vec_at(w.spin_coupling, first + k), spin)
            coupled = add(coupled, scaled(vec_at(w.spin_coupling, first + k), rows[a + k]))
        for other in range(one + 1):
            b, stiffness, mass = 3 * n * other, 0.0, dot(coupled, angular(six_at(w.motion_slope, other)))
            for k in range(n):
                stiffness += rows[a + n + k] * rows[b + n + k]
                mass += rows[a + 2 * n + k] * rows[b + k]
            row, column = w.motion_row[one], w.motion_row[other]
            entry = entry_of(w.row_ends, row, column)
            w.tangent_mass[entry] += mass
            w.tangent_stiffness[entry] += stiffness
            w.tangent_damping[entry] += w.part_damping[part] * stiffness


def find_tangent_matrices(w: Workspace) -> None:
    """At the state last evaluated."""
    for i in range(w.row_ends[w.skyline_rows]):
        w.tangent_mass[i] = w.tangent_damping[i] = w.tangent_stiffness[i] = 0.0
    for body in range(1, w.body_count):
        if w.mass[body] + w.I_BBcm_B[9 * body] + w.I_BBcm_B[9 * body + 4] > 0.0:
            add_body_inertia(w, body)
    for k in range(w.freedom_count):
        if w.rotor_inertia[k] + w.viscosity[k] > 0.0:
            start_rate(w, w.freedom_cluster[k], k)
            add_square(w, w.tangent_mass, UNIT_RATE, w.rotor_inertia[k])
            add_square(w, w.tangent_damping, UNIT_RATE, w.viscosity[k])
    for element in range(w.force_count):
        if w.force_on[element]:
            add_element(w, element)
    for i in range(w.active_count):
        site = w.active[i]
        if w.site_kind[site] == NORMAL and is_compliant(w, site) and compliant_force(w, site) > 0.0:
            add_compliant_contact(w, site)
        elif w.site_kind[site] == TANGENTIAL and slides_in_plane(w, site):
            add_sliding_contact(w, site)
    for part in range(w.part_count):
        add_flexible_body(w, part)
