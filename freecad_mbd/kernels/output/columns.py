"""Where each item's columns are in a row of results. channel_columns.py names them."""

from ..codes import (
    BODY_COLUMNS,
    CONTACT_COLUMNS,
    ENERGY_COLUMNS,
    FORCE_COLUMNS,
    FREEDOM_COLUMNS,
    LINK_COLUMNS,
    POINT_COLUMNS,
)
from ..spatial_algebra import Vec
from ..workspace import Workspace

EFFORT, POWER, INERTIA, FRICTION, FRICTION_LIMIT, FRICTION_NEEDED, IS_STUCK, STOP_EFFORT = range(
    3, FREEDOM_COLUMNS
)


def freedom_column(w: Workspace, freedom: int) -> int:
    points = BODY_COLUMNS * (w.body_count - 1) + POINT_COLUMNS * w.probe_count
    return ENERGY_COLUMNS + points + FREEDOM_COLUMNS * freedom


def link_column(w: Workspace, link: int) -> int:
    return freedom_column(w, w.freedom_count) + LINK_COLUMNS * link


def contact_column(w: Workspace, contact: int) -> int:
    return link_column(w, w.link_count) + CONTACT_COLUMNS * contact


def force_column(w: Workspace, element: int) -> int:
    return w.column_count - FORCE_COLUMNS * (w.force_count - element)


def write(w: Workspace, column: int, a: Vec) -> None:
    w.output_row[column], w.output_row[column + 1], w.output_row[column + 2] = a
