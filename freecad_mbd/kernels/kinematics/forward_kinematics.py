"""Forward kinematics: the bodies' poses X_WB and twists V_WB, for given coordinates q and rates u.

A link from the parent P to the child B is a product of elementary motions, each a screw about an axis as
drawn (the product of exponentials). Across it V_WB = V_WP + S u and A_WB = A_WP + S du/dt + bias.
"""

import math

from ..array_types import Floats
from ..codes import ALONG_CURVE, BALL, BALL_AXIS, SLIDE, TURN
from ..spatial_algebra import (
    ZERO3,
    ZERO6,
    Quaternion,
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
    half_turn,
    join,
    linear,
    product,
    rotate,
    rotation_about,
    rotation_at,
    rotation_of,
    scaled,
    scaled6,
    set_rotation,
    set_six,
    set_vec,
    six_at,
    subtract,
    twist_at,
    twist_rate,
    vec_at,
)
from ..workspace import Workspace
from .curve_parameters import locate_follower, parameter_change

# A quaternion whose norm is this near to 1 is left alone, so that a body at rest stays exactly there.
UNIT_NORM_TOLERANCE = 1e-15


def point_in_world(w: Workspace, body: int, p_BQ: Vec) -> Vec:
    """p_WQ = R_WB p_BQ + p_WB, where p_BQ is the point as drawn."""
    return add(rotate(rotation_at(w.R_WB, body), p_BQ), vec_at(w.p_WB, body))


def from_origin(w: Workspace, cluster: int, p_WQ: Vec) -> Vec:
    """p_CQ, from the cluster's origin C."""
    return subtract(p_WQ, vec_at(w.p_WC, cluster))


def body_twist_at(w: Workspace, twists: Floats, body: int, p_WQ: Vec) -> Six:
    """A body's entry of `V_WB` or `A_WB`, shifted to the point Q."""
    return twist_at(six_at(twists, body), from_origin(w, w.body_cluster[body], p_WQ))


def point_velocity(w: Workspace, body: int, p_WQ: Vec) -> Vec:
    """The velocity in W of the body's point that is at Q."""
    return linear(body_twist_at(w, w.V_WB, body, p_WQ))


def quaternion_at(q: Floats, i: int) -> Quaternion:
    return q[i], q[i + 1], q[i + 2], q[i + 3]


def compose_curve_motion(
    w: Workspace, link: int, motion: int, q: Floats, R_WB: Rotation, p_WB: Vec
) -> tuple[Rotation, Vec]:
    """The pose after a motion along a curve, or after a cam's slip and roll."""
    follower, sign = w.motion_follower[motion], w.link_sign[link]
    travel = abs(w.motion_ratio[motion]) * q[w.motion_freedom[motion]]
    if w.motion_kind[motion] == ALONG_CURVE:
        locate_follower(w, follower, ZERO3, travel, 0.0)
        set_six(w.motion_twist, motion, join(ZERO3, rotate(R_WB, vec_at(w.track_tangent, 2 * follower))))
        moved = subtract(vec_at(w.track_point, 2 * follower), vec_at(w.motion_point, motion))
        return R_WB, add_scaled(p_WB, rotate(R_WB, moved), sign)
    axis, roll = vec_at(w.motion_axis, motion + 1), q[w.motion_freedom[motion + 1]]
    locate_follower(w, follower, axis, travel, roll)
    near = 2 * follower + (0 if sign > 0.0 else 1)
    p_WQ = add(rotate(R_WB, vec_at(w.track_point, near)), p_WB)
    set_six(w.motion_twist, motion, join(ZERO3, rotate(R_WB, vec_at(w.track_tangent, near))))
    set_six(w.motion_twist, motion + 1, join(rotate(R_WB, axis), p_WQ))
    rolled = product(R_WB, rotation_about(axis, sign * roll))
    return rolled, subtract(p_WQ, rotate(rolled, vec_at(w.track_point, near ^ 1)))


def curve_bias(w: Workspace, link: int, motion: int) -> Vec:
    """The bias acceleration that comes of the tangent's turning and of the contact's travel along it."""
    follower, sign = w.motion_follower[motion], w.link_sign[link]
    slip = abs(w.motion_ratio[motion]) * w.u[w.motion_freedom[motion]]
    if w.motion_kind[motion] == ALONG_CURVE:
        bend = rotate(rotation_at(w.track_rotation, follower), vec_at(w.track_bend, 2 * follower))
        return scaled(bend, sign * slip * slip / w.track_speed[2 * follower])
    roll, side = w.u[w.motion_freedom[motion + 1]], 0 if sign > 0.0 else 1
    near, R = 2 * follower + side, rotation_at(w.track_rotation, follower)
    normal = rotate(R, cross(vec_at(w.motion_axis, motion + 1), vec_at(w.track_tangent, near)))
    rate = parameter_change(w, follower, side, slip, roll)
    return scaled(normal, sign * rate * (slip * w.track_turning[near] - roll * w.track_speed[near]))


def turn_about(w: Workspace, motion: int, source: int, pose: int, turn: Rotation) -> None:
    """Set a pose to that at `source`, turned about a motion's point."""
    R_WP, p_BJ = rotation_at(w.R_WB, source), vec_at(w.motion_point, motion)
    p_WJ = add(rotate(R_WP, p_BJ), vec_at(w.p_WB, source))
    set_six(w.motion_twist, motion, join(rotate(R_WP, vec_at(w.motion_axis, motion)), p_WJ))
    R_WB = product(R_WP, turn)
    set_rotation(w.R_WB, pose, R_WB)
    set_vec(w.p_WB, pose, subtract(p_WJ, rotate(R_WB, p_BJ)))


def place_motion(w: Workspace, link: int, motion: int, pose: int, q: Floats) -> None:
    """Move a pose on by any motion but a turn."""
    kind, R_WB, p_WB = w.motion_kind[motion], rotation_at(w.R_WB, pose), vec_at(w.p_WB, pose)
    if kind == SLIDE:
        direction = rotate(R_WB, vec_at(w.motion_axis, motion))
        travel = w.motion_ratio[motion] * q[w.motion_freedom[motion]]
        set_vec(w.p_WB, pose, add_scaled(p_WB, direction, travel))
        set_six(w.motion_twist, motion, join(ZERO3, direction))
    elif kind < TURN:
        set_rotation(w.track_rotation, w.motion_follower[motion], R_WB)
        R_WB, p_WB = compose_curve_motion(w, link, motion, q, R_WB, p_WB)
        set_rotation(w.R_WB, pose, R_WB)
        set_vec(w.p_WB, pose, p_WB)
    elif kind < BALL_AXIS:
        real, x, y, z = quaternion_at(q, w.motion_quaternion[motion])
        turn_about(w, motion, pose, pose, rotation_of((real if kind == BALL else -real, x, y, z)))
        R_axes = rotation_at(w.R_WB, pose) if kind == BALL else R_WB
        p_WJ = vec_at(w.motion_twist, 2 * motion + 1)
        ball = (w.motion_quaternion[motion] - w.freedom_count) >> 2
        for axis in range(motion, w.ball_motions[2 * ball + 1]):
            set_six(w.motion_twist, axis, join(rotate(R_axes, vec_at(w.motion_axis, axis)), p_WJ))


def is_weld(w: Workspace, cluster: int) -> bool:
    """Whether a cluster is one link without freedoms. It shares the origin of the one that carries it."""
    has_freedoms = w.cluster_freedoms[cluster] < w.cluster_freedoms[cluster + 1]
    return not has_freedoms and w.cluster_links[cluster + 1] == w.cluster_links[cluster] + 1


def find_half_turns(w: Workspace, first_link: int, end_link: int, q: Floats) -> None:
    """Apart from the poses, which wait for each other, the processor works on several at once."""
    for motion in range(w.link_motions[first_link], w.link_motions[end_link]):
        if w.motion_kind[motion] == TURN:
            angle = w.motion_ratio[motion] * q[w.motion_freedom[motion]]
            w.motion_turn[2 * motion], w.motion_turn[2 * motion + 1] = half_turn(angle)


def compose_link(w: Workspace, link: int, q: Floats) -> None:
    """Apply a link's motions to its parent's pose, with their half turns known."""
    source, pose = w.link_from[link], w.link_pose[link]
    first, end = w.link_motions[link], w.link_motions[link + 1]
    if first == end or w.motion_kind[first] != TURN:
        set_rotation(w.R_WB, pose, rotation_at(w.R_WB, source))
        set_vec(w.p_WB, pose, vec_at(w.p_WB, source))
        source = pose
    for motion in range(first, end):
        kind = w.motion_kind[motion]
        if kind == TURN:
            (x, y, z), sine = vec_at(w.motion_axis, motion), w.motion_turn[2 * motion + 1]
            turn = rotation_of((w.motion_turn[2 * motion], sine * x, sine * y, sine * z))
            turn_about(w, motion, source, pose, turn)
            source = pose
        elif kind < BALL_AXIS:
            place_motion(w, link, motion, pose, q)


def place_link(w: Workspace, link: int, q: Floats) -> None:
    """Find the pose of a link's child. Each motion's twist is left as its axis and a point on it."""
    find_half_turns(w, link, link + 1, q)
    compose_link(w, link, q)


def place_clusters(w: Workspace, first: int, end: int, q: Floats) -> None:
    """Find the poses of some clusters' bodies, and the twist of each of their freedoms."""
    find_half_turns(w, w.cluster_links[first], w.cluster_links[end], q)
    for link in range(w.cluster_links[first], w.cluster_links[end]):
        compose_link(w, link, q)
    for k in range(w.cluster_freedoms[first], w.cluster_freedoms[end]):
        set_six(w.freedom_twist, k, ZERO6)
    for cluster in range(first, end):
        if is_weld(w, cluster):
            set_vec(w.p_WC, cluster, vec_at(w.p_WC, w.body_cluster[w.cluster_root[cluster]]))
            continue
        # An origin that travels with the cluster keeps round-off at the scale of its own size.
        link = w.cluster_links[cluster]
        p_WC = point_in_world(w, w.link_to[link], vec_at(w.p_BJ, link))
        set_vec(w.p_WC, cluster, p_WC)
        for motion in range(w.link_motions[link], w.link_motions[w.cluster_links[cluster + 1]]):
            twist, ratio = six_at(w.motion_twist, motion), w.motion_ratio[motion]
            if w.motion_kind[motion] >= TURN:
                spin = scaled(angular(twist), ratio)
                twist = join(spin, cross(subtract(linear(twist), p_WC), spin))
            else:
                twist = scaled6(twist, ratio)
            set_six(w.motion_twist, motion, twist)
            if not w.motion_is_borrowed[motion]:
                add_to_six(w.freedom_twist, w.motion_freedom[motion], twist, 1.0)


def place_cluster(w: Workspace, cluster: int, q: Floats) -> None:
    place_clusters(w, cluster, cluster + 1, q)


def link_twist(w: Workspace, link: int, rates: Floats, first: int) -> Six:
    """S u: the relative twist across a link, where freedom k moves at `rates[first + k]`."""
    twist = ZERO6
    for k in range(w.link_freedoms[link], w.link_freedoms[link + 1]):
        twist = add_scaled6(twist, six_at(w.freedom_twist, k), rates[first + k])
    return twist


def find_velocities(w: Workspace, cluster: int) -> None:
    """Find each body's twist, and each link's bias acceleration: the sum of (V x S) u over its motions."""
    root = w.cluster_root[cluster]
    if is_weld(w, cluster):
        set_six(w.V_WB, w.link_to[w.cluster_links[cluster]], six_at(w.V_WB, root))
        return
    V_WRoot = body_twist_at(w, w.V_WB, root, vec_at(w.p_WC, cluster))
    for link in range(w.cluster_links[cluster], w.cluster_links[cluster + 1]):
        V_WB = V_WRoot if w.link_from[link] == root else six_at(w.V_WB, w.link_from[link])
        carrier = V_WB
        bias = ZERO6
        for motion in range(w.link_motions[link], w.link_motions[link + 1]):
            kind = w.motion_kind[motion]
            if kind < BALL_AXIS:
                carrier = V_WB
            if SLIDE < kind < TURN:
                bias = add_scaled6(bias, join(ZERO3, curve_bias(w, link, motion)), 1.0)
            S, rate = six_at(w.motion_twist, motion), w.u[w.motion_freedom[motion]]
            bias = add_scaled6(bias, twist_rate(carrier, S), rate)
            V_WB = add_scaled6(V_WB, S, rate)
        set_six(w.bias_acceleration, link, bias)
        if link < w.cluster_tree_end[cluster]:
            set_six(w.V_WB, w.link_to[link], V_WB)


def quaternion_index(w: Workspace, ball: int) -> int:
    """Where a ball's quaternion starts in `q`."""
    return w.freedom_count + 4 * ball


def quaternion_rate(w: Workspace, ball: int, rates: Floats) -> Quaternion:
    """dq/dt = q (0, w / 2), for the ball's angular velocity w in its child's axes."""
    spin = ZERO3
    for motion in range(w.ball_motions[2 * ball], w.ball_motions[2 * ball + 1]):
        spin = add_scaled(spin, vec_at(w.motion_axis, motion), 0.5 * rates[w.motion_freedom[motion]])
    real, x, y, z = quaternion_at(w.q, quaternion_index(w, ball))
    vector = add_scaled(cross((x, y, z), spin), spin, real)
    return -dot((x, y, z), spin), vector[0], vector[1], vector[2]


def normalise_ball(w: Workspace, ball: int) -> None:
    i = quaternion_index(w, ball)
    real, x, y, z = quaternion_at(w.q, i)
    size = math.sqrt(real * real + x * x + y * y + z * z)
    if abs(size - 1.0) > UNIT_NORM_TOLERANCE:
        w.q[i], w.q[i + 1], w.q[i + 2], w.q[i + 3] = real / size, x / size, y / size, z / size


def displace(w: Workspace, cluster: int, travel: Floats) -> None:
    """Move each freedom of a cluster by a small amount, to first order."""
    for k in range(w.cluster_freedoms[cluster], w.cluster_freedoms[cluster + 1]):
        w.q[k] += travel[k]
    for ball in range(w.cluster_balls[cluster], w.cluster_balls[cluster + 1]):
        i = quaternion_index(w, ball)
        a, b, c, d = quaternion_rate(w, ball, travel)
        w.q[i] = w.q[i] + a
        w.q[i + 1] = w.q[i + 1] + b
        w.q[i + 2] = w.q[i + 2] + c
        w.q[i + 3] = w.q[i + 3] + d
        normalise_ball(w, ball)


def scaled_max_norm(w: Workspace, first: int, end: int, values: Floats) -> float:
    """The largest of some freedoms' travels, rates or accelerations over their scales; inf for NaN."""
    largest = 0.0
    for k in range(first, end):
        size = abs(values[k]) / w.freedom_scale[k]
        if not size <= largest:
            largest = size if size == size else math.inf
    return largest
