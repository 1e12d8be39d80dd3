"""The bodies that carry a transmission's shafts: a gearbox's housing, and what keeps two wheels in mesh."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import zip_longest

from ..errors import quoted
from ..spatial import Vec
from ..spatial.vec3 import cross, dot, minus, norm
from .couplings import RadiusPair, Transmission
from .divided_bodies import ElasticJoint
from .joints import Joint
from .mimics import Mimic
from .model import Model
from .motions import Motion

ALIGNED = 1e-9  # in rad and m: less misalignment lets no force do work that shows in a run
ON_AXIS = 1e-4  # m: a joint this near to a shaft's axis may be its bearing


def _are_parallel(a: Vec, b: Vec) -> bool:
    return norm(cross(a, b)) < ALIGNED


class Carriers:
    def __init__(self, model: Model) -> None:
        self._neighbours: dict[str, list[tuple[Joint, str]]] = defaultdict(list)
        for joint in model.joints:
            if not isinstance(joint, Transmission | Mimic):
                for body, other in (joint.bodies, joint.bodies[::-1]):
                    self._neighbours[body].append((joint, other))

    def _reach(self, start: str, passes: Callable[[Joint], bool]) -> Iterator[str]:
        """The bodies that such joints lead to, the nearest first."""
        found = [start]
        for body in found:
            yield body
            found += dict.fromkeys(
                b for joint, b in self._neighbours[body] if b not in found and passes(joint)
            )

    def keeps_centres(self, joint: Transmission) -> bool:
        """Whether one body plainly holds both wheels at their distance. If not, other joints still may."""
        mesh = joint.mesh

        def reach(body: str, own: Motion) -> Iterator[str]:
            def is_idle(motion: Motion) -> bool:
                axis = motion.axes[0]
                if motion.track_positions or motion.kind == "ball":
                    return False
                if motion.kind == "slide":
                    is_along = own.kind == "slide" or _are_parallel(axis, own.axes[0])
                    return is_along and abs(dot(axis, mesh.apart)) < ALIGNED and is_straight(axis)
                is_on_axis = _are_parallel(minus(motion.point, own.point), axis)
                return own.kind == "turn" and _are_parallel(axis, own.axes[0]) and is_on_axis

            return self._reach(body, lambda other: not other.switch and all(map(is_idle, other.motions())))

        def is_straight(axis: Vec) -> bool:
            return mesh.first.kind == "slide" or _are_parallel(axis, mesh.sideways.axes[0])

        ones, others = set(), set()
        for one, other in zip_longest(*map(reach, joint.bodies, (mesh.first, mesh.second)), fillvalue=""):
            ones.add(one)
            others.add(other)
            if (one and one in others) or (other and other in ones):
                return True
        return False

    def _rigid_group(self, body: str) -> frozenset[str]:
        return frozenset(
            self._reach(
                body, lambda joint: isinstance(joint, ElasticJoint) or not (joint.dof or joint.switch)
            )
        )

    def housing_of(self, gearbox: RadiusPair) -> str:
        """The body that is named, or else the one that has the bearings of both shafts."""
        if gearbox.housing is not None:
            return gearbox.housing
        shafts = [self._rigid_group(body) for body in gearbox.bodies]
        inputs, outputs = (
            {
                self._rigid_group(other): other
                for body in sorted(group)
                for joint, other in self._neighbours[body]
                if norm(shaft.radial(joint.centre)) < ON_AXIS and not any(other in own for own in shafts)
            }
            for group, shaft in zip(shafts, gearbox.shafts, strict=True)
        )
        found = [body for group, body in outputs.items() if group in inputs]
        if len(found) == 1:
            return found[0]
        problem = f"each of {quoted(found)} has" if found else "no body has"
        raise gearbox.error(
            f"its wheels lie on one axis, so it is a gearbox, but {problem} bearings for both shafts. "
            "Name the body that takes its reaction as housing, or give each shaft a bearing in that body."
        )
