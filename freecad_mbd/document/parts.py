"""The moving parts of an assembly, and which of them a picked object belongs to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError
from ..model.parameters import GROUND
from ..spatial import Transform
from . import object_tree
from .geometry.element_geometry import Geometry, element_geometry
from .internal_units import placement_of
from .object_tree import Assembly, is_document
from .session import App


class BrokenReference(InputError):
    """A reference leads to no part. The text is the end of a sentence that starts "... refers to"."""


@contextmanager
def referred_to_by(subject: str) -> Iterator[None]:
    """Completes the sentence of a BrokenReference that is raised within."""
    try:
        yield
    except BrokenReference as error:
        raise InputError(f"{subject} refers to {error}") from None


@dataclass(frozen=True, eq=False)
class Member:
    """A moving part. To show it displaced by D, place `obj` at inverse(parent) D frame."""

    obj: App.DocumentObject
    name: str  # the unique label
    alias: str  # the unique internal name
    parent: Transform  # the world transform that the object's Placement is relative to
    frame: Transform  # the part in the world, as drawn

    def place(self, frame: Transform) -> None:
        """Set the object's Placement so that the part lies at this world transform."""
        self.obj.Placement = placement_of(np.linalg.inv(self.parent) @ frame)


@dataclass(frozen=True, eq=False)
class Pick:
    """A reference, resolved to its part and to its geometry in the world."""

    member: Member | None  # None for the assembly's own origin and datums, which are the ground
    frame: Transform  # the referenced object in the world; joints' placements are relative to this
    geometry: Geometry  # the picked element in the world
    source_radius: float  # its radius before any link scales it
    obj: App.DocumentObject = None  # the referenced object
    element: str = ""  # such as "Face3"
    feature: App.DocumentObject = (
        None  # the earlier feature of a Body that has the element, if the Body itself is not meant
    )

    @property
    def holder(self) -> tuple[App.DocumentObject, Transform]:
        """The object whose shape has the element, and the transform from its own axes to the world."""
        source, scale = object_tree.link_target(self.obj)
        if self.feature is None:
            return source, self.frame @ scale
        return self.feature, self.frame @ scale @ object_tree.placement(self.feature)

    def moved(self, transform: Transform) -> Pick:
        return replace(self, frame=transform @ self.frame, geometry=self.geometry.moved(transform))

    @property
    def alias(self) -> str:
        return self.member.alias if self.member else GROUND

    @property
    def name(self) -> str:
        return self.member.name if self.member else GROUND


class UniqueNames:
    """Makes labels unique, and keeps the user's own wherever that is possible."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = set(reserved)

    def unique(self, label: str, alias: str) -> str:
        name, count = label or alias, 1
        while name in self._taken:
            name = f"{label} ({alias})" if count == 1 else f"{label} ({alias} {count})"
            count += 1
        self._taken.add(name)
        return name


def top_level(document: App.Document) -> list[App.DocumentObject]:
    """The objects of a document that no container holds."""
    inside: set[App.DocumentObject] = set()
    for obj in document.Objects:
        if object_tree.is_container(obj) or obj.hasExtension("App::GeoFeatureGroupExtension"):
            inside.update(object_tree.children_of(obj), object_tree.own_property(obj, "Group", ()))
        elif object_tree.is_a(obj, "Fem::FemAnalysis"):  # it holds copies of the parts that it is about
            inside.update(obj.Group)
    return [obj for obj in document.Objects if obj not in inside]


class Structure:
    """The parts of one assembly, container or document, at their present placements."""

    def __init__(self, assembly: Assembly) -> None:
        self.assembly = assembly
        self.members: dict[App.DocumentObject, Member] = {}
        # The flexible sub-assemblies and the arrays: objects whose children move separately.
        self.branches: dict[App.DocumentObject, list[App.DocumentObject]] = {}
        self.frames: dict[App.DocumentObject, Transform] = {}  # of parts and branches, in the world
        self._names = UniqueNames([GROUND])
        self._aliases = UniqueNames([GROUND])
        if is_document(assembly):
            self.frame = np.eye(4)
            self.children = self._add(top_level(assembly), self.frame)
        else:
            self.frame = object_tree.world_placement(assembly)
            self.children = self._add(object_tree.children_of(assembly), self.frame)

    def _add(self, objects: list[App.DocumentObject], parent: Transform) -> list[App.DocumentObject]:
        children = object_tree.final_features(objects)
        for obj in children:
            frame = self.frames[obj] = parent @ object_tree.placement(obj)
            if object_tree.is_flexible(obj) and (_has_parts(obj) or _has_parts(object_tree.direct_link(obj))):
                self.branches[obj] = self._add(object_tree.children_of(obj), frame)
            elif elements := object_tree.array_elements(obj):
                self.branches[obj] = self._add(elements, frame @ object_tree.scaling(obj))
            else:
                alias = self._aliases.unique(obj.Name, "part")
                self.members[obj] = Member(obj, self._names.unique(obj.Label, obj.Name), alias, parent, frame)
        return children

    def members_of(self, obj: App.DocumentObject) -> list[Member]:
        """The parts that an object refers to: itself, those in it, or the one that contains it."""
        if obj in self.branches or object_tree.is_folder(obj):
            children = obj.Group if object_tree.is_folder(obj) else self.branches[obj]
            return [member for child in children for member in self.members_of(child)]
        try:
            member = self._containing_part(obj, [])[0]
        except BrokenReference:
            return []
        return [member] if member else []

    def pick(self, obj: App.DocumentObject, subname: str = "") -> Pick:
        """Resolve an object and a sub-name such as "Link.Body.Face3", rooted anywhere."""
        *names, element = _split(subname)
        member, start, frame, names = self._containing_part(obj, names)
        referenced, inner, steps = _descend(start, names)
        source, scale = object_tree.link_target(referenced)
        feature = _earlier_feature(source, steps)
        geometry = None if "?" in element else element_geometry(feature or source, element)
        if geometry is None:
            raise BrokenReference(
                f"{element.lstrip('?')} of '{referenced.Label}', which is no longer there. Pick it again."
            )
        frame = frame @ inner
        placed = geometry.moved(frame @ scale @ (object_tree.placement(feature) if feature else np.eye(4)))
        return Pick(member, frame, placed, geometry.radius, referenced, element, feature)

    def locate(self, obj: App.DocumentObject, subname: str) -> tuple[Member | None, str]:
        """The part that a reference lies in, and the rest of the sub-name from there."""
        *names, element = _split(subname)
        member, start, _, names = self._containing_part(obj, names)
        if member and (file := object_tree.missing_file(start)) is not None:
            raise lost_link(member.name, file)
        return member, ".".join([*names, element])

    def _containing_part(
        self, obj: App.DocumentObject, names: list[str]
    ) -> tuple[Member | None, App.DocumentObject, Transform, list[str]]:
        """The part on a path; and the object, its world transform and the path to go on from."""
        root, path = obj, list(names)
        while root not in self.members and root not in self.branches and root != self.assembly:
            parent = _parent(root)
            if parent is None:
                break
            root, path = parent, [root.Name, *path]
        inside = is_document(self.assembly) and root.Document == self.assembly
        while root not in self.members:
            inside = inside or root == self.assembly or root in self.branches
            if inside and object_tree.is_datum(root):
                return self._support(root), root, object_tree.world_placement(root), path
            if not path:
                return self._not_a_part(root, inside)
            child = child_named(root, path[0])
            if child is None:
                raise BrokenReference(f"'{path[0]}', which is no longer in '{root.Label}'. Pick it again.")
            root, path = child, path[1:]
        member = self.members[root]
        if path and object_tree.array_size(root):
            raise BrokenReference(
                f"an element of the collapsed array '{member.name}', which cannot move by itself. "
                "Set the array's Show Element to true and pick it again."
            )
        return member, root, member.frame, path

    def _not_a_part(
        self, obj: App.DocumentObject, inside: bool
    ) -> tuple[Member | None, App.DocumentObject, Transform, list[str]]:
        if obj == self.assembly:
            return None, obj, self.frame, []
        if not inside:
            raise BrokenReference(f"'{obj.Label}', which is not in '{self.assembly.Label}'. Move it there.")
        if user := self.user_of(obj):  # a step in the history of a part moves with that part
            member = self.members_of(user)[0]
            return member, obj, member.parent @ object_tree.placement(obj), []
        raise BrokenReference(f"'{obj.Label}', which is not a single part. Pick one of the assembly's parts.")

    def user_of(self, obj: App.DocumentObject) -> App.DocumentObject | None:
        """The part, or the later feature of one, that has this object as an operand; None if none has."""
        if obj in self.members:
            return None
        return next((u for u in obj.InList if obj in object_tree.operands(u) and self.members_of(u)), None)

    def _support(self, datum: App.DocumentObject) -> Member | None:
        """The part that a datum is attached to, if any."""
        if object_tree.is_attached(datum):
            for obj, subnames in object_tree.own_property(datum, "AttachmentSupport") or ():
                try:
                    return self._containing_part(obj, subnames[0].split(".")[:-1] if subnames else [])[0]
                except BrokenReference:
                    continue
        return None


class PosedStructure(Structure):
    """Resolves picks on the finished parts, each displaced from its drawn pose by `move_of`."""

    def __init__(self, drawn: Structure, move_of: Callable[[Member | None], Transform]) -> None:
        vars(self).update(vars(drawn))
        self._move_of = move_of

    def pick(self, obj: App.DocumentObject, subname: str = "") -> Pick:
        pick, shift = super().pick(obj, subname), np.eye(4)
        # The placement of a cut or a fillet comes on top of that of the shape which it was made from.
        while pick.member and obj.Document == pick.member.obj.Document and (user := self.user_of(obj)):
            obj, shift = user, object_tree.placement(user) @ shift
        if pick.member and obj == pick.member.obj:
            shift = pick.member.parent @ shift @ np.linalg.inv(pick.member.parent)
        else:
            shift = np.eye(4)
        return pick.moved(self._move_of(pick.member) @ shift)


def _has_parts(container: App.DocumentObject) -> bool:
    return container is not None and any(map(object_tree.can_be_part, object_tree.children_of(container)))


def _split(subname: str) -> list[str]:
    """The objects' names and then the element's, without the element's mapped name."""
    return [name for name in subname.split(".") if not name.startswith(";")] or [""]


def lost_link(label: str, file: str) -> BrokenReference:
    if file:
        return BrokenReference(
            f"'{label}', whose file '{file}' is missing or no longer holds it. "
            "Put the file back, or link the part again."
        )
    return BrokenReference(f"'{label}', a link to an object that was deleted. Link the part again.")


def _parent(obj: App.DocumentObject) -> App.DocumentObject | None:
    if object_tree.is_datum(obj):
        for user in obj.InList:
            if obj in object_tree.own_property(user, "OriginFeatures", ()) or obj == object_tree.own_property(
                user, "Origin"
            ):
                return user
    parent = obj.getParentGeoFeatureGroup()
    if parent is None:
        holders = (
            user
            for user in obj.InList
            if object_tree.is_a(user, "App::LinkGroup") and obj in user.ElementList
        )
        return next(holders, None)
    return parent


def child_named(obj: App.DocumentObject, name: str) -> App.DocumentObject | None:
    child = obj.getSubObject(f"{name}.", retType=1)
    if child is None and object_tree.assembly3_groups(obj):  # it needs its add-on to know its children
        child = obj.Document.getObject(name)
    return child


def _descend(obj: App.DocumentObject, names: list[str]) -> tuple[App.DocumentObject, Transform, list[str]]:
    """The object that a path inside a part refers to, its placement in the part, and the rest of the path.

    As in FreeCAD's joints, a feature of a Body has the Body's axes; its sketches and datums do not.
    """
    frame = np.eye(4)
    while True:
        if (file := object_tree.missing_file(obj)) is not None:
            raise lost_link(obj.Label, file)
        (source, shown), steps = object_tree.link_target(obj), names
        if object_tree.is_a(source, "Part::Feature") and not (
            object_tree.is_container(source) or object_tree.is_datum(source)
        ):
            names = _construction_path(source.Document, names)
        if not names:
            return obj, frame, steps
        name, *names = names
        child = child_named(obj, name)
        if child is None:
            raise BrokenReference(f"'{name}', which is no longer in '{obj.Label}'. Pick it again.")
        if object_tree.array_size(source) and not source.ElementList:
            frame = frame @ shown @ object_tree.element_transform(source, int(name) if name.isdigit() else 0)
        else:
            frame = frame @ shown @ object_tree.placement(child)
        obj = child


def earlier_feature(
    root: App.DocumentObject, subname: str
) -> tuple[App.DocumentObject, App.DocumentObject, Transform] | None:
    """If a reference names an earlier feature of a Body: that, the Body, and the scale that links give it."""
    referenced, _, steps = _descend(root, _split(subname)[:-1])
    body, scale = object_tree.link_target(referenced)
    feature = _earlier_feature(body, steps)
    return feature and (feature, body, scale)


def _earlier_feature(source: App.DocumentObject, steps: list[str]) -> App.DocumentObject | None:
    """The feature of a Body that a path names, unless the Body shows that very shape."""
    if not steps or not object_tree.is_a(source, "PartDesign::Body"):
        return None
    feature = source.Document.getObject(steps[-1])
    if feature is None:
        raise BrokenReference(f"'{steps[-1]}', which is no longer in '{source.Label}'. Pick it again.")
    return feature if feature != source.Tip and feature in source.Group else None


def _construction_path(document: App.Document, names: list[str]) -> list[str]:
    """A path inside a shape from its first sketch or datum on; empty if it has none."""
    for index, name in enumerate(names):
        obj = document.getObject(name)
        if obj is not None and (object_tree.is_datum(obj) or object_tree.is_a(obj, "Part::Part2DObject")):
            return names[index:]
    return []
