"""Solving a kick: all islands, then the joints' loads and the regimes of friction, until those stand."""

from ..array_types import Floats
from ..codes import NO_FRICTION_SOLUTION
from ..contact.delassus import load_term
from ..contact.site_laws import add_load_term
from ..dynamics.inverse_dynamics import find_reactions, remove_self_stress
from ..faults import fail
from ..float_limits import HUGE, TINY
from ..spatial_algebra import ZERO6, Six, angular, fill, linear, norm, scaled6, set_six, six_at, vec_at
from ..workspace import Workspace
from ..workspace.stepping_fields import NEEDS_ROOM
from .constraint_laws import revise_regime
from .island_solver import solve_island
from .islands import find_islands, is_in_use, may_be_coarse
from .manifold_list import OF_SITE, RUBBING, SEPARATING, along_surface, apply_at_manifold, twist_from
from .quasi_velocities import add_quasi_change

# In contact tolerances: the residual speed that a kick aims at, 1/s, and the most travel that it may cause.
FINE_SPEED, COARSE_TRAVEL = 1e-3, 0.02
SHAKEN_TRAVEL = 0.4  # the last, while impacts shake a crowd
UNCONVERGED = 25.0  # times that travel
NOISE = 10.0  # in residuals: a lower speed is rest
MOST_ROUNDS, MOST_REVISIONS = 100, 4
LOAD_PRECISION = 1e-9
# The limits of Aitken's factor on a change of the joints' loads, and its value while they run away.
LEAST_RELAXATION, MOST_RELAXATION, RUNAWAY_RELAXATION = 0.02, 50.0, 2.0
RUNAWAY_IMPULSE = 1e6  # times what would stop the whole mechanism
JAMMING_LOAD = 1e9  # times the first round's: friction that asks for more has locked against a drive


def fine_speed(w: Workspace) -> float:
    return FINE_SPEED * w.contact_tolerance


def coarse_speed(w: Workspace, span: float) -> float:
    """The most that a kick may be wrong by. Over more than half a step, its error stands for a force."""
    step, travel = min(w.step, w.max_step), COARSE_TRAVEL
    if may_be_coarse(w):
        travel = SHAKEN_TRAVEL * max(2.0 * span / step, 1.0)
    return max(travel * w.contact_tolerance / step, NOISE * fine_speed(w))


def is_at_rest(w: Workspace, twist: Six) -> bool:
    return norm(linear(twist)) + w.length * norm(angular(twist)) <= NOISE * fine_speed(w)


def noise_at(w: Workspace, m: int, residuals: Floats) -> float:
    """The speed at a manifold that cannot be told from rest, for its nodes' residuals."""
    residual = fine_speed(w)
    for block in range(w.manifold_blocks[m], w.manifold_blocks[m + 1]):
        residual = max(residual, residuals[w.block_node[block]])
    return NOISE * residual


def apply_impulses(w: Workspace, span: float, loaded: float) -> None:
    """Leave the kick's mean accelerations and forces as an evaluation would. `loaded` is 0 for an impact."""
    for k in range(w.freedom_count):
        w.u_dot[k], w.effort[k] = loaded * w.free_u_dot[k], loaded * w.applied[k]
    for i in range(6 * w.body_count):
        w.A_WB[i], w.contact_wrench[i] = loaded * w.free_acceleration[i], 0.0
    add_quasi_change(w, 1.0 / span, w.u_dot, w.A_WB)
    for m in range(w.manifold_count):
        if is_in_use(w, m):
            apply_at_manifold(w, m, scaled6(six_at(w.manifold_wrench, m), 1.0 / span))


def joint_constraint(w: Workspace, m: int) -> int:
    """A manifold's constraint if its load comes from a joint's wrench, else -1."""
    c = w.manifold_constraints[m]
    is_loaded = w.constraint_kind[c] == RUBBING or w.constraint_kind[c] == SEPARATING
    return c if w.manifold_kind[m] == OF_SITE and is_loaded else -1


def joint_load(w: Workspace, m: int, span: float, loaded: float) -> float:
    """The normal load on a joint's site, from the reactions."""
    site = w.manifold_item[m]
    link, load = w.site_link[site], loaded * w.site_preload[site]
    for term in range(w.site_terms[site], w.site_terms[site + 1]):
        vector = load_term(w, term, link, six_at(w.link_wrench, link), w.manifold_wrench[6 * m + 3] / span)
        load = add_load_term(w, site, term, vector, load)
    return load


def find_load_changes(w: Workspace, span: float, loaded: float) -> tuple[bool, float]:
    """Find by how much each joint's load differs from the assumed one.

    Returns whether any does, and the factor on Aitken's relaxation that the last two changes call for.
    """
    if w.site_terms[w.site_count] > 0:
        apply_impulses(w, span, loaded)
        find_reactions(w, loaded)
        remove_self_stress(w)
    differs, along, square = False, 0.0, TINY
    for m in range(w.solid_manifolds, w.manifold_count):
        c = joint_constraint(w, m)
        if c >= 0:
            last, change = w.load_change[c], span * joint_load(w, m, span, loaded) - w.normal_impulse[c]
            w.load_change[c], mobility = change, w.manifold_mobility[m]
            allowed = max(LOAD_PRECISION * w.normal_impulse[c], fine_speed(w) / mobility)
            differs = differs or abs(change) > allowed
            along, square = (
                along + mobility * last * (last - change),
                square + mobility * (last - change) ** 2,
            )
    return differs, along / square


def change_loads(w: Workspace, relaxation: float) -> int:
    """Apply those changes. Returns the manifold with the largest load."""
    most, largest = -1, -1.0
    for m in range(w.solid_manifolds, w.manifold_count):
        c = joint_constraint(w, m)
        if c >= 0:
            w.normal_impulse[c] = max(w.normal_impulse[c] + relaxation * w.load_change[c], 0.0)
            if w.constraint_kind[c] == SEPARATING:
                w.normal_multiplier[c] = w.normal_impulse[c]
            if w.normal_impulse[c] > largest:
                most, largest = m, w.normal_impulse[c]
    return most


def revise_regimes(w: Workspace) -> bool:
    changed = False
    for m in range(w.manifold_count):
        noise = noise_at(w, m, w.node_residual)
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            if w.friction_bound[c] > 0.0 and norm(vec_at(w.slip, c)) > noise:
                changed = (
                    revise_regime(w, c, along_surface(w, c, six_at(w.manifold_twist, m)), noise) or changed
                )
    return changed


def solve_islands(w: Workspace, coarse: float) -> bool:
    """True if all have converged."""
    converged = True
    for island in range(w.island_count + 1):
        residual = solve_island(w, island, fine_speed(w), coarse)
        converged = converged and residual <= UNCONVERGED * coarse
        for i in range(w.island_nodes[island], w.island_nodes[island + 1]):
            w.node_residual[w.ordered_node[i]] = max(residual, fine_speed(w))
    return converged


def stays_finite(w: Workspace, span: float) -> bool:
    """False if the impulses of an unconverged kick run away, as where friction locks against a drive."""
    typical = w.total_mass * (w.length * w.peak_rate + fine_speed(w)) + span * w.load_scale
    for m in range(w.manifold_count):
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            if not w.normal_impulse[c] < RUNAWAY_IMPULSE * typical:
                w.fault_index = w.manifold_item[m] if w.manifold_kind[m] == OF_SITE else -1
                return fail(w, NO_FRICTION_SOLUTION)
    return True


def solve_kick(w: Workspace, span: float, loaded: float) -> bool:
    """Find the enforced constraints' impulses over a span of time, starting from `quasi_change`.

    `loaded` is 0 for an impact, whose coefficients of friction are those of the motion before it.
    """
    find_islands(w)
    for node in range(w.node_count):
        w.node_residual[node] = 0.0
        if w.node_island[node] < 0:
            set_six(w.quasi_change, node, ZERO6)
    fill(w.manifold_wrench, 0, 6 * w.manifold_count, 0.0)
    coarse = coarse_speed(w, loaded * span)
    converged, revisions, relaxation, first_load = False, 0, 1.0, HUGE
    for index in range(MOST_ROUNDS):
        converged = solve_islands(w, coarse)
        differs, factor = find_load_changes(w, span, loaded)
        if differs:
            converged = False
            if index > 0:
                relaxation = min(max(relaxation * factor, LEAST_RELAXATION), MOST_RELAXATION)
                relaxation = relaxation if factor > 0.0 else RUNAWAY_RELAXATION
            m = change_loads(w, relaxation)
            load = w.normal_impulse[w.manifold_constraints[m]]
            first_load = min(first_load, load + span * w.load_scale)
            if load > JAMMING_LOAD * first_load:
                w.fault_index = w.manifold_item[m]
                return fail(w, NO_FRICTION_SOLUTION)
        elif loaded == 0.0 or revisions == MOST_REVISIONS or not revise_regimes(w):
            break
        else:
            revisions += 1
    w.kick_count, w.unconverged_kicks = w.kick_count + 1, w.unconverged_kicks + (0 if converged else 1)
    for m in range(w.manifold_count):
        set_six(w.manifold_change, m, twist_from(w, m, w.quasi_change))
    return w.fault != NEEDS_ROOM and (converged or stays_finite(w, span))
