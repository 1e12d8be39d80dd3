"""A touch's columns at any time of a step, from its loads at the step's two ends."""

from ...array_types import Floats
from ...codes import CONTACT_COLUMNS, CONTACT_GAP
from ...kinematics.forward_kinematics import from_origin, point_velocity
from ...output.columns import (
    CONTACT_FORCE,
    CONTACT_IMPULSE,
    CONTACT_MOMENT,
    CONTACT_NEEDED,
    CONTACT_POINT,
    CONTACT_SLIP,
)
from ...spatial_algebra import (
    Vec,
    across,
    add,
    add_scaled,
    add_to_six,
    angular,
    cross,
    dot,
    fill,
    join,
    norm,
    one_if,
    rotate,
    rotation_at,
    scaled,
    six_at,
    subtract,
    vec_at,
    wrench_from,
)
from ...workspace import Workspace
from ...workspace.solid_run_fields import (
    END,
    FORCE,
    FRICTION,
    GAP,
    LIMIT,
    MOMENT,
    NORMAL,
    OFFSET,
    POINT_RECORD,
    SLIP,
    START,
    STUCK,
    TOUCH_MODE,
    TOUCH_RECORD,
)
from .touch_loads import anchor_centre, entry_of, is_loaded, is_touching, put, vec_from

CONTACT_STUCK = CONTACT_GAP + 1


def blended(w: Workspace, touch: int, entry: int, blend: float) -> float:
    """An entry of the loads, at the fraction `blend` of the way from the start's to the end's."""
    start = w.touch_loads[entry_of(touch, START) + entry]
    return start + blend * (w.touch_loads[entry_of(touch, END) + entry] - start)


def blended_vec(w: Workspace, touch: int, entry: int, blend: float) -> Vec:
    start = vec_from(w.touch_loads, entry_of(touch, START) + entry)
    return add_scaled(start, subtract(vec_from(w.touch_loads, entry_of(touch, END) + entry), start), blend)


def blend_of_place(w: Workspace, touch: int, blend: float) -> float:
    """The same fraction for the entries that exist only while the solids touch."""
    if not is_touching(w, touch, END):
        return 0.0
    return blend if is_touching(w, touch, START) else 1.0


def touches_at(w: Workspace, touch: int, blend: float) -> bool:
    return (blend < 1.0 and is_touching(w, touch, START)) or (blend > 0.0 and is_touching(w, touch, END))


def apply_touches(w: Workspace, blend: float) -> float:
    """Add their wrenches to `contact_wrench`. Returns the power that those put in."""
    power = 0.0
    for touch in range(w.touch_count):
        if is_loaded(w, touch, START) or is_loaded(w, touch, END):
            moment, force = blended_vec(w, touch, MOMENT, blend), blended_vec(w, touch, FORCE, blend)
            centre = anchor_centre(w, touch)
            for side in range(2):
                body, sign = w.touch_bodies[3 * touch + side], 1.0 - 2.0 * side
                F_C = wrench_from(join(moment, force), from_origin(w, w.body_cluster[body], centre))
                add_to_six(w.contact_wrench, body, F_C, sign)
                power += sign * dot(force, point_velocity(w, body, centre))
                power += sign * dot(moment, angular(six_at(w.V_WB, body)))
    return power


def place_of_point(w: Workspace, touch: int, point: int, blend: float) -> Vec:
    """A loaded point is carried along with its centre of pressure."""
    centre = add(anchor_centre(w, touch), blended_vec(w, touch, OFFSET, blend_of_place(w, touch, blend)))
    return add(
        centre, rotate(rotation_at(w.R_WB, w.touch_bodies[3 * touch + 2]), vec_at(w.loaded_point, 3 * point))
    )


def find_arrival_slips(w: Workspace) -> None:
    """With the bodies as they move just before a jump. The END has the slip after it."""
    fill(w.touch_arrival_slip, 0, w.touch_count, 0.0)
    for i in range(w.loaded_count[START]):
        point = 2 * i + START
        touch = w.loaded_touch[point]
        place, first, second = (
            place_of_point(w, touch, point, 0.0),
            w.touch_bodies[3 * touch],
            w.touch_bodies[3 * touch + 1],
        )
        velocity = subtract(point_velocity(w, first, place), point_velocity(w, second, place))
        slip = norm(across(velocity, vec_at(w.loaded_point, 3 * point + 1)))
        w.touch_arrival_slip[touch] = max(w.touch_arrival_slip[touch], slip)


def write_touch_loads(w: Workspace, touch: int, blend: float, row: Floats, column: int) -> None:
    """Write the columns of a contact, but with its point as the offset from the anchor's centre.

    A gap that is not known is written as the mechanism's size, and the engine measures it later.
    """
    fill(row, column, column + CONTACT_COLUMNS, 0.0)
    row[column + CONTACT_IMPULSE], row[column + CONTACT_GAP] = w.touch_impulse[touch], w.length
    if not touches_at(w, touch, blend):
        return
    place, normal = blend_of_place(w, touch, blend), blended(w, touch, NORMAL, blend)
    friction, force = norm(blended_vec(w, touch, FRICTION, blend)), blended_vec(w, touch, FORCE, blend)
    offset, nearer = blended_vec(w, touch, OFFSET, place), START if place < 1.0 else END
    put(row, column, (normal, friction, blended(w, touch, LIMIT, blend)))
    row[column + CONTACT_NEEDED] = friction / normal if normal > 0.0 else 0.0
    if is_touching(w, touch, START) and is_touching(w, touch, END):
        row[column + CONTACT_GAP] = blended(w, touch, GAP, blend)
    row[column + CONTACT_STUCK] = one_if(w.touch_loads[entry_of(touch, nearer) + TOUCH_MODE] == STUCK)
    slip = blended(w, touch, SLIP, place)
    if w.ends_in_jump and blend == 0.0 and slip > 0.0:
        slip += w.row_fraction * (w.touch_arrival_slip[touch] - slip)
    row[column + CONTACT_SLIP] = slip
    put(row, column + CONTACT_FORCE, force)
    put(row, column + CONTACT_POINT, offset)
    put(row, column + CONTACT_MOMENT, subtract(blended_vec(w, touch, MOMENT, blend), cross(offset, force)))


def write_touch(w: Workspace, touch: int, blend: float, row: Floats, column: int) -> None:
    """Write the columns of a contact, with the bodies as they are placed."""
    write_touch_loads(w, touch, blend, row, column)
    centre = add(anchor_centre(w, touch), vec_at(w.middle, 0))
    put(row, column + CONTACT_POINT, add(centre, vec_from(row, column + CONTACT_POINT)))


def record_touches(w: Workspace, blend: float) -> None:
    """Add the next sample's records to the tables of touches and points."""
    for touch in range(w.touch_count):
        if touches_at(w, touch, blend) or w.touch_impulse[touch] != 0.0:
            at = TOUCH_RECORD * w.touch_records
            w.touch_table[at], w.touch_table[at + 1] = float(w.next_sample), float(touch)
            write_touch(w, touch, blend, w.touch_table, at + 2)
            w.touch_records += 1
    for instant in (START, END):
        for i in range(w.loaded_count[instant]):
            point = 2 * i + instant
            touch = w.loaded_touch[point]
            is_end = (
                blend > 0.0 and is_loaded(w, touch, END) and (blend > 0.5 or not is_loaded(w, touch, START))
            )
            if is_end == (instant == END) and blended(w, touch, NORMAL, blend) > 0.0:
                record_point(w, touch, point, blend)


def record_point(w: Workspace, touch: int, point: int, blend: float) -> None:
    """A point of the nearer end of the step."""
    at, position = (
        POINT_RECORD * w.point_records,
        add(place_of_point(w, touch, point, blend), vec_at(w.middle, 0)),
    )
    share = blended(w, touch, NORMAL, blend) / w.touch_loads[entry_of(touch, point % 2) + NORMAL]
    w.point_table[at], w.point_table[at + 1] = float(w.next_sample), float(touch)
    put(w.point_table, at + 2, position)
    put(w.point_table, at + 5, vec_at(w.loaded_point, 3 * point + 1))
    put(w.point_table, at + 8, scaled(vec_at(w.loaded_point, 3 * point + 2), share))
    w.point_records += 1
