"""Applies a study's body settings to the assembly: masses, grounding, and parts merged into one body."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...assembly import AssemblyDescription, Part
from ...errors import InputError, prefixed, quoted, suggest
from ...model import Body
from ...model.overrides import listed_parts
from ...model.parameters import GROUND, parameters
from ...spatial.vec3 import ZERO
from .. import object_tree
from ..mass_properties.part_mass import MassCalculator
from ..objects.catalogue import BODY_SETTINGS, type_of
from ..objects.fields import Context
from ..objects.settings import BodySettings
from ..parts import Member
from ..session import App
from .context import Override, StudyReader, resolve_overrides

OTHERS = "others"  # all the parts that are not grounded
_WEIGHTS = ("massless", "mass", "density")


class BodyOverrides:
    """A study's settings for parts."""

    def __init__(self, reader: StudyReader, masses: Mapping[str, float] | None = None) -> None:
        self._reader = reader
        self._single: dict[Member, BodySettings] = {}
        self._merged: list[tuple[App.DocumentObject, list[Member], BodySettings]] = []
        self.freed: set[str] = set()  # the names of bodies that move even without a joint
        self._frees_others = False
        self.members: dict[str, list[Member]] = {}  # the parts of each body, once applied

        overrides: dict[Member, list[Override]] = defaultdict(list)
        for obj in reader.objects(BODY_SETTINGS):
            with reader.about(obj):
                parts = reader.targets(obj, "Parts")
                members = list(dict.fromkeys(m for part in parts for m in reader.scene.members(part)))
                if obj.Merge and members:
                    self._merged.append((obj, members, self._read(obj, members[0])))
                    continue
                for member in members:
                    overrides[member].append((obj, len(members), _overridden(self._read(obj, member))))
        for member, found in overrides.items():
            values = resolve_overrides(found, member.name)
            self._single[member] = BodySettings(**dict(values.pop("mass", ())), **values)
        for name, mass in (masses or {}).items():
            self._set_mass(name, mass)

    def _set_mass(self, name: str, mass: float) -> None:
        """Override the mass of the part or merged body with that label or internal name."""
        weight = {"mass": mass, "density": None, "massless": False}
        for index, (obj, group, settings) in enumerate(self._merged):
            if name in (obj.Label, obj.Name):
                self._merged[index] = obj, group, settings.replace(**weight)
                return
        members = self._reader.scene.structure.members.values()
        known = {member.alias: member for member in members} | {member.name: member for member in members}
        if name not in known:
            raise InputError(f"There is no part '{name}' to give a mass. {suggest(name, known)}")
        self._single[known[name]] = self._single.get(known[name], BodySettings()).replace(**weight)

    def set_supports(self, free: Any, fix: Any) -> None:
        """Override the supports of some parts, as `load` is given them."""
        freed, fixed = self._listed("free", free), self._listed("fix", fix)
        if both := [member.name for member in freed if member in fixed]:
            raise InputError(f"{quoted(both)} cannot be both free and fixed. Leave one out.")
        for members, support in ((freed, "free"), (fixed, "grounded")):
            for member in members:
                self._support(member, support)

    def _listed(self, option: str, given: Any) -> list[Member]:
        scene = self._reader.scene
        labels = [member.name for member in scene.structure.members.values()]
        if given is None:
            return []
        with prefixed(f"{option}:"):
            if not (parts := listed_parts(given, labels)):
                raise InputError(
                    f"name the parts. To let all move that have no joint, fix one and free '{OTHERS}'."
                )
            if option == "free" and OTHERS in parts and OTHERS not in labels:
                parts, self._frees_others = [part for part in parts if part != OTHERS], True
            return [m for part in parts for obj in scene.parts_named(part) for m in scene.members(obj)]

    def _support(self, member: Member, support: str) -> None:
        for index, (obj, group, settings) in enumerate(self._merged):
            if member in group:
                self._merged[index] = obj, group, settings.replace(support=support)
        self._single[member] = self._single.get(member, BodySettings()).replace(support=support)

    def settings_of(self, members: list[Member]) -> tuple[BodySettings, Member]:
        """Those that say how flexible a body is, and the part whose faces they name."""
        merged = [(settings, group[0]) for _, group, settings in self._merged if members[0] in group]
        found = merged + [(self._single.get(member, BodySettings()), member) for member in members]
        return next((entry for entry in found if entry[0].flexible), found[0])

    def _read(self, obj: App.DocumentObject, member: Member) -> BodySettings:
        return type_of(obj).fields.read(obj, Context(self._reader.scene, carriers=(member.obj,)))

    @property
    def weighed(self) -> set[str]:
        """The aliases of the parts whose materials do not matter."""
        groups = [([m], s) for m, s in self._single.items()] + [(ms, s) for _, ms, s in self._merged]
        return {m.alias for members, settings in groups if "mass" in _overridden(settings) for m in members}

    def apply(self, description: AssemblyDescription, default_density: float) -> None:
        members = {member.alias: member for member in self._reader.scene.structure.members.values()}
        parts = {members[part.body.alias]: part for part in description.parts}
        for member in parts.keys() & self._single.keys():
            parts[member] = self._changed(parts[member], [member], self._single[member])
        self.members = {member.name: [member] for member in parts}
        merged = []
        renamed: dict[str, str] = {}
        for obj, group, settings in self._merged:
            if shared := [member.name for member in group if member.name in renamed]:
                raise InputError(
                    f"'{renamed[shared[0]]}' and '{obj.Label}' of the study both merge {quoted(shared)}. "
                    "Take each part out of one of them."
                )
            renamed |= {member.name: obj.Label for member in group}
            pieces = {member: parts.pop(member) for member in group if member in parts}
            part = _united(obj, list(pieces.values()))
            if settings.density is None:
                part = replace(part, body=self._weighed_together(part.body, pieces, default_density))
            merged.append((part, group, settings))
        for name in renamed:
            self.members.pop(name, None)
        self.freed = {renamed.get(name, name) for name in self.freed}
        description.parts = list(parts.values())
        for part, group, settings in merged:
            if part.body.name in self.members or part.body.name == GROUND:
                raise InputError(f"The merged body '{part.body.name}' has a name that is taken. Rename it.")
            self.members[part.body.name] = group
            description.parts.append(self._changed(part, group, settings))
        self._rename(description, renamed)
        if self._frees_others:
            self.freed |= {part.body.name for part in description.parts if not part.grounded}

    def _weighed_together(self, whole: Body, parts: dict[Member, Part], default_density: float) -> Body:
        """A volume that parts share counts once, unless the study gives the mass of one or its spread."""
        solids, bodies = [], []
        for member, part in parts.items():
            own = self._single.get(member, BodySettings())
            if own.massless or (own.mass, own.com, own.inertia) != (None, None, None):
                bodies.append(part.body)
            else:
                solids.append((member, own.density))
        return _sum(whole, bodies + _weighed(MassCalculator(default_density), solids))

    def _changed(self, part: Part, members: list[Member], settings: BodySettings) -> Part:
        body = part.body
        if settings.density is not None:
            calculator = MassCalculator(settings.density, uniform=True)
            body = _sum(body, _weighed(calculator, [(member, None) for member in members]))
        if settings.mass is not None:
            scale = settings.mass / body.mass if body.mass else 0.0
            body = body.replace(mass=settings.mass, inertia=np.multiply(body.inertia, scale))
        given = {key: getattr(settings, key) for key in ("com", "inertia", "velocity", "angular_velocity")}
        body = body.replace(**{key: value for key, value in given.items() if value is not None})
        if settings.massless:
            body = body.replace(mass=0.0, inertia=(ZERO,) * 3)
        if settings.support == "free":
            self.freed.add(body.name)
        grounded = part.grounded if settings.support == "as_assembled" else settings.support == "grounded"
        return Part(body, grounded, () if settings.massless or settings.mass is not None else part.unweighed)

    def _rename(self, description: AssemblyDescription, renamed: dict[str, str]) -> None:
        kept, locked = [], []
        for constraint in description.constraints:
            first, second = (renamed.get(name, name) for name in constraint.parts)
            if first != second:
                kept.append(replace(constraint, parts=(first, second)))
            elif constraint.relation != "fixed":
                locked.append(constraint.name)
        description.constraints = kept
        if locked:
            self._reader.warnings.append(f"Joints inside a merged body cannot move: {quoted(locked)}.")


def require_weighed(description: AssemblyDescription, moving: Collection[str]) -> None:
    for part in description.parts:
        if part.unweighed and part.body.name in moving:
            raise InputError(
                f"The mass of '{part.body.name}' cannot be measured, because the surface of "
                f"{quoted(dict.fromkeys(part.unweighed))} is open or faulty. Repair it, or set the "
                "part's mass in the study."
            )


def _overridden(settings: BodySettings) -> dict[str, Any]:
    """The settings that differ from their defaults. The three ways to give a mass count as one."""
    values = {
        key: getattr(settings, key)
        for key, parameter in parameters(BodySettings).items()
        if getattr(settings, key) != parameter.default
    }
    weight = tuple((key, values.pop(key)) for key in _WEIGHTS if key in values)
    return values | ({"mass": weight} if weight else {})


def _weighed(calculator: MassCalculator, members: list[tuple[Member, float | None]]) -> list[Body]:
    """The one body, if any, of parts that may each have a density. It is measured in the first's axes."""
    if not members:
        return []
    first = members[0][0]
    origin = object_tree.rigid(first.frame)
    placed = ((m.obj, np.linalg.solve(origin, m.frame), density) for m, density in members)
    return [calculator.mass_of_union(placed).body(first.name, first.alias, origin)]


def _united(obj: App.DocumentObject, parts: list[Part]) -> Part:
    bodies = [part.body for part in parts]
    if moving := [body.name for body in bodies if any(body.velocity) or any(body.angular_velocity)]:
        raise InputError(
            f"The study gives a velocity to {quoted(moving)}, which it merges into '{obj.Label}'. "
            "Give the velocity to that body instead."
        )
    whole = _sum(Body(obj.Label, alias=obj.Name, mass=0.0), bodies)
    unweighed = tuple(label for part in parts for label in part.unweighed)
    return Part(whole, any(part.grounded for part in parts), unweighed)


def _sum(whole: Body, pieces: list[Body]) -> Body:
    """`whole` with the mass of the pieces, by the parallel-axis rule."""
    if not pieces:
        return whole
    mass = sum(piece.mass for piece in pieces)
    centre = np.average([p.com for p in pieces], axis=0, weights=[p.mass for p in pieces] if mass else None)
    inertia = np.zeros((3, 3))
    for piece in pieces:
        arm = piece.com - centre
        inertia += piece.inertia + piece.mass * (arm @ arm * np.eye(3) - np.outer(arm, arm))
    return whole.replace(mass=mass, com=centre, inertia=inertia)
