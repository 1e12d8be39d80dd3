"""A model as URDF and MJCF see it: a tree of single turns, slides and balls, and what is left over."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ...errors import InputError, quoted
from ...model import Body, Distance, Friction, Mimic, Model, Payload, Revolute, Spherical
from ...model.couplings import Transmission
from ...model.drives import Switch
from ...model.forces import JointLoad
from ...model.joints import Joint
from ...model.motions import Motion, ball, slides_in_space
from ...model.parameters import GROUND, Element, Point, Vector, parameters
from ...model.payloads import laden
from ...spatial import Array, Vec
from ...spatial.transforms import displacement
from ...spatial.vec3 import scaled
from .gearing import Coupling, Freedom, Gearing, Relation, twist_of
from .ledger import Ledger

# The parameters that are wholly told by a joint's motions, beside its points and directions.
_IN_MOTIONS = (
    "bodies initial lead radius radius2 reduction hand helix_angle housing housing2 multiplier travel travel2"
)
_ONLY_FOR_LOADS = "pressure_angle pretension"  # on the bearings, which no export reports
_DRY = "static kinetic effort radius length thrust_radius reverse_thrust_radius preload"
DRY_FRICTION = " ".join(f"friction.{name}" for name in _DRY.split())
_PROBING_TRAVEL, _PROBES = 0.3, 2  # rad or m; the number of poses
_IDLE_MISFIT = 1e-6
NO_PLAY = 1e-9  # rad or m, between two stops that are at one place: both formats want some width


@dataclass(eq=False)
class Axis:
    """One motion. Its position is `start` and its ratio times the travel of its freedom."""

    name: str
    motion: Motion
    start: float = 0.0
    leader: Axis | None = None  # which it follows, if it is not the freedom's coordinate itself

    @property
    def twists(self) -> Array:
        return np.array([twist_of(self.motion, index) for index in range(len(self.motion.axes))])


@dataclass(eq=False)
class Link:
    """From the body `near` to the body `far`. One with no joint lets a body float."""

    joint: Joint | None
    near: str
    far: str
    point: Vec
    axes: list[Axis] = field(default_factory=list)


def starts_on(switch: Switch | None) -> bool:
    return switch is None or (not switch.on and switch.off != 0)


def account_for_switch(ledger: Ledger, element: Element, switch: Switch | None) -> bool:
    """Whether it acts at the start, as it then does for good."""
    if not starts_on(switch):
        ledger.omit(element, "it is off at the start")
    elif switch:
        ledger.note(element, "its switch is left out, so it stays on.", "switch")
    return starts_on(switch)


def constant_friction_paths(friction: Friction) -> str:
    """What one constant effort tells of a friction that does not depend on the load."""
    return (
        DRY_FRICTION if friction.static == friction.kinetic else DRY_FRICTION.replace("friction.static", "")
    )


def viscous_freedoms(joint: Joint) -> list[str]:
    """Those on which a joint's drag is simply its coefficient times the rate."""
    has_drag = joint.friction and joint.friction.viscous and joint.rubs and joint.dof == 1
    return list(joint.coordinates) if has_drag and len(joint.motions()) == 1 else []


def link_of(joint: Joint, is_reversed: bool = False) -> Link:
    """Each coordinate keeps its sign, whichever way the tree runs through the joint."""
    motions, axes, leaders = joint.motions(), [], {}
    for motion in motions:
        name = joint.name if joint.dof == 1 or len(motions) == 1 else f"{joint.name}.{motion.freedom}"
        sense = (-1.0 if is_reversed else 1.0) * (-1.0 if motion.ratio == -1 else 1.0)
        if motion.kind != "ball":
            motion = motion._replace(
                axes=(scaled(motion.axes[0], sense),), ratio=1.0 if motion.ratio == -1 else motion.ratio
            )
        axes.append(axis := Axis(name, motion))
        if motion.ratio == 1 and not motion.is_coupled and motion.freedom not in leaders:
            leaders[motion.freedom], axis.start = axis, joint.starts.get(motion.freedom, 0.0)
    for axis in axes:
        if (leader := leaders[axis.motion.freedom]) is not axis:
            axis.name, axis.leader = f"{leader.name}.{axis.motion.kind}", leader
    way = -1 if is_reversed else 1
    near, far = joint.bodies[::way]
    return Link(joint, near, far, joint.centre, axes[::way])


def _is_a_chain(joint: Joint) -> bool:
    """Whether its motions have fixed axes, and lead from its first body to its second."""
    motions = joint.motions()
    led = {m.freedom for m in motions if abs(m.ratio) == 1 and not m.is_coupled}
    is_plain = all(m.freedom in led and not m.track_positions for m in motions)
    return is_plain and not isinstance(joint, Mimic) and not getattr(joint, "is_gearbox", False)


class KinematicTree:
    def __init__(
        self, model: Model, ledger: Ledger, may_drop: bool, format_name: str, in_use: Iterable[str] = ()
    ) -> None:
        """A joint that the format cannot hold is refused, unless `may_drop`."""
        self.model, self._ledger, self._may_drop, self._format = model, ledger, may_drop, format_name
        self.bodies = self._laden_bodies()
        joints = [joint for joint in model.joints if account_for_switch(ledger, joint, joint.switch)]
        # The joints whose coordinates something acts on, which therefore need coordinates in the file.
        self.in_use = {model.joint(f.joint).name for f in model.forces if isinstance(f, JointLoad)} | {
            j.name for j in joints if j.drive or j.limits or (j.friction and j.dof == 1)
        }
        self.in_use.update(in_use)
        self.relations = self._relations(joints)
        self.in_use |= {name for relation in self.relations.values() for name, _ in relation}
        others = [joint for joint in joints if joint.name not in self.relations]
        self.refuse([j for j in others if not _is_a_chain(j)], "has no such joint")
        self.inward: dict[str, Link] = {}  # each after the link to its near body
        closing = self._grow([joint for joint in others if _is_a_chain(joint)])
        self.closing = [joint for joint in closing if joint.name in self.in_use or not self._is_idle(joint)]
        for joint in closing:
            if joint not in self.closing:
                ledger.omit(joint, "the other joints already hold all that it does")
        for joint in joints:
            placed = [n for n, p in parameters(type(joint)).items() if isinstance(p.kind, Point | Vector)]
            ledger.keep(joint, " ".join([_IN_MOTIONS, _ONLY_FOR_LOADS, *placed]))
            if isinstance(joint, Transmission) and joint in others and _is_a_chain(joint):
                ledger.note(
                    joint, "no one body carries both its wheels, and nothing pushes them apart or together."
                )

    def refuse(self, joints: list[Joint], problem: str, remedy: str = "") -> None:
        """`problem` follows the format's name. Without such joints the mechanism is another one."""
        if joints and not self._may_drop:
            raise InputError(
                f"Cannot export {quoted(joint.name for joint in joints)}: {self._format} {problem}. "
                f"{remedy or 'Export the run as .glb'}, or have such joints left out with drop_joints "
                "(--drop-joints)."
            )
        for joint in joints:
            self._ledger.omit(joint, f"{self._format} {problem}")

    def _laden_bodies(self) -> dict[str, Body]:
        payloads = [load for load in self.model.forces if type(load) is Payload]
        carried = [load for load in payloads if account_for_switch(self._ledger, load, load.switch)]
        for payload in carried:
            self._ledger.keep(payload, "body point mass inertia")
        for body in self.model.bodies:
            self._ledger.keep(body, "mass com inertia")
        return {body.name: body for body in laden(self.model.bodies, carried)}

    def _relations(self, joints: list[Joint]) -> dict[str, Relation]:
        gearing = Gearing(self.model, joints)
        plain = [j for j in joints if isinstance(j, Coupling) and j.name not in self.in_use]
        return {j.name: relation for j in plain if (relation := gearing.relation(j)) is not None}

    def _rank(self, joint: Joint) -> int:
        """Loops are cut where that is simplest: at a ball or a pin that nothing acts on."""
        if joint.dof > 3 or joint.switch:
            return 4
        if joint.name in self.in_use or not joint.dof:
            return 0
        return {Revolute: 2, Spherical: 3}.get(type(joint), 1)

    def _grow(self, joints: list[Joint]) -> list[Joint]:
        """A minimum spanning tree by rank, breadth first among equals. Returns the joints left over."""
        touching: dict[str, list[int]] = defaultdict(list)
        for index, joint in enumerate(joints):
            for body in () if isinstance(joint, Distance) else joint.bodies:
                touching[body].append(index)
        queue: list[tuple[int, int, int]] = []
        reached: set[str] = set()

        def reach(body: str) -> None:
            reached.add(body)
            for index in touching[body]:
                heapq.heappush(queue, (self._rank(joints[index]), len(reached), index))

        reach(GROUND)
        for root in (None, *sorted(self.bodies.values(), key=lambda body: -body.mass)):
            if root and root.name not in reached:
                axes = [Axis(root.name, motion) for motion in (*slides_in_space(), ball(root.com))]
                self.inward[root.name] = Link(None, GROUND, root.name, root.com, axes)
                reach(root.name)
            while queue:
                joint = joints[heapq.heappop(queue)[2]]
                if not reached.issuperset(joint.bodies):
                    link = link_of(joint, is_reversed=joint.bodies[1] in reached)
                    self.inward[link.far] = link
                    reach(link.far)
        in_tree = {link.joint.name for link in self.inward.values() if link.joint}
        return [joint for joint in joints if joint.name not in in_tree]

    def path_to(self, body: str) -> list[Link]:
        """From the ground."""
        path = []
        while body != GROUND:
            path.append(self.inward[body])
            body = path[-1].near
        return path[::-1]

    def _is_idle(self, joint: Joint) -> bool:
        """Whether a joint outside the tree allows all that the tree does, as a door's second hinge."""
        ones, others = map(self.path_to, joint.bodies)
        paths = [
            [a for link in own if link not in rest for a in link.axes]
            for own, rest in ((ones, others), (others, ones))
        ]
        own, random = link_of(joint).axes, np.random.default_rng(0)
        if _count(paths[0]) + _count(paths[1]) == 0:
            return True
        if np.linalg.matrix_rank(np.vstack([a.twists for a in (*own, *paths[0], *paths[1])]), 1e-4) > _count(
            own
        ):
            return False
        from scipy.optimize import least_squares

        for _ in range(_PROBES):
            first, second = (_moved(p, _PROBING_TRAVEL * random.uniform(-1, 1, _count(p))) for p in paths)
            wanted = np.linalg.solve(first, second)
            fit = least_squares(
                lambda q, to: (_moved(own, q) - to).ravel(), np.zeros(_count(own)), args=[wanted], gtol=1e-14
            )
            if abs(fit.fun).max() > _IDLE_MISFIT:
                return False
        return True


def coordinates_of(links: list[Link]) -> dict[Freedom, Axis]:
    return {
        (link.joint.name, axis.motion.freedom): axis
        for link in links
        for axis in link.axes
        if link.joint and not axis.leader and axis.motion.kind != "ball"
    }


def _count(axes: list[Axis]) -> int:
    return sum(len(axis.motion.axes) for axis in axes)


def _moved(axes: list[Axis], travels: Array) -> Array:
    """The displacement by a chain. The travels of axes that follow others are not used."""
    own = dict(zip(axes, np.split(travels, np.cumsum([len(a.motion.axes) for a in axes])), strict=False))
    pose = np.eye(4)
    for axis in axes:
        motion = axis.motion
        vector = motion.ratio * own[axis.leader or axis] @ np.array(motion.axes)
        pose = pose @ (
            displacement((0, 0, 0), shift=vector)
            if motion.kind == "slide"
            else displacement(vector, motion.point)
        )
    return pose
