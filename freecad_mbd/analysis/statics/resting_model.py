"""The model as statics takes it."""

from __future__ import annotations

from ...model import Model, Servo
from ...model.recent import remembered


@remembered
def at_rest(model: Model, vibrates: bool = False) -> Model:
    """The model as statics hands it to the kernels: friction is static, and end stops are left to `Stops`.

    With contacts they stay, and are solved with those. A vibration has no dry friction in its joints, and no
    backlash. Otherwise a servo must not see the speed of its target.
    """
    joints = []
    for joint in model.joints:
        changes: dict[str, object] = {"efficiency": 1.0} if vibrates and hasattr(joint, "efficiency") else {}
        if vibrates and hasattr(joint, "backlash"):
            changes["backlash"] = 0.0
        if joint.friction:
            coefficient = 0.0 if vibrates else joint.friction.static
            changes["friction"] = joint.friction.replace(static=coefficient, kinetic=coefficient)
        joints.append(joint.replace(limits=joint.limits if model.contacts else None, **changes))
    forces = [f.replace(derivative=0.0) if isinstance(f, Servo) and not vibrates else f for f in model.forces]
    contacts = [
        c.replace(friction=c.friction.replace(kinetic=c.friction.static)) if c.friction else c
        for c in model.contacts
    ]
    return model.replace(joints=joints, forces=forces, contacts=contacts)
