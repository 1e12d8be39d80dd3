"""Turns wrenches, and the inertia that FEM has no load for, into uniform tractions on patches."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...spatial import Array
from ...spatial.twists import ANGULAR, LINEAR, wrench_of
from ..geometry.brep import inertia_matrix, shape_errors
from ..internal_units import MM, placement_of, point_of, points_of
from ..load_faces.applied_loads import AppliedLoad
from ..load_faces.face_splitting import FaceSplitter, LoadRegion, Patch, SplitSolid, principal_axes
from ..session import Part
from .load_case import NEGLIGIBLE, LoadCase, wrench_magnitude

INERTIA = "Angular inertia"  # how the labels of those tractions begin
SMALL = 1e-3  # of the largest load; less than this is left to the support
_SLABS, _MOST_CELLS = 10, 40
_MOST_ALIKE = 4  # loads on the same patches that keep forces of their own
_SWEPT_DEGREE = 8  # lofts and converted surfaces have no higher
_IN_LINE = 1e-5  # of the largest second moment; points with less about a line lie on it


class Traction(NamedTuple):
    label: str
    patch: Patch
    force: Array


class UniformMass(NamedTuple):
    """The solid at the density that gives it the body's mass."""

    density: float
    centre: Array
    inertia: Array

    @classmethod
    def of(cls, solid: Part.Solid, mass: float) -> UniformMass:
        density = mass / (solid.Volume * MM**3)
        inertia = density * inertia_matrix(solid) * MM**5
        return cls(density, np.array(point_of(solid.CenterOfMass)), inertia)


def resultant(tractions: list[Traction], about: Array) -> Array:
    wrenches = [wrench_of(t.force, t.patch.centre - about) for t in tractions]
    return np.sum([np.zeros(6), *wrenches], axis=0)


def distribute_wrench(points: Array, weights: Array, wrench: Array, about: Array) -> Array:
    """Forces at weighted points that add up to a wrench, as a rigid plate would press on springs there."""
    centre = weights @ points / weights.sum()
    arms, force = points - centre, wrench[LINEAR]
    moment = wrench[ANGULAR] + np.cross(about - centre, force)
    spread = (weights * arms.T) @ arms
    # Points that are all but in line cannot carry a moment about that line.
    turn = np.linalg.pinv(np.trace(spread) * np.eye(3) - spread, rcond=_IN_LINE) @ moment
    return weights[:, None] * (force / weights.sum() + np.cross(turn, arms) * (len(points) > 1))


def divide_for_moment(
    splitter: FaceSplitter, divided: SplitSolid, region: LoadRegion, load: AppliedLoad, floor: float
) -> None:
    """Plan the cuts that a region needs if one uniform traction would leave a moment above `floor`."""
    if region.expected:
        return
    whole = divided.patch(divided.faces_of(region))
    axes, extents = divided.spread(whole.faces)
    moment = np.linalg.norm(load.wrench(whole.centre)[ANGULAR])
    if moment > min(floor, max(0.02 * np.linalg.norm(load.force) * extents[0], floor / 1000)):
        for axis in axes[: 2 + (extents[2] > 0.3 * extents[1])]:
            region.dividers.append(splitter.cut(region, axis, axis @ whole.centre))


def load_tractions(
    divided: SplitSolid, regions: list[LoadRegion], loads: list[AppliedLoad]
) -> list[Traction]:
    """Where many loads bear on the same patches, as the bolts of one flange do, they are added up."""
    alike: dict[tuple[tuple[int, ...], ...], list[tuple[str, list[Patch], Array]]] = {}
    for region, load in zip(regions, loads, strict=True):
        patches, forces = _spread_load(divided, region, load)
        alike.setdefault(tuple(tuple(p.faces) for p in patches), []).append((load.name, patches, forces))
    found = []
    for group in alike.values():
        if len(group) > _MOST_ALIKE:
            name, patches, _ = group[0]
            total = np.sum([forces for *_, forces in group], axis=0)
            found += _labelled(f"{name} load and {len(group) - 1} others", patches, total)
        else:
            found += [t for name, own, forces in group for t in _labelled(f"{name} load", own, forces)]
    return found


def _spread_load(divided: SplitSolid, region: LoadRegion, load: AppliedLoad) -> tuple[list[Patch], Array]:
    patches = list(divided.cells(region).values())
    if not divided.is_as_planned and region.dividers:
        patches = [divided.patch([face]) for patch in patches for face in patch.faces]
    centres, areas = np.array([p.centre for p in patches]), np.array([p.area for p in patches])
    forces = region.expected(centres) if region.expected else np.zeros_like(centres)
    rest = load.wrench(load.point) - wrench_of(forces, centres - load.point).sum(axis=0)
    return patches, forces + distribute_wrench(centres, areas, rest, load.point)


def _labelled(name: str, patches: list[Patch], forces: Array) -> list[Traction]:
    sizes = np.linalg.norm(forces, axis=1)
    kept = np.flatnonzero(sizes > NEGLIGIBLE * sizes.max())
    labels = [name] if len(kept) == 1 else [f"{name}, {n + 1} of {len(kept)}" for n in range(len(kept))]
    return [Traction(label, patches[i], forces[i]) for label, i in zip(labels, kept, strict=True)]


class InertiaLoads:
    """The inertia of angular acceleration, and whatever the solid's mass differs by from the body's.

    CalculiX has body loads only for even acceleration and for steady spin. So the solid is divided into
    cells, and each cell's inertia force is put on its own piece of the surface.
    """

    def __init__(self, splitter: FaceSplitter, case: LoadCase, uniform: UniformMass, scale: float) -> None:
        self._splitter, self._case, self._uniform = splitter, case, uniform
        arm, omega = uniform.centre - case.centre, case.omega
        force = case.mass * (case.apparent_gravity - np.cross(omega, np.cross(omega, arm)))
        self.given = wrench_of(force, arm, -np.cross(omega, uniform.inertia @ omega))
        self._wanted = case.body_wrench - self.given
        self._region = LoadRegion(list(range(len(splitter.faces))))
        self._plain = [i for i, face in enumerate(splitter.faces) if not _is_thread(face)]
        self._levels: list[Array] = []
        if wrench_magnitude(self._wanted, splitter.size) > SMALL * scale:
            self._plan(scale)

    def _plan(self, scale: float) -> None:
        splitter = self._splitter
        inertia = UniformMass.of(splitter.solid, 1.0).inertia
        self._axes = principal_axes(np.trace(inertia) / 2 * np.eye(3) - inertia)[0].copy()
        self._axes[2] = np.cross(*self._axes[:2])
        along = np.vstack(splitter.points) @ self._axes.T
        lows, extents = along.min(axis=0), np.ptp(along, axis=0)
        least = np.array(
            [2, 1 + (abs(self._wanted[ANGULAR] @ self._axes[0]) > SMALL * scale * extents[1]), 1]
        )
        for slabs in range(_SLABS, 1, -1):
            counts = np.maximum(np.round(slabs * extents / extents.max()), least).astype(int)
            if counts.prod() <= _MOST_CELLS:
                break
        for axis, low, extent, count in zip(self._axes, lows, extents, counts, strict=True):
            planes = [
                splitter.cut(LoadRegion(self._plain or self._region.faces), axis, low + extent * k / count)
                for k in range(1, count)
            ]
            self._region.dividers += planes
            self._levels.append(
                np.array([low - extent, *(plane.level for plane in planes), low + 2 * extent])
            )

    def tractions(self, divided: SplitSolid, checkpoint: Callable[[], None]) -> list[Traction]:
        if not self._levels:
            return []
        case, patches = self._case, list(divided.cells(self._region).values())
        centres = np.array([patch.centre for patch in patches])
        masses, forces = np.zeros(len(patches)), np.zeros((len(patches), 3))
        has_thread = 0 < len(self._plain) < len(self._region.faces)  # it is then spread by area
        for piece in () if has_thread else self._pieces(self._splitter.solid, checkpoint):
            mass = self._uniform.density * piece.Volume * MM**3
            centre = np.array(point_of(piece.CenterOfMass))
            nearest = np.linalg.norm(centres - centre, axis=1).argmin()
            masses[nearest] += mass
            forces[nearest] -= mass * np.cross(case.alpha, centre - case.centre)
        rest = self._wanted - wrench_of(forces, centres - case.centre).sum(axis=0)
        weights = masses if masses.any() else np.array([patch.area for patch in patches])
        return _labelled(INERTIA, patches, forces + distribute_wrench(centres, weights, rest, case.centre))

    def _pieces(
        self, solid: Part.Solid, checkpoint: Callable[[], None], axis: int = 0
    ) -> Iterator[Part.Solid]:
        """The solid in cells. It is cut into slabs first, since a boolean takes time for every face."""
        if axis == len(self._levels):
            yield solid
            return
        lows, highs = np.array([levels[[0, -1]] for levels in self._levels]).T
        for low, high in pairwise(self._levels[axis]):
            checkpoint()
            lows[axis], highs[axis] = low, high
            is_whole = len(self._levels[axis]) == 2
            for slab in [solid] if is_whole else self._within(solid, lows, highs):
                yield from self._pieces(slab, checkpoint, axis + 1)

    def _within(self, solid: Part.Solid, lows: Array, highs: Array) -> list[Part.Solid]:
        frame = np.eye(4)
        frame[:3] = np.column_stack([*self._axes, lows @ self._axes])
        box = Part.makeBox(*(highs - lows) / MM)
        box.Placement = placement_of(frame)
        try:
            return list(solid.common(box).Solids)
        except shape_errors():
            return []


def _is_thread(face: Part.Face) -> bool:
    """Whether it is swept along a helix. FreeCAD takes many seconds for each boolean with such a face."""
    return max(getattr(face.Surface, name, 0) for name in ("UDegree", "VDegree")) > _SWEPT_DEGREE


def isostatic_support(solid: Part.Solid) -> dict[int, list[int]]:
    """Six fixed axes, by vertex, that just prevent rigid motion. Empty if the solid has too few vertices."""
    from scipy.linalg import qr

    points = points_of(vertex.Point for vertex in solid.Vertexes)
    if len(points) < 3:
        return {}
    arms = (points - points.mean(axis=0)) / (solid.BoundBox.DiagonalLength * MM)
    axes = np.tile(np.eye(3), (len(arms), 1))
    rows = np.hstack([axes, np.cross(arms.repeat(3, axis=0), axes)])
    chosen = qr(rows.T, pivoting=True)[2][:6]
    if np.linalg.cond(rows[chosen]) > 1e4:
        return {}
    held: dict[int, list[int]] = {}
    for row in sorted(chosen.tolist()):
        held.setdefault(row // 3, []).append(row % 3)
    return held
