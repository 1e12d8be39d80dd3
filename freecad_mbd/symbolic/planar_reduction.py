"""Finds a plane to which the motion keeps, and checks that nothing pushes the mechanism out of it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from ..model import Model
from ..model.parameters import Direction, Element, Vector, parameters
from ..spatial import Array
from ..spatial.planes import is_planar
from ..spatial.subspaces import NOISE
from ..spatial.vectors import cross, norm, norms, positive_direction, unit
from .geometry_symbols import PARALLEL, is_parallel
from .initial_state import Twists
from .mechanism import Mechanism, NotPlanar
from .symbol_table import COORDINATE, PARAMETER, ROUND_OFF
from .virtual_power import VirtualPower

MOST_TRIED = 5


def _directions(element: Element) -> Iterator[Array]:
    for name, parameter in parameters(type(element)).items():
        if type(parameter.kind) in (Direction, Vector) and np.any(value := getattr(element, name) or 0):
            yield unit(np.array(value))


def hints(model: Model) -> list[Array]:
    """The unit directions that the model names."""
    return [
        line for element in (*model.joints, *model.contacts, *model.forces) for line in _directions(element)
    ]


def likely_normals(model: Model, twists: Twists, size: float) -> list[Array]:
    """The normals of planes in which the pins let the bodies move, and in which they start to."""
    pins = [np.array(m.axes[0]) for j in model.joints if j.dof == 1 for m in j.motions() if m.kind == "turn"]
    turns = [np.array(m.axes[0]) for joint in model.joints for m in joint.motions() if m.kind == "turn"]
    spins, velocities = (np.array([twist[k] for twist in twists.values()]) for k in (0, 1))
    fastest = float(np.max(norms(spins) + norms(velocities) / size)) or 1.0
    angular, linear = spins / fastest, velocities / size / fastest
    points = [joint.point for joint in model.joints] + [body.com for body in model.bodies]
    offsets = [np.subtract(point, points[0]) for point in points[1:4]]
    lines = [np.array(model.gravity), *hints(model)[:6], *velocities[:3], *offsets, *np.eye(3)]
    lines = [unit(line) for line in lines if norm(line) > ROUND_OFF]
    crossed = [positive_direction(cross(a, b)) for a, b in itertools.combinations(lines, 2)]
    balls = [joint for joint in model.joints if joint.type == "spherical"]
    pairs = [(a, b) for a, b in itertools.combinations(balls, 2) if set(a.bodies) == set(b.bodies)]
    pins += [unit(np.subtract(a.point, b.point)) for a, b in pairs if a.point != b.point]
    found: list[Array] = []
    for normal in unit(np.reshape(pins[:1] or [*turns, *spins, *crossed], (-1, 3)), NOISE):
        is_new = normal.any() and not any(is_parallel(normal, known) for known in found)
        if is_new and is_planar(normal, [*pins, *angular], linear, PARALLEL):
            found.append(normal)
    return found[:MOST_TRIED]


def trivial_constraints(mechanism: Mechanism) -> set[str]:
    """The keys of the constraints that depend on no coordinate, such as those across the plane."""
    table, moving = mechanism.table, set(mechanism.coordinates)
    return {
        c.key for c in mechanism.constraints if moving.isdisjoint(table.with_dependencies(c.measure.symbols))
    }


def has_mirror_symmetry(mechanism: Mechanism) -> bool:
    """Whether the plane of motion mirrors the mechanism and its loads, so that nothing acts across it."""
    table, normal = mechanism.table, mechanism.geometry.normal
    if normal is None or any(symbol.letter == "h" for symbol in table.symbols.values()):
        return False
    across = {*trivial_constraints(mechanism), *mechanism.workless_reactions}
    wrenches = [
        wrench for term in mechanism.load_terms if not term.size.symbols & across for wrench in term.wrenches
    ]
    forces = [wrench.force.at_start(table.values) for wrench in wrenches]
    moments = [wrench.moment.at_start(table.values) for wrench in wrenches]
    moments += [np.array(body.inertia) @ normal for body in mechanism.model.bodies]
    return is_planar(normal, unit(np.reshape(moments, (-1, 3))), unit(np.reshape(forces, (-1, 3))), PARALLEL)


def require_plane(mechanism: Mechanism) -> None:
    """In a random state, the joints must be able to take up all that acts along the frozen freedoms."""
    if not mechanism.out_of_plane:
        return
    table, generator, trivial = mechanism.table, np.random.default_rng(0), trivial_constraints(mechanism)
    if any(c.key in trivial and table.d_dt.of(c.measure) for c in mechanism.constraints):
        raise NotPlanar
    holding = [c.key for c in mechanism.constraints if c.key in trivial and not c.is_unilateral]
    holding += list(mechanism.workless_reactions)
    values = dict(table.values)
    for key, symbol in table.symbols.items():
        if symbol.role == COORDINATE:
            values[key] += generator.uniform(0.1, 0.3) * (1.0 if symbol.unit == "rad" else table.size)
        elif symbol.role != PARAMETER and not symbol.square:
            values[key] = 0.0 if key in holding else generator.uniform(1.0, 2.0)
    balance, loads, sizes, unit_powers = VirtualPower(mechanism), [], [], []
    for motion in mechanism.out_of_plane:
        residual, scale = balance.along(motion).residual, table.size if motion.spin else 1.0
        loads.append(residual.value(values) / scale)
        sizes.append(sum(map(abs, residual.term_values(values))) / scale)
        unit_powers.append([0.0, *(residual.partial(key).value(values) / scale for key in holding)])
    matrix = np.array(unit_powers)
    left = loads - matrix @ np.linalg.lstsq(matrix, loads, rcond=ROUND_OFF)[0]
    if np.abs(left).max() > ROUND_OFF * max(sizes):
        raise NotPlanar
    if np.linalg.matrix_rank(matrix, tol=ROUND_OFF) < len(mechanism.out_of_plane):
        slopes = [
            [0.0, *(table.value(table.derivative_by(q).of(c.measure)) for q in mechanism.coordinates)]
            for c in mechanism.constraints
            if not c.is_unilateral
        ]
        if slopes and np.linalg.matrix_rank(slopes, tol=ROUND_OFF * table.size) == len(mechanism.coordinates):
            raise NotPlanar  # it can move, but not in this plane
        mechanism.notes.append(
            "The joints would let it leave the plane, but its loads and its start keep it there."
        )
