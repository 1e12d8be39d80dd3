"""The types of saved object, and the two properties by which one is known: its marker and its version."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...errors import InputError
from ...model import Collision, PathDrive, Probe
from ...model.contacts import Contact
from ...model.forces import Load
from ...model.joints import Joint
from ...model.parameters import Record
from ..session import App
from . import clash_settings, equation_settings, experiment_settings, linear_settings, links
from .composites import RecordField
from .field_layout import record_field
from .law_fields import smooth_default_tables
from .properties import add_property
from .settings import (
    JOINT_SETTINGS,
    MEASURES,
    TRANSMISSION_SETTINGS,
    BodySettings,
    JointSettings,
    StudySettings,
)

MARKER = "MultibodyType"
VERSION = "MultibodyVersion"
AUTOMATIC_LABEL, TYPED_UNITS = "AutomaticLabel", "TypedUnits"
STUDY, BODY_SETTINGS, JOINT_SETTINGS_TYPE = "Study", "BodySettings", "JointSettings"
COLLISION, SOLID_CONTACT = "Collision", "Contact.solid"


def _from_version_1(obj: App.DocumentObject) -> None:
    """Two defaults were stored as if they had been chosen. Points have no picks, and stay as they are."""
    smooth_default_tables(obj)
    for measure in MEASURES.values():
        if hasattr(obj, measure.flag):
            setattr(obj, measure.flag, True)


# Raise this whenever a property is added or changes its meaning, so that an older release refuses
# the file in place of ignoring part of it. Added properties need no migration: they take their defaults.
FORMAT = 2
# MIGRATIONS[n] changes an object of version n into one of version n + 1.
MIGRATIONS: dict[int, Callable[[App.DocumentObject], None]] = {1: _from_version_1}

_HIDDEN, _READ_ONLY = ["Hidden"], ["ReadOnly"]
_LINKS = {
    STUDY: ("Assembly", links.LINK, "The assembly that is studied; the document's main one if empty."),
    BODY_SETTINGS: ("Parts", links.LINK_LIST, "The parts that these settings are for."),
    JOINT_SETTINGS_TYPE: ("Joints", links.LINK_LIST, "The joints that these settings are for."),
    "Joint": ("Replaces", links.LINK_LIST, "The assembly's joints that this one stands in for."),
}


@dataclass(frozen=True)
class ObjectType:
    marker: str  # such as "Study", "Probe", "Joint.revolute" or "Force.spring_damper"
    fields: RecordField

    @property
    def family(self) -> str:
        return self.marker.partition(".")[0]

    def declare(self, obj: App.DocumentObject) -> None:
        """Add whatever properties the object lacks."""
        _add(obj, "App::PropertyString", MARKER, "What kind of object this is.", self.marker, _READ_ONLY)
        _add(obj, "App::PropertyInteger", VERSION, "The version of its properties.", FORMAT, _HIDDEN)
        _add(obj, "App::PropertyMap", links.NOTES, "What its links held when they were set.", {}, _HIDDEN)
        _add(obj, "App::PropertyMap", TYPED_UNITS, "The units in which values were typed.", {}, _HIDDEN)
        if self.family in (BODY_SETTINGS, JOINT_SETTINGS_TYPE):
            _add(obj, "App::PropertyString", AUTOMATIC_LABEL, "The label that it was given.", "", _HIDDEN)
        if self.family in _LINKS:
            name, property_type, help = _LINKS[self.family]
            add_property(obj, property_type, name, self.fields.group, help)
        if self.marker != STUDY:
            _add(obj, "App::PropertyBool", "Suppressed", "The study leaves this out.", False, [])
        if self.family in (JOINT_SETTINGS_TYPE, "Joint"):
            for measure in MEASURES.values():
                if add_property(obj, "App::PropertyBool", measure.flag, "Friction", measure.help):
                    setattr(obj, measure.flag, True)
        self.fields.declare(obj)


def _add(
    obj: App.DocumentObject, property_type: str, name: str, help: str, value: Any, modes: list[str]
) -> None:
    if add_property(obj, property_type, name, "Multibody", help):
        setattr(obj, name, value)
        obj.setEditorMode(name, modes)


def records() -> dict[str, type[Record]]:
    """The record of each marker."""
    return {
        STUDY: StudySettings,
        BODY_SETTINGS: BodySettings,
        JOINT_SETTINGS_TYPE: JointSettings,
        "Probe": Probe,
        "PathDrive": PathDrive,
        COLLISION: Collision,
        **{f"Joint.{key}": record for key, record in Joint.types.items()},
        **{f"Force.{key}": record for key, record in Load.types.items()},
        **{f"Contact.{key}": record for key, record in Contact.types.items()},
        **equation_settings.RECORDS,
        **linear_settings.RECORDS,
        **experiment_settings.RECORDS,
        **clash_settings.RECORDS,
    }


_known_markers: set[str] = set()  # of those in `records`, which is slow to make


@cache
def object_type(marker: str) -> ObjectType:
    only = (*JOINT_SETTINGS, *TRANSMISSION_SETTINGS) if marker == JOINT_SETTINGS_TYPE else None
    group = marker.partition(".")[0].removesuffix("Settings").removesuffix("Drive")
    return ObjectType(marker, record_field(records()[marker], group, only=only))


def marker_of(obj: App.DocumentObject) -> str:
    """The kind of a study or of one of its objects; empty for any other object."""
    is_ours = getattr(obj, "TypeId", "") in ("App::FeaturePython", "App::DocumentObjectGroupPython")
    return getattr(obj, MARKER, "") if is_ours else ""


def type_of(obj: App.DocumentObject) -> ObjectType:
    """The type of a saved object, which is first migrated if it is from an earlier version."""
    version = getattr(obj, VERSION, 0)
    if version > FORMAT:
        raise InputError(
            f"'{obj.Label}' was saved by a newer freecad_mbd: its format is {version}, "
            f"and this one reads up to {FORMAT}. Update the workbench."
        )
    if version < 1:
        raise InputError(f"'{obj.Label}' has no format version. Delete it and make it again.")
    for step in range(version, FORMAT):
        if step in MIGRATIONS:
            MIGRATIONS[step](obj)
            setattr(obj, VERSION, step + 1)
    if (marker := marker_of(obj)) not in _known_markers and marker not in records():
        raise InputError(
            f"'{obj.Label}' is a {marker}, which this version does not know. Update the workbench."
        )
    _known_markers.add(marker)
    return object_type(marker)


def children(study: App.DocumentObject) -> Iterator[App.DocumentObject]:
    """The objects of a study, in the tree's order, also those that the user has put in folders."""
    for obj in study.Group if study else ():
        if marker := marker_of(obj):
            if marker != STUDY:
                yield obj
        elif obj.isDerivedFrom("App::DocumentObjectGroup"):
            yield from children(obj)


def active_children(study: App.DocumentObject, marker: str) -> list[App.DocumentObject]:
    """The objects of one type in a study that are not suppressed."""
    return [obj for obj in children(study) if marker_of(obj) == marker and not obj.Suppressed]
