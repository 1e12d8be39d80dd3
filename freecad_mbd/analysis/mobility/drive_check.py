"""Whether the drives that act at time zero determine the motion."""

from __future__ import annotations

from typing import NamedTuple

from ...engine.layout.channel_columns import freedom_suffix
from ...engine.topology import Topology
from ...model import Model, PathDrive, Switch
from ...model.joints import Joint
from ...model.path_motors import with_path_motors
from .freedoms import find_freedoms
from .mobility_entries import Freedom
from .motion_space import MotionSpace
from .taut_cables import left_by_cables, taut_cables


class DriveCheck(NamedTuple):
    undriven: list[Freedom]
    # Each list names drives of which the last follows from the others; one alone drives a locked joint.
    redundant: list[list[str]]


def _is_on(switch: Switch | None) -> bool:
    return switch is None or not switch.on


def check_drives(model: Model) -> DriveCheck:
    """What the drives and taut cables leave free, idle spins aside, and the drives that repeat each other.

    Both are found near the drawn pose, so a dead point or a singular pose does not change them.
    """
    model = with_path_motors(model)
    joints = [joint for joint in model.joints if _is_on(joint.switch)]
    paths = [path for path in model.paths if _is_on(path.switch)]
    drives: list[tuple[Joint | PathDrive, str]] = [
        (joint, name) for joint in joints for name, drive in joint.drives.items() if _is_on(drive.switch)
    ]
    if not paths and len(drives) == sum(joint.dof for joint in joints) and _is_grounded_tree(model, joints):
        return DriveCheck([], [])
    drives += [(path, axis) for path in paths for axis in path.axes]
    space = MotionSpace(model, joints, [path.name for path in paths])
    links = {
        (isinstance(link.element, Joint), link.name): link for link in space.topology.links if link.element
    }
    names = {
        links[isinstance(element, Joint), element.name].freedoms[name]: element.name
        + freedom_suffix(element, name)
        for element, name in drives
    }
    found = find_freedoms(space, list(names), holds_drives=True)
    free = found.free
    if free and (cables := taut_cables(model)):
        acting = Model(bodies=model.bodies, joints=tuple(joints), paths=tuple(paths), forces=tuple(cables))
        free = left_by_cables(acting, names.values(), free)
    return DriveCheck(free, [[names[k] for k in group] for group in found.dependent_drives])


def undriven_freedoms(model: Model) -> list[Freedom]:
    return check_drives(model).undriven


def _is_grounded_tree(model: Model, joints: list[Joint]) -> bool:
    if len(joints) != len(model.bodies):
        return False
    links = Topology(Model(bodies=model.bodies, joints=tuple(joints))).links
    return all(link.element for link in links)
