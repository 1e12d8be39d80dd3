"""The wrench that the mechanism puts on the ground, from its balance of momentum.

Sum F = I A_WB + bias over all bodies, the ground included. Whatever acts between two of them cancels, or is
not in `bias_wrench` at all, as joints and contacts are not. That leaves the rate of momentum less the loads
from outside, such as weight and drag, and the ground must supply it. So no element needs code here, and
redundant bearings make no difference. Rotors are no bodies, so their angular momentum is added.
"""

from ..dynamics.articulated_inertia import momentum
from ..dynamics.flexible_bodies import elastic_spin_momentum
from ..spatial_algebra import (
    ZERO3,
    ZERO6,
    Six,
    add,
    add_scaled,
    add_scaled6,
    angular,
    join,
    linear,
    norm,
    six_at,
    vec_at,
    wrench_from,
)
from ..workspace import Workspace
from .columns import ground_column, write


def ground_wrench(w: Workspace, loaded: float) -> Six:
    """About the model's origin O. `loaded` is as for `find_reactions`."""
    F_O, p_OW = ZERO6, vec_at(w.middle, 0)
    for body in range(w.body_count):
        F_C = add_scaled6(momentum(w, body, six_at(w.A_WB, body)), six_at(w.bias_wrench, body), loaded)
        F_O = add_scaled6(F_O, wrench_from(F_C, add(p_OW, vec_at(w.p_WC, w.body_cluster[body]))), -1.0)
    for part in range(w.part_count):
        F_O = add_scaled6(F_O, join(elastic_spin_momentum(w, part, w.u_dot, 0), ZERO3), -1.0)
    return F_O


def write_ground(w: Workspace) -> None:
    """Write the force, and then the moment about the model's origin: each one's norm and components."""
    F_O, column = ground_wrench(w, 1.0), ground_column(w)
    moment = angular(F_O)
    for k in range(w.freedom_count):
        moment = add_scaled(moment, vec_at(w.rotor_momentum, k), -w.u_dot[k])
    w.output_row[column], w.output_row[column + 4] = norm(linear(F_O)), norm(moment)
    write(w, column + 1, linear(F_O))
    write(w, column + 5, moment)


def mark_ground(w: Workspace, threshold: float) -> None:
    """Mark what changes by more than `threshold`, N, when `A_WB` holds a change of the accelerations."""
    F_O, column = ground_wrench(w, 0.0), ground_column(w)
    arm = w.moment_arm + norm(vec_at(w.middle, 0))
    for i in range(3):
        if abs(linear(F_O)[i]) > threshold:
            w.undetermined[column] = w.undetermined[column + 1 + i] = 1
        if abs(angular(F_O)[i]) > threshold * arm:
            w.undetermined[column + 4] = w.undetermined[column + 5 + i] = 1
