"""The paths that joints make, as the drives of those joints. engine/tool_paths/ finds their laws."""

from __future__ import annotations

from collections.abc import Mapping

from .bodies import Probe
from .drives import Drive
from .laws import Law
from .model import Model
from .path_drives import PathDrive

Freedom = tuple[str, str]  # a joint's name, and that of one of its coordinates


def motor_paths(model: Model) -> list[PathDrive]:
    return [path for path in model.paths if path.by]


def path_motors(model: Model) -> dict[Freedom, PathDrive]:
    """Each freedom that makes a path, with the first of its paths."""
    motors: dict[Freedom, PathDrive] = {}
    for path in motor_paths(model):
        for freedom in model.path_freedoms(path):
            if (first := motors.setdefault(freedom, path)).switch != path.switch:
                raise path.error(f"it shares '{freedom[0]}' with '{first.name}'. Give both the same switch.")
    return motors


def with_path_motors(model: Model, laws: Mapping[Freedom, Law] | None = None) -> Model:
    """Each such path becomes a probe, and drives that keep their joints' gearboxes and motors.

    Without `laws` they stand still, which serves whatever asks only what is driven.
    """
    if not (motors := path_motors(model)):
        return model
    joints = {joint.name: joint for joint in model.joints}
    for (name, freedom), path in motors.items():
        drive = joints[name].drives.get(freedom, Drive(velocity=0.0)).at_rest().replace(switch=path.switch)
        drive = drive.replace(velocity=None, position=laws[name, freedom]) if laws else drive
        joints[name] = joints[name].with_drive(freedom, drive)
    taken = {probe.name for probe in model.probes}
    probes = [
        Probe(path.name, alias=path.alias, body=path.body, point=path.point)
        for path in motor_paths(model)
        if path.name not in taken
    ]
    return model.replace(
        joints=list(joints.values()),
        paths=[path for path in model.paths if not path.by],
        probes=[*model.probes, *probes],
    )
