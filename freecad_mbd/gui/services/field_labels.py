"""What the panels call things, and which fields come first. What is not named here still gets a row."""

from __future__ import annotations

import FreeCAD

from ...document.objects.fields import Field
from ...model.contacts import Contact
from ...model.forces import LineLoad
from ...model.joints import Joint
from ...model.parameters import Record

translate, QT_TRANSLATE_NOOP = FreeCAD.Qt.translate, FreeCAD.Qt.QT_TRANSLATE_NOOP

# By property, or else by parameter, where the name itself reads badly.
_LABELS = {
    "Body1": QT_TRANSLATE_NOOP("Multibody", "First part"),
    "Body2": QT_TRANSLATE_NOOP("Multibody", "Second part"),
    "Point1": QT_TRANSLATE_NOOP("Multibody", "First point"),
    "Point2": QT_TRANSLATE_NOOP("Multibody", "Second point"),
    "Size1": QT_TRANSLATE_NOOP("Multibody", "Length"),
    "Size2": QT_TRANSLATE_NOOP("Multibody", "Width"),
    "Size3": QT_TRANSLATE_NOOP("Multibody", "Height"),
    "body": QT_TRANSLATE_NOOP("Multibody", "Part"),
    "other": QT_TRANSLATE_NOOP("Multibody", "Against"),
    "axis2": QT_TRANSLATE_NOOP("Multibody", "Second axis"),
    "radius2": QT_TRANSLATE_NOOP("Multibody", "Second radius"),
    "housing": QT_TRANSLATE_NOOP("Multibody", "Gearbox housing"),
    "vector": QT_TRANSLATE_NOOP("Multibody", "Components"),
    "com": QT_TRANSLATE_NOOP("Multibody", "Centre of mass"),
    "min": QT_TRANSLATE_NOOP("Multibody", "Lower stop"),
    "max": QT_TRANSLATE_NOOP("Multibody", "Upper stop"),
    "limits": QT_TRANSLATE_NOOP("Multibody", "End stops"),
    "initial": QT_TRANSLATE_NOOP("Multibody", "Initial position"),
    "step": QT_TRANSLATE_NOOP("Multibody", "Output step"),
    "on": QT_TRANSLATE_NOOP("Multibody", "On at"),
    "off": QT_TRANSLATE_NOOP("Multibody", "Off at"),
    "of": QT_TRANSLATE_NOOP("Multibody", "Depends on"),
    "follows": QT_TRANSLATE_NOOP("Multibody", "Turns with the part"),
    "slips": QT_TRANSLATE_NOOP("Multibody", "May slip"),
    "grips": QT_TRANSLATE_NOOP("Multibody", "Turns with the cable"),
    "smooth": QT_TRANSLATE_NOOP("Multibody", "Pass them on a spline"),
    "pause": QT_TRANSLATE_NOOP("Multibody", "Pause at corners"),
    "merge": QT_TRANSLATE_NOOP("Multibody", "Merge into one body"),
    "modulus": QT_TRANSLATE_NOOP("Multibody", "Young's modulus"),
    "poisson": QT_TRANSLATE_NOOP("Multibody", "Poisson's ratio"),
    "yield_strength": QT_TRANSLATE_NOOP("Multibody", "Yield strength"),
    "peak": QT_TRANSLATE_NOOP("Multibody", "Peak torque"),
    "continuous": QT_TRANSLATE_NOOP("Multibody", "Continuous torque"),
    "jointed": QT_TRANSLATE_NOOP("Multibody", "Also parts that share a joint"),
    "absolute": QT_TRANSLATE_NOOP("Multibody", "Absolute position"),
    "import_motions": QT_TRANSLATE_NOOP("Multibody", "Use the assembly's motions"),
}
_TITLES = {
    "spring_damper": QT_TRANSLATE_NOOP("Multibody", "Spring and Damper"),
    "effort": QT_TRANSLATE_NOOP("Multibody", "Joint Effort"),
    "profile": QT_TRANSLATE_NOOP("Multibody", "Profile Contact"),
    "solid": QT_TRANSLATE_NOOP("Multibody", "Solid Contact"),
    "cam": QT_TRANSLATE_NOOP("Multibody", "Cam and Follower"),
    "PathDrive": QT_TRANSLATE_NOOP("Multibody", "Path Drive"),
}

# Folded away, by the noun or the type of their record.
_ADVANCED = {
    "study": "description tolerance impact_law density import_motions repairs step",
    "friction": "length thrust_radius reverse_thrust_radius preload viscous",
    "drive": "absolute switch",
    "path drive": "switch",
    "joint": "initial initial_velocity friction drive limits switch efficiency restitution housing",
    "force": "switch acts tension torque rotor_inertia flow displacement",
    "actuator": "rest_length",
    "bushing": "tilt_stiffness tilt_damping twist_stiffness twist_damping deflection rotation",
    "cable": "damping restitution",
    "payload": "inertia",
    "compliance": "exponent",
    "moves": "unit cycles periodic",
    "table": "of interpolation outside x_unit y_unit",
    "spreadsheet table": "x y decimal of interpolation outside x_unit y_unit",
}
_COMMON_IN_CONTACTS = ("body", "other", "friction", "restitution")

# Mutually exclusive parameters: giving one side of a pair clears the other.
_EXCLUSIVE: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "drive": (("velocity",), ("position",)),
    "body settings": (("mass",), ("density",)),
    "path drive": (("duration",), ("speed",)),
    "motor": (("stall_torque", "no_load_speed"), ("curve",)),
}


def is_advanced(record: type[Record], key: str) -> bool:
    if (record.type, key) == ("payload", "switch"):  # which picks it up and puts it down
        return False
    if issubclass(record, Contact):  # the rest is measured from the picks
        return key not in _COMMON_IN_CONTACTS
    return any(key in _ADVANCED.get(name, "").split() for name in (record.noun, record.type))


def exclusive_keys(record: type[Record], key: str) -> tuple[str, ...]:
    first, second = _EXCLUSIVE.get(record.type) or _EXCLUSIVE.get(record.noun, ((), ()))
    return second if key in first else first if key in second else ()


def starts_at_ground(record: type[Record]) -> bool:
    """Whether one pick is enough for a record of two bodies, the first then being the ground."""
    return issubclass(record, Joint) or not issubclass(record, LineLoad | Contact)


def plain_words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def words(name: str) -> str:
    """A parameter or an option, such as "rest_length", in the user's language."""
    return translate("Multibody", plain_words(name))


def label_of(field: Field, key: str) -> str:
    return translate("Multibody", _LABELS.get(field.name) or _LABELS.get(key) or plain_words(key))


def plain_title(marker: str) -> str:
    name = marker.rpartition(".")[2]
    title = _TITLES.get(name) or name.replace("_", " ").title()
    return title.replace(" On ", " on ").replace(" In ", " in ")


def title_of(marker: str) -> str:
    return translate("Multibody", plain_title(marker))


def help_of(field: Field) -> str:
    return translate("App::Property", field.help)
