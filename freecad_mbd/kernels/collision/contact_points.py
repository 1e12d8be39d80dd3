"""Contact points: what collision detection yields, and all that the contact solver sees of the shapes.

Each *pair* is a slot for one point Q between two bodies A and B. It holds the position p_WQ, a frame of the
normal n (from B to A) and two tangents, the gap, and the bias. The pair's index is the point's identity: it
is kept for as long as the point lasts, so the solver's modes and forces carry over from step to step.

Q travels over both bodies. With their relative twist (w, v) taken at Q, the relative velocity in the pair's
frame changes at the spatial acceleration plus the bias: w x dp_WQ/dt, and the turning of the frame.
"""

from ..array_types import Floats
from ..kinematics.forward_kinematics import body_twist_at
from ..spatial_algebra import (
    Vec,
    across,
    add,
    add_scaled,
    angular,
    cross,
    dot,
    linear,
    norm,
    scaled,
    set_vec,
    six_at,
    subtract,
    unit,
    vec_at,
)
from ..workspace import Workspace

# A carried tangent that is shorter than this after projection has no reliable direction.
MIN_TANGENT = 0.1


def pair_normal(w: Workspace, pair: int) -> Vec:
    return vec_at(w.pair_frame, 3 * pair)


def in_pair_frame(w: Workspace, pair: int, a: Vec) -> Vec:
    """A vector's components along the normal and the two tangents."""
    return (
        dot(pair_normal(w, pair), a),
        dot(vec_at(w.pair_frame, 3 * pair + 1), a),
        dot(vec_at(w.pair_frame, 3 * pair + 2), a),
    )


def from_pair_frame(w: Workspace, pair: int, a: Vec) -> Vec:
    """The inverse of `in_pair_frame`."""
    tangential = add_scaled(
        scaled(vec_at(w.pair_frame, 3 * pair + 1), a[1]), vec_at(w.pair_frame, 3 * pair + 2), a[2]
    )
    return add_scaled(tangential, pair_normal(w, pair), a[0])


def relative_at_contact(w: Workspace, pair: int, twists: Floats) -> Vec:
    """The velocity of A relative to B at Q; or from `A_WB`, the spatial acceleration."""
    p_WQ = vec_at(w.pair_point, pair)
    v_WAq = linear(body_twist_at(w, twists, w.pair_bodies[2 * pair], p_WQ))
    return subtract(v_WAq, linear(body_twist_at(w, twists, w.pair_bodies[2 * pair + 1], p_WQ)))


def sliding_speed(w: Workspace, pair: int) -> float:
    return norm(across(relative_at_contact(w, pair, w.V_WB), pair_normal(w, pair)))


def set_frame(w: Workspace, pair: int, normal: Vec) -> None:
    """Set the normal. The tangents are those of `pair_tangent` projected, so that they turn smoothly."""
    tangent = across(vec_at(w.pair_tangent, pair), normal)
    if norm(tangent) < MIN_TANGENT:
        tangent = across((1.0, 0.0, 0.0) if abs(normal[0]) < 0.7 else (0.0, 1.0, 0.0), normal)
    set_vec(w.pair_frame, 3 * pair, normal)
    set_vec(w.pair_frame, 3 * pair + 1, unit(tangent))
    set_vec(w.pair_frame, 3 * pair + 2, cross(normal, unit(tangent)))


def set_point(w: Workspace, pair: int, p_WN: Vec, v_WN: Vec, normal_rate: Vec) -> None:
    """Set Q and the bias, from A's nearest point N, the rate at which N travels, and dn/dt.

    The pair's bodies, frame and gap must be set.
    """
    normal, gap = pair_normal(w, pair), w.pair_gap[pair]
    # A compliant contact acts at B's surface, whatever its depth, so that several can stick as a body rocks.
    lift = -w.pair_is_compliant[pair]
    set_vec(w.pair_point, pair, add_scaled(p_WN, normal, lift * gap))
    v_BAq = relative_at_contact(w, pair, w.V_WB)
    lift_rate = add_scaled(scaled(normal_rate, gap), normal, dot(normal, v_BAq))
    w_WA = angular(six_at(w.V_WB, w.pair_bodies[2 * pair]))
    w_WB = angular(six_at(w.V_WB, w.pair_bodies[2 * pair + 1]))
    carried = cross(subtract(w_WA, w_WB), add_scaled(v_WN, lift_rate, lift))
    turned = add_scaled(scaled(normal, dot(normal_rate, v_BAq)), normal_rate, -dot(normal, v_BAq))
    set_vec(w.pair_bias, pair, in_pair_frame(w, pair, add(carried, turned)))


def keep_tangents(w: Workspace) -> None:
    """Make the present tangents those from which the next frames are built."""
    for pair in range(w.pair_count):
        set_vec(w.pair_tangent, pair, vec_at(w.pair_frame, 3 * pair + 1))
