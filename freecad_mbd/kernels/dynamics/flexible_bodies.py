"""The inertia and the stiffness of flexible bodies, in floating frames that follow their mean axes.

With elastic coordinates x, a body's kinetic energy is that of a rigid one whose inertia is J(x), plus

    w_WB . C(x) dx/dt + dx/dt' M dx/dt / 2.

Its strain energy is |y|^2 / 2, where y = E x + x' G x / 2. That holds all stiffening and buckling.
"""

from ..array_types import Floats
from ..codes import DISSIPATED
from ..matrices import add_four_rows, add_row
from ..spatial_algebra import (
    ZERO3,
    ZERO6,
    Rotation,
    Six,
    Vec,
    add,
    add_scaled,
    add_scaled6,
    add_to_six,
    angular,
    cross,
    dot,
    dot6,
    fill,
    join,
    rotate,
    rotation_at,
    set_rotation,
    set_vec,
    six_at,
    transposed,
    vec_at,
)
from ..workspace import Workspace


def as_matrix(J: Six) -> Rotation:
    return J[0], J[3], J[4], J[3], J[1], J[5], J[4], J[5], J[2]


def add_mixture(
    w: Workspace, part: int, target: Floats, start: int, rows: Floats, first: int, width: int
) -> None:
    """Add the sum over a part's coordinates of each times its row."""
    k, end, q, freedom = w.part_coordinates[part], w.part_coordinates[part + 1], w.q, w.elastic_freedom
    while k + 4 <= end:
        x = q[freedom[k]], q[freedom[k + 1]], q[freedom[k + 2]], q[freedom[k + 3]]
        add_four_rows(target, start, rows, first, width, x)
        k, first = k + 4, first + 4 * width
    for i in range(end - k):
        add_row(target, start, rows, first + i * width, width, q[freedom[k + i]])


def deform_inertia(w: Workspace, part: int) -> None:
    """Find J(x), its gradient and C(x)."""
    body, first = w.part_body[part], w.part_coordinates[part]
    n, R_WB, J = w.part_coordinates[part + 1] - first, rotation_at(w.R_WB, body), six_at(w.part_inertia, part)
    for i in range(6 * first, 6 * (first + n)):
        w.inertia_gradient[i] = w.inertia_slope[i]
    fill(w.spin_coupling, 3 * first, 3 * (first + n), 0.0)
    add_mixture(w, part, w.inertia_gradient, 6 * first, w.inertia_curvature, 6 * w.part_pairs[part], 6 * n)
    add_mixture(w, part, w.spin_coupling, 3 * first, w.gyroscopic_matrix, 3 * w.part_pairs[part], 3 * n)
    for i in range(first, first + n):
        slopes = add_scaled6(six_at(w.inertia_slope, i), six_at(w.inertia_gradient, i), 1.0)
        J = add_scaled6(J, slopes, w.q[w.elastic_freedom[i]])
        set_vec(w.spin_coupling, i, rotate(R_WB, vec_at(w.spin_coupling, i)))
    set_rotation(w.I_BBcm_B, body, as_matrix(J))


def elastic_spin_momentum(w: Workspace, part: int, rates: Floats, start: int) -> Vec:
    """C dx/dt, where freedom k moves at `rates[start + k]`."""
    total = ZERO3
    for i in range(w.part_coordinates[part], w.part_coordinates[part + 1]):
        rate = rates[start + w.elastic_freedom[i]]
        if rate != 0.0:
            total = add_scaled(total, vec_at(w.spin_coupling, i), rate)
    return total


def find_elastic_momenta(w: Workspace, part: int, spin: Vec, rates: Floats, start: int) -> None:
    """Put M dx/dt + C' spin in `elastic_scratch`."""
    first = w.part_coordinates[part]
    n = w.part_coordinates[part + 1] - first
    for i in range(first, first + n):
        w.elastic_scratch[i] = dot(vec_at(w.spin_coupling, i), spin)
    for k in range(n):
        rate = rates[start + w.elastic_freedom[first + k]]
        if rate != 0.0:
            add_row(w.elastic_scratch, first, w.elastic_mass, w.part_pairs[part] + k * n, n, rate)


def add_elastic_inertia(
    w: Workspace, part: int, rates: Floats, start: int, wrenches: Floats, efforts: Floats
) -> None:
    """For the accelerations in `A_WB` and `rates`, add a part's moment to `wrenches`; set its `efforts`."""
    body = w.part_body[part]
    add_to_six(wrenches, body, join(elastic_spin_momentum(w, part, rates, start), ZERO3), 1.0)
    find_elastic_momenta(w, part, angular(six_at(w.A_WB, body)), rates, start)
    for i in range(w.part_coordinates[part], w.part_coordinates[part + 1]):
        efforts[w.elastic_freedom[i]] = w.elastic_scratch[i]


def twice_vibration_energy(w: Workspace, part: int, spin: Vec, rates: Floats) -> float:
    """What a part's elastic rates add to twice the kinetic energy."""
    find_elastic_momenta(w, part, add(spin, spin), rates, 0)
    total = 0.0
    for i in range(w.part_coordinates[part], w.part_coordinates[part + 1]):
        total += w.elastic_scratch[i] * rates[w.elastic_freedom[i]]
    return total


def apply_spin_loads(w: Workspace, part: int) -> None:
    """The centrifugal and Coriolis loads on the coordinates, and their counterparts on the mean axes."""
    body, first = w.part_body[part], w.part_coordinates[part]
    n, R_WB = w.part_coordinates[part + 1] - first, rotation_at(w.R_WB, body)
    w_WB = angular(six_at(w.V_WB, body))
    a, b, c = spin = rotate(transposed(R_WB), w_WB)
    squares, J_dot = (a * a, b * b, c * c, 2.0 * a * b, 2.0 * a * c, 2.0 * b * c), ZERO6
    for i in range(first, first + n):
        k, row, swirl = w.elastic_freedom[i], w.part_pairs[part] + (i - first) * n, ZERO3
        for j in range(n):
            swirl = add_scaled(swirl, vec_at(w.gyroscopic_matrix, row + j), w.u[w.elastic_freedom[first + j]])
        w.applied[k] += dot6(six_at(w.inertia_gradient, i), squares) + 2.0 * dot(swirl, spin)
        J_dot = add_scaled6(J_dot, six_at(w.inertia_gradient, i), 2.0 * w.u[k])
    moment = add(
        rotate(R_WB, rotate(as_matrix(J_dot), spin)), cross(w_WB, elastic_spin_momentum(w, part, w.u, 0))
    )
    add_to_six(w.bias_wrench, body, join(moment, ZERO3), 1.0)


def apply_strain(w: Workspace, part: int) -> None:
    """The force -(dy/dx)' (y + damping dy/dt)."""
    first, pairs = w.part_coordinates[part], w.part_pairs[part]
    n, y, y_dot = w.part_coordinates[part + 1] - first, w.strain_load, w.elastic_scratch
    for i in range(pairs, pairs + n * n):
        w.strain_slope[i] = w.strain_matrix[i]
    add_mixture(w, part, w.strain_slope, pairs, w.geometric_stiffness, w.part_triples[part], n * n)
    fill(y, first, first + n, 0.0)
    fill(y_dot, first, first + n, 0.0)
    for k in range(n):
        freedom, row = w.elastic_freedom[first + k], pairs + k * n
        add_row(y, first, w.strain_matrix, row, n, 0.5 * w.q[freedom])
        add_row(y, first, w.strain_slope, row, n, 0.5 * w.q[freedom])
        add_row(y_dot, first, w.strain_slope, row, n, w.u[freedom])
    energy, damping = 0.0, w.part_damping[part]
    for j in range(first, first + n):
        energy += 0.5 * y[j] * y[j]
        w.integral_rates[DISSIPATED] += damping * y_dot[j] * y_dot[j]
        y[j] += damping * y_dot[j]
    w.part_energy[part] = energy
    w.spring_energy += energy
    for k in range(n):
        force = 0.0
        for j in range(n):
            force += w.strain_slope[pairs + k * n + j] * y[first + j]
        w.applied[w.elastic_freedom[first + k]] -= force


def probe_shift(w: Workspace, probe: int, coordinates: Floats) -> Vec:
    """In its body's axes: how far a probe has moved with the material, or how fast if these are rates."""
    shift = ZERO3
    for i in range(w.probe_shapes[probe + 1] - w.probe_shapes[probe] if w.part_count > 0 else 0):
        freedom = w.elastic_freedom[w.part_coordinates[w.probe_part[probe]] + i]
        shift = add_scaled(shift, vec_at(w.probe_shift, w.probe_shapes[probe] + i), coordinates[freedom])
    return shift


def probe_place(w: Workspace, probe: int) -> Vec:
    """p_BQ of a probe, which rides on the material."""
    return add(vec_at(w.probe_point, probe), probe_shift(w, probe, w.q))
