"""The length of a link: the distance between its two pins."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..errors import InputError
from ..model import Body, Cylindrical, Drive, Model, Prismatic, Revolute, Spherical, Universal
from ..model.colliding_pairs import with_joints_carried_as
from ..model.forces import with_zeros_of
from ..model.joints import Joint
from ..model.parameters import GROUND
from ..spatial import Array
from ..units.formatting import format_quantity

PINS = (Revolute, Cylindrical, Spherical, Universal)
ROUND_OFF = 1e-9  # m; pins that are closer count as one
PARALLEL = 1e-6  # rad; axes that differ by less count as parallel


def pins_of(model: Model, body: str) -> list[Joint]:
    return [joint for joint in model.joints if body in joint.bodies and isinstance(joint, PINS)]


def offset(first: Joint, second: Joint) -> Array:
    """From one pin to another; between parallel axes, across them."""
    between = np.subtract(second.point, first.point)
    hinges = isinstance(first, Revolute | Cylindrical) and isinstance(second, Revolute | Cylindrical)
    if hinges and np.linalg.norm(np.cross(first.axis, second.axis)) < PARALLEL:  # type: ignore[attr-defined]
        between -= (between @ first.axis) * np.array(first.axis)  # type: ignore[attr-defined]
    return between


def length_of(model: Model, body: str) -> float | None:
    """None unless the body has exactly two pins, which lie apart."""
    pins = pins_of(model, body)
    length = float(np.linalg.norm(offset(*pins))) if len(pins) == 2 else 0.0
    return length if length > ROUND_OFF else None


def with_length(model: Model, lengths: Mapping[str, float]) -> Model:
    """The model in which each link's second pin has slid along it, with the loops closed on their branch.

    A link keeps its mass, and all else on it stays with its first pin. Driven joints stand still.
    """
    from ..analysis.linkage import set_joints

    joints = {joint.name: joint for joint in model.joints}
    owners, slides, travels = {}, [], {}
    for body, length in lengths.items():
        present = length_of(model, body)
        if present is None or length <= 0:
            raise InputError(f"Link '{body}' cannot be {format_quantity(length, 'm', 6)} long.")
        if any(part.name == body for part in model.flexible):
            raise InputError(
                f"Link '{body}' is flexible, and its mesh cannot be stretched. Vary a dimension of its solid."
            )
        # For the move, the second pin sits on a massless end that slides on the link.
        first, second = pins_of(model, body)
        end = f"{body} (its end)"
        ends = tuple(end if name == body else name for name in joints[second.name].bodies)
        joints[second.name] = joints[second.name].replace(bodies=ends)
        slide = Prismatic(end, bodies=(body, end), point=second.point, axis=tuple(offset(first, second)))
        slides.append(slide.replace(drive=Drive(velocity=0.0)))
        owners[end], travels[end] = body, length - present
    held = _crank(model)
    if held:
        joints[held] = joints[held].replace(drive=Drive(velocity=0.0))
    bodies = [*model.bodies, *(Body(end, mass=0.0) for end in owners)]
    try:
        # Links that grow go first, which keeps a loop from being pulled straight on the way.
        order = dict(sorted(travels.items(), key=lambda item: -item[1]))
        moved = set_joints(model.replace(bodies=bodies, joints=[*joints.values(), *slides]), order)
    except InputError:
        if model.faults:
            raise
        wanted = " and ".join(f"'{body}' {format_quantity(x, 'm', 6)} long" for body, x in lengths.items())
        raise InputError(f"The mechanism cannot be assembled in this pose with {wanted}.") from None
    moved = moved.replace(
        bodies=moved.bodies[: len(model.bodies)],
        forces=list(map(with_zeros_of, moved.forces, model.forces)),
        joints=[
            new.replace(bodies=old.bodies, drive=old.drive)
            for old, new in zip(model.joints, moved.joints, strict=False)
        ],
    )
    return with_joints_carried_as(moved, model)


def _crank(model: Model) -> str | None:
    """Where nothing is driven, the joint that stands still: the first hinge on the ground."""
    if model.paths or any(joint.drive for joint in model.joints):
        return None
    return next((pin.name for pin in pins_of(model, GROUND) if isinstance(pin, Revolute)), None)
