"""Summing the constraints between solids into touches, at the two ends of a step."""

import math

from ...array_types import Floats
from ...kinematics.forward_kinematics import point_in_world
from ...solids.solid_poses import unrotate
from ...spatial_algebra import (
    Vec,
    across,
    add,
    cross,
    dot,
    fill,
    norm,
    rotation_at,
    scaled,
    set_vec,
    six_at,
    subtract,
    vec_at,
)
from ...workspace import Workspace
from ...workspace.solid_run_fields import (
    APART,
    BLOW,
    CHANGE_RECORD,
    END,
    FIRST_LEADS,
    FORCE,
    FRICTION,
    GAP,
    HIT,
    LIMIT,
    LOAD_WIDTH,
    MOMENT,
    NORMAL,
    OFFSET,
    SECOND_LEADS,
    SLIDING,
    SLIP,
    START,
    STUCK,
    TOUCH_MODE,
)
from ..blows import normal_acceleration, slowest_hit
from ..manifold_list import along_surface, normal_of

LEAVING = 100.0  # in contact tolerances, 1/s^2: what parts at this rate has lifted off, however near it is
NO_LOAD = 1e-9  # as a fraction of a manifold's largest: a point that bears less is not listed


def entry_of(touch: int, instant: int) -> int:
    return LOAD_WIDTH * (2 * touch + instant)


def vec_from(values: Floats, at: int) -> Vec:
    return values[at], values[at + 1], values[at + 2]


def put(values: Floats, at: int, a: Vec) -> None:
    values[at], values[at + 1], values[at + 2] = a


def add_at(values: Floats, at: int, a: Vec) -> None:
    put(values, at, add(vec_from(values, at), a))


def is_touching(w: Workspace, touch: int, instant: int) -> bool:
    return w.touch_loads[entry_of(touch, instant) + TOUCH_MODE] != APART


def is_loaded(w: Workspace, touch: int, instant: int) -> bool:
    return w.touch_loads[entry_of(touch, instant) + NORMAL] > 0.0


def anchor_centre(w: Workspace, touch: int) -> Vec:
    body = w.touch_bodies[3 * touch + 2]
    return point_in_world(w, body, vec_at(w.p_BBcm, body))


def choose_anchor(w: Workspace, touch: int) -> None:
    """The lighter body feels an error in the loads most. About its centre they change most smoothly."""
    first, second = w.touch_bodies[3 * touch], w.touch_bodies[3 * touch + 1]
    is_first = second == 0 or (first != 0 and w.mass[first] <= w.mass[second])
    w.touch_bodies[3 * touch + 2] = first if is_first else second


def add_touch(w: Workspace, first: int, second: int) -> None:
    """Its first body is one that moves, and of two such the earlier in the model, unless it is asked for."""
    asked = w.touch_of_solids[first * w.solid_count + second]
    if asked == SECOND_LEADS or (asked != FIRST_LEADS and w.solid_body[first] == 0):
        first, second = second, first
    touch = w.touch_count
    w.touch_solids[2 * touch], w.touch_solids[2 * touch + 1] = first, second
    w.touch_bodies[3 * touch], w.touch_bodies[3 * touch + 1] = w.solid_body[first], w.solid_body[second]
    w.touch_of_solids[first * w.solid_count + second] = touch + 1
    w.touch_of_solids[second * w.solid_count + first] = touch + 1
    w.touch_count += 1
    choose_anchor(w, touch)


def takes_blows(w: Workspace, m: int) -> bool:
    """Elsewhere `constraint_blow` is only the error of the step."""
    first, second = w.body_cluster[w.manifold_bodies[2 * m]], w.body_cluster[w.manifold_bodies[2 * m + 1]]
    return w.ends_in_jump != 0 or w.cluster_is_hit[first] != 0 or w.cluster_is_hit[second] != 0


def acts(w: Workspace, m: int) -> bool:
    for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
        if w.constraint_is_closed[c] or (w.constraint_approach[c] > 0.0 and blow_at(w, c) > 0.0):
            return True
    return False


def blow_at(w: Workspace, c: int) -> float:
    return dot(vec_at(w.constraint_blow, c), normal_of(w, c))


def add_blows(w: Workspace, m: int, at: int) -> None:
    slowest = slowest_hit(w, True, -norm(vec_at(w.gravity, 0)))
    for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
        w.touch_loads[at + BLOW] += blow_at(w, c)
        if w.constraint_approach[c] > slowest and blow_at(w, c) > 0.0:
            w.touch_loads[at + HIT] = 1.0


def add_manifold_loads(w: Workspace, m: int, touch: int) -> bool:
    """False if the list of loaded points is full. OFFSET is left multiplied by the normal force."""
    loads, at, most = w.touch_loads, entry_of(touch, END), 0.0
    sign = 1.0 if w.manifold_bodies[2 * m] == w.touch_bodies[3 * touch] else -1.0
    origin = subtract(vec_at(w.manifold_origin, m), anchor_centre(w, touch))
    for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
        most = max(most, w.constraint_load[c])
    for c in range(w.manifold_constraints[m], w.manifold_constraints[m + 1]):
        load, arm = w.constraint_load[c], add(origin, vec_at(w.constraint_arm, c))
        is_leaving = most == 0.0 and normal_acceleration(w, m, c) > LEAVING * w.contact_tolerance
        if is_leaving or not w.constraint_is_closed[c]:
            continue
        gap = w.constraint_gap[c]
        if loads[at + TOUCH_MODE] == APART:
            loads[at + TOUCH_MODE], loads[at + GAP] = STUCK, gap
        loads[at + GAP] = min(loads[at + GAP], gap)
        bears = load > NO_LOAD * most
        if w.constraint_law[3 * c] == 0.0 or (w.constraint_slides[c] and (bears or most == 0.0)):
            loads[at + TOUCH_MODE] = SLIDING
        if not bears:
            if loads[at + NORMAL] == 0.0:
                put(loads, at + OFFSET, arm)
            continue
        if loads[at + NORMAL] == 0.0:
            fill(loads, at + OFFSET, at + OFFSET + 3, 0.0)
        force, normal = scaled(vec_at(w.constraint_force, c), sign), scaled(normal_of(w, c), sign)
        add_at(loads, at + FORCE, force)
        add_at(loads, at + MOMENT, cross(arm, force))
        add_at(loads, at + FRICTION, across(force, normal))
        add_at(loads, at + OFFSET, scaled(arm, load))
        loads[at + NORMAL] += load
        loads[at + LIMIT] += load * w.constraint_law[3 * c + w.constraint_slides[c]]
        if w.constraint_slides[c]:
            loads[at + SLIP] = max(loads[at + SLIP], norm(along_surface(w, c, six_at(w.manifold_twist, m))))
        if w.loaded_count[END] == w.loaded_capacity:
            return False
        point = 2 * w.loaded_count[END] + END
        w.loaded_touch[point], w.loaded_count[END] = touch, w.loaded_count[END] + 1
        set_vec(w.loaded_point, 3 * point, arm)
        set_vec(w.loaded_point, 3 * point + 1, normal)
        set_vec(w.loaded_point, 3 * point + 2, force)
    return True


def gather_touches(w: Workspace) -> bool:
    """Set the loads of the END from the constraints just solved. False if a table is too small."""
    w.loaded_count[END] = 0
    for touch in range(w.touch_count):
        fill(w.touch_loads, entry_of(touch, END), entry_of(touch, END) + LOAD_WIDTH, 0.0)
        if touch < w.named_touches:
            choose_anchor(w, touch)
    for m in range(w.solid_manifolds):
        pair = w.manifold_item[m]
        if not acts(w, m):
            continue
        if w.touch_of_solids[pair] <= 0:
            if w.touch_count == w.touch_capacity:
                return False
            add_touch(w, pair // w.solid_count, pair % w.solid_count)
        touch = w.touch_of_solids[pair] - 1
        if takes_blows(w, m):
            add_blows(w, m, entry_of(touch, END))
        if not add_manifold_loads(w, m, touch):
            return False
    for touch in range(w.touch_count):
        at = entry_of(touch, END)
        if is_loaded(w, touch, END):
            put(
                w.touch_loads,
                at + OFFSET,
                scaled(vec_from(w.touch_loads, at + OFFSET), 1.0 / w.touch_loads[at + NORMAL]),
            )
    for i in range(w.loaded_count[END]):
        point = 2 * i + END
        touch = w.loaded_touch[point]
        offset = subtract(
            vec_at(w.loaded_point, 3 * point), vec_from(w.touch_loads, entry_of(touch, END) + OFFSET)
        )
        set_vec(
            w.loaded_point, 3 * point, unrotate(rotation_at(w.R_WB, w.touch_bodies[3 * touch + 2]), offset)
        )
    return True


def note_changes(w: Workspace, time: float) -> bool:
    """Record the hits and the changes of mode at the END. Returns whether any solids touch there."""
    any_touch = False
    for touch in range(w.touch_count):
        at = entry_of(touch, END)
        mode, blow = math.floor(w.touch_loads[at + TOUCH_MODE]), max(w.touch_loads[at + BLOW], 0.0)
        hit = blow * w.touch_loads[at + HIT]
        w.touch_impulse[touch] += blow
        any_touch = any_touch or mode != APART or blow > 0.0
        if mode != w.touch_mode[touch] or hit > 0.0:
            record = CHANGE_RECORD * w.change_records
            w.change_table[record] = time
            put(w.change_table, record + 1, (float(touch), float(mode), hit))
            w.touch_mode[touch], w.change_records = mode, w.change_records + 1
    return any_touch


def touches_begin_where_they_end(w: Workspace) -> None:
    for touch in range(w.touch_count):
        for i in range(entry_of(touch, START), entry_of(touch, END)):
            w.touch_loads[i] = w.touch_loads[i + LOAD_WIDTH]
    for i in range(w.loaded_count[END]):
        w.loaded_touch[2 * i + START] = w.loaded_touch[2 * i + END]
        for part in range(3):
            set_vec(
                w.loaded_point, 3 * (2 * i + START) + part, vec_at(w.loaded_point, 3 * (2 * i + END) + part)
            )
    w.loaded_count[START] = w.loaded_count[END]
