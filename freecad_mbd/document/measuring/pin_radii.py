"""The radius of a joint's pin or ball, from the round faces about the joint."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from ...spatial import Array, Mask, Transform
from ...spatial.transforms import transform_points
from .. import object_tree
from ..geometry.brep import local_shape, shape_errors
from ..geometry.element_geometry import SURFACE_KINDS, Geometry
from ..internal_units import metres, point_of
from ..session import App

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
        self._faces: dict[tuple[App.DocumentObject, str], Array] = {}
        self._pieces: dict[App.DocumentObject, list[tuple[App.DocumentObject, Transform]]] = {}

    def radii(self, obj: App.DocumentObject, world: Transform, joint: Transform, kind: str) -> list[float]:
        """The radii of a part's cylinders about the joint's z axis, or of its spheres about the origin."""
        if obj not in self._pieces:
            self._pieces[obj] = list(object_tree.leaves(obj))
        part_in_joint = np.linalg.solve(joint, world)
        radii = []
        for piece, inner in self._pieces[obj]:
            faces = self._round_faces(piece, kind)
            if not len(faces):
                continue
            frame = part_in_joint @ inner
            centres = transform_points(frame, faces[:, :3])
            axes = faces[:, 3:6] @ frame[:3, :3].T
            stretch = np.linalg.norm(axes, axis=1)
            sizes = faces[:, 6] * np.sqrt(abs(np.linalg.det(frame)) / stretch)
            radii += sizes[_about(centres, axes / stretch[:, None], sizes, kind)].tolist()
        return radii

    def _round_faces(self, piece: App.DocumentObject, kind: str) -> Array:
        """A row of centre, axis and radius for each face of that kind."""
        if (piece, kind) not in self._faces:
            faces = local_shape(piece).Faces if object_tree.is_a(piece, "Part::Feature") else []
            surfaces = []
            for face in faces:
                with suppress(*shape_errors()):
                    surface = face.Surface
                    if SURFACE_KINDS.get(surface.TypeId) == kind:
                        surfaces.append(surface)
            self._faces[piece, kind] = np.array(
                [(*point_of(s.Center), *s.Axis, metres(s.Radius)) for s in surfaces]
            )
        return self._faces[piece, kind]
