"""A URDF file as an assembly and its study, which give the Model that the file does."""

from __future__ import annotations

import math
from contextlib import AbstractContextManager
from typing import Any

from ..errors import InputError
from ..exchange.urdf.robot import RobotJoint, RobotLink
from ..exchange.urdf.robot_file import read_robot
from ..exchange.urdf.robot_model import PlacedRobot
from ..files import PathLike
from ..model import Limits, Mimic, Model
from ..model.joints import Joint
from ..model.parameters import GROUND
from ..spatial.transforms import transform_points
from . import study as study_api
from .assembly_joints import blank_joint, new_assembly, new_ground, new_joint
from .geometry.element_geometry import frame_at
from .internal_units import millimetres, placement_of
from .robot_shapes import LinkShapes
from .session import App, import_freecad, opened, quiet
from .staleness import preferences_set, solver_off
from .study.study_objects import many_edits

MOST_LINKS = 500
_ASSEMBLY_TYPES = {"revolute": "Revolute", "prismatic": "Slider", "fixed": "Fixed", "planar": "Distance"}


def import_robot(
    path: PathLike, document: App.Document | None = None, *, floating: bool = False, hidden: bool = False
) -> App.DocumentObject:
    """Add a robot to a document, or to a new one, and return its study, whose description has the warnings.

    The root link is grounded, unless it is `floating` or the only one. A `hidden` new document has no window.
    """
    robot = read_robot(path)
    if len(robot.links) > MOST_LINKS:
        raise InputError(
            f"The robot '{path}' has {len(robot.links):,} links, and the limit for a document is "
            f"{MOST_LINKS}. Use it from Python or the command line."
        )
    placed = PlacedRobot(robot, floating or not robot.joints)
    model, app = placed.model(), import_freecad()
    # A link, its joint and its probe may have one name.
    with quiet(), solver_off(), preferences_set("Document", True, "DuplicateLabels"):
        document = document or app.newDocument("Robot", robot.name, hidden)
        return _Importer(placed, model, document).study


def opened_robot(path: PathLike, floating: bool = False) -> AbstractContextManager[App.Document]:
    """A robot's document, which is closed after."""
    return opened(path, lambda app, file: import_robot(file, floating=floating, hidden=True).Document)


class _Importer:
    def __init__(self, placed: PlacedRobot, model: Model, document: App.Document) -> None:
        self._placed, robot, shapes = placed, placed.robot, LinkShapes(placed.robot)
        joints = [joint for joint in model.joints if not isinstance(joint, Mimic)]
        # Undo removes the oldest object first, and FreeCAD 1.1 fails on a joint that outlives its assembly.
        # 1.0, whose joints refer to the assembly, crashes if they go before it.
        go_first = App.Version()[:2] != ["1", "0"]
        self._blanks = {joint.name: blank_joint(document) for joint in joints if go_first}
        self._assembly, self._group = new_assembly(document)
        self._parts = {name: self._part(link, shapes) for name, link in robot.links.items()}
        self._root = self._parts[robot.root]
        if not placed.floating:
            new_ground(self._group, self._root)
        drawn = [self._joint(joint, robot.joints[joint.name]) for joint in joints]
        for name, part in self._parts.items():  # giving a joint its parts may have moved them
            part.Placement = placement_of(placed.pose.frames[name])
        document.recompute()

        notes = "\n".join([*model.warnings, *shapes.warnings])
        self.study = study_api.create_study(document, self._assembly, description=notes)
        loose = {robot.root} if placed.floating else set()
        loose |= {joint.child for joint in robot.outwards if joint.kind == "floating"}
        with many_edits(self.study):
            for link in robot.links.values():
                self._weigh(link, link.name in loose)
            for joint, obj in zip(joints, drawn, strict=True):
                self._set_joint(joint, obj)
            for settings in self.study.Group:  # their markers would bury the robot
                settings.Visibility = False
            for record in (*(joint for joint in model.joints if isinstance(joint, Mimic)), *model.probes):
                study_api.add(self.study, self._on_parts(record))
        document.recompute()

    def _part(self, link: RobotLink, shapes: LinkShapes) -> App.DocumentObject:
        part, name = self._assembly.newObject("App::Part", "Link"), self._placed.body_names[link.name]
        part.Label = link.name if name == GROUND else name
        part.Placement = placement_of(self._placed.pose.frames[link.name])
        shapes.add(part, link)
        return part

    def _joint(self, joint: Joint, source: RobotJoint) -> App.DocumentObject:
        frame = frame_at((0.0, 0.0, 0.0), source.axis)
        ends = (self._parts[source.parent], source.origin @ frame), (self._parts[source.child], frame)
        properties: dict[str, Any] = {}
        for end, value in _drawn_ends(joint).items():
            key = ("Angle" if joint.type == "revolute" else "Length") + end.title()
            properties |= {f"Enable{key}": True}
            properties[key] = math.degrees(value) if joint.type == "revolute" else millimetres(value)
        placed = [(part, placement_of(own)) for part, own in ends]
        kind, blank = _ASSEMBLY_TYPES[joint.type], self._blanks.get(joint.name)
        obj = new_joint(self._assembly, self._group, kind, joint.name, placed, blank, **properties)
        obj.Visibility = False
        return obj

    def _weigh(self, link: RobotLink, is_loose: bool) -> None:
        frame = self._placed.pose.frames[link.name]
        turn = frame[:3, :3]
        com = transform_points(frame, link.com) if link.mass else frame[:3, 3]
        settings = {"mass": link.mass, "com": com, "inertia": (turn @ link.inertia @ turn.T).tolist()}
        settings |= {"support": "free"} if is_loose else {}
        study_api.set_body(self.study, self._parts[link.name], **settings)

    def _set_joint(self, joint: Joint, obj: App.DocumentObject) -> None:
        limits = next(iter(joint.stops.values()), None)
        if limits and _drawn_ends(joint):
            limits = limits.replace(min=None, max=None)
        given = {"friction": joint.friction, "drive": joint.drive, "limits": limits != Limits() and limits}
        if settings := {key: value for key, value in given.items() if value}:
            study_api.set_joint(self.study, obj, **settings)

    def _on_parts(self, record: Any) -> Any:
        """By internal names, since a document may hold the same robot twice."""
        names = {self._placed.body_names[link]: part.Name for link, part in self._parts.items()}
        if isinstance(record, Mimic):
            housings = {key: names[getattr(record, key)] for key in ("housing", "housing2")}
            return record.replace(bodies=[names[body] for body in record.bodies], **housings)
        return record.replace(body=names[record.body])


def _drawn_ends(joint: Joint) -> dict[str, float]:
    """The stops, if the assembly's joint can hold them: its angles end at one turn."""
    ends = {
        key: end
        for limits in joint.stops.values()
        for key, end in (("min", limits.min), ("max", limits.max))
        if end is not None
    }
    is_beyond = joint.type == "revolute" and any(abs(end) > math.tau for end in ends.values())
    return {} if is_beyond else ends
