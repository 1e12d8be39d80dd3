"""Values to start from, so that a new element is valid and visible as soon as it has its picks."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import Any

from ...document.objects.composites import RecordField
from ...document.objects.fields import ReferenceField, VectorField
from ...engine.layout.cable_geometry import Route
from ...errors import InputError
from ...model import Cable, Drive, Limits
from ...model.parameters import GROUND, Record
from ...model.path_motors import path_motors
from ..services.field_values import Values, default_value, initial_optional, resolved
from .edit_panel import FieldRef

FIRST_SPEEDS = {"rad": math.pi / 3, "m": 0.01}
# By a record's type or noun, in SI. A dictionary has a value for a turn and one for a slide.
_FIRST: dict[str, Values] = {
    "friction": {"static": 0.2, "radius": 0.005, "length": 0.02},
    "drive": {"velocity": FIRST_SPEEDS},
    "gearbox": {"ratio": 10.0, "lead": {"rad": None, "m": 0.01}},
    "motor rating": {"peak": 3.0, "continuous": 1.0, "top_speed": 100 * math.pi},
    "compliance": {"stiffness": 1e6},
    "body settings": {
        "mass": 1.0,
        "density": 7850.0,
        "damping": 0.01,
        "modes": 8,
        "modulus": 210e9,
        "poisson": 0.3,
        "yield_strength": 235e6,
        "element_size": 0.005,
    },
    "study": {"step": 0.01},
    "force": {"vector": (0.0, 0.0, -10.0)},
    "torque": {"vector": (0.0, 0.0, 1.0)},
    "spring_damper": {"stiffness": 1000.0},
    "actuator": {"force": 10.0},
    "torsion_spring": {"stiffness": 1.0},
    "effort": {"effort": 1.0},
    "motor": {"stall_torque": 1.0, "no_load_speed": 10 * math.pi},
    "servo": {"proportional": 100.0, "derivative": 10.0},
    "payload": {"mass": 1.0},
    "drag": {"damping": 1.0},
    "bushing": {"radial_stiffness": 1e5, "axial_stiffness": 1e5},
    "path drive": {"x": "10 mm * t", "duration": 1.0, "speed": 0.1, "ramp": 0.25},
    "screw": {"lead": 0.002},
    "screw_coupling": {"lead": 0.002},
    "gear": {"radius": 0.01, "radius2": 0.01},
    "belt": {"radius": 0.01, "radius2": 0.01},
    "rack_pinion": {"radius": 0.01},
    "worm": {"radius": 0.005, "reduction": 30.0},
}
# A size to round positions to, and how many of those lie between a joint and each of its first stops.
_STOP_ROOM = {"rad": (math.pi / 180, 45), "m": (0.001, 10)}
_OFF_AT_FIRST = {("friction", "radius"), ("friction", "length")}  # these are measured unless they are given
_OFF_AT_FIRST |= {("path drive", key) for key in ("duration", "speed", "ramp")}


def _suggested(record: type[Record], coordinate: str | None) -> Values:
    given = _FIRST.get(record.type or record.noun, {})
    return {key: v[coordinate or "rad"] if isinstance(v, dict) else v for key, v in given.items()}


def first_values(fields: RecordField, coordinate: str | None = None) -> Values:
    """The values of a new record."""
    values = default_value(fields)
    for key, value in _suggested(fields.record, coordinate).items():
        if key in values and (fields.record.noun, key) not in _OFF_AT_FIRST:
            values[key] = list(value) if isinstance(fields.fields[key], VectorField) else value
    return values


def _first_stops(ref: FieldRef, freedom: str | None = None, as_drawn: bool = True) -> Values:
    """Those that the joint has, or else some on either side of where the joints stand."""
    unit, starts = ref.coordinate or "rad", list[float]()
    for joint in ref.panel.joints:
        fitting = (
            name for name, own in joint.coordinates.items() if own == unit and freedom in (name, None, "")
        )
        if name := next(fitting, None):
            if as_drawn and not starts and (drawn := joint.stops.get(name)):
                return {"min": drawn.min, "max": drawn.max}
            starts.append(joint.starts[name])
    size, count = _STOP_ROOM[unit]
    low, high = (round(extreme(starts, default=0.0) / size) for extreme in (min, max))
    return {"min": (low - count) * size, "max": (high + count) * size}


def _makes_a_path(ref: FieldRef) -> bool:
    reading = ref.panel.design.reading
    motors = {name for name, _ in path_motors(reading.model)} if reading else set()
    return any(joint.name in motors for joint in ref.panel.joints)


def first_value(ref: FieldRef) -> Any:
    """The value of an optional field which has just been ticked."""
    if (measured := ref.panel.measured_value(ref)) is not None:
        return measured
    inner = ref.field.inner
    if isinstance(inner, RecordField) and inner.record is Drive and _makes_a_path(ref):
        return first_values(inner, ref.coordinate) | {
            "velocity": 0.0
        }  # it is there for its gearbox and motor
    if isinstance(inner, RecordField):
        return first_values(inner, ref.coordinate) | (_first_stops(ref) if inner.record is Limits else {})
    if ref.record is Limits and ref.key in ("min", "max"):
        return _first_stops(ref, ref.holder["freedom"], as_drawn=False)[ref.key]
    if isinstance(inner, ReferenceField):
        return GROUND
    if ref.key == "kinetic" and isinstance(ref.holder["static"], float):
        return ref.holder["static"]
    if ref.record is Cable and ref.key == "length":
        with suppress(InputError):  # its route is not complete yet
            return Route(Cable(route=resolved(ref.panel.fields.route, ref.holder["route"]))).length
    if ref.record is Cable and ref.key == "stiffness":
        return 1e5
    if ref.key == "rest_length":
        with suppress(TypeError):  # an end is still missing
            return math.dist(*ref.holder["points"])
    return _suggested(ref.record, ref.coordinate).get(ref.key, initial_optional(ref.field))
