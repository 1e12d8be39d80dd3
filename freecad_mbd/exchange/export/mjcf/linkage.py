"""The bodies and joints of an MJCF file, with the equalities that close its loops and couple its wheels."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from ....errors import InputError
from ....model import Body, Distance, Fixed, Revolute, Spherical
from ....model.couplings import RadiusPair, Toothed
from ....model.joints import Joint
from ....spatial import Array, Vec
from ....spatial.vec3 import minus, plus
from ..gearing import Freedom, Relation
from ..kinematic_tree import Axis, KinematicTree, Link, coordinates_of, link_of
from ..xml_text import Tag, add, text_of
from .document import Document, Node

# MuJoCo needs some mass in all that moves. A massless link gets this share of the lightest body's. Equalities
# yield as the loads would accelerate it, so it gets more where that is too fast, up to a share of the whole.
_TRACE, _MOST_TRACE = 1e-5, 1e-3
_FASTEST, _FASTEST_IF_ALL_MASSLESS = 3e6, 1e2  # m/s^2; drives then set the motion, whatever the masses
_IN_CHAIN = 1e-4  # of that, for a link within a joint, which always has a real body to carry
_LEAST_MOMENT = 1e-9  # of a body's mass times the square of the mechanism's size
_MUJOCO_LEAST = 1e-14  # kg or kg m^2
_DEEPEST = 400  # bodies within bodies: XML parsers allow little more
_KINDS = {"turn": "hinge", "slide": "slide", "ball": "ball"}


class Mount(NamedTuple):
    """A joint of the file."""

    tag: Tag
    node: Node
    columns: slice  # of `Linkage.twists`


def quaternion_of(rotation: Array) -> Array:
    return np.roll(Rotation.from_matrix(rotation).as_quat(), 1)


class Linkage:
    def __init__(self, document: Document, tree: KinematicTree, load: float) -> None:
        """`load` is about the greatest force on the mechanism, N."""
        self._document, self.tree = document, tree
        self.mounts: dict[Axis, Mount] = {}
        self.nodes: list[Node] = []  # each after its parent
        self._twists: list[Array] = []
        self.armatures: dict[Axis, float] = {}
        self._elastic: list[tuple[Array, float, float]] = []
        if masses := [body.mass for body in tree.bodies.values() if body.mass]:
            self._trace = max(_TRACE * min(masses), min(load / _FASTEST, _MOST_TRACE * sum(masses)))
        else:
            self._trace = max(load, 1.0) / _FASTEST_IF_ALL_MASSLESS
        if max(len(tree.path_to(body)) for body in tree.bodies) > _DEEPEST:
            raise InputError(
                f"MJCF cannot hold a chain of more than {_DEEPEST} bodies. Export the run as .glb."
            )
        # Any other joint that closes a loop carries a share of one of its bodies, welded to the rest.
        simple = [j for j in tree.closing if type(j) in _CLOSURES and j.name not in tree.in_use]
        split = [link_of(j, j.bodies[1] not in tree.bodies) for j in tree.closing if j not in simple]
        self._shares = Counter([*tree.bodies, *(link.far for link in split)])
        self.links = [*tree.inward.values(), *split]
        for link in tree.inward.values():
            document.nodes[link.far] = self._add_link(link, link.far)
        for link in split:
            assert link.joint
            text = f"it carries a share of the mass of '{link.far}', which is welded to the rest."
            document.ledger.note(link.joint, text)
            share = self._add_link(link, f"{link.far}.{link.joint.name}")
            whole = document.nodes[link.far].name
            document.equality(
                "weld", link.joint.name, body1=whole, body2=share.name, torquescale=document.size
            )
        self.coordinates = coordinates_of(self.links)
        for joint in simple:
            self._close(joint)
        for name, relation in tree.relations.items():
            self._couple(tree.model.joint(name), relation)

    def name_of(self, freedom: Freedom) -> str:
        return self.mounts[self.coordinates[freedom]].tag.attrib["name"]

    def _add_link(self, link: Link, name: str) -> Node:
        document, body = self._document, self.tree.bodies[link.far]
        node, axes = document.nodes[link.near], link.axes
        if link.joint and any(axis.motion.kind == "ball" and len(axis.motion.axes) < 3 for axis in axes):
            raise link.joint.error(
                "MJCF can hold it only with no friction, drive or force on it. Remove those."
            )
        # One body's joints must be independent, and no turn may follow a ball.
        twists = np.vstack([np.zeros((0, 6)), *(axis.twists for axis in axes)])
        are_dependent = bool(axes) and np.linalg.matrix_rank(twists) < len(twists)
        is_single = not are_dependent and all(axis.motion.kind != "ball" for axis in axes[:-1])
        for axis in [] if is_single else axes[:-1]:
            between = Body(
                axis.name, mass=self._trace * (0.0 if are_dependent else _IN_CHAIN), com=link.point
            )
            node = self._add_node(f"{axis.name}.link", node, link.point, between, 1)
            self._add_joint(node, axis)
        node = self._add_node(name, node, link.point, body, self._shares[link.far])
        if link.joint is None:
            tag = document.named(node.tag, "freejoint", "joint", f"{name}.free")
            self.mounts |= {axis: self._mount(tag, node, axis) for axis in axes}
        for axis in [] if link.joint is None else axes if is_single else axes[-1:]:
            self._add_joint(node, axis)
        for axis in axes:
            if axis.leader:
                follower, leader = (self.mounts[own].tag.get("name") for own in (axis, axis.leader))
                document.equality(
                    "joint",
                    axis.name,
                    joint1=follower,
                    joint2=leader,
                    polycoef=(0, axis.motion.ratio, 0, 0, 0),
                )
        return node

    def _add_node(self, name: str, parent: Node, origin: Vec, body: Body, shares: int) -> Node:
        document = self._document
        tag = document.named(parent.tag, "body", "body", name, pos=minus(origin, parent.origin))
        moments, axes = np.linalg.eigh(body.inertia)
        axes[:, 2] = np.cross(axes[:, 0], axes[:, 1])
        mass = max(body.mass or self._trace, shares * _MUJOCO_LEAST)
        least = mass * document.size**2 * (_LEAST_MOMENT if body.mass else 1.0)
        # No moment may exceed the other two together, even by round-off.
        moments = np.maximum(
            moments, max(least if not moments[2] else 0.0, shares * _MUJOCO_LEAST, 1e-9 * moments[2])
        )
        moments[:2] += max(0.0, moments[2] * (1 + 1e-12) - moments[0] - moments[1]) / 2
        if body is self.tree.bodies.get(body.name) and not body.mass:
            document.ledger.note(body, f"given a mass of {mass:.2g} kg, since MuJoCo needs one.")
        elif not body.inertia_is_possible:
            document.ledger.note(
                body, "its two smaller moments of inertia are raised, to what a real body can have."
            )
        mass, moments = mass / shares, moments / shares
        add(
            tag,
            "inertial",
            pos=minus(body.com, origin),
            quat=quaternion_of(axes),
            mass=mass,
            diaginertia=moments,
        )
        arm = np.cross(np.eye(3), body.com)
        inertia = np.block(
            [[axes * moments @ axes.T + mass * arm @ arm.T, mass * arm], [mass * arm.T, mass * np.eye(3)]]
        )
        self.nodes.append(Node(tag, origin, parent, inertia))
        return self.nodes[-1]

    def _add_joint(self, node: Node, axis: Axis) -> None:
        motion = axis.motion
        tag = self._document.named(
            node.tag,
            "joint",
            "joint",
            axis.name,
            type=_KINDS[motion.kind],
            pos=None if motion.kind == "slide" else minus(motion.point, node.origin),
            axis=None if motion.kind == "ball" else motion.axes[0],
            ref=axis.start or None,
        )
        self.mounts[axis] = self._mount(tag, node, axis)

    def _mount(self, tag: Tag, node: Node, axis: Axis) -> Mount:
        first = len(self._twists)
        self._twists += list(axis.twists)
        return Mount(tag, node, slice(first, len(self._twists)))

    def _close(self, joint: Joint) -> None:
        document = self._document
        first, second = (document.nodes[body] for body in joint.bodies)
        pair = {"body1": first.name, "body2": second.name}
        if isinstance(joint, Distance):
            rod = document.spatial_tendon(
                joint.name, list(zip(joint.bodies, (joint.point, joint.point2), strict=True))
            )
            document.equality("tendon", joint.name, tendon1=rod.get("name"))
        elif isinstance(joint, Fixed):
            document.equality("weld", joint.name, **pair, torquescale=document.size)
        else:
            points = [joint.point]
            if isinstance(joint, Revolute):
                points = [plus(joint.point, joint.axis, side * document.size / 4) for side in (-1, 1)]
            for point in points:
                document.equality("connect", joint.name, **pair, anchor=minus(point, first.origin))

    def _couple(self, coupling: Joint, relation: Relation) -> None:
        document = self._document
        if not relation:
            document.ledger.omit(coupling, "its wheels cannot turn")
            return
        terms = {self.name_of(freedom): factor for freedom, factor in relation.items()}
        tendon = document.fixed_tendon(coupling.name, terms)
        if isinstance(coupling, Toothed) and coupling.backlash:
            is_gearbox = isinstance(coupling, RadiusPair) and coupling.is_gearbox
            play = coupling.backlash / 2 / abs(coupling.radius2 if is_gearbox else coupling.mesh.radii[1])  # type: ignore[attr-defined]
            middle = sum(factor * self.coordinates[freedom].start for freedom, factor in relation.items())
            set_range(tendon, middle - play, middle + play)
            document.rebounds.append((tendon, "solreflimit", coupling.restitution))
        else:
            document.equality("tendon", coupling.name, tendon1=tendon.get("name"))
        document.ledger.keep(coupling, "backlash restitution")

    @cached_property
    def twists(self) -> Array:
        """A row for each freedom of the file, in the order in which they were added."""
        return np.reshape(self._twists, (-1, 6))

    @cached_property
    def columns(self) -> dict[Node | None, list[int]]:
        """The freedoms that move each body."""
        own: dict[Node | None, list[int]] = {node: [] for node in self.nodes}
        for mount in self.mounts.values():
            own[mount.node] += range(mount.columns.start, mount.columns.stop)
        for node in self.nodes:
            own[node] = own.setdefault(node.parent, []) + own[node]
        return own

    def mass_times(self, rates: Array) -> Array:
        """The mass matrix at time zero times a vector, or times each column of a matrix."""
        product = np.zeros_like(rates)
        for node in self.nodes:
            twists = self.twists[columns := self.columns[node]]
            product[columns] += twists @ (node.inertia @ (twists.T @ rates[columns]))
        for axis, armature in self.armatures.items():
            product[self.mounts[axis].columns] += armature * rates[self.mounts[axis].columns]
        return product

    def resist(self, row: Array, stiffness: float, damping: float) -> None:
        """Tell of a spring and a damper along a row of the Jacobian, which the steps must keep up with."""
        if stiffness or damping:
            self._elastic.append((row, abs(stiffness), abs(damping)))

    def fastest_rates(self) -> tuple[float, float]:
        """Of vibration and of decay, in 1/s: at time zero, and with the loops open."""
        if not self._elastic or not len(self.twists):
            return 0.0, 0.0
        rows, stiffness, damping = map(np.array, zip(*self._elastic, strict=True))
        mobility = rows @ np.linalg.solve(self.mass_times(np.eye(len(self.twists))), rows.T)
        square, decay = (
            np.linalg.eigvalsh(np.sqrt(np.outer(k, k)) * mobility)[-1] for k in (stiffness, damping)
        )
        return float(np.sqrt(max(square, 0.0))), float(decay)

    def row_of(self, body: str, wrench: Array) -> Array:
        """The work of a wrench on a body, about the world's origin, in each freedom."""
        row, columns = np.zeros(len(self.twists)), self.columns.get(self._document.nodes[body], [])
        row[columns] = self.twists[columns] @ wrench
        return row

    def row_of_freedom(self, freedom: Freedom) -> Array:
        row = np.zeros(len(self.twists))
        row[self.mounts[self.coordinates[freedom]].columns] = 1.0
        return row


_CLOSURES = (Fixed, Spherical, Revolute, Distance)  # that MuJoCo's equalities can stand for


def set_range(tag: Tag, low: float, high: float) -> None:
    tag.attrib |= {"limited": "true", "range": text_of((low, high))}
