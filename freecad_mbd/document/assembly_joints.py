"""Making the objects of the Assembly workbench without its solver, headless or in the GUI."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .session import App


def new_assembly(document: App.Document) -> tuple[App.DocumentObject, App.DocumentObject]:
    """An assembly, and its group of joints."""
    assembly = document.addObject("Assembly::AssemblyObject", "Assembly")
    assembly.Type = "Assembly"
    return assembly, assembly.newObject("Assembly::JointGroup", "Joints")


def new_ground(group: App.DocumentObject, part: App.DocumentObject) -> App.DocumentObject:
    import JointObject

    joint = group.newObject("App::FeaturePython", "GroundedJoint")
    JointObject.GroundedJoint(joint, part)
    if joint.ViewObject:
        JointObject.ViewProviderGroundedJoint(joint.ViewObject)
    return joint


def blank_joint(document: App.Document) -> App.DocumentObject:
    return document.addObject("App::FeaturePython", "Joint")


def new_joint(
    assembly: App.DocumentObject,
    group: App.DocumentObject,
    kind: str,
    label: str,
    ends: Sequence[tuple[App.DocumentObject, App.Placement]],
    blank: App.DocumentObject | None = None,
    **properties: Any,
) -> App.DocumentObject:
    """A joint such as "Revolute". Each end is a part, and the joint's frame in that part's axes."""
    import JointObject

    group.addObject(joint := blank or blank_joint(group.Document))
    joint.Label = label
    JointObject.Joint(joint, JointObject.JointTypes.index(kind))
    if joint.ViewObject:
        JointObject.ViewProviderJoint(joint.ViewObject)
    # Values go in before the references, since changing them afterwards starts FreeCAD's solver.
    for name, value in properties.items():
        setattr(joint, name, value)
    joint.Detach1 = joint.Detach2 = True
    for end, (_, frame) in zip("12", ends, strict=True):
        setattr(joint, f"Placement{end}", frame)
    for end, (part, _) in zip("12", ends, strict=True):
        if hasattr(joint, "Activated"):  # FreeCAD 1.0's form of reference
            setattr(joint, f"Reference{end}", (assembly, [f"{part.Name}."] * 2))
        else:
            setattr(joint, f"Reference{end}", (part, [""] * 2))
    return joint
