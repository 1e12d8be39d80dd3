"""What an object of settings is for, and the label that says so, such as "Drive: Elbow".

Each purpose gets an object of its own, so that it can be suppressed or deleted alone. Format 1 put them
all into one, and such objects stay as they are.
"""

from __future__ import annotations

from collections.abc import Iterable

from ..session import App
from . import links
from .catalogue import AUTOMATIC_LABEL, BODY_SETTINGS, JOINT_SETTINGS_TYPE, marker_of, type_of
from .composites import OptionalField, SlotsField
from .fields import Field, TextField, VectorField
from .seat_fields import SeatsField
from .settings import FLEXIBLE_SETTINGS, MEASURES, TRANSMISSION_SETTINGS

MERGE = "Merge"
# The settings of each purpose. A merged body holds all its own.
PURPOSES: dict[str, dict[str, tuple[str, ...]]] = {
    JOINT_SETTINGS_TYPE: {
        "Drive": ("drive",),
        "Friction": ("friction", *MEASURES),
        "End stops": ("limits",),
        "Switch": ("switch",),
        "Initial velocity": ("initial_velocity",),
        "Transmission": TRANSMISSION_SETTINGS,
    },
    BODY_SETTINGS: {
        MERGE: ("merge",),
        "Mass": ("mass", "density", "com", "inertia", "massless"),
        "Initial velocity": ("velocity", "angular_velocity"),
        "Support": ("support",),
        "Flexible": FLEXIBLE_SETTINGS,
    },
}
TARGETS = {JOINT_SETTINGS_TYPE: "Joints", BODY_SETTINGS: "Parts"}  # the property that lists them
_MOST_NAMED = 2
_UNNAMED = "Settings"
_FORMAT_1_LABEL = "Settings of "


def purpose_of_key(marker: str, key: str) -> str:
    return next(purpose for purpose, keys in PURPOSES[marker].items() if key in keys)


def keys_of(marker: str, purposes: Iterable[str]) -> list[str]:
    return [key for purpose in purposes for key in PURPOSES[marker][purpose]]


def purposes_of(obj: App.DocumentObject) -> list[str]:
    """Those for which the object gives a setting. This needs no reading of the design."""
    fields = type_of(obj).fields.fields
    return [
        purpose
        for purpose, keys in PURPOSES[marker_of(obj)].items()
        if any(
            not getattr(obj, MEASURES[key].flag, True) if key in MEASURES else _is_given(obj, fields[key])
            for key in keys
        )
    ]


def _is_given(obj: App.DocumentObject, field: Field) -> bool:
    if not field.exists(obj):
        return False
    if isinstance(field, OptionalField | SeatsField):
        return field.is_used(obj)
    if isinstance(field, SlotsField):
        return any(slot.is_used(obj) for slot in field.slots(obj))
    if any(name in dict(obj.ExpressionEngine) for name in field.properties(obj)):
        return True
    if isinstance(field, VectorField):
        return any(field.entries(obj))
    value = getattr(obj, field.name)
    return bool(value.strip() if isinstance(field, TextField) else value != field.default)


def keep_label(obj: App.DocumentObject) -> None:
    """Name an object of settings by what it does now, unless the user has named it."""
    if marker_of(obj) not in PURPOSES or not hasattr(obj, AUTOMATIC_LABEL):
        return
    given, link = getattr(obj, AUTOMATIC_LABEL), TARGETS[marker_of(obj)]
    is_automatic = obj.Label == given if given else obj.Label.startswith((_FORMAT_1_LABEL, obj.Name))
    # An orphan keeps the name of what it has lost, and a merged body's label names its channels.
    if is_automatic and not links.lost_labels(obj, link) and not getattr(obj, MERGE, False):
        label = f"{_title(obj)}: {_listed([target.Label for target in links.remaining(obj, link)])}"
        if label != obj.Label:
            obj.Label = label
            setattr(obj, AUTOMATIC_LABEL, obj.Label)


def _title(obj: App.DocumentObject) -> str:
    words = [obj.Support if purpose == "Support" else purpose for purpose in purposes_of(obj)]
    return ", ".join(words).capitalize() or _UNNAMED


def _listed(labels: list[str]) -> str:
    if len(labels) > _MOST_NAMED:
        return f"{labels[0]} and {len(labels) - 1} more"
    return ", ".join(labels) or "nothing"
