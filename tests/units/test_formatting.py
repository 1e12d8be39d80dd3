"""Quantities as text."""

import math

from freecad_mbd.errors import counted
from freecad_mbd.units.formatting import (
    SI,
    DisplayUnits,
    format_number,
    format_point,
    format_quantity,
    format_vector,
)

INCHES = DisplayUnits({"m": "in", "rad/s": "rpm"})


def test_messages_are_in_millimetres_and_degrees_unless_told_otherwise():
    assert format_quantity(0.0254, "m") == "25.4 mm"
    assert format_quantity(math.pi / 2, "rad") == "90 deg"
    assert format_quantity(0.0254, "m", units=SI) == "0.0254 m"
    assert format_quantity(0.0254, "m", units=INCHES) == "1 in"
    assert format_quantity(100 * math.pi, "rad/s", units=INCHES) == "3000 rpm"
    assert format_quantity(0.25, "1") == "0.25"


def test_round_off_reads_zero_and_has_no_sign():
    assert format_number(-0.0) == format_number(-1e-9, decimals=3) == format_number(1e-9, floor=1e-8) == "0"
    assert format_vector((1e-7, -0.002, 0), "m", floor=1e-6) == "(0, -2, 0) mm"


def test_a_point_is_as_fine_in_any_unit():
    assert format_point((0.0123456, -1e-9, 1)) == "(12.35, 0, 1000) mm"
    assert format_point((0.0123456, -1e-9, 1), units=SI) == "(0.01235, 0, 1) m"


def test_counts():
    assert [counted(1, "body"), counted(2, "body"), counted(2, "way")] == ["1 body", "2 bodies", "2 ways"]
