"""Looser joint types that remove the redundant constraints and add no freedom.

A freedom added to a joint removes a redundant constraint if a self-stress would do work on it, and
lets the mechanism move in a new way if none would. So joints are loosened one by one, each time
keeping only the self-stresses that the new joint can still carry.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from ...engine.topology import Link, freedom_names
from ...model.joints import Joint
from ...model.parameters import GROUND
from ...spatial import Array, Vec
from ...spatial.vec3 import ZERO, across, cross, minus, norm, unit
from .mobility_entries import Change
from .motion_space import MotionSpace
from .self_stresses import Stresses, normalised

# Less work than this would leave the loosened mechanism all but shaky.
LEAST_WORK = 1e-4
CROWDED = 24  # self-stresses in one joint
Option = tuple[str | None, dict[str, Vec]]  # a type, or None for no joint, and its axes
Options = Callable[[Joint, Array], Iterator[Option]]
NEW_TWIST = 1e-6  # the least part of a unit twist that lies outside a joint's own
ROUND_OFF = 1e-12  # in a factor of the elimination


def find_remedy(space: MotionSpace, stresses: list[Stresses]) -> tuple[list[Change], int]:
    """The changes, if a recount bears them out, and the redundant constraints that remain."""
    model = space.model
    order = {joint.name: index for index, joint in enumerate(model.joints)}
    driven = {joint.name for joint in model.joints if joint.drive}
    changed: dict[str, Joint | None] = {}

    def preference(link: Link) -> tuple[bool, bool, int]:
        return link.name in driven, GROUND in (link.first, link.second), order[link.name]

    for own in stresses:
        changed |= _Relaxation(own, driven).run(preference)
    if changed:
        joints = [new for joint in model.joints if (new := changed.get(joint.name, joint))]
        recount = MotionSpace(model, joints, only_counts=True)
        if recount.dof == space.dof and recount.redundant < space.redundant:
            return [
                _change(name, changed[name]) for name in sorted(changed, key=order.__getitem__)
            ], recount.redundant
    return [], space.redundant


def _change(name: str, joint: Joint | None) -> Change:
    axis, axis2 = (getattr(joint, key, None) for key in ("axis", "axis2"))
    return Change(
        name, joint.type if joint else None, list(axis) if axis else None, list(axis2) if axis2 else None
    )


class _Relaxation:
    def __init__(self, stresses: Stresses, driven: set[str]) -> None:
        self._length, self._driven = stresses.length, driven
        self._stresses = dict(enumerate(stresses.items))
        self._loading: dict[Link, set[int]] = defaultdict(set)
        for number, stress in self._stresses.items():
            for link in stress:
                self._loading[link].add(number)
        self._changed: dict[str, Joint | None] = {}

    def run(self, preference: Callable[[Link], tuple[bool, bool, int]]) -> dict[str, Joint | None]:
        # Loosening a joint that many loops share would mix all their self-stresses.
        crowded = {link for link, numbers in self._loading.items() if len(numbers) > CROWDED}
        links = sorted(self._loading, key=preference)
        for chosen in ([link for link in links if link not in crowded], links):
            self._relax_all(chosen)
        return self._changed

    def _relax_all(self, links: list[Link]) -> None:
        moving = [link for link in links if link.freedoms]
        # Of two joints that repeat each other the later one goes, unless it is driven.
        self._sweep([link for link in reversed(links) if link.name not in self._driven], _removal)
        self._sweep(moving, _common_types)
        while self._sweep(moving, _all_types) or self._sweep(links, _all_types):
            pass

    def _sweep(self, links: list[Link], options: Options) -> bool:
        before = len(self._stresses)
        for link in links:
            joint = self._changed.get(link.name, link.element)
            numbers = sorted(self._loading[link])
            if numbers and isinstance(joint, Joint):
                self._relax(link, joint, numbers, options)
        return len(self._stresses) < before

    def _relax(self, link: Link, joint: Joint, numbers: list[int], options: Options) -> None:
        wrenches = np.array([self._stresses[number][link] for number in numbers])
        for kind, axes in options(joint, wrenches):
            new = (
                Joint.types[kind](joint.name, bodies=joint.bodies, point=joint.centre, **axes)
                if kind
                else None
            )
            count = (new.dof if new else 6) - joint.dof
            if not 0 < count <= len(numbers):
                continue
            old, twists = self._span(joint), self._span(new) if new else np.eye(6)
            directions, sizes, _ = np.linalg.svd(twists - old @ (old.T @ twists))
            if np.sum(sizes > NEW_TWIST) > count:  # it would take away a freedom that the joint has
                continue
            work = wrenches @ directions[:, :count]
            if np.linalg.svd(work, compute_uv=False)[-1] > LEAST_WORK:
                self._eliminate(numbers, work)
                self._changed[link.name] = new
                return

    def _span(self, joint: Joint) -> Array:
        """An orthonormal basis of the joint's twists about its centre."""
        twists: dict[str, Array] = defaultdict(lambda: np.zeros(6))
        for motion in joint.motions():
            for name, axis in zip(freedom_names(motion), motion.axes, strict=True):
                arm = minus(motion.point, joint.centre)
                twist = (*ZERO, *axis) if motion.kind == "slide" else (*axis, *cross(arm, axis))
                twists[name] += motion.ratio * np.array(twist)
        if len(twists) > joint.dof:  # the travel of a gearbox or a mimic is not free
            del twists["mesh"]
        if not twists:
            return np.zeros((6, 0))
        columns = np.array(list(twists.values())).T
        columns[3:] /= self._length
        return np.linalg.qr(columns)[0]

    def _eliminate(self, numbers: list[int], work: Array) -> None:
        """Keep the combinations of self-stresses that do none of this work: one fewer for each column."""
        mixed = set()
        for _ in range(work.shape[1]):
            row, column = np.unravel_index(np.abs(work).argmax(), work.shape)
            shares = work[:, column] / work[row, column]
            work = work - np.outer(shares, work[row])
            pivot = self._stresses.pop(numbers[row])
            for link in pivot:
                self._loading[link].discard(numbers[row])
            for number, share in zip(numbers, shares, strict=True):
                if number in self._stresses and abs(share) > ROUND_OFF:
                    stress = self._stresses[number] = dict(self._stresses[number])
                    for link, wrench in pivot.items():
                        stress[link] = stress.get(link, 0.0) - share * wrench
                        self._loading[link].add(number)
                    mixed.add(number)
        for number in mixed & self._stresses.keys():
            stress = self._stresses[number]
            self._stresses[number] = normalised(stress)
            for link in stress.keys() - self._stresses[number].keys():
                self._loading[link].discard(number)


def _removal(joint: Joint, wrenches: Array) -> Iterator[Option]:
    if len(wrenches) >= 6 - joint.dof:
        yield None, {}


def _common_types(joint: Joint, wrenches: Array) -> Iterator[Option]:
    if joint.type in ("revolute", "universal") and len(wrenches) >= 3 - joint.dof:
        yield "spherical", {}
    if joint.type in ("revolute", "prismatic") and (axis := getattr(joint, "axis", None)):
        yield "cylindrical", {"axis": axis}


def _all_types(joint: Joint, wrenches: Array) -> Iterator[Option]:
    """Those that might contain the joint, with their new freedoms along its largest self-stress."""
    force, moment = (_largest(vectors) for vectors in (wrenches[:, 3:], wrenches[:, :3]))
    axis = getattr(joint, "axis", None) if joint.type not in ("fixed", "spherical") else None
    yield "spherical", {}
    if axis is None:
        if moment:
            yield "revolute", {"axis": moment}
        if force:
            yield from ((kind, {"axis": force}) for kind in ("prismatic", "point_on_line"))
    else:
        yield "cylindrical", {"axis": axis}
        sideways, tilt = (_across(vector, axis) for vector in (force, moment))
        if sideways:
            yield "pin_slot", {"axis": sideways, "axis2": axis}
        if tilt:
            yield from (
                (kind, {"axis": axis, "axis2": tilt}) for kind in ("universal", "pin_slot", "line_on_plane")
            )
        yield "point_on_line", {"axis": axis}
        if axis2 := getattr(joint, "axis2", None):
            yield "planar", {"axis": axis2}
        if sideways:
            yield "line_on_plane", {"axis": cross(axis, sideways), "axis2": axis}
            yield "point_on_plane", {"axis": cross(axis, sideways)}
        yield from ((kind, {"axis": axis}) for kind in ("parallel", "point_on_plane"))
    yield None, {}


def _largest(vectors: Array) -> Vec | None:
    x, y, z = vectors[np.linalg.norm(vectors, axis=1).argmax()].tolist()
    return unit((x, y, z)) if norm((x, y, z)) > LEAST_WORK else None


def _across(direction: Vec | None, axis: Vec) -> Vec | None:
    return unit(across(direction, axis)) if direction and norm(across(direction, axis)) > 0.01 else None
