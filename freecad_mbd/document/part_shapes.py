"""The Shapes of a part's solids and meshes. Linked copies and unchanged solids are converted once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator

import numpy as np

from ..errors import Cancelled, InputError
from ..model.faceted_shapes import faceted_arrays
from ..model.shapes import Shape
from ..spatial import Array, Transform
from ..spatial.transforms import inverse, transform_points
from . import object_tree
from .geometry.brep import local_shape, moved_shape, shape_errors
from .geometry.meshing import local_mesh
from .geometry.solid_shapes import shape_of
from .internal_units import frame_of, points_of
from .mass_properties.part_solids import pieces_of
from .mass_properties.regions import solids_in
from .session import App, Part

PlacedShape = tuple[Shape, Transform]
_STRETCH_DIGITS = 12  # a link's scale is the same if it agrees to these


def shapes_of(
    obj: App.DocumentObject,
    frame: Transform | None = None,
    check_in: Callable[[], object] = lambda: None,
    *,
    allow_open: bool = False,
) -> list[PlacedShape]:
    """A Shape for each solid or mesh of a part whose own axes are at `frame`, and its rigid placement.

    `check_in` is called often, and may raise to cancel. Surfaces that enclose nothing are refused if they are
    all that the part has, and else left out; with `allow_open` they are Shapes with open edges.
    """
    documents = App.listDocuments()
    for key in [key for key in _cache if key[0] not in documents]:
        del _cache[key]
    found: list[PlacedShape] = []
    pieces = pieces_of(obj, np.eye(4) if frame is None else frame)
    pieces = [(piece, inner) for piece, inner in pieces if not object_tree.is_datum(piece)]
    if not allow_open:  # as in its URDF file, a link with nothing but a visual shape touches nothing
        pieces = [each for each in pieces if object_tree.role_of(each[0]) != object_tree.SHOWS]
    for piece, inner in pieces:
        try:
            placement = object_tree.rigid(inner)
            stretch = np.round(inverse(placement) @ inner, _STRETCH_DIGITS) + 0.0
            stretch[:3, 3] = 0
            found += [
                (shape, placement @ own) for shape, own in _piece_shapes(piece, stretch, allow_open, check_in)
            ]
        except Cancelled:
            raise
        except InputError as error:
            raise InputError(f"Part '{piece.Label}': {str(error).removeprefix('Shape: ')}") from None
        except shape_errors() as error:
            raise InputError(
                f"Part '{piece.Label}': its shape is faulty ({error}). Find the fault with Check Geometry in "
                "the Part workbench, and repair it."
            ) from None
    if not found and any(object_tree.has_shape(piece) and piece.Shape.Faces for piece, _ in pieces):
        raise InputError(
            f"Part '{obj.Label}' is a surface with no thickness, so it has no inside. Make it a solid, as "
            "with 3D Offset and Fill Offset in the Part workbench."
        )
    return found


# (document, object) -> its shape or its mesh as they were converted, and the Shapes for each way of using it.
_cache: dict[tuple[str, str], tuple[Part.Shape | bytes, dict[Hashable, list[PlacedShape]]]] = {}


def _piece_shapes(
    piece: App.DocumentObject, stretch: Array, allow_open: bool, check_in: Callable[[], object]
) -> list[PlacedShape]:
    key, use = (piece.Document.Name, piece.Name), (stretch.tobytes(), allow_open)
    before, uses = _cache.get(key, (b"", {}))
    if object_tree.is_a(piece, "Mesh::Feature") and piece.Mesh.CountFacets:
        points, facets = local_mesh(piece.Mesh).Topology
        vertices, triangles = points_of(points), np.array(facets)
        content = vertices.tobytes() + triangles.tobytes()
        uses = uses if isinstance(before, bytes) and before == content else {}
        if use not in uses:
            arrays = faceted_arrays(transform_points(stretch, vertices), triangles, allow_open)
            uses[use] = [(Shape(**arrays), np.eye(4))]
    elif object_tree.has_shape(piece) and not (content := local_shape(piece)).isNull():
        uses = uses if not isinstance(before, bytes) and before.isPartner(content) else {}
        if use not in uses:
            whole = content if (stretch == np.eye(4)).all() else moved_shape(content, stretch)
            uses[use] = list(_solid_shapes(whole, allow_open, check_in))
    else:
        return []
    _cache[key] = content, uses
    return uses[use]


def _solid_shapes(
    whole: Part.Shape, allow_open: bool, check_in: Callable[[], object]
) -> Iterator[PlacedShape]:
    solids = solids_in(whole)
    if not solids and allow_open and whole.Faces:
        yield shape_of(whole, check_in), np.eye(4)
    converted: dict[int, tuple[Part.Solid, Shape]] = {}  # a compound may hold one solid in many places
    for solid in solids:
        placement, solid.Placement = frame_of(solid.Placement), App.Placement()
        key = solid.hashCode()
        if key not in converted or not converted[key][0].isPartner(solid):
            converted[key] = solid, shape_of(solid, check_in)
        yield converted[key][1], placement
