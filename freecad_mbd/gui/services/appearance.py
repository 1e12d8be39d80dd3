"""The icon of each kind of object, which the tree, the commands and the 3D markers share."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any

import FreeCAD

from ...document.objects.catalogue import BODY_SETTINGS, JOINT_SETTINGS_TYPE, STUDY, marker_of
from ...document.objects.settings import TRANSMISSION_SETTINGS
from .. import ICONS

_NAMES = {
    STUDY: "Workbench",
    BODY_SETTINGS: "Body",
    JOINT_SETTINGS_TYPE: "Joint",
    "Force.spring_damper": "Spring",
    "Collision": "Collide",
    "Contact.profile": "ProfileContact",
    **{f"Joint.{kind}": "Transmission" for kind in ("gear", "worm", "belt", "rack_pinion")},
}
_OF_JOINT_SETTINGS = {
    "drive": "Multibody_Drive",
    "friction": "Multibody_Friction",
    "limits": "Multibody_Stop",
    "switch": "Multibody_SwitchJoint",
    "initial_velocity": "Multibody_InitialVelocity",
    **dict.fromkeys(TRANSMISSION_SETTINGS, "Multibody_Transmission"),
}


def command_name(marker: str) -> str:
    """Such as "Multibody_TorsionSpring" for "Force.torsion_spring"."""
    words = marker.rpartition(".")[2].split("_")
    return "Multibody_" + (_NAMES.get(marker) or "".join(word[:1].upper() + word[1:] for word in words))


@cache
def icon_of_marker(marker: str) -> str:
    """A type's own icon, or else its family's, so that a new type has one from the start."""
    names = command_name(marker), command_name(marker.partition(".")[0])
    return next((name for name in names if (ICONS / f"{name}.svg").exists()), "Multibody_Workbench")


def icons_of_joint_settings(values: Mapping[str, Any]) -> list[str]:
    return list({icon: 0 for key, icon in _OF_JOINT_SETTINGS.items() if values.get(key) not in (None, [])})


def icon_of_settings(marker: str, values: Mapping[str, Any]) -> str:
    if marker == JOINT_SETTINGS_TYPE:
        return next(iter(icons_of_joint_settings(values)), icon_of_marker(marker))
    return "Multibody_Ground" if values.get("support") == "grounded" else icon_of_marker(marker)


def settings_in_use(obj: FreeCAD.DocumentObject) -> dict[str, Any]:
    """Which settings an object uses, from its flags alone, which is quick."""
    given = {key: getattr(obj, f"Use{key.title().replace('_', '')}", False) for key in _OF_JOINT_SETTINGS}
    given["initial_velocity"] = bool(getattr(obj, "InitialVelocity", ""))
    return {key: True for key, is_given in given.items() if is_given} | {
        "support": getattr(obj, "Support", "")
    }


def icon_of(obj: FreeCAD.DocumentObject) -> str:
    marker = marker_of(obj)
    if marker in (BODY_SETTINGS, JOINT_SETTINGS_TYPE):
        return icon_of_settings(marker, settings_in_use(obj))
    return icon_of_marker(marker)
