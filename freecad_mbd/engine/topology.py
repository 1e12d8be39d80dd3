"""A Model as links on a spanning tree, with the loops that the other links close."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from ..errors import quoted
from ..model import Model, PathDrive, PinSlot
from ..model.carriers import Carriers
from ..model.couplings import RadiusPair, Toothed
from ..model.divided_bodies import ElasticJoint
from ..model.joints import Joint
from ..model.mimics import Mimic
from ..model.motions import Motion, ball, slide, slides_in_space
from ..model.parameters import GROUND
from ..model.payloads import laden
from ..spatial import Vec
from ..spatial.vec3 import Z

# A joint that can be switched off starts with six more freedoms, which are held while it is on.
RELEASE = "release "
Node = TypeVar("Node")


class Play(Enum):
    """How the flanks of a mesh can leave each other; see mesh_play.py."""

    BACKLASH = auto()  # a freedom `play` along the pitch circle, between two stops
    PARTING = auto()  # in place of `x`, a freedom for the gap at each flank


class Flank(NamedTuple):
    """A stop that keeps side * (coordinate - limit) from being negative."""

    freedom: str
    side: float
    limit: float


@dataclass(eq=False)
class Link:
    """A joint, a path drive, or (with no element) the six freedoms of a part that nothing holds."""

    element: Joint | PathDrive | None
    first: str
    second: str
    motions: tuple[Motion, ...]  # from the first body to the second
    point: Vec
    axis: Vec = Z
    axis_body: str = GROUND
    is_reversed: bool = False  # the tree runs from its second body to its first
    index: int = -1
    freedoms: dict[str, int] = field(default_factory=dict)  # a ball's are "ball 0", "ball 1", ...
    play: Play | None = None
    flanks: tuple[Flank, ...] = ()  # the one that drives the second wheel forwards is first
    # A gearbox has a link from its housing to each shaft. The first shaft's borrows `mesh` from the other:
    lender: Link | None = None

    @property
    def coordinates(self) -> dict[str, str]:
        """The units of its joint's coordinates, of which flanks may have replaced one."""
        units: dict[str, str] = getattr(self.element, "coordinates", {})
        return {name: unit for name, unit in units.items() if name in self.freedoms}

    def freedom(self, name: str) -> int:
        return (self.lender if self.lender and name == "mesh" else self).freedoms[name]

    @property
    def name(self) -> str:
        return self.element.name if self.element else self.second

    @property
    def near(self) -> str:
        return self.second if self.is_reversed else self.first

    @property
    def far(self) -> str:
        return self.first if self.is_reversed else self.second


@dataclass
class Loop:
    """A closing link, with the links that join its two ends."""

    closing: Link
    members: list[tuple[Link, float]]  # with +1 where a link runs the same way round as the closing one


@dataclass
class Cluster:
    """Links that share loops, or one link in no loop. `root` is the body that carries them."""

    root: str
    tree: list[Link] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)

    @property
    def links(self) -> list[Link]:
        return self.tree + [loop.closing for loop in self.loops]


def _free_motions(point: Vec, prefix: str = "") -> tuple[Motion, ...]:
    return tuple(m._replace(freedom=prefix + m.freedom) for m in (*slides_in_space(), ball(point)))


def _with_play(joint: Toothed, play: Play) -> tuple[tuple[Motion, ...], tuple[Flank, ...]]:
    half = joint.backlash / 2
    flanks = Flank("play", 1.0, -half), Flank("play", -1.0, half)
    if isinstance(joint, RadiusPair) and joint.is_gearbox:
        *_, output = motions = joint.motions()
        return (
            *motions,
            output._replace(freedom="play", ratio=1 / abs(joint.radius2), is_coupled=True),
        ), flanks
    mesh = joint.mesh
    if play is Play.BACKLASH:
        return mesh.chain((slide("x", mesh.apart),), (mesh.roll("play", 1.0),)), flanks
    # Along the pitch circle, the flanks' gaps are half the backlash + spread * x, plus or minus the play.
    rolls = mesh.roll("forward flank", 0.5), mesh.roll("backward flank", -0.5)
    parting = tuple(slide(roll.freedom, mesh.apart, 0.5 / mesh.spread) for roll in rolls)
    return mesh.chain(parting, rolls), tuple(Flank(roll.freedom, 1.0, -half) for roll in rolls)


def _joint_link(joint: Joint, play: Play | None) -> Link:
    first, second = joint.bodies
    motions, flanks = (
        _with_play(joint, play) if play and isinstance(joint, Toothed) else (joint.motions(), ())
    )
    if joint.switch:
        motions = (*_free_motions(joint.point, RELEASE), *motions)
    axis, carrier = getattr(joint, "axis", None) or Z, first
    if isinstance(joint, PinSlot):
        axis, carrier = joint.axis2, second
    return Link(joint, first, second, motions, joint.centre, axis, carrier, play=play, flanks=flanks)


def _gearbox_links(model: Model, links: list[Link]) -> list[Link]:
    """Take out the link of each gearbox or mimic, and return its two, which never belong to the tree."""
    found, carriers = [], None
    for link in list(links):
        if isinstance(box := link.element, Mimic):
            housing, link.first = box.housing, box.housing2
        elif isinstance(box, RadiusPair) and box.is_gearbox:
            carriers = carriers or Carriers(model)
            housing = link.first = carriers.housing_of(box)
        else:
            continue
        links.remove(link)
        link.axis, link.axis_body, shaft = box.axis2, link.second, box.bodies[0]
        inlet = Link(box, housing, shaft, box.input_motions(), box.point, box.axis, shaft, lender=link)
        found += [inlet, link]
    return found


class Topology:
    """Clusters in an order in which each follows the one that carries it."""

    def __init__(self, model: Model, plays: Mapping[str, Play] | None = None) -> None:
        """Meshes that are not in `plays` are tight."""
        links = [_joint_link(joint, (plays or {}).get(joint.name)) for joint in model.joints]
        gearboxes = _gearbox_links(model, links)
        links += [
            Link(path, GROUND, path.body, _free_motions(path.point), path.point)
            for path in model.paths
            if not path.by
        ]
        self.inward: dict[str, Link] = {}  # the tree link that leads to each body
        self.depth = {GROUND: 0}
        self.elastic_joints = [joint for joint in model.joints if isinstance(joint, ElasticJoint)]
        closing = self._grow_tree(model, links) + gearboxes
        self.clusters = self._form_clusters([self._trace_loop(link) for link in closing])
        self.links = [link for cluster in self.clusters for link in cluster.links]
        self.loops = [loop for cluster in self.clusters for loop in cluster.loops]
        names = [GROUND, *(link.far for cluster in self.clusters for link in cluster.tree)]
        self.bodies = {name: index for index, name in enumerate(names)}
        self.joint_links = {
            link.name: link for link in self.links if isinstance(link.element, Joint) and not link.lender
        }
        self.freedom_links: list[Link] = []
        for index, link in enumerate(self.links):
            link.index = index
            names = [name for motion in link.motions for name in freedom_names(motion)]
            for name in names + (
                link.element.inner_freedoms if isinstance(link.element, ElasticJoint) else []
            ):
                if name not in link.freedoms and not (link.lender and name == "mesh"):
                    link.freedoms[name] = len(self.freedom_links)
                    self.freedom_links.append(link)

    def _grow_tree(self, model: Model, links: list[Link]) -> list[Link]:
        """Breadth first, for short loops, and through loose joints last. Returns the links left over."""
        touching: dict[str, list[int]] = {name: [] for name in (GROUND, *(b.name for b in model.bodies))}
        for index, link in enumerate(links):
            touching[link.first].append(index)
            touching[link.second].append(index)
        queue: list[tuple[bool, int, int]] = []
        used: set[int] = set()
        closing = []

        def reach(body: str) -> None:
            for index in touching[body]:
                element = links[index].element
                is_loose = not isinstance(element, Joint) or element.dof > 3 or element.switch is not None
                heapq.heappush(queue, (is_loose, len(self.depth), index))

        def attach(link: Link) -> None:
            self.inward[link.far], self.depth[link.far] = link, self.depth[link.near] + 1
            reach(link.far)

        reach(GROUND)
        # A floating group hangs from its heaviest body, whose six freedoms are surest to have inertia.
        for body in (None, *sorted(laden(model.bodies, model.forces), key=lambda body: -body.mass)):
            if body is not None and body.name not in self.depth:
                attach(Link(None, GROUND, body.name, _free_motions(body.com), body.com))
            while queue:
                index = heapq.heappop(queue)[2]
                if index not in used:
                    used.add(index)
                    link = links[index]
                    if link.first in self.depth and link.second in self.depth:
                        closing.append(link)
                    else:
                        link.is_reversed = link.second in self.depth
                        attach(link)
        return closing

    def _trace_loop(self, closing: Link) -> Loop:
        near, far = closing.near, closing.far
        outward, back = [], []
        while near != far:
            if self.depth[near] >= self.depth[far]:
                outward.append((self.inward[near], 1.0))
                near = self.inward[near].near
            else:
                back.append((self.inward[far], -1.0))
                far = self.inward[far].near
        return Loop(closing, [*reversed(outward), (closing, 1.0), *back])

    def _form_clusters(self, loops: list[Loop]) -> list[Cluster]:
        links = [*self.inward.values(), *(loop.closing for loop in loops)]
        shared = [(link, loop.closing) for loop in loops for link, _ in loop.members]
        # Their inertia couples all the links of a flexible body.
        shared += [
            (link, self.inward[link.first]) for link in links if isinstance(link.element, ElasticJoint)
        ]
        leaders = component_leaders(links, shared + [(link, link.lender) for link in links if link.lender])
        clusters: dict[Link, Cluster] = {}
        for link in self.inward.values():
            clusters.setdefault(leaders[link], Cluster(link.near)).tree.append(link)
        for loop in loops:
            clusters[leaders[loop.closing]].loops.append(loop)
        return list(clusters.values())


def component_leaders(nodes: Iterable[Node], edges: Iterable[tuple[Node, Node]]) -> dict[Node, Node]:
    """For each node of a graph, the first node of its connected component.

    Importing scipy's graph routines would take far longer than a small run does.
    """
    neighbours = defaultdict(list)
    for one, other in edges:
        neighbours[one].append(other)
        neighbours[other].append(one)
    leaders: dict[Node, Node] = {}
    for leader in nodes:
        waiting = [leader]
        while waiting:
            if (node := waiting.pop()) not in leaders:
                leaders[node] = leader
                waiting += neighbours[node]
    return leaders


def freedom_names(motion: Motion) -> list[str]:
    if motion.kind == "ball":
        return [f"{motion.freedom} {i}" for i in range(len(motion.axes))]
    return [motion.freedom]


def floating_warnings(model: Model, topology: Topology) -> list[str]:
    group_of = {GROUND: GROUND}
    for body, link in topology.inward.items():
        group_of[body] = group_of[link.near] if link.element else body
    floating = [body.name for body in model.bodies if group_of[body.name] != GROUND]
    if not floating:
        return []
    dof = 6 * len({group_of[name] for name in floating})
    if len(floating) == len(model.bodies):
        return [
            f"Nothing is grounded, so the assembly floats, which adds {dof} degrees of freedom. "
            "If it should stay in place, ground a part."
        ]
    return [
        f"No joints lead from {quoted(floating)} to a grounded part. Floating adds {dof} degrees of freedom. "
        "If that is not meant, add a joint or ground a part."
    ]
