"""Changes to a Model that the command line's options stand for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

from ..errors import InputError, prefixed, quoted, suggest
from ..spatial import Vec
from ..spatial.transforms import transform_points
from ..spatial.vec3 import ZERO, scaled
from ..units.formatting import format_quantity
from .drives import Drive
from .joints import Friction
from .model import Model
from .notices import Notice, WarningKind
from .parameters import GROUND, Number, Vector
from .path_motors import path_motors
from .payloads import Payload
from .solids import Collision

ALL_PARTS = "all"
STANDARD_GRAVITY = 9.81  # m/s^2, as in a new study
DEFAULT_RADIUS = 0.005  # m, of a pin whose size nothing tells
ASSUMED = (
    f"{format_quantity(DEFAULT_RADIUS, 'm')} is assumed, and the torque of friction is in proportion to that"
)


def with_friction(model: Model, coefficient: float) -> Model:
    """Every collision gets this coefficient. So does each joint that rubs, and keeps its dimensions."""
    plain = Friction(static=coefficient)
    joints, guessed = [], []
    for joint in model.joints:
        if joint.rubs:
            friction = (joint.friction or plain).with_coefficient(coefficient)
            if joint.rubs == "round" and friction.radius is None and coefficient:
                friction = friction.replace(radius=DEFAULT_RADIUS)
                guessed.append(joint.name)
            joint = joint.replace(friction=friction)
        joints.append(joint)
    warnings = model.warnings
    if guessed:
        finding = f"No radius is given for {quoted(guessed)}, so {ASSUMED}."
        warnings += (Notice(WarningKind.RADIUS_ASSUMED, finding, "Give friction a radius."),)
    collisions = [collision.replace(friction=plain) for collision in model.collisions]
    return model.replace(joints=joints, collisions=collisions, warnings=warnings)


def gravity_vector(gravity: str | Iterable[float]) -> Vec:
    """From three numbers in m/s^2, or a text: "0,-9.81,0", a direction such as "-Y", or "0" for none."""
    if not isinstance(gravity, str):
        with prefixed("Gravity"):
            return Vector("m/s^2").clean(gravity)
    text = gravity.strip().lower().replace("\N{MINUS SIGN}", "-")
    if text in ("0", "none", "off"):
        return ZERO
    if re.fullmatch("[-+][xyz]", text):
        x, y, z = (float(f"{text[0]}{STANDARD_GRAVITY}") if axis == text[1] else 0.0 for axis in "xyz")
        return x, y, z
    with suppress(ValueError):
        x, y, z = map(float, re.split(r"\s*[,;]\s*|\s+", text.strip("()[] ")))
        return gravity_vector((x, y, z))
    raise InputError(
        f"Gravity cannot be '{gravity:.60}'. Give the direction in which things fall, with its sign, such as "
        "-Y; or three numbers in m/s^2, such as 0,-9.81,0; or 0 for none."
    )


def checked_masses(masses: object) -> dict[str, float]:
    if not isinstance(masses, Mapping) or not all(isinstance(name, str) for name in masses):
        raise InputError(f'mass must give kilograms by name, as in {{"Arm": 2.5}}, not {masses!r:.60}.')
    checked = {}
    for name, mass in masses.items():
        with prefixed(f"The mass of '{name}'"):
            checked[name] = Number("kg", least=0).clean(mass)
    return checked


def with_masses(model: Model, masses: Mapping[str, float]) -> Model:
    """Each body keeps its centre of mass, and its inertia is scaled with its mass."""
    given = {model.body(name).name: mass for name, mass in masses.items()}
    bodies = []
    for body in model.bodies:
        if (mass := given.get(body.name)) is not None:
            scale = mass / body.mass if body.mass else 1.0
            body = body.replace(mass=mass, inertia=[scaled(row, scale) for row in body.inertia])
        bodies.append(body)
    return model.replace(bodies=bodies)


def with_payloads(model: Model, payloads: object) -> Model:
    """By the name of a probe or a body: a mass there or at its centre, or a mass and a drawn point."""
    if not isinstance(payloads, Mapping) or not all(isinstance(name, str) for name in payloads):
        raise InputError(f'payload must give kilograms by name, as in {{"Hook": 50}}, not {payloads!r:.60}.')
    probes = {key: probe for probe in model.probes for key in (probe.alias, probe.name) if key}
    bodies, added = {key for body in model.bodies for key in (body.alias, body.name) if key}, []
    for name, given in payloads.items():
        if name not in probes.keys() | bodies:
            known = [*(probe.name for probe in model.probes), *(body.name for body in model.bodies)]
            raise InputError(
                f"There is no moving part or probe '{name}' to carry a payload. {suggest(name, known)}"
            )
        mass, point = given if isinstance(given, tuple | list) and len(given) == 2 else (given, None)
        carrier = probes[name].body if name in probes else model.body(name).name
        payload = Payload(f"{name} payload", body=carrier, point=ZERO if point is None else point, mass=mass)
        if point is None:
            point = probes[name].point if name in probes else model.body(name).com
        else:
            point = transform_points(model.body(carrier).closing_transform, payload.point)
        added.append(payload.replace(point=point))
    return model.replace(forces=(*model.forces, *added))


def listed_parts(given: Any, labels: Collection[str]) -> list[Any]:
    """The parts in a list, or in texts such as "A,B"; none for "all". A label is taken whole."""
    is_list = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
    parts: list[Any] = []
    for item in given if is_list else [given]:
        is_several = isinstance(item, str) and item not in labels
        parts += [name.strip() for name in item.split(",")] if is_several else [item]
    if not parts:
        raise InputError(f"no part is given. Give a list of parts, or '{ALL_PARTS}'.")
    return [] if ALL_PARTS in parts and (given == ALL_PARTS or ALL_PARTS not in labels) else parts


def require_flexible(model: Model, given: Any) -> None:
    """A model file or a robot has no solids to mesh, so these bodies must be flexible already."""
    names = [body.name for body in model.bodies]
    for name in listed_parts(given, names) or names:
        if all(part.name != model.body(name).name for part in model.flexible):
            raise InputError(
                f"'{name}' cannot be made flexible, since this file holds no solid of it to mesh. "
                "Load the design itself (.FCStd or STEP) with that part flexible, and save that model."
            )


def preceded_by(first: Collision, collisions: Sequence[Collision]) -> list[Collision]:
    """With a further group, which leaves the others their names, their laws and their excluded pairs."""
    taken = {collision.name for collision in collisions}
    names = (first.name if n == 1 else f"{first.name}{n}" for n in count(1))
    excluded = dict.fromkeys(pair for collision in collisions for pair in collision.excluded)
    return [
        first.replace(name=next(n for n in names if n not in taken), excluded=list(excluded)),
        *collisions,
    ]


def with_collision(model: Model, parts: object) -> Model:
    """These solids, or those of these bodies, or "all", touch each other."""
    if not model.solids:
        raise InputError(
            "collide: the model has no solids. Give the document, or save its model with collide='all'."
        )
    owners = {body.name: (body.name, body.alias) for body in model.bodies} | {GROUND: (GROUND,)}
    known: dict[str, list[str]] = defaultdict(list)
    for solid in model.solids:
        for name in filter(None, dict.fromkeys([solid.name, solid.alias, *owners[solid.body]])):
            known[name].append(solid.name)
    with prefixed("collide:"):
        names = listed_parts(parts, known)
        for name in names:
            if not isinstance(name, str) or name not in known:
                raise InputError(f"the model has no solid of {name!r:.60}. {suggest(name, known)}")
        solids = list(dict.fromkeys(solid for name in names for solid in known[name]))
        if len(solids) == 1:
            raise InputError(f"'{solids[0]}' needs another part to touch. Give two or more, or 'all'.")
    return model.replace(collisions=preceded_by(Collision(solids=tuple(solids)), model.collisions))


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
    """Drive `joint` or `joint.freedom` by a formula, in place of its own motion. Its motor stays."""

    def changed(old: Drive | None, freedom: str | None) -> Drive:
        train = {"gearbox": old.gearbox, "motor": old.motor} if old else {}
        return Drive(position=formula, freedom=freedom).replace(**train)

    return _with_changed_drive(model, name, changed)


def with_drive_train(model: Model, name: str, key: str, values: Mapping[str, object]) -> Model:
    """Give the drive of `joint` or `joint.freedom` its "gearbox" or "motor", or change some of its values."""
    joint = model.joint(split_freedom(model, name)[0])

    def changed(old: Drive | None, freedom: str | None) -> Drive:
        if old is None and (joint.name, joint.freedom_named(freedom, "drive")) in path_motors(model):
            old = Drive(velocity=0.0, freedom=freedom)
        if old is None:
            raise InputError(f"it has no drive for the {key}. Give it one, as with --drive.")
        record = getattr(old, key)
        return old.replace(**{key: record.replace(**values) if record else values})

    return _with_changed_drive(model, name, changed)


def _with_changed_drive(
    model: Model, name: str, changed: Callable[[Drive | None, str | None], Drive]
) -> Model:
    name, freedom = split_freedom(model, name)
    joint = model.joint(name)
    if freedom is None and len(joint.coordinates) > 1:
        choices = " or ".join(f"{name}.{coordinate}" for coordinate in joint.coordinates)
        raise joint.error(f"say which freedom the drive is for, by writing {choices}.")
    coordinate = joint.freedom_named(freedom, "drive")
    try:
        drive = changed(joint.drives.get(coordinate), freedom)
    except InputError as error:
        raise joint.error(str(error)) from None
    drives = tuple((joint.drives | {coordinate: drive}).values())
    return model.with_joint(name, drive=drives if len(drives) > 1 else drive)
