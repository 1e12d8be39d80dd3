"""A Topology as the flat arrays of the Workspace's Structure."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from itertools import pairwise
from typing import Any

from ...kernels import codes
from ...kernels.workspace import array_shapes as shapes
from ...model import Body, Cable, Model
from ...model.higher_pairs import HigherPair
from ...model.joints import Joint
from ...model.motions import Motion
from ...model.parameters import GROUND
from ...model.payloads import laden
from ...spatial import Vec
from ...spatial.vec3 import ZERO, minus
from ..topology import Cluster, Link, Loop, Topology, freedom_names
from .allocation import Fields, allocate, starts_of
from .follower_arrays import add_followers
from .span_arrays import no_spans

# A loop whose joints all but coincide takes this fraction of the mechanism's size as its own.
SMALLEST_LOOP = 1e-2
# By a motion's kind and the number of curves that it follows.
# A hub lies in at least so many loops, and its cluster has at least so many for each hub.
HUB_LOOPS, LOOPS_A_HUB = 6, 3
MOTION_KINDS = {
    ("slide", 0): codes.SLIDE,
    ("turn", 0): codes.TURN,
    ("slide", 1): codes.ALONG_CURVE,
    ("slide", 2): codes.SLIP,
    ("turn", 2): codes.ROLL,
}
# As fractions of the distance from the origin and of the mechanism's size: points this near coincide.
COORDINATE_ROUND_OFF, COINCIDENT = 1e-12, 1e-6


def _middle_and_span(points: list[Vec]) -> tuple[Vec, float]:
    """The mean of some points, and the diameter of the ball round it that holds them."""
    if not points:
        return ZERO, 0.0
    x, y, z = (math.fsum(values) / len(points) for values in zip(*points, strict=True))
    return (x, y, z), 2 * max(math.dist(point, (x, y, z)) for point in points)


def _measure(model: Model) -> tuple[Vec, float, float]:
    """The mechanism's middle, its size, and the arm that makes moments comparable with forces."""
    centres = [joint.centre for joint in model.joints]
    massive = [body for body in laden(model.bodies, model.forces) if body.mass > 0]
    curves = [joint.curve for joint in model.joints if isinstance(joint, HigherPair)]
    on_curves = [(x, y, z) for curve in curves for x, y, z in curve.points(1).tolist()]
    on_curves += [w.point for load in model.forces if isinstance(load, Cable) for w in load.route]
    middle, span = _middle_and_span(centres + on_curves + [body.com for body in massive])
    gyration = max((math.sqrt(sum(b.inertia[i][i] for i in range(3)) / b.mass) for b in massive), default=0.0)
    length = max(span, gyration)
    if length <= COORDINATE_ROUND_OFF * math.hypot(*middle):
        length = 1.0
    joint_span = _middle_and_span(centres)[1]
    return middle, length, joint_span if joint_span > COINCIDENT * length else length


def _loop_length(loop: Loop, length: float) -> float:
    points = [m.point for link, _ in loop.members for m in link.motions if m.kind != "slide"]
    span = max((math.dist(point, loop.closing.point) for point in points), default=0.0)
    return max(span, SMALLEST_LOOP * length) if span > COINCIDENT * length else length


def inertia_fields(bodies: list[Body], middle: Vec) -> Fields:
    """For the bodies in the order of the topology."""
    return {
        "mass": [0.0, *(body.mass for body in bodies)],
        "p_BBcm": [*ZERO, *(x for body in bodies for x in minus(body.com, middle))],
        "I_BBcm_B": [0.0] * 9 + [entry for body in bodies for row in body.inertia for entry in row],
    }


def structure_fields(model: Model, topology: Topology) -> Fields:
    middle, length, moment_arm = _measure(model)
    links, clusters, bodies = topology.links, topology.clusters, topology.bodies
    f = defaultdict[str, Any](list, no_spans())
    f |= {"length": length, "moment_arm": moment_arm, "middle": middle, "gravity": model.gravity}
    f |= {"body_count": len(bodies), "link_count": len(links), "cluster_count": len(clusters)}
    f["freedom_count"] = len(topology.freedom_links)
    own = [model.body(name) for name in bodies if name != GROUND]
    f |= inertia_fields(laden(own, model.forces), middle)
    f["p_BBo"] = [*ZERO, *(x for body in own for x in minus(body.com, middle))]
    f["body_cluster"] = [len(clusters)]
    f["probe_count"] = len(model.probes)
    f["probe_body"] = [bodies[probe.body] for probe in model.probes]
    f["probe_point"] = [x for probe in model.probes for x in minus(probe.point, middle)]

    f["cluster_root"] = [bodies[cluster.root] for cluster in clusters]
    f["cluster_links"] = starts_of(len(cluster.links) for cluster in clusters)
    f["cluster_tree_end"] = [cluster.tree[-1].index + 1 for cluster in clusters]
    f["cluster_loops"] = starts_of(len(cluster.loops) for cluster in clusters)
    f["link_freedoms"] = starts_of(len(link.freedoms) for link in links)
    f["cluster_freedoms"] = [f["link_freedoms"][link] for link in f["cluster_links"]]
    f |= {"link_motions": [0], "cluster_balls": [0], "freedom_start": [0.0] * f["freedom_count"]}
    for index, cluster in enumerate(clusters):
        f["body_cluster"] += [index] * len(cluster.tree)
        for link in cluster.links:
            f["link_cluster"].append(index)
            _add_link(f, link, bodies, middle)
        f["cluster_balls"].append(len(f["ball_motions"]) // 2)
    f["freedom_borrower"] = [-1] * f["freedom_count"]
    for link in links:
        if link.lender:
            f["freedom_borrower"][link.freedom("mesh")] = link.index
    f["ball_count"] = f["cluster_balls"][-1]
    f["position_count"] = f["freedom_count"] + 4 * f["ball_count"]
    _add_loops(f, topology, length)
    add_followers(f, topology)
    return dict(f)


def _in_order(link: Link) -> list[Motion]:
    """From its near end to its far one. A cam's slip and roll act as one, and keep their order."""
    if not link.is_reversed:
        return list(link.motions)
    motions = list(reversed(link.motions))
    cam = [place for place, motion in enumerate(motions) if len(motion.track_positions) == 2]
    if cam:
        motions[cam[0]], motions[cam[1]] = motions[cam[1]], motions[cam[0]]
    return motions


def _add_link(f: Fields, link: Link, bodies: dict[str, int], middle: Vec) -> None:
    sign = -1.0 if link.is_reversed else 1.0
    f["link_from"].append(bodies[link.near])
    f["link_to"].append(bodies[link.far])
    f["link_pose"].append(bodies[link.far])
    f["link_sign"].append(sign)
    f["link_borrows"].append(int(link.lender is not None))
    f["p_BJ"] += minus(link.point, middle)
    f["link_axis"] += link.axis
    f["link_axis_body"].append(bodies[link.axis_body])
    for motion in _in_order(link):
        kinds = [MOTION_KINDS.get((motion.kind, len(motion.track_positions)))]
        quaternion = f["freedom_count"] + 2 * len(f["ball_motions"])
        if motion.kind == "ball":
            kinds = [
                codes.BALL_REVERSED if link.is_reversed else codes.BALL,
                codes.BALL_AXIS,
                codes.BALL_AXIS,
            ]
            f["ball_motions"] += [len(f["motion_kind"]), len(f["motion_kind"]) + len(motion.axes)]
        for kind, axis, name in zip(kinds, motion.axes, freedom_names(motion), strict=False):
            f["motion_kind"].append(kind)
            f["motion_freedom"].append(link.freedom(name))
            f["motion_is_borrowed"].append(int(name not in link.freedoms))
            f["motion_ratio"].append(sign * motion.ratio)
            f["motion_axis"] += axis
            f["motion_point"] += minus(motion.point, middle)
            f["motion_quaternion"].append(quaternion)
    f["link_motions"].append(len(f["motion_kind"]))
    if isinstance(link.element, Joint) and not link.lender:
        for name, start in link.element.starts.items():
            if name in link.freedoms:
                f["freedom_start"][link.freedoms[name]] = start


def _hubs(cluster: Cluster) -> list[int]:
    """The links that lie in many loops, if they are few beside the loops."""
    if len(cluster.loops) < HUB_LOOPS:
        return []
    counts = Counter(link.index for loop in cluster.loops for link, _ in loop.members)
    hubs = [link for link, count in counts.items() if count >= HUB_LOOPS]
    return hubs if LOOPS_A_HUB * len(hubs) <= len(cluster.loops) else []


def _add_loops(f: Fields, topology: Topology, length: float) -> None:
    band: dict[int, int] = {}
    hubs = [_hubs(cluster) for cluster in topology.clusters]
    hub_band = {link: -1 - index for own in hubs for index, link in enumerate(own)}
    f["cluster_hubs"], f["hub_link"] = starts_of(map(len, hubs)), list(hub_band)
    link_length = [length] * f["link_count"]
    for index, loop in enumerate(topology.loops):
        f["link_pose"][loop.closing.index] = f["body_count"] + index
        f["loop_link"].append(loop.closing.index)
        f["loop_length"].append(_loop_length(loop, length))
        for link, sign in loop.members:
            f["member_link"].append(link.index)
            f["member_sign"].append(sign)
            link_length[link.index] = f["loop_length"][-1]
        banded = (link.index for link, _ in loop.members if link.index not in hub_band)
        f["loop_band"] += [min(band.setdefault(link, len(band)) for link in banded), len(band)]
    f["loop_members"] = starts_of(len(loop.members) for loop in topology.loops)
    f["band_link"] = list(band)
    band |= hub_band
    f["link_band"] = [band.get(link.index, -1) for link in topology.links]
    f["freedom_scale"] = [link_length[link.index] for link in topology.freedom_links]
    for link in topology.links:
        for motion in link.motions:
            for name in () if motion.kind == "slide" or motion.is_coupled else freedom_names(motion):
                f["freedom_scale"][link.freedom(name)] = 1.0


def capacity_fields(topology: Topology, cluster_freedoms: list[int], capacity: int) -> Fields:
    """The arrays whose need depends on the pivots, for up to `capacity` independent freedoms a cluster."""
    counts = [end - first for first, end in pairwise(cluster_freedoms)]
    independent = [min(count, capacity) for count in counts]
    columns = starts_of(
        min(count, capacity + sum(len(link.freedoms) for link, _ in loop.members))
        for cluster, count in zip(topology.clusters, counts, strict=True)
        for loop in cluster.loops
    )
    basis = starts_of(n * count for n, count in zip(independent, counts, strict=True))
    matrix = starts_of(n * n for n in independent)
    stresses = sum(6 * (capacity + len(loop.members)) for loop in topology.loops)
    sizes = {
        shapes.BASIS_ENTRIES: basis[-1],
        shapes.MASS_ENTRIES: matrix[-1],
        shapes.JACOBIAN_COLUMNS: columns[-1],
        shapes.STRESS_WRENCHES: stresses,
    }
    return allocate(sizes) | {
        "cluster_capacity": independent,
        "cluster_basis": basis,
        "cluster_matrix": matrix,
        "loop_columns": columns,
        "stress_capacity": stresses,
    }
