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
from .connections import DOUBTFUL, LIKELY, PLAUSIBLE, RIGID, Connection
from .existing_joints import Design, ExistingJoint
from .fits import EXACT, Fit, fits_between, is_on_line, is_parallel, play_for, reach_of
from .part_names import is_named_frame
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
    grounds: list[PartSurfaces]  # those that are proposed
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
        self._linked = DisjointSet(parts)  # by anything that is already there, or proposed
        for pair in (*design.fixed, *(joint.parts for joint in design.joints)):
            self._linked.merge(*pair)
        self._assembled = {part: self._linked[part] for part in parts}
        self._doubtful: list[Connection] = []

    def run(self) -> Mechanism:
        groups = self._groups
        groups.settle()
        self._report(0.8)
        for bond in groups.bonds:
            self._linked.merge(*bond.parts)
        found = sorted(map(self._freed_if_motor, groups.connections()), key=_strength)
        chosen = self._without_repeats([c for c in found if not c.is_touch])
        for connection in chosen:
            self._linked.merge(*connection.parts)
        chosen += self._touches([c for c in found if c.is_touch], chosen)
        chosen += self._overlaps()
        self._report(0.95)
        chosen = with_slides(chosen, self._design.joints, groups.root)
        for connection in chosen:
            if connection.type == RIGID:
                groups.merge(connection)
        joints = self._without_repeats([c for c in chosen if c.type != RIGID and groups.is_open(c.parts)])
        doubtful = [replace(c, confidence=DOUBTFUL) for c in self._doubtful if groups.is_open(c.parts)]
        held = {*self._design.grounded, *self._design.held}
        loose = [
            part for part in self._design.parts if self._linked.subset_size(part) == 1 and part not in held
        ]
        return Mechanism(groups, joints, doubtful, self._grounds(joints), loose)

    def _freed_if_motor(self, connection: Connection) -> Connection:
        if connection.type != RIGID or not self._groups.is_motor_shaft(connection):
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
        hinges = [joint for joint in (*joints, *self._design.joints) if joint.type == "revolute"]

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
            if self._linked.connected(*pair) or any(part in self._design.held for part in pair):
                continue
            self._report(0.9)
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

    def _grounds(self, joints: list[Connection]) -> list[PartSurfaces]:
        """A part of each mechanism that has no ground: one that is named as a frame, else the largest."""
        chosen = self._design.chosen_ground
        held = {self._linked[part] for part in (*self._design.grounded, *self._design.held)}
        jointed = dict.fromkeys(self._linked[joint.parts[0]] for joint in (*joints, *self._design.joints))

        def rank(part: PartSurfaces) -> tuple[bool, bool, float, float]:
            group = self._groups.parts_with(part)
            mass = sum(piece.body.mass for piece in group)
            return part is chosen, is_named_frame(part.name), mass, part.body.mass

        grounds = [
            max((part for part in self._design.parts if self._linked[part] is root), key=rank)
            for root in jointed
            if root not in held
        ]
        is_missing = chosen is not None and chosen not in (*grounds, *self._design.grounded)
        return [chosen, *grounds] if chosen and is_missing else grounds


def _strength(connection: Connection) -> tuple[bool, float, float]:
    """Sorts the best evidence first."""
    return (
        connection.fit.kind == "holes",
        -max(connection.confidence, LIKELY),
        round(connection.fit.gap / EXACT),
    )
