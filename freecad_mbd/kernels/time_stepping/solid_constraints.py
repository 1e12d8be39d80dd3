"""The points at which solids may touch, as constraints. They come first, so constraint c is point c."""

import math

from ..faults import fail
from ..float_limits import TINY
from ..kinematics.forward_kinematics import body_twist_at
from ..solids.broad_phase import centre_of, pair_speed, radius_of
from ..solids.crossing import crossed_pair, solids_cross
from ..solids.point_following import point_bias
from ..solids.point_search import find_solid_points
from ..solids.solid_poses import place_solids, solid_twist_at, solids_of
from ..spatial_algebra import (
    across,
    add,
    angular,
    cross,
    dot,
    linear,
    norm,
    set_vec,
    six_at,
    subtract,
    vec_at,
)
from ..workspace import Workspace
from ..workspace.stepping_fields import CROSSED
from .blows import slowest_hit
from .kicks import IGNORED_DEPTH, is_touching
from .manifold_list import (
    COMPLIANT,
    OF_SOLIDS,
    RIGID,
    add_constraint,
    add_manifold,
    add_slack,
    along_normal,
    along_surface,
    force_at,
    manifold_motion,
    normal_of,
)

# In contact tolerances: the gap within which points are always listed, the unforeseen travel that needs no
# new search, and the depth beyond what is allowed at which meshes count as crossed.
MARGIN, UNFORESEEN, NET_DEPTH = 5.0, 30.0, 5.0
SHAKEN_MARGIN = 20.0  # the most that is added to the first, in a shaken crowd
PASSED_SPEED = 0.5  # the share of the fastest solid's speed that a blow is taken to pass on
GRAZING_DEPTH, GRAZING_ANGLE = 0.3, 1.0  # in contact tolerances, and the approach over the slip
LARGEST_SAG = 0.05  # in a solid's radii: the most that its acceleration moves it in a step
DEEPEST_RIGID, DEEPEST_SOFT = 0.05, 0.3  # overlaps, in the smaller solid's radii


def measure_solid_accelerations(w: Workspace) -> None:
    """From `A_WB`: how fast a solid can leave the path of its present twist."""
    w.solid_acceleration = w.solid_sagging = 0.0
    for solid in range(w.solid_count):
        if w.solid_body[solid] != 0:
            centre, radius = centre_of(w, solid), radius_of(w, solid)
            V_WS, A_WS = (
                solid_twist_at(w, solid, centre),
                body_twist_at(w, w.A_WB, w.solid_body[solid], centre),
            )
            acceleration = norm(add(linear(A_WS), cross(angular(V_WS), linear(V_WS))))
            acceleration += radius * norm(angular(A_WS))
            w.solid_acceleration = max(w.solid_acceleration, acceleration)
            w.solid_sagging = max(w.solid_sagging, acceleration / radius)


def max_solid_step(w: Workspace) -> float:
    return math.sqrt(2.0 * LARGEST_SAG / max(w.solid_sagging, TINY))


def margin_for(w: Workspace, step: float) -> float:
    sag = 0.5 * w.solid_acceleration * min(step, max_solid_step(w)) ** 2
    if w.is_shaken:  # the greatest acceleration is then that of one part, and does not last
        sag = min(sag, SHAKEN_MARGIN * w.contact_tolerance)
    return MARGIN * w.contact_tolerance + sag


def knows_points_for(w: Workspace, step: float) -> bool:
    """Whether the last search has found all that may touch within a step."""
    covered = 2.0 * w.searched_margin + UNFORESEEN * w.contact_tolerance
    return step <= w.searched_step and margin_for(w, step) <= covered


def is_soft_pair(w: Workspace, pair: int) -> bool:
    return w.law_compliance[3 * w.solid_pair_law[pair]] > 0.0


def deepest_allowed(w: Workspace, pair: int) -> float:
    first, second = solids_of(w, pair)
    share = DEEPEST_SOFT if is_soft_pair(w, pair) else DEEPEST_RIGID
    return share * min(radius_of(w, first), radius_of(w, second))


def least_gap_of(w: Workspace, m: int) -> float:
    gap = math.inf
    for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
        gap = min(gap, w.constraint_gap[c])
    return gap


def allow_soft_depths(w: Workspace, step: float) -> None:
    """Let the next search, a step later, find the points of compliant pairs as deep as they can then be."""
    for m in range(w.solid_manifolds):
        pair = w.manifold_item[m]
        if is_soft_pair(w, pair):
            depth = 0.0
            for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
                travel = step * min(along_normal(w, c, six_at(w.manifold_twist, m)), 0.0)
                depth = max(depth, margin_for(w, step) - w.constraint_gap[c] - travel)
            w.solid_pair_depth[pair] = w.solid_pair_play[pair] + min(2.0 * depth, deepest_allowed(w, pair))


def share_compliance(w: Workspace, m: int) -> None:
    """A pair's force is that of its deepest point, however many there are. They share it by their depths."""
    first, end = w.manifold_constraints[m], w.manifold_constraints[m + 1]
    least, exponent, total = least_gap_of(w, m), w.constraint_compliance[3 * first + 2], 0.0
    depth = max(-least, w.contact_tolerance)
    for c in range(first, end):
        total += math.pow(max(1.0 - (w.constraint_gap[c] - least) / depth, 0.0), exponent)
    for c in range(first, end):
        w.constraint_compliance[3 * c] /= total
        w.constraint_compliance[3 * c + 1] /= total


def ignore_slight_depth(w: Workspace, m: int) -> None:
    """Measure the gaps from the deepest point, or its neighbours would bear too, as the sides of a groove."""
    depth = -least_gap_of(w, m)
    if 0.0 < depth <= IGNORED_DEPTH * w.contact_tolerance:
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            add_slack(w, c, depth)


def add_pair(w: Workspace, near: int) -> bool:
    pair, start = w.near_pair[near], w.near_points[near]
    (first, second), law, origin = solids_of(w, pair), w.solid_pair_law[pair], vec_at(w.point_position, start)
    kind = COMPLIANT if is_soft_pair(w, pair) else RIGID
    coefficients, compliance = vec_at(w.law_coefficients, law), vec_at(w.law_compliance, law)
    if not add_manifold(w, OF_SOLIDS, pair, w.solid_body[first], w.solid_body[second], origin):
        return False
    for point in range(start, w.near_points[near + 1]):
        arm, gap = subtract(vec_at(w.point_position, point), origin), w.point_gap[point]
        direction = force_at(arm, vec_at(w.point_normal, point))
        if not add_constraint(
            w, kind, direction, arm, gap + w.solid_pair_play[pair], coefficients, compliance
        ):
            return False
    if kind == COMPLIANT:
        share_compliance(w, near)
    else:
        ignore_slight_depth(w, near)
    w.solid_manifolds = near + 1
    return True


def unforeseen_travel(w: Workspace, step: float) -> float:
    """How far a blow may drive a solid in a step. A ball's points are so cheap that all those are listed."""
    fastest, smallest = 0.0, math.inf
    for solid in range(w.solid_count):
        fastest = max(fastest, norm(linear(solid_twist_at(w, solid, centre_of(w, solid)))))
        smallest = min(smallest, radius_of(w, solid))
    return min(PASSED_SPEED * step * fastest, LARGEST_SAG * smallest)


def list_solids(w: Workspace, reach: float) -> bool:
    """Add the points that may touch within `reach` seconds. No other manifold may be listed yet."""
    w.searched_margin = margin_for(w, reach)
    if w.solid_count == 0:
        return True
    place_solids(w)
    w.ball_margin = unforeseen_travel(w, reach) if w.is_shaken else 0.0
    if not find_solid_points(w, reach, w.searched_margin):
        return False
    added = True
    for near in range(w.near_count):
        added = added and add_pair(w, near)
    return added


def spare_grazing_points(w: Workspace, m: int) -> None:
    """Let a point that grazes beside a loaded one go a little deeper than that before it hits.

    As a part slides off an edge, its last corner comes down just where the face ends, and hits nothing.
    """
    first, end, depth = w.manifold_constraints[m], w.manifold_constraints[m + 1], -math.inf
    for c in range(first, end):
        depth = max(depth, -w.constraint_gap[c]) if w.constraint_has_past[c] else depth
    if depth == -math.inf or w.constraint_kind[first] != RIGID:
        return
    twist = manifold_motion(w, m, w.u, w.V_WB)
    slack = min(max(depth, 0.0), w.contact_tolerance) + GRAZING_DEPTH * w.contact_tolerance
    for c in range(first, end):
        approach = -along_normal(w, c, twist)
        is_arriving = approach > slowest_hit(w, False, 0.0) and not w.constraint_has_past[c]
        if is_arriving and approach < GRAZING_ANGLE * norm(along_surface(w, c, twist)):
            add_slack(w, c, slack)
            w.constraint_is_closed[c] = 1 if is_touching(w, c) else 0


def find_solid_biases(w: Workspace, m: int) -> None:
    """Only those of the points that are closed, or may close in the next step."""
    pair, twist = w.manifold_item[m], six_at(w.manifold_twist, m)
    if pair_speed(w, pair) == 0.0 and norm(vec_at(w.V_WB, 2 * w.manifold_bodies[2 * m])) == 0.0:
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            w.constraint_bend[c] = 0.0
            set_vec(w.constraint_swerve, c, (0.0, 0.0, 0.0))
        return
    for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
        travel = min(w.step * along_normal(w, c, twist), 0.0)
        if w.constraint_is_closed[c] or w.constraint_gap[c] + travel < 0.0:
            bias = point_bias(w, pair, c)
            w.constraint_bend[c] = dot(bias, normal_of(w, c))
            set_vec(w.constraint_swerve, c, across(bias, normal_of(w, c)))


def have_crossed(w: Workspace, pair: int) -> bool:
    return solids_cross(w, pair, NET_DEPTH * w.contact_tolerance + w.solid_pair_depth[pair])


def stay_uncrossed(w: Workspace) -> bool:
    """The safety net: a point that the search has lost must not let two solids through each other."""
    pair = crossed_pair(w, NET_DEPTH * w.contact_tolerance) if w.solid_count > 0 else -1
    if pair < 0:
        return True
    w.fault_index = pair
    return fail(w, CROSSED)
