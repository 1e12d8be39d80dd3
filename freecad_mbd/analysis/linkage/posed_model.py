"""A Model in another pose: each point and axis goes with its body."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from ...engine.layout.cable_geometry import Route, moved_cable
from ...engine.layout.force_arrays import acted_freedom
from ...errors import quoted
from ...model import Bushing, Cable, Curve, Force, Model, Payload, TorsionSpring
from ...model.colliding_pairs import with_joints_carried_as
from ...model.forces import JointLoad, LineLoad, Load
from ...model.joints import Joint
from ...model.parameters import Direction, Element, Nested, Point, Record, Several, parameters
from ...spatial import Array, Transform
from ...spatial.transforms import displacement, inverse, rotation_vector, transform_points
from ..mobility.taut_cables import TAUT

R = TypeVar("R", bound=Element)
Geometry = Record | tuple["Geometry", ...]
Moves = Mapping[str, Array]  # the 4x4 transform of each body, and of the ground


def _with_body(value: Geometry, move: Transform) -> Geometry:
    """A curve, an edge or several, all of whose points are fixed in one body."""
    if isinstance(value, tuple):
        return tuple(_with_body(item, move) for item in value)
    changes: dict[str, object] = {}
    for name, parameter in parameters(type(value)).items():
        kind, own = getattr(parameter.kind, "kind", parameter.kind), getattr(value, name)
        if isinstance(kind, Point):
            changes[name] = transform_points(move, own)
        elif isinstance(kind, Direction):
            changes[name] = move[:3, :3] @ own
        elif isinstance(kind, Nested):
            changes[name] = _with_body(own, move)
    return value.replace(**changes)


def _element(record: R, moves: Moves) -> R:
    changes: dict[str, object] = {}
    for name, parameter in parameters(record.__class__).items():
        kind, value = parameter.kind, getattr(record, name)
        if value is None:
            continue
        if isinstance(kind, Point):
            changes[name] = transform_points(moves[record.carrier(name)], value)
        elif isinstance(kind, Direction) or (name == "vector" and getattr(record, "follows", False)):
            changes[name] = moves[record.carrier(name)][:3, :3] @ value
        elif name == "waypoints":  # they are in the world
            continue
        elif isinstance(kind, Several) and isinstance(kind.kind, Point):
            ends = zip(record.bodies, value, strict=True)  # type: ignore[attr-defined]
            changes[name] = [transform_points(moves[body], point) for body, point in ends]
        elif getattr(kind, "kind", kind) == Nested(Curve):
            changes[name] = _with_body(value, moves[record.carrier(name)])
    return record.replace(**changes)


def _load(load: Load, model: Model, moves: Moves) -> Load:
    """A force in the new pose, with its zero where it was in the old one. A cable stays taut."""
    if isinstance(load, Cable):
        route = Route(load)
        cable = moved_cable(route.with_given_wraps(), moves.__getitem__)
        if load.length and load.length <= (1 + TAUT) * route.length:  # it keeps its stretch
            return cable.replace(length=load.length + Route(cable).length - route.length)
        return cable
    new = _element(load, moves)
    if isinstance(load, Payload):
        turn = moves[load.body][:3, :3]
        return new.replace(inertia=turn @ load.inertia @ turn.T)
    if isinstance(load, LineLoad) and getattr(load, "rest_length", 0.0) is None:
        return new.replace(rest_length=load.length)
    if isinstance(load, TorsionSpring) and load.rest_angle is None:
        return new.replace(rest_angle=acted_freedom(load, model)[2])
    if isinstance(load, Force) and load.magnitude is not None:
        return new.replace(
            displacement=transform_points(moves[load.body], load.point) - load.point + load.displacement
        )
    if isinstance(load, Bushing):
        first, second = (moves[body] for body in load.bodies)
        anchor = transform_points(first, np.subtract(load.point, load.deflection))
        turn = rotation_vector(second @ displacement(load.rotation) @ inverse(first))
        return new.replace(deflection=transform_points(second, load.point) - anchor, rotation=turn)
    return new


def _joint(joint: Joint, moves: Moves, positions: Mapping[tuple[str, str], float]) -> Joint:
    values = tuple(positions[joint.name, freedom] for freedom in joint.coordinates)
    return _element(joint, moves).replace(initial=values if len(values) > 1 else sum(values))


def _has_new_axes(old: Joint, new: Joint, model: Model, turn: Array) -> bool:
    """Whether a slide that something acts on lies otherwise in its body: such axes come from the world's."""
    loaded = [load.freedom for load in model.forces if isinstance(load, JointLoad) and load.joint == old.name]
    used = {*old.drives, *old.stops, *loaded} & {"x", "y", "z"}
    return any(
        before.freedom in used and not np.allclose(turn @ before.axes[0], after.axes[0], atol=1e-9)
        for before, after in zip(old.motions(), new.motions(), strict=True)
    )


def carried(model: Model, moves: Moves, positions: Mapping[tuple[str, str], float]) -> Model:
    """The model after its bodies have made these moves, with each (joint, freedom) at these positions."""
    joints = [_joint(joint, moves, positions) for joint in model.joints]
    warnings = list(model.warnings)
    if turned := [
        old.name
        for old, new in zip(model.joints, joints, strict=True)
        if _has_new_axes(old, new, model, moves[old.bodies[0]][:3, :3])
    ]:
        warnings.append(
            f"Setting the joints turns {quoted(turned)}, whose x, y and z now count along other directions. "
            "Check the drives, limits and forces on them."
        )
    still = {name for name, move in moves.items() if np.array_equal(move, np.eye(4))}
    moved = model.replace(
        bodies=[body if body.name in still else body.moved(moves[body.name]) for body in model.bodies],
        solids=[solid if solid.body in still else solid.moved(moves[solid.body]) for solid in model.solids],
        joints=joints,
        forces=[_load(load, model, moves) for load in model.forces],
        **{
            group: [_element(e, moves) for e in getattr(model, group)]
            for group in ("paths", "contacts", "probes")
        },
        warnings=warnings,
    )
    return with_joints_carried_as(moved, model)
