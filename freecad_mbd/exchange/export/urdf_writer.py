"""A model as URDF. Each link has the world's axes, and each joint is at zero, in the pose at time zero."""

from __future__ import annotations

import math
from collections import defaultdict

import numpy as np

from ...model import Body, Limits, Model, Motor, Servo, TorsionSpring
from ...model.drive_train import torque_at
from ...model.forces import JointLoad
from ...model.joints import Joint
from ...model.laws import variable
from ...model.parameters import GROUND
from ...spatial import Vec
from ...spatial.vec3 import ZERO, X, Y, Z, minus, norm
from ...units.formatting import format_quantity, format_vector
from .kinematic_tree import (
    DRY_FRICTION,
    NO_PLAY,
    Axis,
    KinematicTree,
    Link,
    constant_friction_paths,
    coordinates_of,
    viscous_freedoms,
)
from .ledger import Ledger
from .mesh_folder import MeshFolder
from .surfaces import Surface
from .xml_text import Names, Tag, add, legal

UNLIMITED = 1e9  # where URDF demands a limit and the model has none
_GRAVITY, _GRAVITY_SPREAD = (0.0, 0.0, -9.81), 0.01  # m/s^2, which its readers assume
_NO_SHARE = 1e-9
_ROUND_OFF = 1e-12  # rad or m


class UrdfWriter:
    def __init__(
        self,
        model: Model,
        surfaces: dict[str, list[Surface]],
        folder: MeshFolder,
        ledger: Ledger,
        may_drop: bool,
    ) -> None:
        self._model, self._surfaces, self._folder, self._ledger = model, surfaces, folder, ledger
        self._tree = tree = KinematicTree(model, ledger, may_drop, "URDF")
        tree.refuse(tree.closing, "cannot close a loop", "Export as .xml (MJCF), which can")
        self.root = Tag("robot", name=legal(model.name) or "mechanism")
        self._link_names = Names(ledger, model.bodies, [GROUND])
        self._joint_names = Names(ledger, model.joints)
        self._frames: dict[str, tuple[str, Vec]] = {GROUND: (GROUND, ZERO)}  # each body's link and origin
        self._tags: dict[Axis, Tag] = {}
        self._colours: dict[Vec, str] = {}
        self._loads: dict[tuple[str, str], list[JointLoad]] = defaultdict(list)
        for load in model.forces:
            if isinstance(load, JointLoad) and not load.switch:
                joint = model.joint(load.joint)
                self._loads[joint.name, joint.freedom_named(load.freedom, f"force '{load.name}'")].append(
                    load
                )
        self._add_shapes(add(self.root, "link", name=GROUND), GROUND)
        for link in tree.inward.values():
            self._add_link(link)
        self._add_mimics()
        self._add_probes()
        self._account_for_the_rest()

    def _add_joint(self, name: str, kind: str, parent: tuple[str, Vec], child: tuple[str, Vec]) -> Tag:
        tag = add(self.root, "joint", name=self._joint_names.take(name), type=kind)
        add(tag, "parent", link=parent[0])
        add(tag, "child", link=child[0])
        add(tag, "origin", xyz=minus(child[1], parent[1]), rpy=ZERO)
        return tag

    def _add_link(self, link: Link) -> None:
        """A joint of several freedoms is a chain, with massless links between."""
        parent, joint, name = self._frames[link.near], link.joint, self._link_names.take(link.far)
        axes = [single for axis in link.axes for single in _single_axes(axis)] if joint else []
        if joint and any(axis.motion.kind == "ball" for axis in link.axes):
            text = "its ball is three pins about X, Y and Z, which lock with the second at 90 degrees."
            self._ledger.note(joint, text)
        if not axes:
            label, kind = (joint.name, "fixed") if joint else (f"{link.far}.free", "floating")
            self._add_joint(label, kind, parent, parent := (name, link.point))
        for axis in axes:
            assert joint
            origin = axis.motion.point if axis.motion.kind == "turn" else link.point
            child = name if axis is axes[-1] else self._link_names.new(f"{axis.name}.link"), origin
            self._add_axis(joint, axis, parent, child)
            if axis is not axes[-1]:
                add(self.root, "link", name=child[0])
            parent = child
        self._frames[link.far] = parent
        tag = add(self.root, "link", name=name)
        _add_inertia(tag, self._tree.bodies[link.far], parent[1])
        self._add_shapes(tag, link.far)

    def _add_axis(self, joint: Joint, axis: Axis, parent: tuple[str, Vec], child: tuple[str, Vec]) -> None:
        freedom, slides = "" if axis.leader else axis.motion.freedom, axis.motion.kind == "slide"
        stops = joint.stops.get(freedom)
        low, high = (stops.min, stops.max) if stops else (None, None)
        kind = "prismatic" if slides else "continuous" if low is None and high is None else "revolute"
        self._tags[axis] = tag = self._add_joint(axis.name, kind, parent, child)
        add(tag, "axis", xyz=axis.motion.axes[0])
        effort, speed = self._ratings(joint, freedom)
        limit = {"effort": min(effort, UNLIMITED), "velocity": min(speed, UNLIMITED)}
        if kind != "continuous":
            limit["lower"] = -UNLIMITED if low is None else low - axis.start
            limit["upper"] = UNLIMITED if high is None else high - axis.start
            if max(abs(limit["lower"]), abs(limit["upper"])) < NO_PLAY:  # readers take two zeros for no stops
                limit["upper"] = NO_PLAY
        if kind != "continuous" or min(effort, speed) < UNLIMITED:
            add(tag, "limit", **limit)
        self._ledger.keep(joint, "limits.min limits.max limits.freedom limits.effort limits.velocity")
        if abs(axis.start) > _ROUND_OFF:
            start = format_quantity(axis.start, "m" if slides else "rad")
            self._ledger.note(
                joint, f"'{tag.get('name')}' counts from the starting pose, in which it is {start} here."
            )
        damping = friction = 0.0
        if joint.friction and freedom in viscous_freedoms(joint):
            damping = joint.friction.viscous
            self._ledger.keep(joint, "friction.viscous")
        if joint.friction and joint.friction.effort:
            friction = joint.friction.kinetic * joint.friction.effort
        if joint.friction and joint.friction.static and not joint.friction.effort:
            self._ledger.note(
                joint, "its dry friction is left out, since it depends on the load.", DRY_FRICTION
            )
        elif joint.friction:
            self._ledger.keep(joint, constant_friction_paths(joint.friction))
        for load in self._loads[joint.name, freedom]:
            if type(load) is TorsionSpring and load.acts == "always" and load.damping:
                damping += load.damping
                self._ledger.keep(load, "joint freedom damping")
        if damping or friction:
            add(tag, "dynamics", damping=damping, friction=friction)

    def _ratings(self, joint: Joint, freedom: str) -> tuple[float, float]:
        """The greatest effort and speed of whatever moves a freedom."""
        found = []
        if (drive := joint.drives.get(freedom)) and (motor := drive.motor):
            ratio = drive.gearbox.ratio * drive.gearbox.output_turn if drive.gearbox else 1.0
            peak = torque_at(motor.peak, variable("velocity"))(velocity=0.0)
            found.append(
                (peak * ratio * (drive.gearbox.efficiency if drive.gearbox else 1), motor.speed_limit / ratio)
            )
        for load in self._loads[joint.name, freedom]:
            if isinstance(load, Servo) and load.limit:
                found.append((load.limit, math.inf))
            elif isinstance(load, Motor) and load.stall_torque and load.no_load_speed:
                found.append((abs(load.stall_torque * load.ratio), load.no_load_speed / abs(load.ratio)))
        effort, speed = max(found, default=(math.inf, math.inf))
        rated = joint.stops.get(freedom) or Limits()
        return rated.effort or effort, rated.velocity or speed

    def _add_shapes(self, tag: Tag, body: str) -> None:
        for surface in self._surfaces[body]:
            colour = self._colours.setdefault(surface.colour, f"colour{len(self._colours) + 1}")
            for file in self._folder.add(body, surface.triangles - self._frames[body][1]):
                visual = add(tag, "visual")
                add(add(visual, "geometry"), "mesh", filename=file)
                add(add(visual, "material", name=colour), "color", rgba=np.round([*surface.colour, 1], 4))
                if not surface.is_sketch:
                    add(add(add(tag, "collision"), "geometry"), "mesh", filename=file)

    def _add_mimics(self) -> None:
        """Each coupling makes one joint follow others. URDF can say so if that comes down to one."""
        axes = coordinates_of(list(self._tree.inward.values()))
        order = {axis: place for place, axis in enumerate(self._tags)}
        driven = {axes.get((j.name, freedom)) for j in self._model.joints for freedom in j.drives}
        driven |= {axes.get(freedom) for freedom, loads in self._loads.items() if loads}
        rules = {axis: {axis.leader: axis.motion.ratio} for axis in self._tags if axis.leader}
        makers: dict[Axis, Joint] = {}
        for name, relation in self._tree.relations.items():
            if not relation.keys() <= axes.keys():
                self._tree.refuse([self._model.joint(name)], "cannot couple a joint that closes a loop")
            elif terms := _substituted({axes[key]: factor for key, factor in relation.items()}, rules):
                follower = max(terms, key=lambda axis: (axis not in driven, order[axis]))
                own = terms.pop(follower)
                rule = {follower: {axis: -factor / own for axis, factor in terms.items()}}
                rules = {axis: _substituted(old, rule) for axis, old in rules.items()} | rule
                makers[follower] = self._model.joint(name)
        unfit = [joint for axis, joint in makers.items() if len(rules[axis]) != 1]
        self._tree.refuse(unfit, "can only make a joint mimic one other", "Export as .xml (MJCF)")
        for axis, terms in rules.items():
            if axis.leader and len(terms) != 1:
                terms = {axis.leader: axis.motion.ratio}
            for leader, factor in terms.items() if len(terms) == 1 else ():
                add(
                    self._tags[axis],
                    "mimic",
                    joint=self._tags[leader].get("name"),
                    multiplier=factor,
                    offset=0,
                )

    def _add_probes(self) -> None:
        for probe in self._model.probes:
            self._ledger.keep(probe, "body point")
            if self._frames[probe.body] == (probe.name, probe.point):  # the link is there already
                continue
            child = self._link_names.new(probe.name), probe.point
            self._add_joint(f"{probe.name}.mount", "fixed", self._frames[probe.body], child)
            add(self.root, "link", name=child[0])

    def _account_for_the_rest(self) -> None:
        model = self._model
        self._ledger.keep(model, "gravity solids analysis impact_law")
        if norm(minus(model.gravity, _GRAVITY)) > _GRAVITY_SPREAD:
            gravity = format_vector(model.gravity, "m/s^2")
            self._ledger.note(
                model, f"its gravity, {gravity}, is left out. Readers of URDF take it along -Z."
            )


def _single_axes(axis: Axis) -> list[Axis]:
    if axis.motion.kind != "ball":
        return [axis]
    return [
        Axis(f"{axis.name}.{letter}", axis.motion._replace(kind="turn", axes=(way,)))
        for letter, way in zip("xyz", (X, Y, Z), strict=True)
    ]


def _substituted(terms: dict[Axis, float], rules: dict[Axis, dict[Axis, float]]) -> dict[Axis, float]:
    """A sum of axes, with those that follow others replaced. What cancels is dropped."""
    shares: dict[Axis, list[float]] = defaultdict(list)
    for axis, factor in terms.items():
        for leader, ratio in rules.get(axis, {axis: 1.0}).items():
            shares[leader].append(factor * ratio)
    return {axis: sum(own) for axis, own in shares.items() if abs(sum(own)) > _NO_SHARE * max(map(abs, own))}


def _add_inertia(tag: Tag, body: Body, origin: Vec) -> None:
    if body.mass or np.any(body.inertia):
        inertial = add(tag, "inertial")
        add(inertial, "origin", xyz=minus(body.com, origin), rpy=ZERO)
        add(inertial, "mass", value=body.mass)
        entries = {f"i{'xyz'[i]}{'xyz'[j]}": body.inertia[i][j] for i in range(3) for j in range(i, 3)}
        add(inertial, "inertia", **entries)
