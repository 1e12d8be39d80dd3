"""A value for every declared parameter, so that tests can cover types that they do not know by name."""

import math
from dataclasses import MISSING

from freecad_mbd.errors import InputError
from freecad_mbd.model import Drive, Friction, Limits, Switch
from freecad_mbd.model import parameters as kinds
from freecad_mbd.model.cables import Waypoint
from freecad_mbd.model.contacts import Compliance, Contact
from freecad_mbd.model.curves import Arc, Curve, Ellipse, Line, Spline
from freecad_mbd.model.joints import Joint
from freecad_mbd.model.laws import Condition, LawKind, Moves, Segment, Table
from freecad_mbd.spatial.vec3 import plus

POINTS = [(0.11, -0.02, 0.3), (0.25, 0.4, -0.1)]
AXES = [(0.6, 0.0, 0.8), (0.0, 1.0, 0.0)]
BODIES = ["Arm", "Cube"]
LAWS = ["0.3 * sin(2 * t)", Table((0, 0.5, 1, 2), (0, 0.1, 0.15, 0)), 0.25]
MOVES = Moves([Segment("trapezoid", travel=0.1, duration=0.5, ramp=0.2), Segment("dwell", duration=1)])
NESTED = {
    Switch: Switch(on=0.25, off="time > 3 s or time < 0 s"),
    Friction: Friction(
        static=0.3,
        kinetic=0.2,
        radius=0.004,
        thrust_radius=0.006,
        reverse_thrust_radius=0.005,
        preload=3,
        viscous=0.5,
    ),
    Compliance: Compliance(stiffness=2e6, damping=40, exponent=1.5),
}
# Values that fit every type of contact. Restitution and compliance exclude each other.
CONTACT = {
    "other": BODIES[1],
    "friction": Friction(static=0.3, kinetic=0.2),
    "radius": 0.01,
    **dict.fromkeys(("y_axis", "slot_normal"), AXES[1]),
    **dict.fromkeys(("plane_point", "cylinder_point", "slot_point"), POINTS[1]),
}


def _outline(centre):
    """Edges of every kind, in a plane across AXES[0]. It passes through POINTS[0] if `centre` is 0."""
    x, y = (0.8, 0.0, -0.6), AXES[1]

    def at(a, b):
        return plus(plus(POINTS[0], x, (a + centre) / 100), y, b / 100)

    return Curve(
        (
            Line(at(0, -1), at(0, 1)),
            Arc(centre=at(-1, 1), axis=AXES[0], start=at(0, 1), angle=math.pi / 2),
            Ellipse(centre=at(-1, 0), major=at(-1, 2), minor=at(-4, 0), angle=math.pi),
            Spline(poles=[at(-1, -2), at(0, -2), at(0, -1)], knots=[0, 0, 0, 1, 1, 1], weights=[1, 0.7, 1]),
        )
    )


# Values for the types whose geometry must fit: curves lie in one plane and touch, and a worm leaves room.
FITTING = {
    "profile": {"axis": AXES[0], "profile": [_outline(0)], "profile2": [_outline(5)]},
    "cam": {"axis": AXES[0], "curve": _outline(0), "curve2": _outline(4), "radius": 0.0},
    "point_on_curve": {"curve": _outline(0)},
    "solid": {"solids": BODIES[:1], "solids2": BODIES[1:]},
    "path drive": {"by": ["Hinge"], "curve": _outline(0)},
    "worm": {"radius": 0.05},
    "cable": {
        "route": [
            Waypoint(BODIES[0], POINTS[0], radius=0.02, axis=AXES[0], wrap="clockwise"),
            Waypoint("ground", (0.5, 0.1, 0.2), radius=0.03, axis=AXES[1], grips=False),
            Waypoint(BODIES[1], POINTS[1]),
        ]
    },
}


def sample(kind, index, count):
    match kind:
        case kinds.Number():
            return max(kind.least, min(kind.most, 0.125 + count / 64))
        case kinds.Point():
            return POINTS[index]
        case kinds.Direction():
            return AXES[index]
        case kinds.Tensor():
            return ((0.02, 0.001, 0.0), (0.001, 0.03, 0.0), (0.0, 0.0, 0.04))
        case kinds.Vector():
            return (1.5, 2.0 + count, 3.0)
        case kinds.BodyName():
            return BODIES[index]
        case kinds.JointName():
            return "Hinge"
        case kinds.Flag():
            return True
        case kinds.Choice():
            return kind.options[-1]
        case Condition():
            return 0.5
        case LawKind():
            return LAWS[count % len(LAWS)]
        case kinds.OneOrSeveral():
            return sample(kind.kind, index, count)
        case kinds.Several():
            return [sample(kind.kind, i % 2, count + i) for i in range(kind.count or 1)]
        case kinds.Nested():
            return NESTED.get(kind.record) or filled(kind.record)
    raise AssertionError(f"Add a sample of {kind}.")


def filled(record, name=None):
    """A record with every parameter set that it accepts together with the others."""
    declared = kinds.parameters(record)
    special = ("name", "alias", "made_from", "freedom", "drive", "limits", "initial")
    values = {
        key: sample(parameter.kind, int(key.endswith("2")), count)
        for count, (key, parameter) in enumerate(declared.items())
        if key not in (*special, *FITTING.get(record.type or record.noun, ()))
    } | FITTING.get(record.type or record.noun, {})
    if issubclass(record, Contact):
        values |= {key: value for key, value in CONTACT.items() if key in declared}
    required = {key: value for key, value in values.items() if declared[key].default is MISSING}
    required |= {"name": name} if name else {}
    made = _first_valid(record, required, values)
    for key, value in values.items():
        try:
            made = made.replace(**{key: value})
        except InputError:
            continue
    return _with_freedoms(made) if isinstance(made, Joint) else made


def _first_valid(record, required, values):
    """Some records need one of several optional parameters."""
    for attempt in (values, {}, *({key: value} for key, value in values.items())):
        try:
            return record(**required | attempt)
        except InputError:
            continue
    return record(**required)


def _with_freedoms(joint):
    names = list(joint.coordinates)
    if not names:
        return joint

    def one_or_several(items):
        return items[0] if len(items) == 1 else tuple(items)

    laws = [{"position": MOVES}, {"velocity": -7.5, "switch": NESTED[Switch]}, {"position": LAWS[1]}]
    return joint.replace(
        initial=one_or_several([7.0 + index for index in range(len(names))]),
        drive=one_or_several([Drive(freedom=name, **laws[i % 3]) for i, name in enumerate(names)]),
        limits=one_or_several([Limits(min=-8.0, max=12.5, restitution=0.5, freedom=name) for name in names]),
    )
