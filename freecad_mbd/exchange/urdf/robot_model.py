"""From a Robot to a Model in its start pose."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import Any

from ...errors import InputError, prefixed
from ...model import Body, Drive, Fixed, Friction, Limits, Mimic, Model, Planar, Prismatic, Probe, Revolute
from ...model.joints import Joint
from ...model.overrides import gravity_vector
from ...model.parameters import GROUND
from ...spatial.transforms import transform_points
from ...spatial.vectors import as_vec
from .robot import Robot, RobotJoint, RobotLink
from .start_pose import start_pose


class PlacedRobot:
    """A robot in its start pose, with its root link's frame as the world's."""

    def __init__(self, robot: Robot, floating: bool = False) -> None:
        self.robot, self.floating = robot, floating
        self.pose = start_pose(robot)
        self.body_names = {name: name for name in robot.links}
        self._warnings = [*robot.warnings, *self.pose.warnings]
        if not floating:
            self.body_names[robot.root] = GROUND
        if GROUND in robot.links and (floating or robot.root != GROUND):
            name = self.body_names[GROUND] = free_name(f"{GROUND}_link", robot.links)
            self._warnings.append(f"The link '{GROUND}' is called '{name}', since that is the world's name.")

    def model(self) -> Model:
        robot = self.robot
        with prefixed(f"Cannot read the robot '{robot.path}':"):
            if not robot.joints and not self.floating:
                raise InputError(
                    f"its only link, '{robot.root}', is the ground. To let it move, load it with "
                    "floating=True, or --floating."
                )
            moving = [link for link in robot.links.values() if self.body_names[link.name] != GROUND]
            joints = {name: self._joint(own) for name, own in robot.joints.items() if own.kind != "floating"}
            return Model(
                name=robot.name,
                bodies=tuple(map(self._body, moving)),
                joints=(*joints.values(), *self._mimics(joints)),
                probes=tuple(self._probes()),
                gravity=gravity_vector("-Z"),
                warnings=tuple(self._warnings),
            )

    def _body(self, link: RobotLink) -> Body:
        frame = self.pose.frames[link.name]
        turn = frame[:3, :3]
        com = transform_points(frame, link.com) if link.mass else frame[:3, 3]
        inertia = (turn @ link.inertia @ turn.T).tolist()
        return Body(self.body_names[link.name], mass=link.mass, com=as_vec(com), inertia=inertia)

    def _probes(self) -> list[Probe]:
        """A frame such as tool0 is a massless link on a fixed joint. A last link gets a probe too."""
        probes, taken = [], {*self.robot.links, *self.robot.joints}
        parents = {joint.parent for joint in self.robot.outwards}
        for joint in self.robot.outwards:
            link, body = self.robot.links[joint.child], self.body_names[joint.child]
            point = as_vec(self.pose.frames[link.name][:3, 3])
            if joint.kind == "fixed" and not link.mass:
                probes.append(Probe(body, body=body, point=point))
            elif link.name not in parents:
                probes.append(Probe(free_name(f"{body}_origin", taken), body=body, point=point))
        return probes

    def _joint(self, joint: RobotJoint) -> Joint:
        frame, name = self.pose.frames[joint.child], joint.name
        values: dict[str, Any] = {
            "bodies": (self.body_names[joint.parent], self.body_names[joint.child]),
            "point": as_vec(frame[:3, 3]),
            "axis": as_vec(frame[:3, :3] @ joint.axis),
        }
        if joint.kind == "fixed":
            return Fixed(name, **values)
        if joint.kind == "planar":
            return Planar(name, **values)
        if joint.friction or joint.damping:
            values["friction"] = Friction(effort=joint.friction or None, viscous=joint.damping)
        if name in self.pose.leaders and not self.pose.leaders[name].multiplier:
            values["drive"] = Drive(velocity=0.0)
        kind = Prismatic if joint.kind == "prismatic" else Revolute
        return kind(name, initial=self.pose.positions[name], limits=self._limits(joint), **values)

    def _limits(self, joint: RobotJoint) -> Limits | None:
        ends = joint.range if joint.name not in self.pose.unlimited else None
        low, high = (end if math.isfinite(end) else None for end in ends) if ends else (None, None)
        limits = Limits(min=low, max=high, effort=joint.effort or None, velocity=joint.velocity or None)
        return None if limits == Limits() else limits

    def _mimics(self, joints: dict[str, Joint]) -> list[Mimic]:
        taken = {*self.robot.links, *self.robot.joints}
        return [
            Mimic.between(free_name(f"{name}_mimic", taken), joints[leader], joints[name], multiplier)
            for name, (leader, multiplier, _) in self.pose.leaders.items()
            if multiplier
        ]


def free_name(wanted: str, taken: Collection[str]) -> str:
    while wanted in taken:
        wanted += "_"
    return wanted
