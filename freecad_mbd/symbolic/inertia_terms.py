"""The bodies' masses, inertias and weights."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from ..errors import quoted
from ..model import Body
from ..model.parameters import GROUND
from ..spatial import Array
from ..spatial.inertia import combined_inertia
from .frames import Frame, Triple
from .mechanism import LoadTerm, Mechanism, RigidBody, Wrench
from .poisson_series import ZERO, Series
from .spanning_tree import SpanningTree
from .symbol_table import ROUND_OFF

MOST_SEPARATE = 2  # bodies that are fixed together and keep their own symbols


def add_masses(mechanism: Mechanism, tree: SpanningTree, kept_separate: Collection[str]) -> None:
    """Add masses and weights.

    Many welded bodies are merged into one, but not across joints in `kept_separate`.
    """
    model, table = mechanism.model, mechanism.table
    size = float(np.linalg.norm(model.gravity))
    gravity = table.parameter("g", "", "acceleration of free fall", "m/s^2", size)
    down = (
        mechanism.geometry.axis(mechanism.ground, -mechanism.geometry.up, "gravity").vector if size else None
    )
    leaders, groups = {GROUND: GROUND}, dict[str, list[Body]]()
    for branch in tree.branches:
        is_welded = branch.joint and not branch.joint.dof and branch.joint.name not in kept_separate
        leaders[branch.far] = leaders[branch.near] if is_welded else branch.far
        body = model.body(branch.far)
        if (body.mass or np.any(body.inertia)) and leaders[body.name] != GROUND:
            groups.setdefault(leaders[body.name], []).append(body)
    for group in groups.values():
        for bodies in [group] if len(group) > MOST_SEPARATE else [[body] for body in group]:
            mass = _mass(mechanism, bodies)
            mechanism.masses.append(mass)
            if down and mass.mass:
                weight = LoadTerm(
                    "", mass.mass * gravity, [Wrench(mass.body, mass.centre, down)], is_left_side=True
                )
                mechanism.load_terms.append(weight)
                mechanism.potential -= weight.size * table.varying_part(mass.centre.dot(down))


def _mass(mechanism: Mechanism, bodies: list[Body]) -> RigidBody:
    name, title = bodies[0].name, quoted(body.name for body in bodies)
    pose, mass = mechanism.poses[name], sum(body.mass for body in bodies)
    centre, tensor = combined_inertia(
        *zip(*((body.mass, body.com, body.inertia) for body in bodies), strict=True)
    )
    symbol = mechanism.table.parameter("m", name, f"mass of {title}", "kg", mass)
    point = mechanism.geometry.point(pose, centre, "the centre of mass", letter="d") if mass else pose.origin
    return RigidBody(name, symbol, point, pose.frame, _inertia(mechanism, name, title, pose.frame, tensor))


def _inertia(mechanism: Mechanism, name: str, title: str, frame: Frame, tensor: Array) -> list[Triple]:
    """In space, equal moments share a symbol, so that the spin of a round body drops out."""
    table, tensor = mechanism.table, frame.start.T @ tensor @ frame.start
    least = ROUND_OFF * np.abs(tensor).max()
    rows: list[list[Series]] = [[ZERO] * 3 for _ in range(3)]
    for i, axis in enumerate("xyz"):
        equal = [k for k in range(3) if abs(tensor[k, k] - tensor[i, i]) <= least and not mechanism.is_planar]
        if equal and equal[0] < i:
            rows[i][i] = rows[equal[0]][equal[0]]
        elif tensor[i, i] > least:
            is_only = mechanism.geometry.is_normal(frame.start[:, i]) or len(equal) == 3
            about = "" if is_only else f", about its {' and '.join('xyz'[k] for k in equal or [i])}"
            meaning = f"moment of inertia of {title} at the centre of mass{about}"
            rows[i][i] = table.parameter(
                "I" if is_only else f"I_{axis}", name, meaning, "kg m^2", tensor[i, i]
            )
    for i, j in ((0, 1), (0, 2), (1, 2)):
        if abs(tensor[i, j]) > least:
            pair = "xyz"[i] + "xyz"[j]
            meaning = f"size of the entry {pair} of the inertia tensor of {title}"
            rows[i][j] = rows[j][i] = table.parameter(f"I_{pair}", name, meaning, "kg m^2", tensor[i, j])
    return list(rows)
