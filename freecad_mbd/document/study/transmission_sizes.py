"""Gives each drawn gear, worm, rack and belt its true sizes, and says which were measured."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping

from ...assembly import AssemblyDescription
from ...errors import listed
from ...model import Belt, Gear
from ...model.couplings import Transmission
from ...spatial import Array
from ..measuring.transmissions import Sized, is_flat, sized
from ..measuring.wheels import edges_of
from ..parts import Member
from .context import StudyReader


class TransmissionSizes:
    """`members` holds the parts of each name in the drawing, also of those that stand still."""

    def __init__(
        self, reader: StudyReader, description: AssemblyDescription, members: Mapping[str, list[Member]]
    ) -> None:
        self._reader, self._scene, self._drawing, self._members = reader, reader.scene, description, members
        self._sized: list[Sized] = []

    def measure(self) -> None:
        """This comes before the study's settings, since it tells which joints are worms."""
        for constraint in self._drawing.constraints:
            joint = self._scene.joints.get(self._scene.joint_names.get(constraint.alias, ""))
            if isinstance(joint, Transmission) and not joint.is_gearbox:
                # A wheel may be fixed to the picked shaft. A spur gear is known by its pitch radius, so there
                # the picked part is tried alone first.
                is_sought = isinstance(joint, Belt) or (isinstance(joint, Gear) and not is_flat(joint))
                result = self._size(joint, constraint.parts, is_sought)
                if result.lacks_wheel and not is_sought:
                    result = self._size(joint, constraint.parts, True)
                self._sized.append(result)
                self._scene.joints[joint.name] = result.joint

    def report(self, given: Mapping[str, Collection[str]]) -> None:
        """`given` has the parameters that the study sets, by joint. What they replace is not mentioned."""
        warnings = self._reader.warnings
        for result in self._sized:
            own = given.get(name := result.joint.name, ())
            if "housing" in own:
                continue
            if found := [words for key, words in result.found.items() if key not in own]:
                warnings.append(f"The geometry gives '{name}' {listed(found)}.")
            warnings += result.warnings + ([] if "radius" in own else result.doubts)

    def _size(self, joint: Transmission, parts: Collection[str], with_fixed: bool) -> Sized:
        first, second = (self._edges(name, with_fixed) for name in parts)
        return sized(joint, (first, second))

    def _edges(self, name: str, with_fixed: bool) -> list[Array]:
        names = self._fixed_to(name) if with_fixed else [name]
        return edges_of((m, self._scene.frame(m.obj)) for each in names for m in self._members.get(each, ()))

    def _fixed_to(self, name: str) -> list[str]:
        """A part and those that fixed joints make one with it, unless that takes in the whole frame."""
        neighbours = defaultdict(list)
        for first, second in (c.parts for c in self._drawing.constraints if c.relation == "fixed"):
            neighbours[first].append(second)
            neighbours[second].append(first)
        group = [name]
        for reached in group:
            group += [other for other in dict.fromkeys(neighbours[reached]) if other not in group]
        is_held = any(part.grounded and part.body.name in group for part in self._drawing.parts)
        return [name] if is_held else group
