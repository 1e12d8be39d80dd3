"""From the parts of a design to the connections that make a mechanism of them, and its ground."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from ..geometry.brep import shape_errors
from ..internal_units import metres, point_of
from ..mass_properties.part_solids import solids_of
from ..measuring.bearings import PLAY, boxes_near
from ..session import Part
from .connection import DOUBTFUL, LIKELY, PLAUSIBLE, RIGID, Connection
from .existing_joints import Design, ExistingJoint
from .fastening import fasten, is_motor_shaft
from .fits import EXACT, Fit, fits_between, is_on_line, is_parallel, play_for, reach_of
from .grounding import Ground, likeliest_ground
from .part_surfaces import PartSurfaces, Surface
from .proposals import Report
from .rigid_groups import RigidGroups
from .sliding import with_slides

_MOST_FACES = 200  # of two parts whose solids are tested for touching, which is slow


@dataclass
class Mechanism:
    groups: RigidGroups
    joints: list[Connection]
    doubtful: list[Connection]
    grounds: list[Ground]  # those that are proposed
    loose: list[PartSurfaces]


def search(design: Design, report: Report) -> Mechanism:
    return _Search(design, report).run()


class _Search:
    def __init__(self, design: Design, report: Report) -> None:
        self._design, self._report, parts = design, report, design.parts
        reaches = np.array([reach_of(part) for part in parts])
        boxes = np.reshape([part.box for part in parts], (-1, 2, 3))
        grown = boxes + reaches[:, None, None] * np.array([-0.5, 0.5])[:, None]
        self._near = [
            (parts[i], parts[j]) for i, j in np.argwhere(np.triu(boxes_near(grown, grown, EXACT), 1))
        ]
        fits: list[Fit] = []
        for number, pair in enumerate(self._near):
            report(0.7 * number / len(self._near))
            fits += fits_between(*pair)
        self._groups = RigidGroups(parts, fits, design.fixed, [joint.parts for joint in design.joints])
        self._linked = self._design_links()  # by anything that is already there, or proposed
        self._assembled = {part: self._linked[part] for part in parts}
        self._doubtful: list[Connection] = []
        self._tested: set[tuple[PartSurfaces, PartSurfaces]] = set()  # for whether their solids touch

    def run(self) -> Mechanism:
        design, groups = self._design, self._groups
        # Parts that only touch are merged last. Two blocks on one plate may then be one guide, so look again.
        while True:
            fasten(groups, [*design.grounded, *filter(None, [design.chosen_ground])])
            self._report(0.8)
            joints = with_slides(self._chosen(), design.joints, groups.root)
            if not sum(groups.merge(connection) for connection in joints if connection.type == RIGID):
                break
        joints = [connection for connection in joints if connection.type != RIGID]
        doubtful = [replace(connection, confidence=DOUBTFUL) for connection in self._doubtful]
        held = {*design.grounded, *design.held}
        loose = [part for part in design.parts if self._linked.subset_size(part) == 1 and part not in held]
        return Mechanism(groups, joints, doubtful, self._grounds(joints), loose)

    def _design_links(self) -> DisjointSet:
        linked = DisjointSet(self._design.parts)
        for pair in (*self._design.fixed, *self._groups.jointed):
            linked.merge(*pair)
        return linked

    def _chosen(self) -> list[Connection]:
        """The connections that hold the present groups together."""
        self._linked, self._doubtful = self._design_links(), []
        found = sorted(map(self._freed_if_motor, self._groups.connections()), key=_strength)
        chosen = self._without_repeats([c for c in found if not c.is_touch])
        for connection in (*self._groups.bonds, *chosen):
            self._linked.merge(*connection.parts)
        chosen += self._touches([c for c in found if c.is_touch], chosen)
        return chosen + self._overlaps()

    def _freed_if_motor(self, connection: Connection) -> Connection:
        if connection.type != RIGID or not is_motor_shaft(connection, self._groups):
            return connection
        reason = f"{connection.reason} It is taken for the shaft of a motor that is drawn as one solid."
        return replace(connection, type="revolute", reason=reason, slide=None, travel=0.0)

    def _without_repeats(self, connections: list[Connection]) -> list[Connection]:
        """Three parts on one axis need two hinges, however many of their holes are in line."""
        kept: list[Connection] = []
        hinges: list[Connection | ExistingJoint] = [
            joint for joint in self._design.joints if joint.type in ("revolute", "cylindrical")
        ]
        for connection in connections:
            if connection.type == "revolute":
                on_axis, reach = (
                    DisjointSet(self._groups.pair_of(connection.parts)),
                    play_for(connection.fit.radius),
                )
                for hinge in hinges:
                    if is_on_line(hinge.point, hinge.axis, connection.point, connection.axis, float(reach)):
                        ends = [self._groups.root(part) for part in hinge.parts]
                        for end in ends:
                            on_axis.add(end)
                        on_axis.merge(*ends)
                if on_axis.connected(*self._groups.pair_of(connection.parts)):
                    continue
                hinges.append(connection)
            kept.append(connection)
        return kept

    def _touches(self, touches: list[Connection], joints: list[Connection]) -> list[Connection]:
        """Those that hold a part which nothing else holds, and those that close a loop and do not rub."""
        known: list[Connection | ExistingJoint] = [*joints, *self._design.joints]
        hinges = [joint for joint in known if joint.type == "revolute"]

        def rubs(touch: Connection) -> bool:
            ends = self._groups.pair_of(touch.parts)
            own = [hinge for hinge in hinges if ends & self._groups.pair_of(hinge.parts)]
            return any(is_parallel(hinge.axis, touch.axis) for hinge in own)

        kept = []
        for touch in sorted(touches, key=lambda touch: (touch.slide is None, rubs(touch))):
            first, second = touch.parts
            is_assembled = self._assembled[first] is self._assembled[second]
            if self._linked.merge(first, second) or (
                not is_assembled and touch.fit.kind == "flat" and (touch.slide is not None or not rubs(touch))
            ):
                kept.append(touch)
            elif not is_assembled and not rubs(touch):
                self._doubtful.append(touch)
        return kept

    def _overlaps(self) -> list[Connection]:
        """Bonds for parts that nothing else holds, and that touch another or are drawn into it."""

        def shared(pair: tuple[PartSurfaces, PartSurfaces]) -> float:
            a, b = (part.box for part in pair)
            common = np.minimum(a[1], b[1]) - np.maximum(a[0], b[0]) + PLAY
            return math.prod(common.clip(0)) / min(math.prod(box[1] - box[0] + PLAY) for box in (a, b))

        found = []
        for pair in sorted(filter(shared, self._near), key=shared, reverse=True):
            is_held = any(part in self._design.held for part in pair)
            if is_held or pair in self._tested or self._linked.connected(*pair):
                continue
            self._tested.add(pair)
            self._report(0.8)
            shapes = [Part.makeCompound(solids_of(part.member.obj, part.member.frame)) for part in pair]
            if sum(shape.countElement("Face") for shape in shapes) > _MOST_FACES:
                continue
            with suppress(*shape_errors()):
                distance, points, _ = shapes[0].distToShape(shapes[1])
                if metres(distance) < EXACT:
                    self._linked.merge(*pair)
                    point, axis = np.array(point_of(points[0][0])), np.array([0.0, 0.0, 1.0])
                    whole = Surface(
                        "solid", point, axis, 0.0, 0.0, False, pair[0].box, "", lambda: np.empty(0)
                    )
                    reason = "They touch or overlap, and nothing else joins them."
                    fit = Fit("solid", pair, (whole, whole), 0.0)
                    found.append(Connection(RIGID, fit, point, axis, reason, PLAUSIBLE))
        return found

    def _grounds(self, joints: list[Connection]) -> list[Ground]:
        """The chosen part, and a part of each other mechanism that has no ground."""
        design, linked = self._design, self._linked
        chosen = [part for part in (design.chosen_ground,) if part and part not in design.grounded]
        held = {linked[part] for part in (*chosen, *design.grounded, *design.held)}
        roots = dict.fromkeys(linked[part] for part, _ in (*(j.parts for j in joints), *self._groups.jointed))
        mechanisms = [[p for p in design.parts if linked[p] is root] for root in roots if root not in held]
        return [*map(Ground.chosen, chosen), *(likeliest_ground(m, self._groups, joints) for m in mechanisms)]


def _strength(connection: Connection) -> tuple[bool, float, float]:
    """Sorts the best evidence first."""
    return (
        connection.fit.kind == "holes",
        -max(connection.confidence, LIKELY),
        round(connection.fit.gap / EXACT),
    )
