"""Builds the description of an assembly from the constraints that any workbench's reader adds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any

from ...assembly.description import AssemblyDescription, DrawnConstraint, Part
from ...errors import quoted
from ...spatial import Transform
from .. import object_tree
from ..geometry.element_geometry import Geometry
from ..mass_properties.part_mass import MassCalculator
from ..measuring.pin_radii import PinFinder, is_about
from ..parts import BrokenReference, Member, Pick, Structure, UniqueNames
from ..session import quiet

# The round geometry that gives each relation its pin: what may be picked, and the faces to look for.
_PINS = {
    "revolute": (("cylinder", "circle"), "cylinder"),
    "cylindrical": (("cylinder", "circle"), "cylinder"),
    "screw": (("cylinder", "circle"), "cylinder"),
    "ball": (("sphere", "circle"), "sphere"),
}
_MENDED = "Solids that lack a face are weighed as if a flat one closed them: {}."
_VERSIONS = "Hidden objects in the place of a shown one are taken for other versions of it, and left out: {}."
_OPEN_SHELLS = "Open shells have no mass: {}. If one should, make it a solid."


class DescriptionBuilder:
    def __init__(self, structure: Structure) -> None:
        self.structure = structure
        self.description = AssemblyDescription(structure.assembly.Label)
        self.grounded: set[Member] = set()
        self._jointed: set[Member] = set()
        self._switched_off: list[str] = []
        self._internal: list[str] = []
        self._names = UniqueNames()
        self._pins = PinFinder()

    def warn(self, text: str) -> None:
        if text not in self.description.warnings:
            self.description.warnings.append(text)

    def switched_off(self, label: str) -> None:
        self._switched_off.append(label)

    def broken(self, label: str, alias: str, problem: BrokenReference | str) -> None:
        """Leave a constraint out. A text is the end of a sentence about it."""
        ending = f"refers to {problem}" if isinstance(problem, BrokenReference) else problem
        self.description.broken[alias] = f"Joint '{label}' {ending}"

    def add(
        self,
        label: str,
        alias: str,
        kind: str,
        relation: str,
        picks: tuple[Pick, Pick],
        frames: tuple[Transform, Transform],
        **values: Any,
    ) -> None:
        first, second = picks
        if first.member is second.member:
            self._internal.append(label)
            return
        self._jointed.update(pick.member for pick in picks if pick.member)
        frames = object_tree.rigid(frames[0]), object_tree.rigid(frames[1])
        self.description.constraints.append(
            DrawnConstraint(
                self._names.unique(label, alias),
                alias,
                kind,
                relation,
                (first.name, second.name),
                frames,
                pin_radius=self._pin_radius(relation, picks, frames),
                **values,
            )
        )

    def _pin_radius(
        self, relation: str, picks: tuple[Pick, Pick], frames: tuple[Transform, Transform]
    ) -> float | None:
        if relation not in _PINS:
            return None
        picked_kinds, face_kind = _PINS[relation]
        radii = [
            pick.geometry.radius
            for pick, frame in zip(picks, frames, strict=True)
            if pick.geometry.kind in picked_kinds and is_about(pick.geometry, frame, face_kind)
        ]
        if not radii:
            for pick, frame in zip(picks, frames, strict=True):
                if pick.member:
                    radii += self._pins.radii(pick.member.obj, pick.member.frame, frame, face_kind)
        return min(radii, default=None)

    def finish(
        self, default_density: float, overridden: Collection[str], on_part: Callable[[float], None]
    ) -> AssemblyDescription:
        self._report_unused_joints()
        self._add_parts(default_density, overridden, on_part)
        return self.description

    def _report_unused_joints(self) -> None:
        if self._switched_off and not (
            self.description.constraints or self.description.broken or self._internal
        ):
            self.warn(
                f"Every joint of '{self.description.name}' is switched off (suppressed), so nothing holds "
                f"its parts together. Switch on those that should count: {quoted(self._switched_off)}."
            )
        elif self._switched_off:
            self.warn(
                f"Joints that are switched off (suppressed) are left out: {quoted(self._switched_off)}."
            )
        if self._internal:
            self.warn(
                f"Joints with both ends on one rigid part are left out: {quoted(self._internal)}. "
                "If that part is a sub-assembly that should move, set its Rigid to false."
            )

    def _add_parts(
        self, default_density: float, overridden: Collection[str], on_part: Callable[[float], None]
    ) -> None:
        calculator = MassCalculator(default_density)
        assumed, massless = [], []
        noted: dict[str, list[str]] = defaultdict(list)
        lost: dict[str, list[str]] = defaultdict(list)
        for number, member in enumerate(self.structure.members.values()):
            on_part(number / len(self.structure.members))
            with quiet():
                properties = calculator.mass_of(member.obj)
            for file in properties.missing_files:
                lost[file].append(member.name)
            if object_tree.missing_file(member.obj) is not None:
                continue
            grounded = member in self.grounded
            body = properties.body(member.name, member.alias, member.frame)
            self.description.parts.append(Part(body, grounded, tuple(properties.unsound)))
            if member.alias in overridden:
                continue
            if properties.missing_files and member in self._jointed and not grounded:
                self.description.broken[member.alias] = (
                    f"The mass of '{member.name}' is incomplete, because a link in it leads nowhere. "
                    "Restore what it links, or set the part's mass in the study."
                )
            noted[_MENDED] += properties.mended
            noted[_VERSIONS] += properties.versions
            noted[_OPEN_SHELLS] += properties.open_shells if body.mass else []
            if properties.assumed_density:
                assumed.append(member.name)
            elif body.mass == 0 and not (properties.missing_files or properties.unsound):
                massless.append(member.name)
        for file, names in lost.items():
            what = (
                f"The linked file '{file}' is missing or has changed"
                if file
                else "A linked object was deleted"
            )
            remedy = "Put the file back, or link them again." if file else "Link them again, or delete them."
            self.warn(f"{what}, and these parts need it: {quoted(names)}. {remedy}")
        if assumed:
            self.warn(
                f"Parts with no density were given {default_density:g} kg/m^3: {quoted(assumed, 100)}. "
                "Assign each a material that has a density, or set its mass in the study."
            )
        if massless:
            self.warn(
                f"Parts with no solid are massless: {quoted(massless, 100)}. "
                "If one should weigh something, set its mass in the study."
            )
        for text, labels in noted.items():
            if labels:
                self.warn(text.format(quoted(dict.fromkeys(labels))))


def whole(member: Member) -> Pick:
    """A pick of a part as a whole."""
    return Pick(member, member.frame, Geometry("object", member.frame), 0.0)
