"""What a click in the 3D view means: the face rather than its seam, and the very point that was hit."""

from __future__ import annotations

from contextlib import suppress

import FreeCAD
import numpy as np

from ...document.geometry.brep import shape_errors
from ...document.geometry.element_geometry import ALIGNED, Geometry, are_parallel, shape_geometry
from ...document.internal_units import MM
from ...document.picks.selection import Selected
from ...document.session import Part
from ...spatial import Array, Vec

_ROUND_FACES = ("cylinder", "cone", "sphere", "torus")


class Click(tuple["FreeCAD.DocumentObject", str]):
    """A selection that knows where it was clicked."""

    point: Array | None = None  # in the world as the design is drawn, m
    rim = ""  # the sub-name of the circle that a vertex only starts


def clicked_point(selected: Selected) -> Array | None:
    return selected.point if isinstance(selected, Click) else None


def for_joint(selected: Selected) -> Selected:
    """A vertex on a rim may be meant for a probe or a contact, but a joint goes into the middle."""
    return (selected[0], selected.rim) if isinstance(selected, Click) and selected.rim else selected


def as_meant(root: FreeCAD.DocumentObject, subname: str, point: Vec | None) -> Selected:
    """`point` is in mm. FreeCAD gives the origin for what was not selected with the mouse."""
    path, _, element = Part.splitSubname(subname)
    if not element.startswith(("Vertex", "Edge", "Face")):
        return root, subname
    click = Click((root, subname))
    with suppress(*shape_errors(), ValueError, IndexError):
        whole = Part.getShape(root, path)
        picked = whole.getElement(element)
        meant = _behind_seam(whole, picked)
        if meant and picked.ShapeType == "Edge":
            click = Click((root, path + meant))
        elif meant:
            click.rim = path + meant
        # A part that is shown in another pose was clicked where it is not drawn.
        if point is not None and any(point) and _is_near(picked, FreeCAD.Vector(*point)):
            click.point = np.array([*point]) * MM
    return click


def _is_near(element: Part.Shape, point: FreeCAD.Vector) -> bool:
    box = element.BoundBox
    box.enlarge(0.02 * box.DiagonalLength)
    return bool(box.isInside(point))


def _behind_seam(whole: Part.Shape, element: Part.Shape) -> str:
    """The round face that an edge only cuts open, or the circle that a vertex only starts; else empty."""
    if element.ShapeType == "Edge":
        faces = whole.ancestorsOfType(element, Part.Face)
        if faces and (element.isSeam(faces[0]) or len(faces) > 1) and _are_one(faces, _ROUND_FACES):
            return _name_in(whole.Faces, faces[0])
    elif element.ShapeType == "Vertex":
        edges = [edge for edge in whole.ancestorsOfType(element, Part.Edge) if not _behind_seam(whole, edge)]
        is_closed = len(edges) > 1 or any(edge.isClosed() and not edge.Degenerated for edge in edges)
        if is_closed and _are_one(edges, ("circle",)):
            return _name_in(whole.Edges, edges[0])
    return ""


def _are_one(pieces: list[Part.Shape], kinds: tuple[str, ...]) -> bool:
    """STEP files cut a bore into halves."""
    first, *others = map(shape_geometry, pieces)
    return first.kind in kinds and all(_is_same(first, other) for other in others)


def _is_same(first: Geometry, second: Geometry) -> bool:
    size = ALIGNED * (first.radius or MM)
    return (
        first.kind == second.kind
        and abs(first.radius - second.radius) < size
        and are_parallel(first.frame[:3, 2], second.frame[:3, 2])
        and bool(np.linalg.norm(first.frame[:3, 3] - second.frame[:3, 3]) < size)
    )


def _name_in(elements: list[Part.Shape], wanted: Part.Shape) -> str:
    return f"{wanted.ShapeType}{next(n for n, each in enumerate(elements, 1) if each.isSame(wanted))}"
