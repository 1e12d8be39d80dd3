"""Holding joints still, so that a run reports the efforts that this takes."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import compress

from ..engine.topology import Topology, component_leaders
from ..errors import InputError, quoted
from ..model import Actuator, Distance, Drive, Effort, Fixed, Model, Motor, Servo, Spherical
from ..model.colliding_pairs import NO_LAW, colliding_pairs, rigid_groups
from ..model.joints import Joint
from ..model.overrides import split_freedom
from ..model.parameters import GROUND
from ..model.path_motors import with_path_motors
from .mobility.drive_check import check_drives
from .mobility.mobility_entries import Freedom
from .mobility.taut_cables import taut_cables

OTHERS = "others"
MOTORS = (Motor, Servo, Effort)


def with_locks(model: Model, lock: str | Iterable[str]) -> Model:
    """`lock` names joints or `joint.freedom`s, or is "others" for all that nothing drives."""
    names = [lock] if isinstance(lock, str) or not isinstance(lock, Iterable) else list(lock)
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"lock must be '{OTHERS}' or a list of the names of joints, not {lock!r:.60}.")
    for name in (name for name in names if name != OTHERS):
        name, freedom = split_freedom(model, name)
        joint = model.joint(name)
        if isinstance(joint, Spherical) and freedom is None:
            model = _with_joint(model, _welded(joint))
        elif freedom is None and joint.dof > len(joint.coordinates):
            raise joint.error("it turns like a ball, which no drive can hold. Lock other joints.")
        else:
            freedoms = [joint.freedom_named(freedom, "lock")] if freedom else list(joint.coordinates)
            model = _with_joint(model, _held(joint, freedoms))
    return _with_others_locked(model) if OTHERS in names else model


def unpowered_freedoms(model: Model) -> list[Freedom]:
    """The freedoms that no drive, motor, actuator, cable or touching part ever moves, spins aside."""
    model = with_path_motors(model)
    joints = {joint.name: _always_driven(joint) for joint in model.joints}
    for load in model.forces:
        if isinstance(load, MOTORS):
            joint = joints[load.joint]
            joints[joint.name] = _held(joint, [joint.freedom_named(load.freedom, f"force '{load.name}'")])
    struts = [
        Distance(f"{load.name} (strut)", bodies=load.bodies, point=load.points[0], point2=load.points[1])
        for load in model.forces
        if isinstance(load, Actuator) and load.bodies[0] != load.bodies[1]
    ]
    paths = tuple(path.replace(switch=None) for path in model.paths)
    moved = Model(bodies=model.bodies, joints=(*joints.values(), *struts), paths=paths)
    free = check_drives(moved.replace(forces=taut_cables(model))).undriven
    pairs = [{c.body, c.other} for c in model.contacts if GROUND not in (c.body, c.other)]
    followers = _pushed_by_collisions(model, moved)
    # Of two parts that touch, one that moves alone is the other's follower.
    return [
        freedom
        for freedom in free
        if freedom.joint in joints
        and followers.isdisjoint(freedom.parts)
        and not any(len(pair.intersection(freedom.parts)) == 1 for pair in pairs)
    ]


def _pushed_by_collisions(model: Model, moved: Model) -> set[str]:
    """The bodies of each linkage that has no drive in `moved`, and can collide with one that has.

    The links of a driven arm can collide with each other too, but that is not what moves them.
    """
    if not model.collisions:
        return set()
    rigid = rigid_groups(model)
    moving = [body.name for body in model.bodies if rigid[body.name] != rigid[GROUND]]
    linkage = component_leaders(moving, [j.bodies for j in moved.joints if set(j.bodies).issubset(moving)])
    # Those of the drives, and of the actuators' struts.
    ends: list[tuple[str, ...]] = [j.bodies for j in moved.joints if j.drives or j not in model.joints]
    ends += [(path.body,) for path in model.paths]
    driven = {linkage[body] for bodies in ends for body in bodies if body in linkage}
    pushers = [index for index, solid in enumerate(model.solids) if linkage.get(solid.body) in driven]
    is_hit = (colliding_pairs(model).law_index[pushers] != NO_LAW).any(axis=0)
    pushed = {linkage.get(solid.body) for solid in compress(model.solids, is_hit)} - driven
    return {body for body in moving if linkage[body] in pushed}


def _with_others_locked(model: Model) -> Model:
    free = unpowered_freedoms(model)
    for freedom in free:
        if freedom.joint and freedom.coordinate:
            model = _with_joint(model, _held(model.joint(freedom.joint), [freedom.coordinate]))
    loose = []
    for name in dict.fromkeys(f.joint for f in free if f.joint and not f.coordinate):
        joint = model.joint(name)
        # A ball that closes a loop may turn only because a drive moves that loop.
        if isinstance(joint, Spherical) and _is_only_link(model, joint):
            model = _with_joint(model, _welded(joint))
        else:
            loose.append(name)
    if loose:
        note = f"No lock can hold {quoted(loose)}, which turn like balls. Add a joint to hold their parts."
        return model.replace(warnings=(*model.warnings, note))
    return model


def _is_only_link(model: Model, joint: Joint) -> bool:
    topology = Topology(model)
    link = topology.joint_links[joint.name]
    return not any(member is link for loop in topology.loops for member, _ in loop.members)


def _always_driven(joint: Joint) -> Joint:
    if not any(drive.switch for drive in joint.drives.values()):
        return joint
    return _held(joint, list(joint.drives))


def _held(joint: Joint, freedoms: list[str]) -> Joint:
    for freedom in freedoms:
        old = joint.drives.get(freedom)
        joint = joint.with_drive(freedom, old.at_rest().replace(switch=None) if old else Drive(velocity=0.0))
    return joint


def _welded(joint: Joint) -> Joint:
    """A ball has no coordinates to drive. What holds it shows in the moment of a fixed joint."""
    kept = {key: getattr(joint, key) for key in ("alias", "bodies", "point", "switch", "made_from")}
    return Fixed(joint.name, **kept)


def _with_joint(model: Model, joint: Joint) -> Model:
    return model.replace(joints=[joint if old.name == joint.name else old for old in model.joints])
