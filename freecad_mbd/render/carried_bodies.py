"""The bodies that hang on a flexible one, and go with it where its deflection is drawn enlarged."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..elasticity.material_points import LEAST_NEIGHBOURS, NEIGHBOURHOOD
from ..elasticity.surface_patches import rigid_shifts
from ..engine.topology import component_leaders
from ..model import Model
from ..model.parameters import GROUND
from ..results.flexible_parts import FlexibleResult
from ..spatial import Array, Transform


class CarriedBodies(NamedTuple):
    """Bodies whose joints lead to the ground only through the flexible body."""

    names: list[str]
    centre: Array  # of where they are attached, at time zero
    shapes: Array  # the shift and the turn there, for each elastic coordinate

    def move(self, x: Array) -> Transform:
        """The rigid motion by which a deflection carries them, in the axes of time zero."""
        from scipy.spatial.transform import Rotation

        shift, turn = np.split(self.shapes @ x, 2)
        move = np.eye(4)
        move[:3, :3] = Rotation.from_rotvec(turn).as_matrix()
        move[:3, 3] = self.centre + shift - move[:3, :3] @ self.centre
        return move


def carried_by(model: Model, own: FlexibleResult) -> list[CarriedBodies]:
    name, names = own.part.name, [GROUND, *(body.name for body in model.bodies)]
    leaders = component_leaders(names, (joint.bodies for joint in model.joints if name not in joint.bodies))
    seats: dict[str, list[int]] = {}
    for joint in (joint for joint in model.joints if name in joint.bodies):
        is_first = joint.bodies[0] == name
        distances = np.linalg.norm(own.points - (joint.point if is_first else joint.centre), axis=1)
        reach = max(np.sort(distances)[:LEAST_NEIGHBOURS][-1], NEIGHBOURHOOD * distances.min())
        seats.setdefault(leaders[joint.bodies[is_first]], []).extend(np.flatnonzero(distances <= reach))
    seats.pop(GROUND, None)
    groups = []
    for leader, nodes in seats.items():
        points = own.points[nodes]
        centre = points.mean(axis=0)
        shifts = own.fields_at(np.array(nodes)).deflections[:, : own.coordinates.shape[1]]
        shapes = np.linalg.lstsq(rigid_shifts(points - centre).reshape(-1, 6), shifts, rcond=None)[0]
        groups.append(CarriedBodies([each for each in names if leaders[each] == leader], centre, shapes))
    return groups
