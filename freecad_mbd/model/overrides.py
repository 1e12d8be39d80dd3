"""Changes to a Model that the command line's options stand for."""

from __future__ import annotations

from ..errors import InputError, quoted
from .drives import Drive
from .joints import Friction
from .model import Model

DEFAULT_RADIUS = 0.005  # m, of a pin whose size nothing tells


def with_friction(model: Model, coefficient: float) -> Model:
    """Every joint that can have friction gets this coefficient, and keeps its dimensions."""
    plain = Friction(static=coefficient)
    joints, guessed = [], []
    for joint in model.joints:
        if joint.rubs:
            friction = (joint.friction or plain).replace(static=coefficient, kinetic=coefficient)
            if joint.rubs == "round" and friction.radius is None and coefficient:
                friction = friction.replace(radius=DEFAULT_RADIUS)
                guessed.append(joint.name)
            joint = joint.replace(friction=friction)
        joints.append(joint)
    warnings = model.warnings
    if guessed:
        radius = f"{1000 * DEFAULT_RADIUS:g} mm"
        warnings += (
            f"No radius is given for {quoted(guessed)}, so {radius} is assumed. Give friction a radius.",
        )
    return model.replace(joints=joints, warnings=warnings)


def split_freedom(model: Model, name: str) -> tuple[str, str | None]:
    """A joint's name and the freedom, from `joint` or `joint.freedom`."""
    try:
        return model.joint(name).name, None
    except InputError as unknown:
        joint, _, freedom = name.rpartition(".")
        try:
            return model.joint(joint).name, freedom
        except InputError:
            raise unknown from None


def with_drive(model: Model, name: str, formula: str) -> Model:
    """Drive `joint` or `joint.freedom` by a formula, in place of its own drive."""
    name, freedom = split_freedom(model, name)
    joint = model.joint(name)
    if freedom is None and len(joint.coordinates) > 1:
        choices = " or ".join(f"{name}.{coordinate}" for coordinate in joint.coordinates)
        raise joint.error(f"say which freedom the drive is for, by writing {choices}.")
    try:
        drive = Drive(position=formula, freedom=freedom)
    except InputError as error:
        raise joint.error(str(error)) from None
    drives = tuple((joint.drives | {joint.freedom_named(freedom, "drive"): drive}).values())
    return model.with_joint(name, drive=drives if len(drives) > 1 else drive)
