"""The radius of a joint's pin or ball, from the round faces about the joint."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from ...spatial import Array, Mask, Transform
from ...spatial.transforms import transform_points
from .. import object_tree
from ..geometry.brep import shape_errors
from ..geometry.element_geometry import SURFACE_KINDS, Geometry
from ..geometry.shape_memo import ShapeMemo
from ..internal_units import metres, point_of
from ..session import App, Part

# How far a face may be from a joint's axis and still count as its pin: a share of its radius, and an angle.
_OFF_AXIS = 1e-2
_TILT = 1e-3


def is_about(geometry: Geometry, joint: Transform, kind: str) -> bool:
    """Whether round geometry shares a joint's z axis or, for `kind` "sphere", its origin."""
    frame = np.linalg.solve(joint, geometry.frame)
    return bool(_about(frame[None, :3, 3], frame[None, :3, 2], geometry.radius, kind)[0])


def _about(centres: Array, axes: Array, radii: Array | float, kind: str) -> Mask:
    if kind == "sphere":
        return np.linalg.norm(centres, axis=1) < _OFF_AXIS * radii
    return (np.hypot(*centres.T[:2]) < _OFF_AXIS * radii) & (np.hypot(*axes.T[:2]) < _TILT)


class PinFinder:
    """Finds the round faces about a joint, looking at each source shape once."""

    def __init__(self) -> None:
        self._pieces: dict[App.DocumentObject, list[tuple[App.DocumentObject, Transform]]] = {}

    def radii(self, obj: App.DocumentObject, world: Transform, joint: Transform, kind: str) -> list[float]:
        """The radii of a part's cylinders about the joint's z axis, or of its spheres about the origin."""
        if obj not in self._pieces:
            self._pieces[obj] = list(object_tree.leaves(obj))
        part_in_joint = np.linalg.solve(joint, world)
        radii = []
        for piece, inner in self._pieces[obj]:
            if not object_tree.is_a(piece, "Part::Feature") or not len(faces := _round_faces(piece)[kind]):
                continue
            frame = part_in_joint @ inner
            centres = transform_points(frame, faces[:, :3])
            axes = faces[:, 3:6] @ frame[:3, :3].T
            stretch = np.linalg.norm(axes, axis=1)
            sizes = faces[:, 6] * np.sqrt(abs(np.linalg.det(frame)) / stretch)
            radii += sizes[_about(centres, axes / stretch[:, None], sizes, kind)].tolist()
        return radii


@ShapeMemo
def _round_faces(shape: Part.Shape) -> dict[str, Array]:
    """For cylinders and spheres, a row of centre, axis and radius for each face."""
    rows: dict[str, list[tuple[float, ...]]] = {"cylinder": [], "sphere": []}
    for face in shape.Faces:
        with suppress(*shape_errors()):
            surface = face.Surface
            if (kind := SURFACE_KINDS.get(surface.TypeId, "")) in rows:
                rows[kind].append((*point_of(surface.Center), *surface.Axis, metres(surface.Radius)))
    return {kind: np.array(found) for kind, found in rows.items()}
