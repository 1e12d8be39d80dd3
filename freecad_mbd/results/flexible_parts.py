"""The deflection and the stress of a flexible body, at any place and sample of a run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..elasticity.bores import pin_pressures
from ..elasticity.field_extremes import VON_MISES, Extremes, by_part
from ..elasticity.material_points import value_at
from ..elasticity.seating import patches_of
from ..elasticity.sharp_corners import at_sharp_corners
from ..elasticity.surface_patches import Patch, bearing_areas, rigid_fit, rigid_shifts
from ..errors import InputError, prefixed
from ..model import Flexible
from ..model.parameters import Point
from ..model.surfaces import Indices
from ..model.volume_mesh import COLUMNS, FLAT_TRIANGLES, ROWS, Reduction, VolumeMesh
from ..spatial import Array, Mask, Transform, Vec
from ..spatial.transforms import inverse, transform_points
from ..spatial.vectors import as_vec
from .between_samples import Instants, needed

QUANTITIES = {"stress": "Pa", "deflection": "m"}
FURTHEST_POINT = 0.25  # from the part, as a share of its size
KEPT_FIELDS = 4  # since the runs of a sweep share them
MOST_RANGE_SAMPLES = 4000  # that are compared with each other


class PlacedPeak(NamedTuple):
    value: float
    time: float
    point: Vec  # where that material is at time zero, undeformed


class NodeFields:
    """The shifts and the stresses of some nodes, for any elastic coordinates x. They are quick to redraw."""

    def __init__(
        self, true: Array, deflections: Array, stresses: Array, amounts: Callable[[str, Array], Array]
    ):
        self._amounts, self._count = amounts, len(true)
        self._true, self.deflections, self._stresses = (
            shapes.reshape(-1, shapes.shape[2]) for shapes in (true, deflections, stresses)
        )

    def shifts(self, x: Array, scale: float) -> Array:
        amounts = self._amounts("deflection", x[None])[0]
        return (self._true @ amounts + (scale - 1) * (self.deflections @ amounts)).reshape(-1, 3)

    def stresses(self, x: Array) -> Array:
        parts = self._stresses @ self._amounts("stress", x[None])[0]
        return np.linalg.norm(parts.reshape(self._count, -1), axis=1)


def _shifts(reduction: Reduction, nodes: Indices | slice = slice(None)) -> Array:
    """For each elastic coordinate, and then for each pressure in the bores."""
    return np.concatenate([reduction.shifts[nodes], reduction.bore_shifts[nodes]], axis=2)


@lru_cache(KEPT_FIELDS)
def _von_mises_parts(reduction: Reduction) -> NDArray[np.float32]:
    return by_part(VON_MISES @ reduction.stresses)


@lru_cache(KEPT_FIELDS)
def _deflections(mesh: VolumeMesh, reduction: Reduction, supports: tuple[Patch, ...]) -> Array:
    """The shifts of the shapes, less the rigid motion that best fits the supports."""
    shifts = _shifts(reduction)
    if not supports:
        return shifts
    centre, fit = rigid_fit(mesh, np.sum([bearing_areas(mesh, patch) for patch in supports], axis=0))
    carried = np.tensordot(fit[:, mesh.surface_nodes], shifts, 2)
    return shifts - rigid_shifts(mesh.nodes[mesh.surface_nodes] - centre) @ carried


@lru_cache(KEPT_FIELDS)
def _deflection_parts(
    mesh: VolumeMesh, reduction: Reduction, supports: tuple[Patch, ...]
) -> NDArray[np.float32]:
    return by_part(_deflections(mesh, reduction, supports))


@dataclass(eq=False, repr=False)
class FlexibleResult:
    """Points are in the world at time zero, like all of a model's. Stress is in Pa.

    Deflection is measured from the rigid pose that best fits the seats that hold the body.
    """

    part: Flexible
    frame: Transform  # from its mesh's axes to the world at time zero
    supports: tuple[int, ...]  # among its interfaces
    coordinates: Array  # elastic, by sample
    peaks: dict[str, PlacedPeak]  # of QUANTITIES, also between the samples
    is_mode: bool = False  # then its amplitude is arbitrary, and stress is taken as linear in it
    between: Instants | None = None  # the samples
    _strained: tuple[Array, Array] | None = None
    _pressed: tuple[Array, Array] | None = None

    @property
    def _reduction(self) -> Reduction:
        assert self.part.reduction
        return self.part.reduction

    @cached_property
    def points(self) -> Array:
        """The nodes of its surface, undeformed."""
        return transform_points(self.frame, self.part.mesh.nodes[self.part.mesh.surface_nodes])

    @cached_property
    def triangles(self) -> Indices:
        """Flat ones, by their places in `points`, anticlockwise from outside."""
        mesh = self.part.mesh
        return np.searchsorted(mesh.surface_nodes, mesh.triangles[:, FLAT_TRIANGLES].reshape(-1, 3))

    @cached_property
    def _mounting(self) -> tuple[VolumeMesh, Reduction, tuple[Patch, ...]]:
        patches = patches_of(self.part)
        return self.part.mesh, self._reduction, tuple(patches[i] for i in self.supports)

    @cached_property
    def _deflection_shapes(self) -> Array:
        return _deflections(*self._mounting)

    def _amounts(self, quantity: str, coordinates: Array) -> Array:
        """Of the shapes of stress or of deflection, for each row."""
        reduction, is_stress = self._reduction, quantity == "stress"
        if not (is_stress or len(reduction.bore_contacts)):
            return coordinates
        y = coordinates @ reduction.strain if self.is_mode else self.strain_coordinates(coordinates)
        pressures = self._pressures(0 * y if self.is_mode else y)
        return (
            self.part.modulus * np.hstack([y, pressures])
            if is_stress
            else np.hstack([coordinates, pressures])
        )

    def strain_coordinates(self, coordinates: Array) -> Array:
        """The last are kept, since stress, deflection and the check of buckling need the same."""
        if not (self._strained and np.array_equal(self._strained[0], coordinates)):
            self._strained = coordinates.copy(), self._reduction.strain_coordinates(coordinates)
        return self._strained[1]

    def _pressures(self, y: Array) -> Array:
        """The last are kept, since stress, deflection and each point need the same."""
        if not (self._pressed and np.array_equal(self._pressed[0], y)):
            self._pressed = y, pin_pressures(self._reduction, y)
        return self._pressed[1]

    def extremes(self, quantity: str, coordinates: Array) -> Extremes:
        shapes = (
            _von_mises_parts(self._reduction) if quantity == "stress" else _deflection_parts(*self._mounting)
        )
        return Extremes(shapes, self._amounts(quantity, coordinates))

    @property
    def is_peak_singular(self) -> bool:
        """Whether the peak stress is at an inside corner with no fillet, where a finer mesh gives more."""
        node = np.linalg.norm(self.points - self.peaks["stress"].point, axis=1).argmin()
        return bool(self.peaks["stress"].value > 0 and at_sharp_corners(self.part.mesh)[node])

    def fields_at(self, nodes: Indices | slice) -> NodeFields:
        """For some places in `points`."""
        R, reduction = self.frame[:3, :3], self._reduction
        shifts = R @ _shifts(reduction, nodes), R @ self._deflection_shapes[nodes]
        return NodeFields(*shifts, VON_MISES @ reduction.stresses[nodes], self._amounts)

    @cached_property
    def _fields(self) -> NodeFields:
        return self.fields_at(slice(None))

    def _sample(self, sample: int) -> Array:
        count = len(self.coordinates)
        if not (isinstance(sample, int | np.integer) and -count <= sample < count):
            raise InputError(
                f"The result has {count} samples, and none numbered {sample!r:.60}. Choose another."
            )
        return self.coordinates[sample]

    def deformed(self, sample: int, scale: float = 1.0) -> Array:
        """`points` with the deflection enlarged by `scale`. The body's motion is still to be applied."""
        return self.points + self._fields.shifts(self._sample(sample), scale)

    def stresses(self, sample: int) -> Array:
        """Von Mises's, at each of `points`."""
        return self._fields.stresses(self._sample(sample))

    def _at(self, values: Array, point: ArrayLike) -> Array:
        with prefixed(f"{self.part.title_of(self.part.name)}: the point"):
            place = np.array(Point().clean(point))
            if np.linalg.norm(self.points - place, axis=1).min() > FURTHEST_POINT * self.part.mesh.size:
                raise InputError("is not on it. Give one in m, where the part is at time zero.")
        return value_at(self.part.mesh, values, transform_points(inverse(self.frame), place))

    def _stress_parts(self, point: ArrayLike) -> Array:
        return self._amounts("stress", self.coordinates) @ self._at(self._reduction.stresses, point).T

    def stress_at(self, point: ArrayLike) -> Array:
        """Von Mises's stress at a point of the surface, for each sample."""
        return np.linalg.norm(self._stress_parts(point) @ VON_MISES.T, axis=1)

    def stress_tensor_at(self, point: ArrayLike) -> Array:
        """For each sample, 3 x 3 in axes that are the world's at time zero, and turn with the body."""
        tensors, R = np.empty((len(self.coordinates), 3, 3)), self.frame[:3, :3]
        tensors[:, ROWS, COLUMNS] = tensors[:, COLUMNS, ROWS] = self._stress_parts(point)
        return R @ tensors @ R.T

    def instants(self, sample_times: Array) -> tuple[Array, Array, Mask]:
        """The times and coordinates that a history needs, in order, and whether each is a sample."""
        times, coordinates, is_thinned = self.between or Instants(
            sample_times[:0], self.coordinates[:0], True
        )
        times, coordinates = np.r_[sample_times, times], np.r_[self.coordinates, coordinates]
        is_sample, order = np.arange(len(times)) < len(sample_times), np.argsort(times, kind="stable")
        if not is_thinned:
            is_kept = is_sample | np.isin(times, [peak.time for peak in self.peaks.values()])
            order = needed(times, self._reduction.strain_coordinates(coordinates), is_kept)
        return times[order], coordinates[order], is_sample[order]

    def stress_range(self, point: ArrayLike) -> float:
        """The greatest von Mises stress of the change between any two instants, so twice the amplitude."""
        from scipy.spatial.distance import pdist

        every = np.r_[self.coordinates, self.between.coordinates] if self.between else self.coordinates
        stresses = replace(self, coordinates=every)._stress_parts(point) @ VON_MISES.T
        middle = (stresses.max(axis=0) + stresses.min(axis=0)) / 2
        outermost = np.argsort(np.linalg.norm(stresses - middle, axis=1))[-MOST_RANGE_SAMPLES:]
        return float(pdist(stresses[np.r_[outermost, stresses.argmax(0), stresses.argmin(0)]]).max())

    def deflection_at(self, point: ArrayLike) -> Array:
        """For each sample, a vector in the same axes as `stress_tensor_at`."""
        amounts = self._amounts("deflection", self.coordinates)
        return amounts @ (self.frame[:3, :3] @ self._at(self._deflection_shapes, point)).T

    def find_peaks(self, times: Array, coordinates: Array) -> dict[str, Array]:
        """Among these instants, which begin with the samples. Returns the greatest values in each sample."""
        channels = {}
        for quantity in QUANTITIES:
            extremes = self.extremes(quantity, coordinates)
            value, instant, node = extremes.peak()
            self.peaks[quantity] = PlacedPeak(value, float(times[instant]), as_vec(self.points[node]))
            channels[quantity] = extremes.each(len(self.coordinates))
        return channels
