"""Flexible bodies as the flat arrays of the Workspace, in world axes at time zero."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache
from typing import Any

import numpy as np

from ...elasticity.material_points import value_at
from ...model import Body, Flexible, Model
from ...model.volume_mesh import COLUMNS, ROWS
from ...spatial import Array, Vec
from ...spatial.transforms import inverse, transform_points
from ..topology import Topology
from .allocation import Fields, starts_of

# A loop is solved for an elastic coordinate only where that moves it this many times more than any joint.
RELUCTANCE = 50.0
KEPT_PARTS = 8  # a run lays out its parts again to check their stability, and so does each run of a sweep


def elastic_freedoms(topology: Topology) -> dict[str, list[int]]:
    """For each flexible body, the freedom of each of its coordinates."""
    freedoms: dict[str, list[int]] = defaultdict(list)
    for joint in topology.elastic_joints:
        freedoms[joint.bodies[0]] += topology.joint_links[joint.name].freedoms.values()
    return dict(freedoms)


def flexible_fields(model: Model, topology: Topology) -> Fields:
    freedoms = elastic_freedoms(topology)
    parts = [part for part in model.flexible if part.name in freedoms]
    counts = [len(freedoms[part.name]) for part in parts]
    f: Fields = {
        "part_count": len(parts),
        "part_body": [topology.bodies[part.name] for part in parts],
        "part_coordinates": starts_of(counts),
        "part_pairs": starts_of(count**2 for count in counts),
        "part_triples": starts_of(count**3 for count in counts),
        "elastic_freedom": [k for part in parts for k in freedoms[part.name]],
    }
    if not parts:
        return f
    arrays = defaultdict[str, Any](list)
    for part in parts:
        for name, array in _part_arrays(part, model.body(part.name)).items():
            arrays[name].append(np.ravel(array))
    f |= {name: np.concatenate(own) for name, own in arrays.items()}
    f["pivot_weight"] = np.ones(len(topology.freedom_links))
    f["pivot_weight"][f["elastic_freedom"]] = 1 / RELUCTANCE
    return f | _probe_fields(model, parts)


@lru_cache(KEPT_PARTS)
def _part_arrays(part: Flexible, body: Body) -> dict[str, Array]:
    assert part.reduction
    reduction, root_modulus = part.reduction, part.modulus**0.5
    R = part.frame(body)[:3, :3]
    moments = body.mass * np.einsum("ia,jb,abkl->ijkl", R, R, reduction.moments)
    squares = np.trace(moments)
    inertia = np.eye(3)[:, :, None, None] * squares - (moments + moments.swapaxes(0, 1)) / 2
    inertia = inertia[ROWS, COLUMNS].transpose(1, 2, 0)
    crossed = (moments - moments.swapaxes(0, 1))[[1, 2, 0], [2, 0, 1]].transpose(1, 2, 0)
    strain = root_modulus * reduction.strain
    root_stiffness, shapes = np.linalg.norm(strain, axis=1), np.linalg.inv(strain).T
    shifts = root_stiffness[: 6 * len(reduction.centres)].reshape(-1, 6)[:, :3]
    return {
        "part_inertia": np.array(body.inertia)[ROWS, COLUMNS],
        "part_damping": np.array(part.stiffness_damping or 0.0),
        "part_compliance": 1 / (shifts if shifts.size else root_stiffness).max(),
        "inertia_slope": inertia[0, 1:],
        "inertia_curvature": inertia[1:, 1:],
        "gyroscopic_matrix": crossed[1:, 1:],
        "elastic_mass": squares[1:, 1:],
        "strain_matrix": strain,
        "geometric_stiffness": root_modulus * reduction.geometric,
        "unit_strain_travel": 1 / root_stiffness,
        "strain_travel": np.sqrt(((squares[1:, 1:] @ shapes) * shapes).sum(axis=0) / body.mass),
        "unit_strain_rate": np.diag(squares)[1:] ** -0.5,
    }


@lru_cache(KEPT_PARTS)
def _probe_shifts(part: Flexible, body: Body, point: Vec) -> Array:
    """A row for each elastic coordinate."""
    assert part.reduction
    frame = part.frame(body)
    return (
        frame[:3, :3] @ value_at(part.mesh, part.reduction.shifts, transform_points(inverse(frame), point))
    ).T


def _probe_fields(model: Model, parts: list[Flexible]) -> Fields:
    places = {part.name: i for i, part in enumerate(parts)}
    shifts = [
        _probe_shifts(parts[places[probe.body]], model.body(probe.body), probe.point)
        if probe.body in places
        else np.zeros((0, 3))
        for probe in model.probes
    ]
    return {
        "probe_part": [places.get(probe.body, -1) for probe in model.probes],
        "probe_shapes": starts_of(map(len, shifts)),
        "probe_shift": np.concatenate([np.zeros((0, 3)), *shifts]).ravel(),
    }
