"""The channels of position and velocity that forces' laws read. Only those are found, before the laws run.

Each is a *reading*: a kind, an item, and which part of that item. See engine/layout/channel_readings.py.
"""

import math

from ..codes import (
    CABLE,
    FORCE_COLUMNS,
    OF_BODY,
    OF_CONTACT,
    OF_FOLLOWER,
    OF_FORCE,
    OF_FREEDOM,
    POINT_COLUMNS,
)
from ..dynamics.flexible_bodies import probe_place, probe_shift
from ..dynamics.force_elements import apply_element
from ..kinematics.cable_routes import measure_cable
from ..kinematics.followers import joint_rate
from ..kinematics.forward_kinematics import point_in_world, point_velocity
from ..kinematics.pressure_angle import follower_point, follower_pressure_angle
from ..manifolds.least_gap import gap_at, nearest_pair
from ..spatial_algebra import (
    ZERO3,
    Vec,
    add,
    angular,
    norm,
    quaternion_of,
    rotate,
    rotation_at,
    six_at,
    vec_at,
)
from ..workspace import Workspace


def point_reading(w: Workspace, body: int, p_BQ: Vec, v_BQ: Vec, part: int) -> float:
    """A component of a point's position or velocity, or its speed."""
    p_WQ = point_in_world(w, body, p_BQ)
    if part < 3:
        return p_WQ[part] + w.middle[part]
    v_WQ = add(point_velocity(w, body, p_WQ), rotate(rotation_at(w.R_WB, body), v_BQ))
    return v_WQ[part - 3] if part < 6 else norm(v_WQ)


def body_reading(w: Workspace, body: int, part: int) -> float:
    """Of a rotation's two quaternions, a law gets the one whose real part is not negative."""
    if part < POINT_COLUMNS:
        return point_reading(w, body, vec_at(w.p_BBo, body), ZERO3, part)
    if part >= POINT_COLUMNS + 4:
        return angular(six_at(w.V_WB, body))[part - POINT_COLUMNS - 4]
    quaternion = quaternion_of(rotation_at(w.R_WB, body))
    return math.copysign(1.0, quaternion[0]) * quaternion[part - POINT_COLUMNS]


def follower_reading(w: Workspace, follower: int, part: int) -> float:
    if part == 1:
        return follower_pressure_angle(w, follower)
    if part == 2:
        return abs(joint_rate(w, w.follower_motion[follower]))
    return follower_point(w, follower)[part - 3] + w.middle[part - 3]


def element_reading(w: Workspace, element: int, part: int) -> float:
    """An element's length or rate, also while it is off. It is applied without its law, which may read it."""
    if w.segment_count > 0 and w.force_kind[element] == CABLE:
        return measure_cable(w, element)[part - 1]
    law = w.force_law[element]
    w.force_law[element] = -1
    apply_element(w, element)
    w.force_law[element] = law
    return w.force_readings[FORCE_COLUMNS * element + part]


def read_channels(w: Workspace) -> None:
    """Put each reading in its register. Spoils `bias_wrench` and all else that the forces add to."""
    for i in range(w.reading_count):
        kind, item, part = w.reading_kind[i], w.reading_item[i], w.reading_part[i]
        if kind == OF_FREEDOM:
            value = w.q[item] + w.freedom_start[item] if part == 0 else w.u[item]
        elif kind == OF_BODY:
            value = body_reading(w, item, part)
        elif kind == OF_FORCE:
            value = element_reading(w, item, part)
        elif kind == OF_FOLLOWER:
            value = follower_reading(w, item, part)
        elif w.contact_count > 0 and kind == OF_CONTACT:
            value = gap_at(w, nearest_pair(w, item))
        else:
            value = point_reading(
                w, w.probe_body[item], probe_place(w, item), probe_shift(w, item, w.u), part
            )
        w.program_registers[w.reading_register[i]] = value
