"""The problems that one solver serves: the two kicks of a step, an impact, and the forces at an instant.

They differ in which constraints are enforced, and in what speed each may have afterwards.
"""

from ..codes import DONE, NO_FRICTION_SOLUTION
from ..contact.unilateral import damped_force, elastic_force
from ..solids.broad_phase import pair_speed
from ..spatial_algebra import (
    ZERO3,
    Six,
    across,
    add_scaled,
    add_scaled6,
    dot,
    norm,
    scaled,
    scaled6,
    set_six,
    set_vec,
    six_at,
    unit,
    vec_at,
)
from ..workspace import Workspace
from .constraint_laws import BROKEN_AWAY, HOLDING, SLIDING, total_impulse
from .islands import PILE
from .kick_solver import is_at_rest, noise_at, solve_kick
from .load_sharing import share_afresh
from .manifold_list import (
    COMPLIANT,
    ELASTIC,
    RIGID,
    RUBBING,
    add_slack,
    along_normal,
    along_surface,
    manifold_motion,
    normal_of,
)
from .quasi_velocities import guess_quasi_change, spread_rates

# In contact tolerances: the gap that counts as touching, and the depths left alone in motion and at rest.
TOUCHING, IGNORED_DEPTH, RESTING_DEPTH = 0.05, 0.2, 2.0
# Overlap is pushed out by this fraction of itself in a step, and no faster than by this acceleration, m/s^2.
PUSH_FRACTION, PUSH_ACCELERATION = 0.5, 1.0
SHAKEN_PUSH = 5.0  # the latter, in a shaken crowd
# The accelerations at an instant are solved as the speeds that they give in this time, s. What slides gets
# this speed, m/s, which they cannot turn.
INSTANT, UNTURNABLE = 1e-2, 1e8
NO_PULL, ANY_PULL = 0.0, -1e300
LARGEST_BEND = 0.5  # as a fraction of their travel: a gap that leaves its straight line by more means nothing
SLIGHT_TURN = 0.5  # rad
FACING = -0.9  # the cosine between the normals of two walls that hold a part between them


def is_touching(w: Workspace, c: int) -> bool:
    return w.constraint_gap[c] <= TOUCHING * w.contact_tolerance


def can_act(w: Workspace, c: int) -> bool:
    """A rigid contact that nothing can move carries no load: the joints take it."""
    return w.constraint_kind[c] != RIGID or w.constraint_mobility[c] > 0.0


def measure_manifolds(w: Workspace, lead: float) -> None:
    """Find each manifold's free acceleration, and its twist that long before it is the present one."""
    for m in range(w.manifold_count):
        free = manifold_motion(w, m, w.free_u_dot, w.free_acceleration)
        set_six(w.manifold_free, m, free)
        set_six(w.manifold_twist, m, add_scaled6(manifold_motion(w, m, w.u, w.V_WB), free, -lead))
    if w.is_shaken or w.solid_manifolds > PILE:
        spread_rates(w, w.free_u_dot)
        for m in range(w.manifold_count):
            unbiased = manifold_motion(w, m, w.free_u_dot, w.A_WB)
            set_six(w.manifold_bias, m, add_scaled6(six_at(w.manifold_free, m), unbiased, -1.0))


def enforce(w: Workspace, c: int, twist: Six, is_enforced: bool) -> None:
    """Set a constraint up as rigid, for its manifold's twist without impulses. Its impulses are the guess."""
    w.is_enforced[c] = 1 if is_enforced and can_act(w, c) else 0
    if not w.is_enforced[c]:
        w.normal_impulse[c] = 0.0
        set_vec(w.friction_impulse, c, ZERO3)
        return
    w.base_speed[c] = along_normal(w, c, twist)
    set_vec(w.base_slip, c, along_surface(w, c, twist))
    w.normal_multiplier[c] = 0.0 if w.constraint_kind[c] == RUBBING else w.normal_impulse[c]
    w.normal_penalty[c], w.least_impulse[c], w.load_change[c] = 0.0, NO_PULL, 0.0
    w.friction_regime[c] = SLIDING if w.constraint_slides[c] else HOLDING


def guess_from_forces(w: Workspace, c: int, span: float) -> None:
    normal = vec_at(w.constraint_direction, 2 * c + 1)
    w.normal_impulse[c] = span * w.constraint_load[c]
    set_vec(w.friction_impulse, c, scaled(across(vec_at(w.constraint_force, c), normal), span))


def add_bias(w: Workspace, c: int, span: float) -> None:
    w.base_speed[c] += span * w.constraint_bend[c]
    set_vec(w.base_slip, c, add_scaled(vec_at(w.base_slip, c), vec_at(w.constraint_swerve, c), span))


def limit_bend(w: Workspace, m: int, c: int, span: float) -> None:
    """Where features are nearly parallel, a gap's curvature is vast and brief, and must throw no part."""
    bend = span * w.constraint_bend[c]
    if bend < 0.0:
        w.base_speed[c] += max(-bend - LARGEST_BEND * pair_speed(w, w.manifold_item[m]), 0.0)


def implicit_share(ratio: float) -> float:
    """From none of a force's change, where a kick resolves it, to all of it where it is stiff."""
    return ratio / (1.0 + ratio)


def stiffness_of(w: Workspace, c: int) -> float:
    compliance = vec_at(w.constraint_compliance, c)
    if compliance[2] == 1.0:
        return compliance[0]
    depth = max(-w.constraint_gap[c], w.contact_tolerance)
    return compliance[2] * elastic_force(compliance, -depth) / depth


def implicit_stiffness(w: Workspace, c: int, span: float) -> float:
    """The part of a spring's stiffness that acts on its travel in the step. It damps, so it sets in late."""
    stiffness, mobility = stiffness_of(w, c), w.constraint_mobility[c]
    damping = span * w.constraint_compliance[3 * c + 1] * mobility
    return stiffness * implicit_share((span * span * stiffness * mobility / (1.0 + damping) ** 2) ** 2)


def soften(w: Workspace, c: int, span: float, is_first: bool) -> None:
    """Give a constraint the law of its spring and damper. The second kick damps by the speed at its end."""
    compliance, gap, rate = vec_at(w.constraint_compliance, c), w.constraint_gap[c], w.constraint_rate[c]
    stiffness, damping = implicit_stiffness(w, c, span), compliance[1]
    share = implicit_share(span * damping * w.constraint_mobility[c]) if is_first else 1.0
    implicit = share * damping
    if is_first and is_touching(w, c):  # as far as its damper acts half way, so must the spring
        stiffness += 0.5 * share * (stiffness_of(w, c) - stiffness)
    if w.constraint_kind[c] == ELASTIC:
        force, w.least_impulse[c] = implicit * rate, ANY_PULL
    elif is_touching(w, c):
        force = elastic_force(compliance, gap) - (damping - implicit) * rate
    else:
        force, implicit = -stiffness * gap, 0.0
    w.normal_multiplier[c], w.normal_penalty[c] = span * force, span * (2.0 * span * stiffness + implicit)


def is_soft(w: Workspace, c: int) -> bool:
    return w.constraint_kind[c] == COMPLIANT or w.constraint_kind[c] == ELASTIC


def allowed_travel(w: Workspace, c: int, step: float) -> float:
    """How far a rigid contact may close in a step; negative if it must part."""
    gap = w.constraint_gap[c]
    if gap >= -IGNORED_DEPTH * w.contact_tolerance:
        return max(gap, 0.0)
    return max(PUSH_FRACTION * gap, -(SHAKEN_PUSH if w.is_shaken else PUSH_ACCELERATION) * step * step)


def leave_at_rest(w: Workspace, m: int) -> None:
    """The slight gaps and depths of closed contacts are mended only while they move, or they would creep."""
    if is_at_rest(w, six_at(w.manifold_twist, m)):
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            is_slight = abs(w.constraint_gap[c]) <= RESTING_DEPTH * w.contact_tolerance
            if is_slight and w.constraint_is_closed[c] and w.constraint_kind[c] == RIGID:
                add_slack(w, c, -w.constraint_gap[c])


def leave_wedged(w: Workspace, m: int) -> None:
    """What is too deep in one wall to clear the opposite one is not pushed out, since no motion could do so.

    The solver would find that out, but not within the few rounds that a pile gets.
    """
    first, end = w.manifold_constraints[m], w.manifold_constraints[m + 1]
    for c in range(first, end if w.constraint_kind[first] == RIGID else first):
        depth = -w.constraint_gap[c]
        for other in range(first, end if depth > IGNORED_DEPTH * w.contact_tolerance else first):
            if w.constraint_gap[other] < depth and dot(normal_of(w, c), normal_of(w, other)) < FACING:
                add_slack(w, c, depth)
                break


def keep_heading(w: Workspace, m: int, c: int, span: float) -> None:
    """Let the first kick's friction oppose the slip at its start, as second order needs."""
    slip = along_surface(w, c, six_at(w.manifold_twist, m))
    rate = add_scaled(
        along_surface(w, c, six_at(w.manifold_acceleration, m)), vec_at(w.constraint_swerve, c), 1.0
    )
    if span * norm(rate) < SLIGHT_TURN * norm(slip):
        set_vec(w.base_slip, c, add_scaled(vec_at(w.base_slip, c), across(rate, unit(slip)), -span))


def set_up_first_kick(w: Workspace, step: float) -> None:
    """No gap may be negative at the end of the step."""
    span = 0.5 * step
    for m in range(w.manifold_count):
        twist = add_scaled6(six_at(w.manifold_twist, m), six_at(w.manifold_free, m), span)
        leave_at_rest(w, m)
        if m < w.solid_manifolds and w.solid_manifolds > PILE:
            leave_wedged(w, m)
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            guess_from_forces(w, c, span)
            enforce(w, c, twist, not w.constraint_is_awaited[c])
            add_bias(w, c, span)
            if w.is_shaken and m < w.solid_manifolds:
                limit_bend(w, m, c, span)
            if w.constraint_slides[c] and w.constraint_load[c] > 0.0:
                keep_heading(w, m, c, span)
            if w.constraint_kind[c] == RIGID:
                w.base_speed[c] += allowed_travel(w, c, step) / step
            elif is_soft(w, c):
                soften(w, c, span, True)
    for i in range(6 * w.node_count):
        w.quasi_change[i] = span * w.quasi_force[i]


def set_up_second_kick(w: Workspace, span: float) -> None:
    """What is closed may not approach. What is only arriving is left to the impact."""
    for m in range(w.manifold_count):
        twist = add_scaled6(six_at(w.manifold_twist, m), six_at(w.manifold_free, m), span)
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            enforce(w, c, twist, w.constraint_is_closed[c] != 0 and not w.constraint_is_awaited[c])
            if is_soft(w, c):
                soften(w, c, span, False)
            elif not w.locates_rebounds:  # Newton's law, for the speed at which the first kick caught it
                w.base_speed[c] -= w.constraint_law[3 * c + 2] * w.constraint_approach[c]
    guess_quasi_change(w, w.start_u_dot, span)


def set_up_impact(w: Workspace) -> None:
    """Only the rigid contacts and the joints take part, from no impulse."""
    for m in range(w.manifold_count):
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            guess_from_forces(w, c, 0.0)
            enforce(w, c, six_at(w.manifold_twist, m), w.constraint_is_closed[c] != 0 and not is_soft(w, c))
    for i in range(6 * w.node_count):
        w.quasi_change[i] = 0.0


def note_sliding(w: Workspace) -> None:
    """After a kick: note which constraints slide."""
    for m in range(w.manifold_count):
        noise = noise_at(w, m, w.node_residual)
        for place in range(w.manifold_enforced[m], w.manifold_enforced[m + 1]):
            c = w.enforced[place]
            if w.normal_impulse[c] > 0.0:
                w.constraint_slides[c] = 1 if norm(vec_at(w.slip, c)) > noise else 0


def classify_by_speed(w: Workspace) -> None:
    """Open the rigid contacts that part, and find which constraints slide."""
    for m in range(w.manifold_count):
        twist, noise = six_at(w.manifold_twist, m), noise_at(w, m, w.node_noise)
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            w.constraint_rate[c] = along_normal(w, c, twist)
            if w.constraint_kind[c] == RIGID and w.constraint_rate[c] > noise:
                w.constraint_is_closed[c] = 0
            elif w.constraint_kind[c] == COMPLIANT:
                w.constraint_is_closed[c] = 1 if is_touching(w, c) else 0
            w.constraint_slides[c] = 1 if norm(along_surface(w, c, twist)) > noise else 0


def set_up_instant(w: Workspace, lead: float) -> None:
    """What is closed may not accelerate inwards, and the friction of what slides opposes its velocity.

    That is its velocity `lead` seconds on, or with 0 its present one.
    """
    for m in range(w.manifold_count):
        change = scaled6(six_at(w.manifold_free, m), INSTANT)
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            guess_from_forces(w, c, INSTANT)
            enforce(w, c, change, w.constraint_is_closed[c] != 0 and w.constraint_kind[c] != ELASTIC)
            if not w.is_enforced[c]:
                continue
            add_bias(w, c, INSTANT)
            if w.constraint_slides[c]:
                slip = along_surface(w, c, six_at(w.manifold_twist, m))
                if lead > 0.0:
                    set_vec(w.base_slip, c, add_scaled(vec_at(w.base_slip, c), slip, INSTANT / lead))
                else:
                    set_vec(w.base_slip, c, scaled(unit(slip), UNTURNABLE))
            if w.constraint_kind[c] == COMPLIANT:
                force = damped_force(
                    vec_at(w.constraint_compliance, c), w.constraint_gap[c], w.constraint_rate[c]
                )
                w.normal_multiplier[c] = w.normal_impulse[c] = INSTANT * force
    if w.solid_manifolds <= PILE:
        share_afresh(w)
    guess_quasi_change(w, w.start_u_dot, INSTANT)


def solve_instant(w: Workspace) -> bool:
    """Find the constraints' forces at the present state. The manifolds and the biases must be measured."""
    unconverged = w.unconverged_kicks
    set_up_instant(w, 0.0)
    if not solve_kick(w, INSTANT, 1.0) or (w.unconverged_kicks > unconverged and not w.is_shaken):
        if w.fault != DONE and w.fault != NO_FRICTION_SOLUTION:
            return False
        # Sliding may have no solution (Painleve's paradox). The forces are then those that stop it in a kick.
        w.fault, w.unconverged_kicks = DONE, unconverged
        set_up_instant(w, 0.5 * min(w.step, w.max_step))
        if not solve_kick(w, INSTANT, 1.0):
            return False
    for i in range(6 * w.node_count):
        w.quasi_force[i] = w.quasi_change[i] / INSTANT
    for m in range(w.manifold_count):
        change = six_at(w.manifold_change, m)
        set_six(w.manifold_acceleration, m, add_scaled6(six_at(w.manifold_free, m), change, 1.0 / INSTANT))
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            w.constraint_load[c] = w.normal_impulse[c] / INSTANT
            set_vec(w.constraint_force, c, scaled(total_impulse(w, c), 1.0 / INSTANT))
            if w.is_enforced[c] and w.friction_regime[c] == BROKEN_AWAY:
                w.constraint_slides[c] = 1
    return True
