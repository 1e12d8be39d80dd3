"""Points and directions that are attached to a vertex, an edge or a face, and so follow edits of its part."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ...model.parameters import Nested, Record, Vector, declare
from ...spatial import Array, Vec
from ...spatial.transforms import inverse, rotation_between, transform_points
from ...spatial.vec3 import ZERO
from .. import object_tree
from ..geometry.brep import ELEMENT_LISTS, local_shape, placed_shape, shape_errors
from ..geometry.element_geometry import ALIGNED, are_parallel, frame_at, shape_geometry
from ..internal_units import MM, point_of
from ..parts import BrokenReference, Member, Pick, Structure
from ..session import App, Part
from .geometric_signature import NEAR, SPLITTABLE, Signature
from .selection import Selected
from .topological_naming import find_element, find_fragments, is_element, signature_of_pick

HAVE_A_CENTRE = ("point", "circle", "sphere", "cylinder", "torus", "cone")
ROUND = ("circle", "cylinder", "torus", "cone")
HAVE_AN_AXIS = ("line", *ROUND)
_HAVE_NO_DIRECTION = ("object", "point", "sphere")
_MIDDLE = (0.5, 0.5, 0.5)
ON_ELEMENT = 1e-6  # m; a point that is nearer to an element lies on it


def centre_of(pick: Pick) -> Array:
    """The centre of an element, or of the volume of a whole part."""
    if pick.geometry.kind == "object":
        centres, volumes = [], []
        for piece, frame in object_tree.leaves(pick.obj, pick.frame):
            if object_tree.is_a(piece, "Mesh::Feature"):
                solid, frame = piece.Mesh, frame @ inverse(object_tree.placement(piece))
            elif not (object_tree.is_a(piece, "Part::Feature") and (solid := local_shape(piece)).Solids):
                continue
            centres.append(transform_points(frame, np.array(point_of(solid.CenterOfGravity))))
            volumes.append(abs(solid.Volume * np.linalg.det(frame)))
        if sum(volumes):
            return np.average(centres, axis=0, weights=volumes)
    return pick.geometry.frame[:3, 3]


def direction_of(pick: Pick) -> Array | None:
    """An axis, the direction of an edge, or the outward normal of a face."""
    return None if pick.geometry.kind in _HAVE_NO_DIRECTION else pick.geometry.frame[:3, 2]


def nearest_on(pick: Pick, origin: Array, point: Array) -> Array:
    """The projection of a point onto the element's plane or axis, shifted to pass through `origin`."""
    axis, arm = pick.geometry.frame[:3, 2], point - origin
    if pick.geometry.kind == "plane":
        return point - axis * (arm @ axis)
    return origin + axis * (arm @ axis) if pick.geometry.kind in ("line", "cylinder") else origin


def _outline(picks: list[Pick]) -> Part.Shape:
    """The pieces of an element in the world, a flat face without its holes."""
    shape = placed_shape(*picks[0].holder)
    elements = [shape.getElement(pick.element) for pick in picks]
    return Part.makeCompound([e.OuterWire if picks[0].geometry.kind == "plane" else e for e in elements])


def _bounds(picks: list[Pick], axes: Array) -> tuple[Array, Array]:
    """The low corner and the size of the box round the pieces, along `axes`, which are columns."""
    turn = np.eye(4)
    turn[:3, :3] = axes.T
    outline = _outline(picks)
    outline.Placement = App.Placement(App.Matrix(*turn.ravel()))
    box = outline.optimalBoundingBox(False, False)
    low = np.array([box.XMin, box.YMin, box.ZMin])
    return low * MM, ([box.XMax, box.YMax, box.ZMax] - low) * MM


def _axes_about(axis: Array | Vec) -> Array:
    return frame_at(ZERO, axis)[:3, :3] if np.any(axis) else np.eye(3)


def _has_extent(pick: Pick) -> bool:
    return pick.geometry.kind in SPLITTABLE and is_element(pick)


def _shares(pick: Pick, axes: Array) -> Vec:
    """Where the centre of a flat face, were its holes filled, lies in the box round it."""
    if pick.geometry.kind == "plane" and _has_extent(pick):
        with suppress(*shape_errors()):
            centre = point_of(Part.Face(_outline([pick]).Wires[0]).CenterOfMass)
            low, size = _bounds([pick], axes)
            x, y = ((axes.T @ centre - low)[:2] / np.maximum(size[:2], NEAR)).round(9).tolist()
            return x, y, 0.5
    return _MIDDLE


def _anchor(picks: list[Pick], axes: Array, shares: Vec) -> Array:
    """The point that an attachment follows. Unlike the centroid, no hole, notch or slot moves it."""
    centre = centre_of(picks[0])
    if not _has_extent(picks[0]):
        return centre
    low, size = _bounds(picks, axes)
    return nearest_on(picks[0], centre, axes @ (low + size * shares))


@dataclass(frozen=True)
class AttachmentOffset(Record):
    """A point and a direction relative to their element, in the own axes of the picked object.

    The names of the fields, and those of Signature, are keys in saved documents.
    """

    noun = "pick"
    mark: Signature = declare(Nested(Signature), "The element.")
    axis: Vec = declare(Vector(), "The direction that the element had; zero if none.", ZERO)
    shares: Vec = declare(Vector(), "Where its middle lay in the box round it, from 0 to 1.", _MIDDLE)
    offset: Vec = declare(Vector("m"), "From the element's middle to the point.", ZERO)
    direction: Vec = declare(Vector(), "The direction that is attached.", ZERO)


@dataclass(frozen=True)
class Attachment:
    """A link to an element, with the offset of a point and a direction from it."""

    root: App.DocumentObject  # None once it is deleted
    subname: str  # as its link holds it
    local: AttachmentOffset
    gives_sizes: bool = False  # then a piece of the element, or a rim of another radius, will not do

    @classmethod
    def to(
        cls,
        structure: Structure,
        where: Selected,
        point: Array | None = None,
        direction: Array | Vec | None = None,
    ) -> Attachment:
        """Attaches a point and a direction, given in world axes, to a selection."""
        pick, mark = structure.pick(*where), signature_of_pick(structure, *where)
        into, axis = pick.frame[:3, :3].T, direction_of(pick)
        axes = into.T @ _axes_about(ZERO if axis is None else into @ axis)
        shares = _shares(pick, axes)
        local = AttachmentOffset(
            mark=mark,
            shares=shares,
            axis=ZERO if axis is None else tuple(into @ axis),
            offset=ZERO if point is None else tuple(into @ (point - _anchor([pick], axes, shares))),
            direction=ZERO if direction is None else tuple(into @ direction),
        )
        return cls(*where, local)

    def where(self, structure: Structure) -> Selected:
        """The element's present selection. Raises BrokenReference if it is lost."""
        root, names = self._fragments(structure)
        return root, names[0]

    def _fragments(self, structure: Structure) -> tuple[App.DocumentObject, list[str]]:
        root, sought = self.root, (structure, self.root, self.subname, self.local.mark)
        names = [find_element(*sought)] if self.gives_sizes else find_fragments(*sought)
        while not names[0] and self.local.mark.is_on_part and (user := structure.user_of(root)):
            root = user  # a whole part is the finished one, also once it has been cut or filleted
        return root, names

    def resolve(self, structure: Structure) -> AttachedPose:
        """The point and the direction on the element as it is now."""
        root, names = self._fragments(structure)
        pick, *others = (structure.pick(root, name) for name in names)
        axes, before, axis = pick.frame[:3, :3], np.array(self.local.axis), direction_of(pick)
        turn = np.eye(3)
        if axis is not None and before.any():
            axis, kind = axes.T @ axis, pick.geometry.kind
            # The way of an edge is by chance, and so is a cylinder's, but for the turns that it makes.
            is_reversed = axis @ before < (0 if kind in ("line", "circle", "curve") else ALIGNED - 1)
            turn = rotation_between(
                before, -axis if is_reversed and kind not in ("plane", "surface") else axis
            )
        anchor = _anchor([pick, *others], axes @ turn @ _axes_about(before), self.local.shares)
        point = anchor + axes @ turn @ self.local.offset
        return AttachedPose(pick, point, axes @ turn @ self.local.direction, axes @ turn @ axes.T)

    def transferred_to(self, structure: Structure, where: Selected) -> Attachment:
        """The same offset and direction, on an element that stands in for the old one."""
        new = Attachment.to(structure, where)
        before, axis = np.array(self.local.axis), np.array(new.local.axis)
        turn = np.eye(3)
        if before.any() and axis.any():
            are_faces = self.local.mark.kind == new.local.mark.kind == "plane"
            turn = rotation_between(before, axis if are_faces or axis @ before >= 0 else -axis)
        local = new.local.replace(offset=turn @ self.local.offset, direction=turn @ self.local.direction)
        return replace(new, local=local, gives_sizes=self.gives_sizes)


@dataclass(frozen=True, eq=False)
class AttachedPose:
    """The present values of an attachment, in world axes."""

    pick: Pick
    point: Array
    direction: Array
    turn: Array  # what edits have done to the element's direction since it was picked


def element_at(
    structure: Structure, member: Member, point: Array | Vec, axis: Vec | None = None
) -> Selected | None:
    """The element of a part at whose centre a point lies, or else the nearest circle whose axis it is on.

    With an `axis`, something round counts only if it is round about that.
    """
    best: tuple[float, Selected] | None = None
    for path, whole in part_shapes(structure, member):
        holder, frame = whole.holder
        shape = local_shape(holder)
        local = transform_points(np.linalg.inv(frame), np.asarray(point, dtype=float))
        along = None if axis is None else np.linalg.solve(frame[:3, :3], axis)
        for stem, attribute in ELEMENT_LISTS.items():
            for number, element in enumerate(getattr(shape, attribute), start=1):
                with suppress(*shape_errors()):
                    geometry = shape_geometry(element)
                    x, y, z = transform_points(inverse(geometry.frame), local)
                    is_round = geometry.kind in ROUND
                    if is_round and along is not None and not are_parallel(geometry.frame[:3, 2], along):
                        continue
                    is_there = np.hypot(x, y) < ON_ELEMENT and (
                        abs(z) < ON_ELEMENT or geometry.kind == "circle"
                    )
                    if is_there and (best is None or max(abs(z), ON_ELEMENT) < best[0]):
                        name = "" if object_tree.is_datum(holder) else f"{stem}{number}"
                        best = max(abs(z), ON_ELEMENT), (member.obj, path + name)
    return best and best[1]


def part_shapes(structure: Structure, member: Member, path: str = "") -> Iterator[tuple[str, Pick]]:
    """A part's shapes, and the sketches and datum points of its bodies, each with its path in the part."""
    try:
        whole = structure.pick(member.obj, path)
    except BrokenReference:
        return
    source, inside = whole.holder[0], []
    if object_tree.is_container(source):
        inside = object_tree.final_features(object_tree.children_of(source))
    elif object_tree.has_shape(source):
        yield path, whole
        inside = object_tree.construction_geometry(source)
    for child in inside:
        yield from part_shapes(structure, member, f"{path}{child.Name}.")
