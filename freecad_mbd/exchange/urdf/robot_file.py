"""From a URDF file to a Robot, whose links form one tree."""

from __future__ import annotations

import math
from collections import defaultdict
from pathlib import Path

import numpy as np

from ...errors import InputError, prefixed, quoted, suggest
from ...files import PathLike
from ...model import Body
from ...model.model import MOST_ELEMENTS
from ...spatial import Array
from ...spatial.vec3 import Z
from ...spatial.vectors import as_vec
from ..xml_tree import Node, parse_xml, read_bytes
from .misspellings import unread
from .robot import JOINT_TYPES, WITH_ONE_FREEDOM, Colour, Following, Geometry, Robot, RobotJoint, RobotLink
from .tags import LARGEST, XACRO, Tag

MOST_BYTES = 20_000_000
# A negative principal moment is round-off up to this share of the largest, or up to this many kg m^2.
_ROUNDED_SHARE, _ROUNDED_MOMENT = 0.01, 1e-6
# What is mended or left out, each for the names that take the place of the braces.
_NEGATIVE = "The inertia of {} has a slightly negative principal moment, which is taken as zero."
_NO_RANGE = "The lower and upper limits of {} are both zero or absent, which is taken to mean no stops."
_NO_LEADER = "The <mimic> of {} names a joint that is not in the file, and is left out. Correct that name."
_NO_SHAPE = "Shapes of {} are left out, since they have no size or are of a kind that URDF does not have."
_NO_MASS = (
    "No link beyond {} has a mass, so nothing falls there, and no effort is needed to move it. "
    "Give those links an <inertial>."
)
_NOT_DRY = (
    "The <dynamics> and <limit> of {} are left out, since a planar or floating joint has several freedoms."
)


def read_robot(path: PathLike) -> Robot:
    with prefixed(f"Cannot read the robot '{path}':"):
        return _Reader(parse_xml(read_bytes(path, MOST_BYTES))).robot(Path(path))


class _Reader:
    def __init__(self, root: Node) -> None:
        self._root = Tag(root)
        self._noted: dict[str, list[str]] = defaultdict(list)
        if root.tag != "robot":
            raise self._root.error("a URDF file holds one <robot>. Export the model as URDF.")
        # Expanded files often keep macros that nothing uses, but only inside <gazebo> and the like.
        for node in (root, *root.findall("link"), *root.findall("joint")):
            for child in node:
                if child.tag.startswith("xacro:"):
                    raise Tag(child).error(f"this is a xacro file. {XACRO}")  # type: ignore[arg-type]
        self._colours: dict[str | None, Colour] = {}
        for node in (*root.findall("material"), *root.findall("link/visual/material")):
            if (colour := _colour(Tag(node))) and node.get("name"):  # type: ignore[arg-type]
                self._colours.setdefault(node.get("name"), colour)

    def robot(self, path: Path) -> Robot:
        link_tags, joint_tags = self._named("link"), self._named("joint")
        if not link_tags:
            raise self._root.error("it has no <link>. Add the robot's links.")
        links = {name: self._link(name, tag) for name, tag in link_tags.items()}
        joints = {name: self._joint(name, tag, links) for name, tag in joint_tags.items()}
        root, outwards = _tree(link_tags, joints, joint_tags)
        for name, joint in joints.items():
            if joint.mimic and joint.mimic.leader not in joints:
                joint.mimic = None
                self._noted[_NO_LEADER].append(name)
            elif joint.mimic and joints[joint.mimic.leader].kind not in (*WITH_ONE_FREEDOM, "fixed"):
                raise joint_tags[name].error(
                    f"it mimics '{joint.mimic.leader}', which has several freedoms. Name another joint."
                )
        _require_no_circle(joints, joint_tags)
        if idle := _moving_nothing(links, outwards):
            self._noted[_NO_MASS] = idle
        warnings = unread(self._root.node)
        warnings += [text.format(quoted(names)) for text, names in self._noted.items()]
        return Robot(self._root.node.get("name") or path.stem, path, root, links, joints, outwards, warnings)

    def _named(self, kind: str) -> dict[str, Tag]:
        found: dict[str, Tag] = {}
        if len(tags := self._root.children(kind)) > MOST_ELEMENTS:
            raise self._root.error(
                f"it has {len(tags):,} {kind}s, and the limit is {MOST_ELEMENTS:,}. Trim it."
            )
        for tag in tags:
            if (name := tag.text("name")) in found:
                raise tag.error(
                    f"the {kind} in line {found[name].node.line} is '{name:.60}' too. Rename one."
                )
            found[name] = tag
        return found

    def _link(self, name: str, tag: Tag) -> RobotLink:
        tag = Tag(tag.node, f"link '{name:.60}'")
        mass, frame, inertia = 0.0, np.eye(4), np.zeros((3, 3))
        if inertial := tag.child("inertial"):
            mass, frame = inertial.required("mass").size("value"), inertial.origin()
            if mass or inertial.child("inertia"):
                inertia = self._inertia(name, inertial.required("inertia"))
        shapes = [[self._geometry(name, own) for own in tag.children(key)] for key in ("visual", "collision")]
        visuals, collisions = (list(filter(None, own)) for own in shapes)
        turn = frame[:3, :3]
        return RobotLink(name, mass, frame[:3, 3], turn @ inertia @ turn.T, visuals, collisions)

    def _inertia(self, link: str, tag: Tag) -> Array:
        xx, yy, zz = (tag.number(key) for key in ("ixx", "iyy", "izz"))
        xy, xz, yz = (tag.number(key, 0.0) for key in ("ixy", "ixz", "iyz"))
        inertia = (xx, xy, xz), (xy, yy, yz), (xz, yz, zz)
        if Body.has_positive_moments(inertia):
            return np.array(inertia)
        moments, axes = np.linalg.eigh(inertia)
        if -moments[0] > max(_ROUNDED_SHARE * moments[2], _ROUNDED_MOMENT):
            raise tag.error(
                f"it has a negative principal moment ({moments[0]:g} kg m^2). Check the signs and sizes."
            )
        self._noted[_NEGATIVE].append(link)
        return axes * moments.clip(0) @ axes.T

    def _geometry(self, link: str, tag: Tag) -> Geometry | None:
        holder = tag.child("geometry")
        kinds = ("mesh", "box", "cylinder", "sphere", "capsule")
        shape = holder and next(filter(None, map(holder.child, kinds)), None)
        kind, sizes = shape.node.tag if shape else "", tuple[float, ...]()
        if shape and kind == "mesh":
            is_uniform = len(shape.node.get("scale", "").split()) == 1
            sizes = (shape.number("scale"),) * 3 if is_uniform else shape.numbers("scale", 3, (1.0,) * 3)
        elif shape and kind == "box":
            sizes = tuple(map(abs, shape.numbers("size", 3)))
        elif shape:
            sizes = tuple(map(shape.size, ("radius",) if kind == "sphere" else ("radius", "length")))
        if not (shape and all(sizes)):
            self._noted[_NO_SHAPE].append(link)
            return None
        material = tag.child("material")
        colour = _colour(material) or self._colours.get(material.node.get("name")) if material else None
        return Geometry(kind, sizes, tag.origin(), shape.text("filename") if kind == "mesh" else "", colour)

    def _joint(self, name: str, tag: Tag, links: dict[str, RobotLink]) -> RobotJoint:
        tag = Tag(tag.node, f"joint '{name:.60}'")
        if (kind := tag.text("type")) not in JOINT_TYPES:
            raise tag.error(f"the type '{kind:.60}' is unknown. {suggest(kind[:60], JOINT_TYPES)}")
        ends = []
        for end in map(tag.required, ("parent", "child")):
            ends.append(link := end.text("link"))
            if link not in links:
                raise end.error(f"there is no link '{link:.60}'. {suggest(link[:60], links)}")
        joint = RobotJoint(name, kind, ends[0], ends[1], tag.origin())
        if kind in ("fixed", "floating"):
            joint.axis = Z  # as of a tool's flange, so that its load has a radial and an axial part
        elif axis := tag.child("axis"):
            direction = axis.numbers("xyz", 3, joint.axis)
            if (length := math.hypot(*direction)) < 1 / LARGEST:
                raise axis.error('it has no direction. Give one, such as xyz="0 0 1".')
            joint.axis = as_vec(np.array(direction) / length)
        if kind in WITH_ONE_FREEDOM:
            self._read_freedom(joint, tag)
        elif kind != "fixed" and (tag.child("dynamics") or tag.child("limit")):
            self._noted[_NOT_DRY].append(name)
        return joint

    def _read_freedom(self, joint: RobotJoint, tag: Tag) -> None:
        if limit := tag.child("limit"):
            # Exporters write 0 or -1 for a rating that is not known.
            ratings = (limit.number(key, 0.0) for key in ("effort", "velocity"))
            joint.effort, joint.velocity = (value if 0 < value <= LARGEST else 0.0 for value in ratings)
        if limit and joint.kind != "continuous":
            lower, upper = limit.number("lower", 0.0), limit.number("upper", 0.0)
            if lower > upper or lower > LARGEST or upper < -LARGEST:
                raise limit.error(
                    f"no position lies from lower ({lower:g}) to upper ({upper:g}). Correct them, or make "
                    "the joint continuous."
                )
            if lower or upper:
                joint.range = (
                    lower if lower >= -LARGEST else -math.inf,
                    upper if upper <= LARGEST else math.inf,
                )
        if joint.kind != "continuous" and joint.range is None:
            self._noted[_NO_RANGE].append(joint.name)
        if dynamics := tag.child("dynamics"):
            joint.damping, joint.friction = dynamics.size("damping", 0.0), dynamics.size("friction", 0.0)
        if mimic := tag.child("mimic"):
            joint.mimic = Following(
                mimic.text("joint"), mimic.number("multiplier", 1.0), mimic.number("offset", 0.0)
            )


def _colour(material: Tag) -> Colour | None:
    """A faulty colour is no reason to refuse a robot."""
    try:
        return tuple(min(max(value, 0.0), 1.0) for value in material.required("color").numbers("rgba", 4))
    except InputError:
        return None


def _tree(
    links: dict[str, Tag], joints: dict[str, RobotJoint], tags: dict[str, Tag]
) -> tuple[str, list[RobotJoint]]:
    """The root link, and the joints outwards from it."""
    carrier: dict[str, str] = {}
    carried: dict[str, list[RobotJoint]] = defaultdict(list)
    for name, joint in joints.items():
        if joint.child in carrier:
            raise tags[name].error(
                f"link '{joint.child}' is the child of both '{carrier[joint.child]}' and '{name}', but URDF "
                "holds no loops. Remove one joint, and add it again to the model or the study."
            )
        carrier[joint.child] = name
        carried[joint.parent].append(joint)
    roots = [name for name in links if name not in carrier]
    if len(roots) > 1:
        raise links[roots[1]].error(f"no joints connect {quoted(roots)}. Join them, or remove all but one.")
    outwards = list(carried[roots[0]]) if roots else []
    for joint in outwards:
        outwards += carried[joint.child]
    reached = {joint.name for joint in outwards}
    if circle := [name for name in joints if name not in reached]:
        raise tags[circle[0]].error(
            f"no root link leads to {quoted(circle)}, since joints run in a circle. Check their parents."
        )
    return roots[0], outwards


def _moving_nothing(links: dict[str, RobotLink], outwards: list[RobotJoint]) -> list[str]:
    """The joints that carry no mass, as in a file that was written only to be looked at."""
    laden = {name for name, link in links.items() if link.mass or link.inertia.any()}
    for joint in reversed(outwards):
        if joint.child in laden:
            laden.add(joint.parent)
    return [joint.name for joint in outwards if joint.kind != "fixed" and joint.child not in laden]


def _require_no_circle(joints: dict[str, RobotJoint], tags: dict[str, Tag]) -> None:
    sound: set[str] = set()
    for name in joints:
        chain: dict[str, None] = {}
        while name not in sound and (mimic := joints[name].mimic):
            if name in chain:
                raise tags[name].error(f"the mimics of {quoted(chain)} run in a circle. Remove one.")
            chain[name], name = None, mimic.leader
        sound.update(chain)
