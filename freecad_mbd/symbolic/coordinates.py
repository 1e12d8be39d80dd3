"""Generalised coordinates along the spanning tree, and each body's pose in terms of them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..model import Screw
from ..model.joints import Joint
from ..model.motions import Motion, ball, slides_in_space
from ..spatial import Array
from .alignment import PreferredAxis, euler_angles, preferred_axes, starting_angle
from .directions import constrained_directions, free_directions, travel_per_radian
from .geometry_symbols import Axis, Pose, TranslationGroup, axes_of, is_perpendicular, nearest_axis
from .mechanism import Mechanism, NotPlanar, VirtualDisplacement
from .poisson_series import Series, monomial
from .spanning_tree import Branch, SpanningTree, acted_freedoms
from .symbol_table import COORDINATE, NEGLIGIBLE

OVERRIDING = 100.0  # the priority of the joint's own next axis, above all of the body's together
EULER = (("psi", "first"), ("theta", "second"), ("phi", "third"))


class TreeCoordinates:
    """Fills in the mechanism's coordinates and poses.

    Joints in `released` get coordinates along their constrained translations too.
    """

    def __init__(self, mechanism: Mechanism, tree: SpanningTree, released: Collection[str]) -> None:
        self.mechanism, self.tree, self.released = mechanism, tree, released
        self.table, self.geometry, self.model = mechanism.table, mechanism.geometry, mechanism.model
        self.freedoms: dict[tuple[str, str], str] = {}  # the coordinate of a joint's freedom
        self.releases: dict[tuple[str, int], str] = {}  # the coordinate along a joint's held direction
        self.pitches: dict[str, Series] = {}
        for branch in tree.branches:
            mechanism.poses[branch.far] = replace(self._cross(branch), body=branch.far)

    def _cross(self, branch: Branch) -> Pose:
        joint, pose = branch.joint, self.mechanism.poses[branch.near]
        if joint is None:
            pose.offset_to(np.zeros(3))
            pose = self._slide(branch, pose, slides_in_space(), self._anchor(branch))
            return self._ball(branch, pose, ball(tuple(self._anchor(branch))))
        slides = [motion for motion in joint.motions() if motion.kind == "slide"]
        turns = [motion for motion in joint.motions() if motion.kind != "slide"][:: branch.sign]
        if branch.sign > 0:
            pose = self._translate(
                branch, joint, pose, slides, joint.point if turns else self._anchor(branch)
            )
        for i, motion in enumerate(turns):
            if motion.kind == "ball":
                pose = self._ball(branch, pose, motion)
            else:
                following = [*turns[i + 1 :], *(slides if branch.sign < 0 and len(slides) == 1 else ())]
                pose = self._turn(branch, pose, motion, following, len(turns) == 1)
        if branch.sign < 0:
            pose = self._translate(
                branch, joint, replace(pose, body=branch.far), slides, self._anchor(branch)
            )
        if isinstance(joint, Screw):
            pitch = self.pitches[joint.name] = travel_per_radian(self.table, joint)
            travel = pitch * monomial(self.freedoms[joint.name, "turn"]) * branch.sign
            pose = pose.translated(
                self.geometry.axis(pose, joint.axis, joint.name), travel, self.table.value(travel)
            )
        return pose

    def _anchor(self, branch: Branch) -> Array:
        """The point of the child body to which its translation is measured."""
        body = self.model.body(branch.far)
        onward = [
            b.joint.point for b in self.tree.branches if b.joint and b.near == body.name and b.joint.dof
        ]
        others = [j.point for j in self.model.joints if body.name in j.bodies and j is not branch.joint]
        centre = [body.com] if body.mass else []
        own = [branch.joint.point] if branch.joint else []
        return np.array([*(onward if branch.joint else ()), *centre, *others, *own, body.com][0])

    def _coordinate(
        self, branch: Branch, letter: str, noun: str, unit: str, start: float, own: str = ""
    ) -> str:
        """Add a coordinate and return its key. `own` names the joint's freedom that it stands for, if any."""
        joint = branch.joint
        element = joint.name if joint else branch.far
        meaning = f"{noun} of '{element}'"
        if joint and own and abs(excess := start - joint.starts[own]) > NEGLIGIBLE:
            meaning += f": its position {'+' if excess > 0 else '-'} {abs(excess):.6g} {unit}"
        key = self.table.add_variable(COORDINATE, letter, element, meaning, unit, start)
        self.mechanism.coordinates.append(key)
        if own:
            self.freedoms[element, own] = key
        return key

    def _leave_out(self, branch: Branch, freedom: str, **motion: object) -> None:
        """Give no coordinate to a freedom that leaves the plane. Raises NotPlanar if it is needed."""
        joint = branch.joint
        if joint and (joint.dof == 1 or freedom in acted_freedoms(self.model, joint)):
            raise NotPlanar
        self.mechanism.out_of_plane.append(VirtualDisplacement(self.tree.subtree(branch), **motion))  # type: ignore[arg-type]

    def _translate(
        self,
        branch: Branch,
        joint: Joint,
        pose: Pose,
        slides: Sequence[Motion],
        target: ArrayLike,
    ) -> Pose:
        """A joint's own slides, and those that releasing it allows."""
        if slides and not isinstance(joint, Screw):
            pose = self._slide(branch, pose, slides, target)
        if joint.name in self.released:
            for i, (name, axis) in enumerate(constrained_directions(self.mechanism, joint, pose)):
                if not self.geometry.is_normal(axis.start):
                    letter = {"": "y", "b": "z"}.get(name, f"delta_{name}")
                    key = self.releases[joint.name, i] = self._coordinate(branch, letter, "release", "m", 0.0)
                    self.mechanism.releases.add(key)
                    pose = replace(pose.translated(axis, monomial(key) * branch.sign, 0.0), frame=pose.frame)
        return pose

    def _slide(self, branch: Branch, pose: Pose, slides: Sequence[Motion], target: ArrayLike) -> Pose:
        joint, geometry = branch.joint, self.geometry
        ways: list[tuple[str, str, Axis]]
        if joint and (len(slides) == 1 or acted_freedoms(self.model, joint) & {m.freedom for m in slides}):
            letters = [m.freedom if len(slides) > 1 else "x" for m in slides]
            axes = [geometry.axis(pose, motion.axes[0], joint.name) for motion in slides]
            ways = list(zip(letters, (m.freedom for m in slides), axes, strict=True))
        else:
            axes = free_directions(self.mechanism, joint, pose) if joint else axes_of(pose.frame)
            ways = [("xyz"[axis.number], "", axis) for axis in axes]
        # On a turning body or in a loop, a travel is best counted from the last pivot.
        from_pivot = pose.translation_group.start is not None and (
            joint is None
            or bool(self.tree.closing)
            or bool(pose.translation_group.origin)
            or pose.frame.depth > 0
        )
        for letter, own, axis in ways:
            if geometry.is_normal(axis.start):
                self._leave_out(branch, own, shift=axis.vector)
                continue
            if geometry.normal is not None and not is_perpendicular(axis.start, geometry.normal):
                raise NotPlanar
            start = joint.starts[own] if joint and own else 0.0
            if from_pivot and abs(start) < NEGLIGIBLE * self.table.size:
                start = branch.sign * float(pose.offset_to(target) @ axis.start)
            noun = "travel" if own == "slide" else f"position along {letter}"
            key = self._coordinate(branch, letter, noun, "m", start, own)
            pose = pose.translated(axis, monomial(key) * branch.sign, branch.sign * start)
        return pose

    def _pivot(self, branch: Branch, pose: Pose, point: Array) -> Pose:
        what = f"'{branch.joint.name if branch.joint else branch.far}'"
        return Pose(
            branch.far,
            TranslationGroup(self.geometry.point(pose, point, what), point),
            pose.frame,
            pose.heading,
        )

    def _preferred_axes(self, branch: Branch, point: Array) -> list[PreferredAxis]:
        return preferred_axes(self.model, branch.far, point, self.table.size, branch.joint)

    def _turn(
        self, branch: Branch, pose: Pose, motion: Motion, following: Sequence[Motion], is_alone: bool
    ) -> Pose:
        joint, geometry = branch.joint, self.geometry
        direction, point = np.array(motion.axes[0]), np.array(motion.point)
        axis = geometry.axis(pose, direction * branch.sign, joint.name if joint else branch.far)
        if geometry.normal is not None and not geometry.is_normal(direction):
            if not is_perpendicular(direction, geometry.normal):
                raise NotPlanar
            centre = geometry.point(pose, point, "a pivot")
            self._leave_out(branch, motion.freedom, spin=axis.vector, centre=centre)
            return pose
        if is_alone and geometry.normal is None:  # any point of the axis will do
            point = point + ((self._anchor(branch) - point) @ direction) * direction
        wanted = [PreferredAxis(np.array(later.axes[0]), OVERRIDING) for later in following]
        wanted += self._preferred_axes(branch, point)
        own = motion.freedom if joint and motion.freedom in joint.starts else ""
        start, heading = starting_angle(
            axis, joint.starts[own] if joint and own else 0.0, wanted, pose.heading
        )
        key = self._coordinate(branch, "phi" if own == "turn2" else "theta", "angle", "rad", start, own)
        frame = axis.frame.turned(axis.number, key, axis.sign, start)
        return replace(self._pivot(branch, pose, point), frame=frame, heading=heading)

    def _ball(self, branch: Branch, pose: Pose, motion: Motion) -> Pose:
        point, normal = np.array(motion.point), self.geometry.normal
        if normal is not None:
            pose = self._turn(branch, pose, motion._replace(axes=(tuple(normal),)), (), True)
            for axis in nearest_axis(pose.frame, normal).others:
                self._leave_out(branch, "", spin=axis.vector, centre=pose.origin)
            return pose
        frame, keys = pose.frame, []
        turns = euler_angles(frame, self._preferred_axes(branch, point), self.geometry.up)
        for (k, start), (letter, ordinal) in zip(turns, EULER, strict=True):
            keys.append(self._coordinate(branch, letter, f"{ordinal} angle, about {'xyz'[k]},", "rad", start))
            frame = frame.turned(k, keys[-1], 1, start)
        pole = "0 or 180" if turns[0][0] == turns[2][0] else "90"
        element = self.table.symbols[keys[0]].element
        self.mechanism.notes.append(f"The three angles of '{element}' fail where the second is {pole} deg.")
        return replace(self._pivot(branch, pose, point), frame=frame, heading=frame.start[:, turns[2][0]])
