"""What a run found of the contacts between solids: the pairs that touched, and their loaded points."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from ..model import Model
from ..model.contacts import Contact
from ..spatial import Array

# The columns of `SolidResults.points`. CONTACT is a place in `SolidResults.names`.
SAMPLE, CONTACT, POSITION, NORMAL, FORCE = 0, 1, slice(2, 5), slice(5, 8), slice(8, 11)
POINT_WIDTH = 11
SLIGHT_ARM = 1e-5  # m: a force is moved this far, to spare it a couple
SAME_WAY = 0.85  # the cosine of about 30 degrees
IN_LINE = 1e-6  # points whose spread across a line is a smaller fraction of that along it are on that line


class LoadedPoint(NamedTuple):
    """In world axes and SI units. The normal and the force are those on the contact's `body`."""

    contact: str
    position: Array
    normal: Array
    force: Array


class Patch(NamedTuple):
    """Loaded points of a contact that face the same way. The moment is about their centre of pressure."""

    points: list[LoadedPoint]
    centre: Array
    force: Array
    moment: Array


def patches_of(points: Iterable[LoadedPoint]) -> list[Patch]:
    """The hardest pressed first. A resultant would hide how a part is squeezed or wedged between them."""
    groups: list[list[LoadedPoint]] = []
    for point in sorted(points, key=lambda own: -own.force @ own.normal):
        group = next((own for own in groups if own[0].normal @ point.normal > SAME_WAY), None)
        if group is None:
            groups.append(group := [])
        group.append(point)
    patches = []
    for group in groups:
        places, normals, forces = np.array([point[1:] for point in group]).swapaxes(0, 1)
        weights = abs((normals * forces).sum(axis=1))
        centre = np.average(places, axis=0, weights=weights if weights.any() else None)
        force, moment = forces.sum(axis=0), np.cross(places - centre, forces).sum(axis=0)
        if np.linalg.norm(moment) < SLIGHT_ARM * np.linalg.norm(force):
            shift = np.cross(force, moment) / (force @ force)
            centre, moment = centre + shift, moment - np.cross(shift, force)
        patches.append(Patch(group, centre, force, moment))
    return patches


class ContactChecks(NamedTuple):
    """By which a run with solids judges itself."""

    depth: float  # the greatest overlap beyond what is drawn, m
    unconverged: float  # the share of the solves of the contact forces that stopped short
    energy_made: float  # the most that the contacts created, as a share of the energy exchanged

    def __str__(self) -> str:
        return (
            f"overlap {self.depth:.2g} m, {100 * self.unconverged:.2g} % of solves unconverged, "
            f"{self.energy_made:.2g} of the energy created"
        )


class Untouched(NamedTuple):
    """A channel of a crowd's contact that never closed."""

    unit: str
    values: Callable[[], Array]


@dataclass(eq=False)
class SolidResults:
    found: tuple[Contact, ...] = ()  # a SolidContact for each pair of a Collision that touched
    names: tuple[str, ...] = ()  # of the channels of all contacts between solids: the model's, then those
    points: Array = field(default_factory=lambda: np.empty((0, POINT_WIDTH)))  # in the order of the samples
    checks: ContactChecks | None = None  # if solids came within reach
    # By column: what gives a gap or a point at some samples, also where the solids are apart. It is slow.
    gap_sources: dict[int, Callable[[slice], Array]] = field(default_factory=dict)
    untouched: Callable[[str], Untouched | None] | None = None  # gives None for any other channel

    def find_untouched(self, channel: str) -> Untouched | None:
        return self.untouched(channel) if self.untouched else None

    def measure_gaps(self, table: Array, columns: Iterable[int] | None = None) -> None:
        """Complete these columns of a result's table, or all."""
        for column in list(self.gap_sources if columns is None else columns):
            if column in self.gap_sources:
                table[:, column] = self.gap_sources[column](slice(None))
                del self.gap_sources[column]

    def loaded_points(self, sample: int, values: Callable[[str], float]) -> list[LoadedPoint]:
        """`values` gives a channel at that sample."""
        rows = self.points[slice(*np.searchsorted(self.points[:, SAMPLE], [sample, sample + 1]))]
        found = []
        for index in np.unique(rows[:, CONTACT]):
            name, own = self.names[int(index)], rows[rows[:, CONTACT] == index]
            centre, force, moment = (
                np.array([values(f"{name}.{part}{axis}") for axis in "xyz"])
                for part in ("", "force.", "moment.")
            )
            forces = _adding_up_to(force, moment, own[:, POSITION] - centre, own[:, FORCE])
            found += [
                LoadedPoint(name, row[POSITION], row[NORMAL], f) for row, f in zip(own, forces, strict=True)
            ]
        return found


def _adding_up_to(force: Array, moment: Array, arms: Array, forces: Array) -> Array:
    """The nearest forces with that resultant. Points know only their means over a step of the solver."""
    sizes = np.linalg.norm(forces, axis=1, keepdims=True)
    if not (np.isfinite([force, moment]).all() and sizes.sum() > 0):
        return forces
    weights = sizes / sizes.sum()
    forces = forces + weights * (force - forces.sum(axis=0))
    offsets = arms - (weights * arms).sum(axis=0)
    spread = offsets.T @ (weights * offsets)
    lacking = moment - np.cross(arms, forces).sum(axis=0)
    if not spread.trace() > (IN_LINE * abs(arms).max()) ** 2:
        return forces
    turn = np.linalg.lstsq(spread.trace() * np.eye(3) - spread, lacking, rcond=IN_LINE)[0]
    return forces + weights * np.cross(turn, offsets)


class _HasSolids(Protocol):
    solids: SolidResults


def contacts_of(model: Model, result: _HasSolids | None) -> tuple[Contact, ...]:
    """The model's contacts, and then a SolidContact for each pair of a Collision that touched in the run."""
    return (*model.contacts, *(result.solids.found if result else ()))
