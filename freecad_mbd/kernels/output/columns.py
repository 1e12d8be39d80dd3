"""Where each item's columns are in a row of results. channel_columns.py names them."""

from ..codes import (
    BODY_COLUMNS,
    CONTACT_COLUMNS,
    ENERGY_COLUMNS,
    FORCE_COLUMNS,
    FREEDOM_COLUMNS,
    GROUND_COLUMNS,
    LINK_COLUMNS,
    POINT_COLUMNS,
)
from ..dynamics.inverse_dynamics import joint_axis
from ..spatial_algebra import Six, Vec, across, angular, dot, linear, norm
from ..workspace import Workspace

# The first columns of a row.
KINETIC, POTENTIAL, LOST, SUPPLIED, ENERGY_ERROR = range(ENERGY_COLUMNS)
# Among a point's columns, after its position; and among a body's, after its centre of mass as a point.
POINT_VELOCITY, POINT_ACCELERATION, SPEED = 3, 6, 9
ORIENTATION, SPIN, SPIN_RATE = POINT_COLUMNS, POINT_COLUMNS + 4, POINT_COLUMNS + 7
# Among a contact's columns, after its normal force, friction and friction limit.
CONTACT_NEEDED, CONTACT_SLIP, CONTACT_IMPULSE, CONTACT_FORCE = 3, 6, 7, 8
CONTACT_POINT, CONTACT_MOMENT, PRESSURE_ANGLE, SLIDING_SPEED = 11, 14, 17, 18
# Among a freedom's columns, after its position, velocity and acceleration.
EFFORT, POWER, INERTIA, FRICTION, FRICTION_LIMIT, FRICTION_NEEDED, IS_STUCK, STOP_EFFORT = range(
    3, FREEDOM_COLUMNS
)


def body_column(body: int) -> int:
    return ENERGY_COLUMNS + BODY_COLUMNS * (body - 1)


def probe_column(w: Workspace, probe: int) -> int:
    return body_column(w.body_count) + POINT_COLUMNS * probe


def freedom_column(w: Workspace, freedom: int) -> int:
    points = BODY_COLUMNS * (w.body_count - 1) + POINT_COLUMNS * w.probe_count
    return ENERGY_COLUMNS + points + FREEDOM_COLUMNS * freedom


def link_column(w: Workspace, link: int) -> int:
    return freedom_column(w, w.freedom_count) + LINK_COLUMNS * link


def contact_column(w: Workspace, contact: int) -> int:
    return link_column(w, w.link_count) + CONTACT_COLUMNS * contact


def ground_column(w: Workspace) -> int:
    return w.mesh_column - GROUND_COLUMNS


def force_column(w: Workspace, element: int) -> int:
    return ground_column(w) - FORCE_COLUMNS * (w.force_count - element)


def write(w: Workspace, column: int, a: Vec) -> None:
    w.output_row[column], w.output_row[column + 1], w.output_row[column + 2] = a


def write_load(w: Workspace, column: int, load: Vec, axis: Vec) -> None:
    """Write a force or a moment: its norm, its components, and its parts across and along an axis."""
    w.output_row[column] = norm(load)
    write(w, column + 1, load)
    w.output_row[column + 4], w.output_row[column + 5] = norm(across(load, axis)), dot(load, axis)


def write_wrench(w: Workspace, link: int, wrench: Six) -> None:
    """Write a link's force, and then its moment."""
    axis = joint_axis(w, link)
    write_load(w, link_column(w, link), linear(wrench), axis)
    write_load(w, link_column(w, link) + 6, angular(wrench), axis)
