"""Where the solids are, and how one of a pair lies and moves as the other sees it."""

from ..kinematics.forward_kinematics import body_twist_at, point_in_world
from ..spatial_algebra import (
    Rotation,
    Six,
    Vec,
    add,
    add_scaled6,
    angular,
    join,
    linear,
    product,
    rotate,
    rotation_at,
    set_rotation,
    set_six,
    set_vec,
    six_at,
    subtract,
    transposed,
    twist_at,
    vec_at,
)
from ..workspace import Workspace

Pose = tuple[Rotation, Vec]  # R_FG and p_FG, which take points from a frame G to a frame F


def place_solids(w: Workspace) -> None:
    """Find the solids' poses and twists from those of their bodies. All else in this package reads these."""
    for solid in range(w.solid_count):
        body = w.solid_body[solid]
        p_WS = point_in_world(w, body, vec_at(w.p_BS, solid))
        set_rotation(w.R_WS, solid, product(rotation_at(w.R_WB, body), rotation_at(w.R_BS, solid)))
        set_vec(w.p_WS, solid, p_WS)
        set_six(w.V_WS, solid, body_twist_at(w, w.V_WB, body, p_WS))


def solids_of(w: Workspace, pair: int) -> tuple[int, int]:
    first = pair // w.solid_count
    return first, pair - first * w.solid_count


def unrotate(R: Rotation, a: Vec) -> Vec:
    x, y, z = a
    return R[0] * x + R[3] * y + R[6] * z, R[1] * x + R[4] * y + R[7] * z, R[2] * x + R[5] * y + R[8] * z


def carried(X_FG: Pose, p_G: Vec) -> Vec:
    """A point of the frame G, in F."""
    return add(rotate(X_FG[0], p_G), X_FG[1])


def carried_back(X_FG: Pose, p_F: Vec) -> Vec:
    return unrotate(X_FG[0], subtract(p_F, X_FG[1]))


def world_pose(w: Workspace, solid: int) -> Pose:
    return rotation_at(w.R_WS, solid), vec_at(w.p_WS, solid)


def relative_pose(w: Workspace, solid: int, other: int) -> Pose:
    """It takes points from a solid's frame to the other's."""
    X_WO = world_pose(w, other)
    return product(transposed(X_WO[0]), rotation_at(w.R_WS, solid)), carried_back(X_WO, vec_at(w.p_WS, solid))


def solid_twist_at(w: Workspace, solid: int, p_WQ: Vec) -> Six:
    return twist_at(six_at(w.V_WS, solid), subtract(p_WQ, vec_at(w.p_WS, solid)))


def relative_twist(w: Workspace, solid: int, other: int) -> Six:
    """A solid's twist less the other's, at the other's origin and in its axes."""
    twist = add_scaled6(solid_twist_at(w, solid, vec_at(w.p_WS, other)), six_at(w.V_WS, other), -1.0)
    R_WO = rotation_at(w.R_WS, other)
    return join(unrotate(R_WO, angular(twist)), unrotate(R_WO, linear(twist)))
