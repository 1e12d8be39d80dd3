"""A coupling as a linear relation between the coordinates of the joints that carry its wheels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ...model import Mimic, Model, ScrewCoupling
from ...model.carriers import Carriers
from ...model.couplings import RadiusPair, Transmission
from ...model.joints import ANGLE_TOLERANCE, Joint
from ...model.motions import Motion, turn
from ...spatial import Array
from ...spatial.vec3 import ZERO, across, cross, minus, norm

Coupling = Transmission | ScrewCoupling | Mimic
Freedom = tuple[str, str]  # the names of a joint and of one of its coordinates
Relation = dict[Freedom, float]  # the factors of travels that add up to zero
_Path = list[tuple[Joint, float]]  # with -1 where it runs from a joint's second body to its first
_OFF_AXIS = 1e-6  # m
_NO_SHARE = 1e-9  # of a relation's largest factor


def twist_of(motion: Motion, axis: int = 0) -> Array:
    """For a unit turn or slide, about the origin and angular part first."""
    way = motion.axes[axis]
    return np.array([0, 0, 0, *way] if motion.kind == "slide" else [*way, *cross(motion.point, way)], float)


class Gearing:
    def __init__(self, model: Model, joints: Iterable[Joint]) -> None:
        """`joints` are those that may carry wheels."""
        self._carriers = Carriers(model)
        self._neighbours: dict[str, list[tuple[Joint, float, str]]] = defaultdict(list)
        for joint in joints:
            if not isinstance(joint, Coupling):
                self._neighbours[joint.bodies[0]].append((joint, 1.0, joint.bodies[1]))
                self._neighbours[joint.bodies[1]].append((joint, -1.0, joint.bodies[0]))

    def relation(self, coupling: Coupling) -> Relation | None:
        """None unless its bearings hold both wheels in place. The sum is the second wheel's spare travel."""
        if isinstance(coupling, Mimic):
            sides = self._housed(coupling, (coupling.housing, coupling.housing2))
        elif isinstance(coupling, RadiusPair) and coupling.is_gearbox:
            sides = self._housed(coupling, (self._carriers.housing_of(coupling),) * 2)
        else:
            sides = self._meshed(coupling)
        if not sides:
            return None
        factors: Relation = defaultdict(float)
        for path, wrench in sides:
            for joint, sense in path:
                for motion in joint.motions():
                    factors[joint.name, motion.freedom] += (
                        sense * motion.ratio * float(wrench @ twist_of(motion))
                    )
        largest = max(map(abs, factors.values()), default=0.0)
        return {freedom: factor for freedom, factor in factors.items() if abs(factor) > _NO_SHARE * largest}

    def _housed(self, coupling: RadiusPair | Mimic, housings: tuple[str, str]) -> list[tuple[_Path, Array]]:
        """For each shaft: the joints to its housing, and the wrench that measures its travel."""
        sides, wheels = [], (coupling.input_motions()[-1], coupling.motions()[-1])
        for body, housing, wheel, share in zip(
            coupling.bodies, housings, wheels, (coupling.ratio, -1), strict=True
        ):
            if (path := self._paths(body, wheel, True).get(housing)) is None:
                return []
            along = [*ZERO, *wheel.axes[0]] if wheel.kind == "slide" else [*wheel.axes[0], *ZERO]
            sides.append((path, share * np.array(along)))
        return sides

    def _meshed(self, coupling: Transmission | ScrewCoupling) -> list[tuple[_Path, Array]]:
        """For each wheel: the joints to the body that carries both, and the wrench of the teeth."""
        if isinstance(coupling, ScrewCoupling):
            first = second = turn("", coupling.axis, coupling.point)
        else:
            first, second = coupling.mesh.first, coupling.mesh.second
        # Helical teeth and threads make a turn of a slide along parallel shafts, at a constant rate.
        are_parallel = first.kind == "turn" and _are_parallel(first, second)
        ones = self._paths(coupling.bodies[0], first, are_parallel or first.kind == "slide")
        others = self._paths(coupling.bodies[1], second, are_parallel)
        if not (carriers := [body for body in ones if body in others]):
            return []
        carrier, wrench = min(carriers, key=lambda body: len(ones[body] + others[body])), _wrench_of(coupling)
        wrench /= wrench @ twist_of(second)
        return [(ones[carrier], wrench), (others[carrier], -wrench)]

    def _paths(self, start: str, wheel: Motion, may_slide: bool) -> dict[str, _Path]:
        """The shortest from a wheel to each body on which it stays in place."""
        paths: dict[str, _Path] = {start: []}
        waiting = [start]
        for body in waiting:
            for joint, sense, other in self._neighbours[body]:
                if other not in paths and all(_keeps(m, wheel, may_slide) for m in joint.motions()):
                    paths[other] = [*paths[body], (joint, sense)]
                    waiting.append(other)
        return paths


def _are_parallel(one: Motion, other: Motion) -> bool:
    return norm(cross(one.axes[0], other.axes[0])) < ANGLE_TOLERANCE


def _keeps(motion: Motion, wheel: Motion, may_slide: bool) -> bool:
    """Whether a motion leaves a wheel's axis, or a rack's line, where it is."""
    if motion.kind == "ball" or motion.track_positions or not _are_parallel(motion, wheel):
        return False
    if motion.kind == "slide":
        return may_slide
    return wheel.kind == "turn" and norm(across(minus(motion.point, wheel.point), wheel.axes[0])) < _OFF_AXIS


def _wrench_of(coupling: Joint) -> Array:
    """The one that does no work in any of its five freedoms."""
    twists: dict[str, Array] = defaultdict(lambda: np.zeros(6))
    for motion in coupling.motions():
        twists[motion.freedom] += motion.ratio * twist_of(motion)
    return np.linalg.svd(np.array(list(twists.values())))[2][-1]
