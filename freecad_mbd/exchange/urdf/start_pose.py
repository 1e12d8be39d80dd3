"""Where a robot's joints start: at zero, unless their limits or their mimics say otherwise."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...errors import quoted
from ...spatial import Transform
from ...spatial.transforms import displacement
from .robot import WITH_ONE_FREEDOM, Following, Robot

_ENDLESS = -math.inf, math.inf
_ROUND_OFF = 1e-9  # rad or m


class StartPose(NamedTuple):
    positions: dict[str, float]  # of the joints that have one freedom
    frames: dict[str, Transform]  # of the links, in the root's
    leaders: dict[str, Following]  # of each follower, the joint at the head of its chain
    unlimited: list[str]  # followers whose limits contradict their leader's
    warnings: list[str]


def start_pose(robot: Robot) -> StartPose:
    ranges = {name: j.range or _ENDLESS for name, j in robot.joints.items() if j.kind in WITH_ONE_FREEDOM}
    leaders, unlimited = _leaders(robot), []
    for name, (leader, multiplier, offset) in leaders.items():
        own = ranges.pop(name)
        if not multiplier:
            unlimited += [] if own[0] <= offset <= own[1] else [name]
            continue
        (low, high), (least, most) = sorted((end - offset) / multiplier for end in own), ranges[leader]
        if min(high, most) - max(low, least) > _ROUND_OFF:
            ranges[leader] = max(low, least), min(high, most)
        else:
            unlimited.append(name)
    positions = {name: _start(*ends) for name, ends in ranges.items()}
    warnings = []
    if moved := [name for name, position in positions.items() if position]:
        warnings.append(
            f"Zero lies outside the limits of {quoted(moved)}, so the start is midway between them."
        )
    if unlimited:
        warnings.append(
            f"The limits of {quoted(unlimited)} are left out, since they leave the joint that is mimicked no "
            "room to move. Check them and the multiplier."
        )
    for name, (leader, multiplier, offset) in leaders.items():
        positions[name] = multiplier * positions.get(leader, 0.0) + offset
    return StartPose(positions, link_frames(robot, positions), leaders, unlimited, warnings)


def link_frames(robot: Robot, positions: dict[str, float]) -> dict[str, Transform]:
    frames = {robot.root: np.eye(4)}
    for joint in robot.outwards:
        frame = frames[joint.parent] @ joint.origin
        if position := positions.get(joint.name):
            travel = np.multiply(position, joint.axis)
            slides = joint.kind == "prismatic"
            frame = frame @ (displacement(np.zeros(3), shift=travel) if slides else displacement(travel))
        frames[joint.child] = frame
    return frames


def _start(low: float, high: float) -> float:
    if low - _ROUND_OFF <= 0 <= high + _ROUND_OFF:
        return 0.0
    return (low + high) / 2 if math.isfinite(high - low) else min(low, high, key=abs)


def _leaders(robot: Robot) -> dict[str, Following]:
    """One that follows a fixed joint has the multiplier 0."""
    found: dict[str, Following] = {}
    for name in robot.joints:
        chain = []
        while name not in found and (mimic := robot.joints[name].mimic):
            chain.append((name, mimic))
            name = mimic.leader
        head = found.get(name, Following(name, float(robot.joints[name].kind != "fixed"), 0.0))
        for follower, (_, multiplier, offset) in reversed(chain):
            head = Following(head.leader, multiplier * head.multiplier, multiplier * head.offset + offset)
            found[follower] = head
    return found
