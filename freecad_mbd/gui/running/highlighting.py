"""Selecting the parts and joints that a message is about."""

from __future__ import annotations

from collections.abc import Iterable

import FreeCAD
import FreeCADGui

from ...document.study.study_reader import Reading
from ...model import Model
from ...model.joints import Joint
from ...model.parameters import Element
from ..services.document_access import select_only

_highlighted: list[str] = []


def _elements(model: Model) -> tuple[Element, ...]:
    return *model.bodies, *model.joints, *model.forces, *model.paths, *model.contacts


def names_in(message: str, model: Model) -> list[str]:
    """The names of elements and drawn constraints that a message quotes."""
    names = [element.name for element in _elements(model)]
    names += [constraint.name for joint in model.joints for constraint in joint.made_from]
    return [name for name in dict.fromkeys(names) if f"'{name}'" in message]


def clear_highlight() -> None:
    """Clear the last highlight, unless the user has selected something else since."""
    if _highlighted and _highlighted == _selected():
        FreeCADGui.Selection.clearSelection()
    _highlighted.clear()


def _selected() -> list[str]:
    return [obj.FullName for obj in FreeCADGui.Selection.getSelection()]


def highlight(names: Iterable[str], reading: Reading) -> None:
    """Select those objects. An element's marker is small, so the part that it acts on is selected too."""
    document, model, wanted = reading.study.Document, reading.model, set(names)
    objects: list[FreeCAD.DocumentObject] = []
    for element in _elements(model):
        drawn = [constraint.name for constraint in getattr(element, "made_from", ())]
        if wanted.isdisjoint([element.name, *drawn]):
            continue
        objects.append(document.getObject(element.alias))
        objects += [obj for name in drawn for obj in document.getObjectsByLabel(name)]
        objects += [member.obj for member in reading.members.get(_moved_body(element, reading), ())]
    if found := [obj for obj in dict.fromkeys(objects) if obj is not None and obj.isAttachedToDocument()]:
        select_only(found)
        _highlighted[:] = _selected()


def _moved_body(element: Element, reading: Reading) -> str:
    if not isinstance(element, Joint) and hasattr(element, "joint"):
        element = reading.model.joint(element.joint)
    bodies = getattr(element, "bodies", None) or [getattr(element, "body", element.name)]
    return next((body for body in reversed(bodies) if body in reading.members), "")
