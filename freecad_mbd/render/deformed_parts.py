"""Flexible bodies as they are drawn: with the deflection enlarged, and in the colours of stress."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..errors import prefixed
from ..model.parameters import Number
from ..results.flexible_parts import FlexibleResult
from ..spatial import Array, Indices, Transform
from ..spatial.transforms import inverse
from ..spatial.vectors import cross, dot, unit
from ..units.formatting import DisplayUnits, format_number, format_quantity
from .carried_bodies import carried_by

if TYPE_CHECKING:
    from ..results.result import Result

SHOWN_DEFLECTION = 0.08  # of a part's size: the most to which the default scale enlarges its peak
LARGEST_SCALE = 1e6
# From no stress to the peak, in equal bands.
BANDS = np.array([
    (48, 62, 180), (52, 110, 235), (40, 165, 240), (30, 210, 205), (70, 225, 130),
    (160, 235, 65), (235, 220, 50), (252, 165, 45), (240, 100, 25), (200, 25, 20),
])  # fmt: skip


def band_colours(shares: Array) -> Array:
    """RGB from 0 to 255, for stresses as shares of the peak."""
    return BANDS[np.clip(shares * len(BANDS), 0, len(BANDS) - 1).astype(int)]


def checked_scale(scale: float | None) -> float | None:
    with prefixed("The scale of the deflection"):
        return None if scale is None else Number(least=0, most=LARGEST_SCALE).clean(scale)


def default_scale(own: FlexibleResult) -> float:
    """1, 2 or 5 times a power of ten, and never less than true size."""
    room, peak = SHOWN_DEFLECTION * own.part.mesh.size, own.peaks["deflection"].value
    if own.is_mode or peak >= room or peak * LARGEST_SCALE**2 < room:  # the last is round-off
        return 1.0
    most = min(room / peak, LARGEST_SCALE)
    decade = 10.0 ** math.floor(math.log10(most))
    return decade * max(step for step in (1, 2, 5) if step == 1 or step * decade <= most)


class Shown(NamedTuple):
    """A skin at an instant. `move` takes its points to the world."""

    move: Transform
    points: Array
    stresses: Array
    x: Array  # the elastic coordinates


class Skin:
    """A part's surface at time zero. Each face has its own nodes, so that its edges are sharp."""

    def __init__(self, result: Result, name: str, most_nodes: float = math.inf) -> None:
        """A surface with more nodes is drawn by the corners of its elements alone."""
        from ..results.pose_interpolation import Motion

        own = self.own = result.flexible[name]
        self._times, self._motion = result.time, Motion(result, name)
        self._to_drawn = own.part.placement.transform @ inverse(own.frame)
        mesh, triangles = own.part.mesh, own.triangles
        if len(own.points) > most_nodes:
            triangles = np.searchsorted(mesh.surface_nodes, mesh.triangles[:, :3])
        faces = np.repeat(mesh.triangle_face, len(triangles) // len(mesh.triangles)).astype(np.int64)
        keys, places = np.unique(faces[:, None] * len(own.points) + triangles, return_inverse=True)
        self.triangles: Indices = places.reshape(-1, 3)
        nodes = keys % len(own.points)
        self.points, self._fields = own.points[nodes], own.fields_at(nodes)

    def normals(self) -> Array:
        corners, sums = self.points[self.triangles], np.zeros_like(self.points)
        areas = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        np.add.at(sums, self.triangles, areas[:, None])
        return unit(sums)

    def outline(self) -> Indices:
        """The pairs of nodes that bound the faces."""
        sides = np.sort(self.triangles[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
        pairs, counts = np.unique(sides, axis=0, return_counts=True)
        ends = self.points[pairs[counts == 1]]
        return pairs[counts == 1][np.unique(ends.sum(axis=1), axis=0, return_index=True)[1]]

    def at(self, time: float, scale: float) -> Shown:
        place = float(np.interp(time, self._times, np.arange(len(self._times))))
        before, after = self.own.coordinates[[math.floor(place), math.ceil(place)]]
        x = before + place % 1 * (after - before)
        move = self._motion.at(np.array([time]))[0] @ self._to_drawn
        return Shown(move, self.points + self._fields.shifts(x, scale), self._fields.stresses(x), x)

    def carried(self, shown: Shown, point: Array) -> Array:
        """Where a point of the undeformed surface is among the points that are shown."""
        nearest = np.linalg.norm(self.points - point, axis=1).argmin()
        return point + shown.points[nearest] - self.points[nearest]

    def hit(self, shown: Shown, start: Array, way: Array) -> tuple[float, Array] | None:
        """How far along a line in the world it first meets the skin, and that point undeformed."""
        back = inverse(shown.move)
        start, way = back[:3] @ [*start, 1.0], back[:3, :3] @ way
        corners = shown.points[self.triangles] - start
        # Each corner's share is the volume that the line makes with the side across from it.
        shares = dot(cross(np.roll(corners, 1, axis=1), np.roll(corners, -1, axis=1)), way)
        met = np.flatnonzero((shares >= 0).all(axis=1) & (shares.sum(axis=1) > 0))
        if not len(met):
            return None
        shares = shares[met] / shares[met].sum(axis=1, keepdims=True)
        distances = (shares * (corners[met] @ way)).sum(axis=1)
        first = distances.argmin()
        return float(distances[first]), shares[first] @ self.points[self.triangles[met[first]]]


class DeformedParts:
    """All of a run's flexible bodies, with one scale of deflection and one of stress."""

    def __init__(self, result: Result, scale: float | None = None, most_nodes: float = math.inf) -> None:
        self.is_mode = result.analysis == "modes"
        self.skins = {name: Skin(result, name, most_nodes) for name in result.flexible}
        usual = min(map(default_scale, result.flexible.values()), default=1.0)
        self.scale = usual if scale is None else scale
        peaks = (own.peaks["stress"].value for own in result.flexible.values())
        self.full_stress = max(peaks, default=0.0) or 1.0  # Pa
        model = result.model
        groups = [(name, g) for name, own in result.flexible.items() if model for g in carried_by(model, own)]
        # What a flexible body carries includes all that one further out does, whose move so comes first.
        self._carried = sorted(groups, key=lambda pair: len(pair[1].names))

    def at(self, time: float) -> tuple[dict[str, Shown], dict[str, Transform]]:
        """The skins, and the further move in the world of each rigid body that goes with one."""
        shown = {name: skin.at(time, self.scale) for name, skin in self.skins.items()}
        moves: dict[str, Transform] = {}
        for carrier, group in self._carried:
            own = shown[carrier]
            further = own.move @ group.move((self.scale - 1) * own.x) @ inverse(own.move)
            moves |= {name: further @ moves.get(name, np.eye(4)) for name in group.names}
        for name in shown.keys() & moves.keys():
            shown[name] = shown[name]._replace(move=moves.pop(name) @ shown[name].move)
        return shown, moves

    def ticks(self, units: DisplayUnits) -> list[tuple[float, str]]:
        """Of the legend: shares of its height, with numbers in the unit of stress, or for a mode in %."""
        top = 100 if self.is_mode else units.of("Pa")[1] * self.full_stress
        shares = np.linspace(0, 1, len(BANDS) // 2 + 1).tolist()
        return [(share, format_number(float(f"{share * top:.3g}"), 7)) for share in shares]

    def peak_text(self, name: str, quantity: str, units: DisplayUnits) -> str:
        peak = self.skins[name].own.peaks[quantity]
        return format_quantity(peak.value, "Pa" if quantity == "stress" else "m", units=units)
