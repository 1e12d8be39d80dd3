"""Building assemblies of real solids from a script. Lengths are FreeCAD's mm and angles its degrees."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import FreeCAD as App
import Part

from ..document.assembly_joints import new_assembly, new_ground, new_joint
from ..document.staleness import solver_off

Triple = Sequence[float]
ORIGIN = (0.0, 0.0, 0.0)
X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
# Towards the viewer of the front view, who sees a positive turn about it as anticlockwise.
FRONT = (0.0, -1.0, 0.0)

GREY = (0.55, 0.58, 0.62)
BLUE = (0.20, 0.47, 0.78)
ORANGE = (0.95, 0.55, 0.15)
GREEN = (0.35, 0.66, 0.36)
RED = (0.80, 0.25, 0.22)
YELLOW = (0.93, 0.78, 0.25)
PALE = (0.80, 0.82, 0.84)
WOOD = (0.80, 0.64, 0.42)


def vector(triple: Triple) -> App.Vector:
    return App.Vector(*triple)


def frame(at: Triple = ORIGIN, axis: Triple = Z, x: Triple | None = None) -> App.Placement:
    """The placement whose origin is `at`, whose z is `axis` and whose x is as near to `x` as can be."""
    z = vector(axis).normalize()
    towards = vector(x if x is not None else X if abs(z.x) < 0.9 else Y)
    return App.Placement(vector(at), App.Rotation(towards, z.cross(towards), z, "ZXY"))


def turned(at: Triple, axis: Triple, degrees: float) -> App.Placement:
    """The placement of a part that is turned about its own origin, which then goes to `at`."""
    return App.Placement(vector(at), App.Rotation(vector(axis), degrees))


def box(size: Triple, centre: Triple = ORIGIN) -> Part.Shape:
    return Part.makeBox(*size, vector(centre) - vector(size) * 0.5)


def cylinder(radius: float, start: Triple, end: Triple) -> Part.Shape:
    along = vector(end) - vector(start)
    return Part.makeCylinder(radius, along.Length, vector(start), along)


def cone(radii: tuple[float, float], start: Triple, end: Triple) -> Part.Shape:
    along = vector(end) - vector(start)
    return Part.makeCone(*radii, along.Length, vector(start), along)


def polygon(corners: Sequence[Triple]) -> Part.Face:
    """A flat face, to extrude or revolve."""
    return Part.Face(Part.makePolygon([vector(corner) for corner in (*corners, corners[0])]))


def revolved(corners: Sequence[Triple], axis: Triple) -> Part.Shape:
    return polygon(corners).revolve(vector(ORIGIN), vector(axis), 360)


def sphere(radius: float, centre: Triple = ORIGIN) -> Part.Shape:
    return Part.makeSphere(radius, vector(centre))


def pin(radius: float, x: float, z: float, y: tuple[float, float]) -> Part.Shape:
    """A cylinder along y."""
    return cylinder(radius, (x, y[0], z), (x, y[1], z))


def fused(*shapes: Part.Shape, holes: Sequence[Part.Shape] = ()) -> Part.Shape:
    """The union of some shapes less some others, without the seams between them."""
    whole = shapes[0].fuse(shapes[1:]) if len(shapes) > 1 else shapes[0]
    return (whole.cut(list(holes)) if holes else whole).removeSplitter()


def link(
    length: float, width: float, y: tuple[float, float], bores: Sequence[float], bore: float
) -> Part.Shape:
    """A flat bar with round ends from x = 0 to `length`, between two values of y.

    It has a hole of radius `bore` along y at each x in `bores`.
    """
    near, far = y
    return fused(
        box((length, far - near, width), (length / 2, (near + far) / 2, 0)),
        *(pin(width / 2, x, 0, y) for x in (0, length)),
        holes=[pin(bore, x, 0, y) for x in bores],
    )


def pick(part: App.DocumentObject, kind: str, at: Triple) -> tuple[App.DocumentObject, str]:
    """What a click would select: the "Vertex", "Edge" or "Face" nearest to a point in the part's own axes."""
    click = Part.Vertex(part.Placement.multVec(vector(at)))
    elements = part.Shape.Vertexes if kind == "Vertex" else getattr(part.Shape, f"{kind}s")
    distances = [element.distToShape(click)[0] for element in elements]
    return part, f"{kind}{distances.index(min(distances)) + 1}"


def paint(part: App.DocumentObject, *accents: tuple[Part.Shape, Triple]) -> None:
    """Give another colour to the faces that lie on each of some shapes, which are in the part's own axes."""
    if not part.ViewObject:
        return
    colours = []
    for face in part.Shape.Faces:
        points, triangles = face.copy().tessellate(0.1)
        corners = [part.Placement.inverse().multVec(points[i]) for i in triangles[len(triangles) // 2]]
        fitting = (c for shape, c in accents if all(shape.isInside(p, 1e-3, True) for p in corners))
        colours.append(tuple(next(fitting, part.ViewObject.ShapeColor[:3])))
    part.ViewObject.DiffuseColor = colours


class Builder:
    """A new assembly, in a new document unless one is given. Works headless and in the GUI.

    Parts are put where they belong and joints are given in world coordinates, so nothing is solved.
    """

    def __init__(self, name: str = "Mechanism", document: App.Document | None = None) -> None:
        self.document = document or App.newDocument(name)
        self.assembly, self.joints = new_assembly(self.document)

    def part(
        self,
        label: str,
        shape: Part.Shape,
        placement: App.Placement | None = None,
        colour: Triple = GREY,
        grounded: bool = False,
    ) -> App.DocumentObject:
        """A part whose shape is given in its own axes."""
        part = self.assembly.newObject("Part::Feature", "Part")
        part.Label = label
        part.Shape = shape if shape.Placement.isIdentity() else Part.makeCompound([shape])
        part.Placement = placement or App.Placement()
        if part.ViewObject:
            part.ViewObject.ShapeColor = tuple(colour)
            part.ViewObject.LineWidth = 1
            part.ViewObject.PointSize = 1
            part.ViewObject.AngularDeflection = 8
        if grounded:
            self.ground(part)
        return part

    def ground(self, part: App.DocumentObject) -> App.DocumentObject:
        return new_ground(self.joints, part)

    def joint(
        self,
        kind: str,
        label: str,
        first: App.DocumentObject,
        second: App.DocumentObject,
        at: Triple = ORIGIN,
        axis: Triple = Z,
        *,
        x: Triple | None = None,
        at2: Triple | None = None,
        axis2: Triple | None = None,
        angle: float = 0.0,
        **properties: Any,
    ) -> App.DocumentObject:
        """A joint of the Assembly workbench, such as "Revolute", with further properties such as `Distance`.

        Both frames lie at `at`, with z along `axis`, unless `at2` or `axis2` moves the second.
        The second is turned about its z by `angle`, which is then the joint's position.
        """
        other = frame(at if at2 is None else at2, axis if axis2 is None else axis2, x)
        frames = frame(at, axis, x), other * turned(ORIGIN, Z, angle)
        ends = [
            (part, (self.assembly.Placement * part.Placement).inverse() * world)
            for part, world in zip((first, second), frames, strict=True)
        ]
        return new_joint(self.assembly, self.joints, kind, label, ends, **properties)

    def finish(self) -> App.Document:
        """Recompute, keeping every part exactly where it was put, and return the document."""
        parts = [obj for obj in self.assembly.Group if obj.isDerivedFrom("Part::Feature")]
        placements = [part.Placement for part in parts]
        with solver_off():
            self.document.recompute()
        for part, placement in zip(parts, placements, strict=True):
            if part.Placement != placement:
                part.Placement = placement
                part.purgeTouched()
        return self.document
