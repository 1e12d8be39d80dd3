"""Walks the tree from the ground, and gives each freedom a coordinate and each body its place."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..model import Screw
from ..model.joints import Joint
from ..model.motions import Motion, ball, slides_in_space
from .alignment import Wish, euler_angles, starting_angle, wishes
from .directions import held_directions, open_directions, travel_per_radian
from .geometry_symbols import Axis, Placement, Platform, axes_of, is_square, nearest_axis
from .mechanism import Displacement, Mechanism, NotPlanar
from .poisson_series import Series, of
from .spanning_tree import Branch, Tree, acted_freedoms
from .symbol_table import COORDINATE, NEGLIGIBLE

EULER = (("psi", "first"), ("theta", "second"), ("phi", "third"))


class Walk:
    """`released` names the joints whose held shifts get coordinates too."""

    def __init__(self, mechanism: Mechanism, tree: Tree, released: Collection[str]) -> None:
        self.mechanism, self.tree, self.released = mechanism, tree, released
        self.table, self.placer, self.model = mechanism.table, mechanism.placer, mechanism.model
        self.freedoms: dict[tuple[str, str], str] = {}  # the coordinate of a joint's freedom
        self.releases: dict[tuple[str, int], str] = {}  # the coordinate along a joint's held direction
        self.pitches: dict[str, Series] = {}
        for branch in tree.branches:
            mechanism.places[branch.far] = replace(self._cross(branch), body=branch.far)

    def _cross(self, branch: Branch) -> Placement:
        joint, place = branch.joint, self.mechanism.places[branch.near]
        if joint is None:
            place.offset_to(np.zeros(3))
            place = self._slide(branch, place, slides_in_space(), self._anchor(branch))
            return self._ball(branch, place, ball(tuple(self._anchor(branch))))
        slides = [motion for motion in joint.motions() if motion.kind == "slide"]
        turns = [motion for motion in joint.motions() if motion.kind != "slide"][:: branch.sign]
        if branch.sign > 0:
            place = self._shift(branch, joint, place, slides, joint.point if turns else self._anchor(branch))
        for i, motion in enumerate(turns):
            if motion.kind == "ball":
                place = self._ball(branch, place, motion)
            else:
                following = [*turns[i + 1 :], *(slides if branch.sign < 0 and len(slides) == 1 else ())]
                place = self._turn(branch, place, motion, following, len(turns) == 1)
        if branch.sign < 0:
            place = self._shift(branch, joint, replace(place, body=branch.far), slides, self._anchor(branch))
        if isinstance(joint, Screw):
            pitch = self.pitches[joint.name] = travel_per_radian(self.table, joint)
            travel = pitch * of(self.freedoms[joint.name, "turn"]) * branch.sign
            place = place.slid(
                self.placer.axis(place, joint.axis, joint.name), travel, self.table.value(travel)
            )
        return place

    def _anchor(self, branch: Branch) -> np.ndarray:
        """The point of the far body that matters most."""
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
        """`own` is the joint's freedom that it stands for."""
        joint = branch.joint
        element = joint.name if joint else branch.far
        meaning = f"{noun} of '{element}'"
        if joint and own and abs(excess := start - joint.starts[own]) > NEGLIGIBLE:
            meaning += f": its position {'+' if excess > 0 else '-'} {abs(excess):.6g} {unit}"
        key = self.table.varying(COORDINATE, letter, element, meaning, unit, start)
        self.mechanism.coordinates.append(key)
        if own:
            self.freedoms[element, own] = key
        return key

    def _freeze(self, branch: Branch, freedom: str, **motion: object) -> None:
        joint = branch.joint
        if joint and (joint.dof == 1 or freedom in acted_freedoms(self.model, joint)):
            raise NotPlanar
        self.mechanism.frozen.append(Displacement(self.tree.beyond(branch), **motion))  # type: ignore[arg-type]

    def _shift(
        self,
        branch: Branch,
        joint: Joint,
        place: Placement,
        slides: Sequence[Motion],
        target: ArrayLike,
    ) -> Placement:
        """A joint's own slides, and those that releasing it allows."""
        if slides and not isinstance(joint, Screw):
            place = self._slide(branch, place, slides, target)
        if joint.name in self.released:
            for i, (name, axis) in enumerate(held_directions(self.mechanism, joint, place)):
                if not self.placer.is_normal(axis.start):
                    letter = {"": "y", "b": "z"}.get(name, f"delta_{name}")
                    key = self.releases[joint.name, i] = self._coordinate(branch, letter, "release", "m", 0.0)
                    self.mechanism.releases.add(key)
                    place = replace(place.slid(axis, of(key) * branch.sign, 0.0), frame=place.frame)
        return place

    def _slide(
        self, branch: Branch, place: Placement, slides: Sequence[Motion], target: ArrayLike
    ) -> Placement:
        joint, placer = branch.joint, self.placer
        ways: list[tuple[str, str, Axis]]
        if joint and (len(slides) == 1 or acted_freedoms(self.model, joint) & {m.freedom for m in slides}):
            letters = [m.freedom if len(slides) > 1 else "x" for m in slides]
            axes = [placer.axis(place, motion.axes[0], joint.name) for motion in slides]
            ways = list(zip(letters, (m.freedom for m in slides), axes, strict=True))
        else:
            axes = open_directions(self.mechanism, joint, place) if joint else axes_of(place.frame)
            ways = [("xyz"[axis.place], "", axis) for axis in axes]
        # On a turning body or in a loop, a travel is best counted from the last pivot.
        from_pivot = place.platform.start is not None and (
            joint is None or bool(self.tree.closing) or bool(place.platform.origin) or place.frame.depth > 0
        )
        for letter, own, axis in ways:
            if placer.is_normal(axis.start):
                self._freeze(branch, own, shift=axis.vector)
                continue
            if placer.normal is not None and not is_square(axis.start, placer.normal):
                raise NotPlanar
            start = joint.starts[own] if joint and own else 0.0
            if from_pivot and abs(start) < NEGLIGIBLE * self.table.size:
                start = branch.sign * float(place.offset_to(target) @ axis.start)
            noun = "travel" if own == "slide" else f"position along {letter}"
            key = self._coordinate(branch, letter, noun, "m", start, own)
            place = place.slid(axis, of(key) * branch.sign, branch.sign * start)
        return place

    def _pivot(self, branch: Branch, place: Placement, point: np.ndarray) -> Placement:
        what = f"'{branch.joint.name if branch.joint else branch.far}'"
        return Placement(
            branch.far, Platform(self.placer.point(place, point, what), point), place.frame, place.heading
        )

    def _wishes(self, branch: Branch, point: np.ndarray) -> list[Wish]:
        return wishes(self.model, branch.far, point, self.table.size, branch.joint)

    def _turn(
        self, branch: Branch, place: Placement, motion: Motion, following: Sequence[Motion], is_alone: bool
    ) -> Placement:
        joint, placer = branch.joint, self.placer
        direction, point = np.array(motion.axes[0]), np.array(motion.point)
        axis = placer.axis(place, direction * branch.sign, joint.name if joint else branch.far)
        if placer.normal is not None and not placer.is_normal(direction):
            if not is_square(direction, placer.normal):
                raise NotPlanar
            centre = placer.point(place, point, "a pivot")
            self._freeze(branch, motion.freedom, spin=axis.vector, centre=centre)
            return place
        if is_alone and placer.normal is None:  # any point of the axis will do
            point = point + ((self._anchor(branch) - point) @ direction) * direction
        wanted = [Wish(np.array(later.axes[0]), 100.0) for later in following] + self._wishes(branch, point)
        own = motion.freedom if joint and motion.freedom in joint.starts else ""
        start, heading = starting_angle(
            axis, joint.starts[own] if joint and own else 0.0, wanted, place.heading
        )
        key = self._coordinate(branch, "phi" if own == "turn2" else "theta", "angle", "rad", start, own)
        frame = axis.frame.turned(axis.place, key, axis.sign, start)
        return replace(self._pivot(branch, place, point), frame=frame, heading=heading)

    def _ball(self, branch: Branch, place: Placement, motion: Motion) -> Placement:
        point, normal = np.array(motion.point), self.placer.normal
        if normal is not None:
            place = self._turn(branch, place, motion._replace(axes=(tuple(normal),)), (), True)
            for axis in nearest_axis(place.frame, normal).others:
                self._freeze(branch, "", spin=axis.vector, centre=place.origin)
            return place
        frame, keys = place.frame, []
        turns = euler_angles(frame, self._wishes(branch, point), self.placer.up)
        for (k, start), (letter, ordinal) in zip(turns, EULER, strict=True):
            keys.append(self._coordinate(branch, letter, f"{ordinal} angle, about {'xyz'[k]},", "rad", start))
            frame = frame.turned(k, keys[-1], 1, start)
        pole = "0 or 180" if turns[0][0] == turns[2][0] else "90"
        element = self.table.symbols[keys[0]].element
        self.mechanism.notes.append(f"The three angles of '{element}' fail where the second is {pole} deg.")
        return replace(self._pivot(branch, place, point), frame=frame, heading=frame.start[:, turns[2][0]])
