"""The placement of each connector of an Assembly joint, in the object that it refers to.

A reference such as "Pad.Face3" names a face of that feature. FreeCAD looks the number up in the Body's last
feature, where after a fillet it can be any face. Here it stays the face that was picked.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ..spatial import Transform
from . import object_tree
from .internal_units import frame_of, point_of, vector_of
from .parts import BrokenReference, earlier_feature
from .picks.topological_naming import keeps_its_number
from .session import App

# An object, and the sub-names from there of the picked element and of the point on it.
Reference = tuple["App.DocumentObject", Sequence[str]]
_SAME_PLACEMENT = 1e-6  # m or rad


def is_same_placement(one: App.Placement, other: App.Placement) -> bool:
    return bool(abs(frame_of(one) - frame_of(other)).max() <= _SAME_PLACEMENT)


def reference_of(joint: App.DocumentObject, side: str) -> Reference:
    """The reference of side "1" or "2".

    FreeCAD 1.0 drops the feature from it, and keeps the number when the Body gets more features in its own
    file. The feature is then the one in which that number gives the stored placement.
    """
    root, names = reference = getattr(joint, f"Reference{side}", None) or (None, ())
    if root is None or not names or not all(map(_element, names)) or any("?" in name for name in names):
        return reference
    obj = root.getSubObject(names[0], retType=1)
    body = obj and obj.getLinkedObject(True)
    if body is None or body.Document == joint.Document or not object_tree.is_a(body, "PartDesign::Body"):
        return reference
    stored, found = getattr(joint, f"Placement{side}"), _workbench_placement(joint, side, reference)
    if found is not None and is_same_placement(found, stored):
        return reference
    for feature in reversed(body.Group):
        if object_tree.is_a(feature, "PartDesign::Feature") and feature != body.Tip:
            path = names[0].removesuffix(_element(names[0]))
            former = root, [f"{path}{feature.Name}.{_element(name)}" for name in names]
            if any(
                is_same_placement(stored, placement) for placement in valid_placements(joint, side, former)
            ):
                return former
    return reference


def stored_placement(joint: App.DocumentObject, side: str) -> App.Placement:
    """A connector's Placement, corrected if FreeCAD has put it on an element that was never picked."""
    stored, reference = getattr(joint, f"Placement{side}"), getattr(joint, f"Reference{side}", None)
    if _feature(reference) and (moved := moved_placement(joint, side)) is not None:
        found = _workbench_placement(joint, side, reference)
        if found is not None and is_same_placement(found, stored):
            return moved
    return stored


def moved_placement(joint: App.DocumentObject, side: str) -> App.Placement | None:
    """The Placement that the reference gives now, if that is not the stored one; else None."""
    right, stored = (
        valid_placements(joint, side, reference_of(joint, side)),
        getattr(joint, f"Placement{side}"),
    )
    return (
        right[0] if right and not any(is_same_placement(stored, placement) for placement in right) else None
    )


def valid_placements(joint: App.DocumentObject, side: str, reference: Reference) -> list[App.Placement]:
    """The placements that a reference allows; none for a connector that is detached or broken.

    A face of an earlier feature can have two centres: its own, and that of what the Body has left of it.
    """
    placements = [_workbench_placement(joint, side, reference)]
    if earlier := _feature(reference):
        feature, body, scale = earlier
        elements = [_element(name) for name in reference[1]]
        if not all(keeps_its_number(feature, body, element) for element in elements):
            placements = []
        own = _workbench_placement(
            joint, side, (feature, [f"{feature.Name}.{element}" for element in elements])
        )
        if own is not None:
            offset = getattr(joint, f"Offset{side}")
            own = feature.Placement * own * offset.inverse()
            own.Base = vector_of(scale[:3, :3] @ point_of(own.Base))
            placements.insert(0, own * offset)
    return [placement for placement in placements if placement is not None]


def _element(subname: str) -> str:
    return subname.rpartition(".")[2]


def _feature(reference: Reference | None) -> tuple[App.DocumentObject, App.DocumentObject, Transform] | None:
    root, names = reference or (None, ())
    with suppress(BrokenReference):
        if root is not None and names and _element(names[0]):
            return earlier_feature(root, names[0])
    return None


def _workbench_placement(
    joint: App.DocumentObject, side: str, reference: Reference | None
) -> App.Placement | None:
    """The placement that the Assembly workbench computes from a reference, if it can."""
    if not getattr(joint, f"Detach{side}", False) and hasattr(joint.Proxy, "findPlacement"):
        with suppress(Exception):  # the workbench's own code, on whatever is left of a broken reference
            return joint.Proxy.findPlacement(joint, reference, int(side) - 1)
    return None
