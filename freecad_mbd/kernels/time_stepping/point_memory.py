"""What the loaded constraints carry from the start of a step to its end.

The points of solids are found afresh at each pose. Each loaded one hands its forces to the nearest new point
of its pair. Those are the solver's first guess, and so decide how redundant points share a load.
"""

import math

from ..kinematics.forward_kinematics import point_in_world
from ..spatial_algebra import (
    Vec,
    across,
    add,
    add_scaled,
    dot,
    rotate,
    rotation_at,
    set_vec,
    subtract,
    transposed,
    vec_at,
)
from ..workspace import Workspace
from .constraint_laws import total_impulse
from .manifold_list import ELASTIC, OF_SOLIDS, manifold_with, normal_of

HEIR_GAP = 2.0  # in contact tolerances: a point that is further off takes over no load
SAME_NORMAL = 0.9  # the least cosine between a point's normal and its heir's
AT_START, IN_KICK, APPROACH = range(3)  # the entries of `memory_loads`


def position_of(w: Workspace, m: int, c: int) -> Vec:
    return add(vec_at(w.manifold_origin, m), vec_at(w.constraint_arm, c))


def start_anchor(w: Workspace, body: int, p_WQ: Vec) -> Vec:
    """The point of a body that was at Q at the start of the step, as drawn."""
    return rotate(transposed(rotation_at(w.R_WB_start, body)), subtract(p_WQ, vec_at(w.p_WB_start, body)))


def remember(w: Workspace) -> None:
    """Store the constraints that are loaded at the start of the step, or in the kick just solved."""
    count = w.memory_count = 0
    for m in range(w.manifold_count):
        for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
            if w.constraint_kind[c] == ELASTIC or w.constraint_load[c] + w.normal_impulse[c] == 0.0:
                continue
            for end in range(2):
                anchor = start_anchor(w, w.manifold_bodies[2 * m + end], position_of(w, m, c))
                set_vec(w.memory_anchors, 2 * count + end, anchor)
            approach = 0.0 if w.constraint_is_closed[c] else w.constraint_approach[c]
            set_vec(w.memory_normal, count, normal_of(w, c))
            set_vec(w.memory_loads, count, (w.constraint_load[c], w.normal_impulse[c], approach))
            set_vec(w.memory_forces, 2 * count, vec_at(w.constraint_force, c))
            set_vec(w.memory_forces, 2 * count + 1, total_impulse(w, c))
            w.memory_slides[count] = w.constraint_slides[c]
            count += 1
        if count > w.memory_points[w.memory_count]:
            w.memory_key[2 * w.memory_count] = w.manifold_kind[m]
            w.memory_key[2 * w.memory_count + 1] = w.manifold_item[m]
            w.memory_count += 1
            w.memory_points[w.memory_count] = count


def heir_of(w: Workspace, m: int, point: int) -> int:
    """The constraint of a manifold that is nearest to a remembered one on either body, or -1."""
    heir, least, normal = -1, math.inf, vec_at(w.memory_normal, point)
    origin = vec_at(w.manifold_origin, m)
    first = subtract(point_in_world(w, w.manifold_bodies[2 * m], vec_at(w.memory_anchors, 2 * point)), origin)
    second = subtract(
        point_in_world(w, w.manifold_bodies[2 * m + 1], vec_at(w.memory_anchors, 2 * point + 1)), origin
    )
    for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
        if w.constraint_gap[c] > HEIR_GAP * w.contact_tolerance:
            continue
        if w.manifold_kind[m] != OF_SOLIDS:
            return c
        if dot(normal_of(w, c), normal) > SAME_NORMAL:
            one, other = (
                subtract(vec_at(w.constraint_arm, c), first),
                subtract(vec_at(w.constraint_arm, c), second),
            )
            square = min(dot(one, one), dot(other, other))
            if square < least:
                heir, least = c, square
    return heir


def hand_over(w: Workspace, point: int, c: int, step: float) -> None:
    load, impulse, approach = vec_at(w.memory_loads, point)
    force, kick = vec_at(w.memory_forces, 2 * point), vec_at(w.memory_forces, 2 * point + 1)
    w.constraint_load[c] += load
    set_vec(w.constraint_force, c, add(vec_at(w.constraint_force, c), force))
    w.constraint_has_past[c], w.constraint_slides[c] = 1, w.memory_slides[point]
    if (impulse if step > 0.0 else load) > 0.0:
        w.constraint_is_closed[c] = 1
    if step > 0.0:
        w.normal_impulse[c] += impulse
        w.constraint_approach[c] = max(w.constraint_approach[c], approach)
        set_vec(w.friction_impulse, c, add(vec_at(w.friction_impulse, c), across(kick, normal_of(w, c))))
        set_vec(
            w.constraint_surplus,
            c,
            add(vec_at(w.constraint_surplus, c), add_scaled(kick, force, -0.5 * step)),
        )


def inherit(w: Workspace, step: float) -> None:
    """Hand the remembered loads to the present constraints, which are a step later or none."""
    m = 0
    for entry in range(w.memory_count):
        found = manifold_with(w, w.memory_key[2 * entry], w.memory_key[2 * entry + 1], m)
        if found < 0:
            continue
        m = found
        for point in range(w.memory_points[entry], w.memory_points[entry + 1]):
            heir = heir_of(w, m, point)
            if heir >= 0:
                hand_over(w, point, heir, step)
