"""The types, children and placements of FreeCAD's objects. Transforms are 4x4, in m."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np

from ..errors import InputError
from ..spatial import Transform
from ..spatial.transforms import orthonormalised
from .internal_units import frame_of
from .session import App

SHEET = "Spreadsheet::Sheet"
_DATUMS = (
    "Part::Datum",
    "App::OriginFeature",
    "App::Origin",
    "App::DatumElement",
    "App::LocalCoordinateSystem",
)
# The properties through which a feature takes the shapes that it replaces.
_OPERANDS = ("Base", "Tool", "Tools", "Shapes", "Links", "Source", "Faces", "Objects", "Sections", "Spine")
_BINDERS = ("PartDesign::ShapeBinder", "PartDesign::SubShapeBinder")
# The properties that tell Draft's clone, facebinder and projection.
_DRAFT_COPIES = ({"Objects", "Scale"}, {"Faces", "Sew"}, {"Base", "ProjectionMode"})
# What is studied: an assembly of any workbench, a container of parts, or a whole document.
Assembly: TypeAlias = "App.DocumentObject | App.Document"

_lineages: dict[tuple[str, str], bool] = {}
_PLACEMENTS = ("Placement", "Placement1", "Placement2", "Offset1", "Offset2")
_FARTHEST = 1e15  # mm; a larger coordinate is what a diverged solver has left
_ORTHONORMAL = 1e-12  # the round-off of a product of some rotations
ROLE, SHOWS, COLLIDES = "MultibodyRole", "visual", "collision"  # a property, and its values


def is_a(obj: App.DocumentObject, *types: str) -> bool:
    """Whether the object derives from one of the types, which need not exist in this FreeCAD."""
    type_id = obj.TypeId
    for name in types:
        if (type_id, name) not in _lineages:
            _lineages[type_id, name] = obj.isDerivedFrom(name)
        if _lineages[type_id, name]:
            return True
    return False


def own_property(obj: App.DocumentObject, name: str, default: Any = None) -> Any:
    """A property of the object itself. Plain attribute access would also find a link's target's."""
    try:
        value = obj.getPropertyByName(name)
        return value if name in obj.PropertiesList else default  # asked last, since the list is slow to make
    except AttributeError:
        return default


def is_object(value: object) -> bool:
    """Whether any value, such as an argument from a script, is a document object."""
    return hasattr(value, "InList")


def is_document(assembly: Assembly) -> bool:
    return assembly.TypeId == "App::Document"


def document_of(assembly: Assembly) -> App.Document:
    """The document of an object, or the document itself."""
    return assembly if is_document(assembly) else assembly.Document


def documents_of(document: App.Document) -> list[App.Document]:
    """A document, followed by those that it takes parts or values from."""
    linked = sorted(document.getDependentDocuments(False), key=lambda other: other.Name)
    return list(dict.fromkeys([document, *linked]))


def objects_named(document: App.Document, name: str) -> list[App.DocumentObject]:
    """The objects with this label, followed by the one with this internal name."""
    found = (*document.getObjectsByLabel(name), document.getObject(name)) if name else ()
    return [obj for obj in found if obj is not None]


def dependency_order(obj: App.DocumentObject) -> tuple[int, str]:
    """A sort key that puts each object after all those that it depends on."""
    return len(obj.OutListRecursive), obj.FullName


def has_shape(obj: App.DocumentObject) -> bool:
    return is_a(obj, "Part::Feature") and not obj.Shape.isNull()


def is_attached(obj: App.DocumentObject) -> bool:
    """Whether FreeCAD's attachment engine places the object."""
    return own_property(obj, "MapMode", "Deactivated") != "Deactivated"


def lacks_proxy(obj: App.DocumentObject) -> bool:
    """Whether it is a Python feature whose add-on is not installed."""
    return own_property(obj, "Proxy", "none needed") is None


def lacks_add_on(obj: App.DocumentObject) -> bool:
    """Whether it has a shape that only an add-on which is not installed could rebuild."""
    return is_a(obj, "Part::Feature") and lacks_proxy(obj)


def bound_properties(obj: App.DocumentObject) -> set[str]:
    """The names of the properties that an expression sets, wholly or in part."""
    return {path.lstrip(".").partition(".")[0] for path, _ in obj.ExpressionEngine}


def is_link(obj: App.DocumentObject) -> bool:
    return is_a(obj, "App::Link", "App::LinkElement")


def is_folder(obj: App.DocumentObject) -> bool:
    return is_a(obj, "App::DocumentObjectGroup")


def is_datum(obj: App.DocumentObject) -> bool:
    return is_a(obj, *_DATUMS)


def is_flexible(obj: App.DocumentObject) -> bool:
    return is_a(obj, "Assembly::AssemblyLink") and not obj.Rigid


def array_size(obj: App.DocumentObject) -> int:
    return int(obj.ElementCount) if is_a(obj, "App::Link") else 0


def array_elements(obj: App.DocumentObject) -> list[App.DocumentObject]:
    """The objects of a link array that shows its elements."""
    if is_a(obj, "App::LinkGroup") or not obj.hasExtension("App::LinkExtension"):
        return []
    return list(own_property(obj, "ElementList") or ())


def assembly3_groups(obj: App.DocumentObject) -> tuple[App.DocumentObject, App.DocumentObject] | None:
    """The constraints' and the parts' groups, if this is a container made by Assembly3."""
    if obj.TypeId != "Part::FeaturePython" or "_SolverType" not in obj.PropertiesList:
        return None
    groups = own_property(obj, "Group", ())
    return (groups[0], groups[2]) if len(groups) >= 3 else None


def is_container(obj: App.DocumentObject) -> bool:
    return is_a(obj, "App::Part", "App::LinkGroup") or assembly3_groups(obj) is not None


def can_be_part(obj: App.DocumentObject) -> bool:
    """Whether this can be a part or a piece of one, as datums, joints and spreadsheets cannot."""
    if is_link(obj):
        linked = obj.getLinkedObject(True)
        return is_link(linked) or is_folder(linked) or can_be_part(linked)
    return is_a(obj, "Part::Feature", "Mesh::Feature", "App::Part", "App::LinkGroup") and not is_datum(obj)


def placement(obj: App.DocumentObject) -> Transform:
    """The object's transform in its parent, without a link's scale."""
    return (
        frame_of(obj.Placement)
        if is_a(obj, "App::GeoFeature") or "Placement" in obj.PropertiesList
        else np.eye(4)
    )


def scaling(obj: App.DocumentObject) -> Transform:
    return np.diag([*obj.ScaleVector, 1.0]) if is_link(obj) else np.eye(4)


def world_placement(obj: App.DocumentObject) -> Transform:
    """The object's transform in its own document, through the containers that hold it."""
    frame = np.eye(4)
    while obj is not None:
        frame = placement(obj) @ frame
        obj = obj.getParentGeoFeatureGroup()
    return frame


def link_target(obj: App.DocumentObject) -> tuple[App.DocumentObject, Transform]:
    """The object that a link shows, and the transform from its axes to the link's, with any scale."""
    if not is_link(obj):
        return obj, np.eye(4)
    linked, matrix = obj.getLinkedObject(True, App.Matrix(), False)
    return linked, frame_of(matrix)


def direct_link(obj: App.DocumentObject) -> App.DocumentObject:
    """The object that a link or sub-assembly names, one step away; None if it is lost."""
    linked = own_property(obj, "LinkedObject")
    return linked[0] if isinstance(linked, tuple) else linked


def missing_file(obj: App.DocumentObject) -> str | None:
    """For a link that leads nowhere, the file that it names ("" if none); otherwise None."""
    for _ in range(100):  # FreeCAD's own limit on a chain of links
        if not (is_link(obj) or is_a(obj, "Assembly::AssemblyLink")):
            return None
        linked = direct_link(obj)
        if linked is None:
            saved = re.search(r'name="LinkedObject".*?<XLink file="([^"]*)"', obj.Content, re.DOTALL)
            return html.unescape(saved[1]) if saved else ""
        obj = linked
    return None


def children_of(container: App.DocumentObject) -> list[App.DocumentObject]:
    """The objects directly in a container, with each folder replaced by its contents."""
    if groups := assembly3_groups(container):
        container = groups[1]
    return without_folders(own_property(container, "ElementList") or own_property(container, "Group", ()))


def without_folders(objects: Iterable[App.DocumentObject]) -> list[App.DocumentObject]:
    found: dict[App.DocumentObject, None] = {}
    for obj in objects:
        if obj is not None:
            found.update(dict.fromkeys(without_folders(obj.Group) if is_folder(obj) else [obj]))
    return list(found)


def operands(obj: App.DocumentObject) -> list[App.DocumentObject]:
    """The objects that a feature is made from, as a cut is from its base and its tool."""
    if is_a(obj, "PartDesign::Body"):
        return [obj.BaseFeature] if obj.BaseFeature else []
    if not is_a(obj, "Part::Feature"):
        return []
    found = []
    for name in sorted(set(obj.PropertiesList).intersection(_OPERANDS), key=_OPERANDS.index):
        value = obj.getPropertyByName(name)
        for item in value if isinstance(value, list) else [value]:
            item = item[0] if isinstance(item, tuple) and item else item
            if is_object(item):
                found.append(item)
    return found


def material_sources(obj: App.DocumentObject) -> Iterator[App.DocumentObject]:
    """The object, followed by those that it takes its material from if it has none, nearest first."""
    yield (obj := obj.getLinkedObject(True))
    tip = [obj.Tip] if is_a(obj, "PartDesign::Body") and obj.Tip else []
    for source in tip + operands(obj)[:1]:
        yield from material_sources(source)


def construction_geometry(obj: App.DocumentObject) -> list[App.DocumentObject]:
    """The sketches and datum points of a Body."""
    return [
        child
        for child in own_property(obj, "Group", ())
        if is_a(child, "Part::Part2DObject", "PartDesign::Point")
    ]


def _is_copy(obj: App.DocumentObject) -> bool:
    """A mirror image, a clone or a view stands beside its original and does not replace it."""
    if is_a(obj, "PartDesign::Body"):
        return obj.BaseFeature is not None and is_a(obj.BaseFeature, "PartDesign::Body")
    properties = set(obj.PropertiesList)
    return is_a(obj, "Part::Mirroring", "Part::Section") or any(
        own_property <= properties for own_property in _DRAFT_COPIES
    )


def role_of(obj: App.DocumentObject) -> str:
    """Of a robot's shape: SHOWS or COLLIDES. Neither has mass, which the link's settings give."""
    return str(getattr(obj, ROLE, ""))


def is_reference_geometry(obj: App.DocumentObject) -> bool:
    """Whether it is only there to build on, like a binder's copy of another part, and so has no mass."""
    return is_a(obj, *_BINDERS) or any(user.Name == "Draft_Construction" for user in obj.InList)


def top_level_shapes(document: App.Document) -> list[App.DocumentObject]:
    """What the 3D view places in world axes, in a folder or not."""
    placed = (obj for obj in document.Objects if "Placement" in obj.PropertiesList)
    return [obj for obj in placed if obj.getParentGeoFeatureGroup() is None]


def final_features(objects: list[App.DocumentObject]) -> list[App.DocumentObject]:
    """Those that can be parts and are no operand of another of them. Visibility plays no part."""
    material = [obj for obj in objects if can_be_part(obj)]
    used = {
        operand for obj in material if not is_link(obj) and not _is_copy(obj) for operand in operands(obj)
    }
    used.update(element for obj in material for element in array_elements(obj))
    return [obj for obj in material if obj not in used]


def leaves(
    obj: App.DocumentObject, frame: Transform | None = None
) -> Iterator[tuple[App.DocumentObject, Transform]]:
    """The shapes, meshes and lost links in an object, each with the transform from its own axes.

    The transforms lead to the object's own axes, or through `frame` from there, and may scale or mirror.
    """
    return ((piece, inner) for piece, inner, _ in leaves_with_visibility(obj, frame))


def leaves_with_visibility(
    obj: App.DocumentObject, frame: Transform | None = None, shown: bool = True
) -> Iterator[tuple[App.DocumentObject, Transform, bool]]:
    """As `leaves`, and whether each is visible when the object is."""
    obj, inner = link_target(obj)
    frame = inner if frame is None else frame @ inner
    if is_a(obj, "Assembly::AssemblyLink") and not children_of(obj):  # lost, or not yet recomputed
        yield from (
            leaves_with_visibility(direct_link(obj), frame, shown)
            if direct_link(obj)
            else [(obj, frame, shown)]
        )
    elif array_size(obj) and not obj.ElementList and (linked := direct_link(obj)) is not None:
        for index in range(obj.ElementCount):
            yield from leaves_with_visibility(linked, frame @ element_transform(obj, index), shown)
    elif is_container(obj) or is_folder(obj) or (array_size(obj) and obj.ElementList):
        for child in final_features(children_of(obj)):
            state = obj.isElementVisible(child.Name)  # negative where that is left to the child
            is_seen = bool(child.Visibility if state < 0 else state)
            yield from leaves_with_visibility(child, frame @ placement(child), shown and is_seen)
    else:
        yield obj, frame, shown


def element_transform(array: App.DocumentObject, index: int) -> Transform:
    """From the own axes of a collapsed array's source to the array's, for one element."""
    placements, scales = array.PlacementList, array.ScaleList
    frame = frame_of(placements[index]) if index < len(placements) else np.eye(4)
    if index < len(scales):
        frame = frame @ np.diag([*scales[index], 1.0])
    return frame @ placement(direct_link(array)) if array.LinkTransform else frame


def rigid(frame: Transform) -> Transform:
    """The right-handed unit frame with the origin, z axis and x-z plane of a scaled or mirrored one."""
    axes = frame[:3, :3]
    if abs(axes.T @ axes - np.eye(3)).max() < _ORTHONORMAL and np.linalg.det(axes) > 0:
        return frame
    return orthonormalised(frame)


def check_placements(document: App.Document) -> None:
    """Raises InputError for an infinite or NaN placement, as a failed assembly solver can leave."""
    for obj in document.Objects:
        for name in _PLACEMENTS:
            placement: Any = getattr(obj, name, None)
            if hasattr(placement, "Base") and not all(
                abs(number) < _FARTHEST for number in (*placement.Base, *placement.Rotation.Q)
            ):
                raise InputError(f"The {name} of '{obj.Label}' has no usable value. Set it again.")


def first_failure(failed: Iterable[App.DocumentObject]) -> tuple[App.DocumentObject, str]:
    """Of objects whose recompute failed, the one that the others may have failed for, and its reason."""
    first = min(failed, key=dependency_order)
    return first, first.getStatusString().strip().rstrip(".")
