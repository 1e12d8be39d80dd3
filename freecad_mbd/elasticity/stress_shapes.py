"""What a reduction needs for its results: the stress of each shape, and the contact of pins in its bores."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..model.volume_mesh import BORE_PRESSURES, VolumeMesh
from ..spatial import Array
from .bores import bore_of, contact_problem
from .seat_loads import pressing, resultants, seat_loads
from .surface_patches import rigid_fit
from .surface_stress import SurfaceStress


class StressShapes(NamedTuple):
    """As the fields of a Reduction."""

    stresses: Array
    bore_shifts: Array
    bore_contacts: Array


def stress_shapes(
    mesh: VolumeMesh,
    poisson: float,
    seats: Sequence[Array],
    shapes: Array,
    wrenches: Array,
    deflection: Callable[[Array], Array],
) -> StressShapes:
    """For the bearing areas of the `seats`, shapes (unknowns, n), and their wrenches (seats, 6, n)."""
    surface, count = SurfaceStress(mesh, poisson), shapes.shape[1]
    fits, loads = [rigid_fit(mesh, areas) for areas in seats], [seat_loads(mesh, areas) for areas in seats]
    changes = [
        deflection(own.loads - fit.reshape(6, -1).T) for own, (_, fit) in zip(loads, fits, strict=True)
    ]
    shapes = sum((change @ own for change, own in zip(changes, wrenches, strict=True)), shapes)
    stresses, shifts, contacts = [surface.of_shapes(shapes)], [np.zeros((len(shapes), 0))], []
    for areas, (centre, _), seat, change, wrench in zip(seats, fits, loads, changes, wrenches, strict=True):
        stresses[0] += surface.of_pressures(seat.triangles, seat.pressures @ wrench)
        if bore := bore_of(mesh, areas):
            # Each pressure takes the place of what the seat applies for its resultant.
            pressed = pressing(mesh, seat.triangles, bore.pressures).loads
            net = resultants(mesh, centre, pressed)
            balanced = pressed - seat.loads @ net
            own = deflection(balanced)
            on_faces = surface.of_pressures(seat.triangles, bore.pressures - seat.pressures @ net)
            stresses.append((surface.of_shapes(own) + on_faces).astype(np.float32))
            shifts.append(own + change @ net)
            forces = bore.across @ net[:3], bore.across @ wrench[:3]
            contacts.append(contact_problem(balanced.T @ own, balanced.T @ shapes, *forces))
    return StressShapes(
        np.concatenate(stresses, axis=2, dtype=np.float32),
        np.hstack(shifts).reshape(len(mesh.nodes), 3, -1)[mesh.surface_nodes],
        np.reshape(contacts, (-1, BORE_PRESSURES + 2, BORE_PRESSURES + count)),
    )
