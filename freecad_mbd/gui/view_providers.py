"""How a study's objects appear in the tree. Documents name this module and its class: never move them."""

from __future__ import annotations

from typing import Any

import FreeCADGui

from ..document.objects import proxy
from ..document.objects.catalogue import STUDY, marker_of
from . import icon_file

# By a marker, or else by its family, so that a new type of joint or force has an icon from the start.
_ICONS = {
    STUDY: "Multibody_Workbench",
    "BodySettings": "Multibody_Body",
    "JointSettings": "Multibody_Joint",
    "Joint": "Multibody_Joint",
    "PathDrive": "Multibody_Drive",
    "Probe": "Multibody_Probe",
    "Contact": "Multibody_Contact",
    "Force": "Multibody_Force",
    "Force.torque": "Multibody_Torque",
    "Force.spring_damper": "Multibody_Spring",
    "Force.torsion_spring": "Multibody_Spring",
    "Force.bushing": "Multibody_Spring",
    "Force.motor": "Multibody_Drive",
    "Force.servo": "Multibody_Drive",
}


class ViewProvider:
    """For every kind of object. It draws nothing, and so needs no pivy, which some builds lack."""

    def attach(self, view: Any) -> None:
        self.obj = view.Object

    def getIcon(self) -> str:
        marker = marker_of(getattr(self, "obj", None))
        return icon_file(_ICONS.get(marker) or _ICONS.get(marker.partition(".")[0], _ICONS[STUDY]))

    def isShow(self) -> bool:
        """The tree greys out what is not shown."""
        return not getattr(getattr(self, "obj", None), "Suppressed", False)

    def dumps(self) -> None:
        return None

    def loads(self, state: Any) -> None:
        return None


def adopt(document: Any) -> None:
    """Give view providers to the objects that lack them, without marking the document as modified."""
    view = FreeCADGui.getDocument(document.Name)
    was_modified = view.Modified
    proxy.restore(document)
    if view.Modified and not was_modified:
        view.Modified = False


def _attach(obj: Any) -> None:
    view = obj.ViewObject
    if not isinstance(view.Proxy, ViewProvider):
        provider = ViewProvider()
        provider.attach(view)  # FreeCAD calls this only for an object's first provider
        view.Proxy = provider
        view.signalChangeIcon()


proxy.set_view_hook(_attach)
