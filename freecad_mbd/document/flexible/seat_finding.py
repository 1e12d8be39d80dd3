"""The seats of a flexible part's joints, from the faces on which FEM would put their loads.

All is in the part's own axes, in m.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ...model import Seat, Spot
from ...spatial import Array
from ...spatial.vectors import as_vec, norms
from ..geometry.brep import bounds
from ..load_faces.applied_loads import AppliedLoad
from ..load_faces.bearing_faces import LoadRegionFinder
from ..load_faces.face_splitting import FaceSplitter, LoadRegion, parent_face
from ..session import Part

_COVERED = 0.8  # a mate that reaches over this share of a face bears on all of it
_LONG = 3.0  # diameters; on a longer round face, a joint with no drawn mate is a bearing of one diameter
_DIGITS = 8  # of a length in m, so that round-off does not outdate a reduction


class SeatFinder:
    def __init__(self, solid: Part.Solid, mates: Callable[[str], list[Part.Solid]]) -> None:
        """`mates` gives the solids of another body at time zero."""
        self._faces = FaceSplitter(solid, lambda: None)
        self._regions = LoadRegionFinder(self._faces, mates, lambda: None)

    def numbers(self, faces: Sequence[Part.Face]) -> tuple[int, ...]:
        """Those of the solid's faces that these lie on."""
        return tuple(sorted({parent_face(face, self._faces) + 1 for face in faces} - {0}))

    def seats(self, loads: Sequence[AppliedLoad]) -> list[Seat]:
        """For those joints that have a pin, a bore or faces in contact."""
        found = [(load, self._seat(load, own)) for load in loads if (own := self._regions.of_joint(load))]
        fixed = [seat for load, seat in found if load.joint and not load.joint.dof]
        return [self._on_flange(seat, fixed) if seat in fixed else seat for _, seat in found]

    def _seat(self, load: AppliedLoad, region: LoadRegion) -> Seat:
        contacts = region.contacts or self._assumed_contacts(load, region)
        is_whole = all(self._is_covered(face, contacts) for face in region.faces)
        # Only a carriage, which is much shorter than its rail, keeps its whole faces loaded as it slides.
        own = max(self._faces.faces[face].Area for face in region.faces)
        is_carriage = is_whole and own < _COVERED * max((mate.Area for mate in region.mates), default=np.inf)
        return Seat(
            load.name,
            faces=tuple(sorted(face + 1 for face in region.faces)),
            point=as_vec(load.point),
            spots=() if is_whole else tuple(_spots(contacts)),
            is_guide=not is_carriage,
        )

    def _assumed_contacts(self, load: AppliedLoad, region: LoadRegion) -> list[tuple[int, Array]]:
        """On a pin or a bore whose mate is not drawn."""
        whole = [(face, self._faces.points[face]) for face in region.faces]
        if load.axis is None:
            return whole
        arms = np.vstack([points for _, points in whole]) - load.point
        levels = arms @ load.axis
        radius = norms(arms - np.outer(levels, load.axis)).max()
        if np.ptp(levels) <= _LONG * 2 * radius:
            return whole
        half = (getattr(load.joint and load.joint.friction, "length", None) or 2 * radius) / 2
        middle = np.clip(0.0, levels.min(), levels.max())
        ends = [(face, points, (points - load.point) @ load.axis - middle) for face, points in whole]
        return [
            (face, points + np.outer(own.clip(-half, half) - own, load.axis))
            for face, points, own in ends
            if own.min() < half and own.max() > -half
        ]

    def _is_covered(self, face: int, contacts: list[tuple[int, Array]]) -> bool:
        points = self._faces.points[face]
        axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2].T
        extents = np.ptp(points @ axes, axis=0) * _COVERED - 1e-6 * self._faces.size
        return any((np.ptp(own @ axes, axis=0) >= extents).all() for at, own in contacts if at == face)

    def _on_flange(self, seat: Seat, fixed: list[Seat]) -> Seat:
        """A fixed joint takes the seat of a larger one that it lies on or whose face its holes pierce."""

        def area(own: Seat) -> float:
            return float(sum(self._faces.faces[face - 1].Area for face in own.faces))

        holes = [self._faces.faces[face - 1] for face in seat.faces]
        rims = {edge.hashCode() for face in holes for edge in face.Edges}
        for flange in sorted(fixed, key=area, reverse=True):
            faces = [self._faces.faces[face - 1] for face in flange.faces]
            inner = (wire for face in faces for wire in face.Wires if not wire.isSame(face.OuterWire))
            is_pierced = any(edge.hashCode() in rims for wire in inner for edge in wire.Edges)
            if not flange.spots and (is_pierced or {*seat.faces} <= {*flange.faces}):
                return seat.replace(faces=flange.faces, spots=(), is_guide=False)
        return seat


def _spots(contacts: list[tuple[int, Array]]) -> list[Spot]:
    """A ball round each group of contacts that meet, such as the two halves of a bore."""
    groups: list[Array] = []
    for _, points in contacts:
        low, high = bounds(points) + np.array([[-1e-6], [1e-6]])
        meets = [bool((own.min(axis=0) <= high).all() and (own.max(axis=0) >= low).all()) for own in groups]
        joined = np.vstack([points, *(own for own, does in zip(groups, meets, strict=True) if does)])
        groups = [own for own, does in zip(groups, meets, strict=True) if not does] + [joined]
    centres = [bounds(points).mean(axis=0) for points in groups]
    return [
        Spot(centre=as_vec(centre.round(_DIGITS) + 0.0), radius=round(norms(points - centre).max(), _DIGITS))
        for centre, points in zip(centres, groups, strict=True)
    ]
