"""The fields that turn the time stepper's steps into results; see time_stepping/runs/."""

from typing import Annotated

from ..array_types import Floats, Ints
from ..codes import CONTACT_COLUMNS
from .array_shapes import INTEGRALS, ONE, SITES, STATES, Size
from .solid_fields import SOLIDS

NAMED, WATCHED = Size("named_touches"), Size("watched")
# Capacities, which grow when a kernel returns NEEDS_TABLES.
TOUCHES, LOADED_POINTS = Size("touches"), Size("loaded_points")

# The two instants whose loads are kept.
START, END = range(2)
# The entries of a touch's loads. Vectors are on its first body, in W's axes. The moment is about the centre
# of mass of its anchor, and so is the offset of the centre of pressure. All are 0 while apart.
FORCE, MOMENT, FRICTION, NORMAL, LIMIT, OFFSET = 0, 3, 6, 9, 10, 11
SLIP, GAP, TOUCH_MODE, BLOW, HIT, LOAD_WIDTH = range(14, 20)
FIRST_LEADS, SECOND_LEADS = -1, -2  # in `touch_of_solids`: which of a pair is to be the first of its touch
APART, STUCK, SLIDING = range(3)  # a touch's modes
# The widths of: a touch's columns after its sample and number; a point's sample, touch, position, normal and
# force; and the time, touch, mode and impulse of a change.
TOUCH_RECORD, POINT_RECORD, CHANGE_RECORD = 2 + CONTACT_COLUMNS, 11, 4
BUFFERED = 32  # the tables hold this many times what one sample can need


class Touches:
    """A *touch* gathers the points of a SolidContact, or of two solids of a Collision that have met.

    The model's contacts come first. See time_stepping/runs/touch_loads.py.
    """

    touch_capacity: int
    touch_count: int
    named_touches: int  # those of the model's contacts
    touch_of_solids: Annotated[Ints, SOLIDS, SOLIDS]  # its number plus 1, or at most 0 for none yet
    touch_contact: Annotated[Ints, NAMED]  # for a named one, its place in the model
    touch_gap_is_read: Annotated[Ints, NAMED]  # by a law or a condition
    touch_gap: Annotated[Floats, NAMED]  # if so
    touch_gap_register: Annotated[Ints, NAMED]  # where laws read it, or -1
    touch_solids: Annotated[Ints, TOUCHES, 2]
    touch_bodies: Annotated[Ints, TOUCHES, 3]  # the first, the second, and the lighter of them: its anchor
    touch_loads: Annotated[Floats, TOUCHES, 2, LOAD_WIDTH]
    touch_impulse: Annotated[Floats, TOUCHES]  # of all blows so far
    touch_arrival_slip: Annotated[Floats, TOUCHES]  # just before the jump that ends a step
    touch_mode: Annotated[Ints, TOUCHES]  # as last reported
    touch_statistics: Annotated[Floats, TOUCHES, CONTACT_COLUMNS, 6]
    touch_duration: Annotated[Floats, TOUCHES]  # that those cover
    touch_rows: Annotated[Floats, ONE, 3, CONTACT_COLUMNS]

    loaded_capacity: int
    loaded_count: Annotated[Ints, ONE, 2]
    loaded_touch: Annotated[Ints, LOADED_POINTS, 2]
    # Its offset from the centre of pressure in the anchor's axes, its normal and its force:
    loaded_point: Annotated[Floats, LOADED_POINTS, 2, 3, 3]

    touch_records: int
    touch_table: Annotated[Floats, TOUCHES, BUFFERED, TOUCH_RECORD]
    point_records: int
    point_table: Annotated[Floats, LOADED_POINTS, BUFFERED, POINT_RECORD]
    change_records: int
    change_table: Annotated[Floats, TOUCHES, BUFFERED, CHANGE_RECORD]


class SteppedRun:
    """See time_stepping/runs/stepping_loop.py, step_rows.py and approach_search.py."""

    is_time_stepping: int  # 0 while the integrators of time_loop.py take the steps
    step_phase: int
    change_time: float  # by which a contact is known to break away or lift off
    row_fraction: float  # of the step, at which the last row lies
    quiet_steps: int  # in a row, in which no solids have touched
    patience: int  # how many of those end the time stepping; 0 if none do
    load_step: float  # the longest that resolves the laws' loads, s
    brief_steps: int  # for how many steps in a row that has been very short
    due_time: float  # at which a law or a condition is expected to have passed a corner
    missed_corners: int  # how often in a row it then had not
    corner_time: float  # of the last that was passed
    chatter_end: float  # at which the guards that chatter are watched again; 0 if none does
    step_polynomial: Annotated[Floats, 3, STATES]
    site_loads: Annotated[Floats, SITES, 2, 5]  # at each instant: its force, normal load and mode
    instant_power: Annotated[Floats, INTEGRALS, 2]
    instant_elastic_energy: Annotated[Floats, ONE, 2]  # of compliant contacts and elastic cables
    forbids_contact: int  # 1 in a kinematic analysis
    watched_count: int
    watched_pair: Annotated[Ints, WATCHED]  # those that may meet
    watched_room: Annotated[Floats, WATCHED, 3]
    meeting_pair: int
    meeting_time: float
