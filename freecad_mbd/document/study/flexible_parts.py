"""The flexible parts of a reading. They are not meshed here, since a study is read after every edit."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ...elasticity.attachments import attachments_on
from ...errors import InputError, prefixed
from ...model import Flexible, Model, Move, Seat
from ...model.couplings import Transmission
from ...model.drawn_solid import DrawnSolid
from ...model.flexible import MOST_POISSON
from ...model.overrides import listed_parts
from ...model.parameters import GROUND
from ...spatial.transforms import inverse
from .. import object_tree
from ..flexible.drawn_solids import drawn_solid
from ..flexible.remembering import remembered, state_of
from ..flexible.seat_finding import SeatFinder
from ..geometry.brep import moved_shape, placed_shape, shape_errors
from ..load_faces.applied_loads import joint_load
from ..load_faces.material import elasticity_of, one_solid
from ..mass_properties.part_solids import solids_of
from ..objects.settings import BodySettings
from ..parts import Member
from ..session import Part
from .body_settings import BodyOverrides
from .context import StudyReader
from .scene import ModelScene


def with_flexible_parts(model: Model, reader: StudyReader, bodies: BodyOverrides, asked: Any) -> Model:
    """Those that the study ticks, and those that `load` is asked for."""
    with prefixed("flexible:"):
        chosen = set() if asked is None else set(_chosen(model, reader.scene, bodies, asked))
    moving, parts, warnings, faults = {body.name for body in model.bodies}, [], [], []
    for name, members in bodies.members.items():
        settings, holder = bodies.settings_of(members)
        if name not in moving:
            warnings += [f"{_stands_still(name)} It is left rigid."] * settings.flexible
        elif settings.flexible or name in chosen:
            try:
                builder = _PartBuilder(model, reader.scene, name, members)
                parts.append(builder.part(settings, holder))
                warnings += builder.warnings
            except InputError as error:
                if name in chosen:
                    raise
                faults.append(f"'{name}' cannot be flexible. {error}")
    if not (parts or warnings or faults):
        return model
    return model.replace(
        flexible=parts,
        warnings=(*model.warnings, *warnings, *faults),
        faults=(*model.faults, *faults * (not reader.repairs)),
    )


def _stands_still(name: str) -> str:
    return (
        f"'{name}' stands still, so nothing says where it is held. To make it flexible, free it and hold it "
        "by a fixed joint to a grounded part."
    )


def _chosen(model: Model, scene: ModelScene, bodies: BodyOverrides, asked: Any) -> Iterator[str]:
    parts = listed_parts(asked, [member.name for member in scene.structure.members.values()])
    if not parts:
        for body in model.bodies:
            if body.mass and any(solids_of(m.obj, m.frame) for m in bodies.members[body.name]):
                yield body.name
    for member in (m for part in parts for obj in scene.parts_named(part) for m in scene.members(obj)):
        if member.alias not in scene.body_names:
            raise InputError(_stands_still(member.name))
        yield scene.body_names[member.alias]


class _PartBuilder:
    def __init__(self, model: Model, scene: ModelScene, name: str, members: list[Member]) -> None:
        self._model, self._scene, self._name, self._members = model, scene, name, members
        self._frame = object_tree.rigid(members[0].frame)
        self._to_part = inverse(model.body(name).closing_transform @ self._frame)
        self._state = state_of((member, inverse(self._frame) @ member.frame) for member in members)
        self.warnings: list[str] = []

    def part(self, settings: BodySettings, holder: Member) -> Flexible:
        material, warnings = elasticity_of(self._name, self._members)
        self.warnings += [] if settings.modulus else warnings
        given = {key: getattr(settings, key) for key in ("element_size", "damping", "starts", "modes")}
        try:
            solid = self._solids[1]
            found = {seat.of: seat for seat in self._joint_seats()}
            picked = [  # a slide travels over a rail, whichever of its faces are picked
                seat.replace(is_guide=found.pop(seat.of, seat).is_guide)
                for seat in self._picked_seats(settings, holder)
            ]
        except InputError:
            raise
        except shape_errors():
            raise InputError(f"FreeCAD cannot measure the faces of '{self._name}'. Check them.") from None
        return Flexible(
            self._name,
            solid=solid,
            placement=Move.from_transform(self._frame),
            modulus=settings.modulus or material.modulus,
            poisson=min(material.poisson, MOST_POISSON) if settings.poisson is None else settings.poisson,
            yield_strength=settings.yield_strength or material.yield_strength,
            seats=(*picked, *found.values()),
            **{key: value for key, value in given.items() if value is not None},
        )

    @cached_property
    def _solids(self) -> tuple[Part.Solid, DrawnSolid]:
        def make() -> tuple[Part.Solid, DrawnSolid]:
            solid = one_solid(self._name, self._members, self._frame)
            return solid, drawn_solid(solid)

        return remembered(("solid", self._state), make)

    @cached_property
    def _finder(self) -> SeatFinder:
        def mates(body: str) -> list[Part.Solid]:
            return [s.copy() for member, frame in self._placed(body) for s in solids_of(member.obj, frame)]

        return SeatFinder(self._solids[0], mates)

    def _placed(self, body: str) -> list[tuple[Member, np.ndarray]]:
        """Another body's parts, with their frames in this part's axes at time zero."""
        scene = self._scene
        members = (
            m for m in scene.structure.members.values() if scene.body_names.get(m.alias, GROUND) == body
        )
        return [(member, self._to_part @ scene.move_of(member) @ member.frame) for member in members]

    def _joint_seats(self) -> list[Seat]:
        """Loads, and joints that get none here, act on what is nearest to them in the mesh."""
        model = self._model
        joints = [j for j in model.joints if self._name in j.bodies and not isinstance(j, Transmission)]
        loads = [joint_load(model, joint, self._name, self._to_part) for joint in joints]
        places = tuple(
            (
                (load.name, joint.type, joint.friction and joint.friction.length),
                tuple(np.round([load.point, load.point if load.axis is None else load.axis], 10).flat),
                state_of(self._placed(load.source)),
            )
            for joint, load in zip(joints, loads, strict=True)
        )
        return remembered(("seats", self._state, places), lambda: self._finder.seats(loads))

    def _picked_seats(self, settings: BodySettings, holder: Member) -> Iterator[Seat]:
        acting = {end.element.name for end in attachments_on(self._model, self._name)}
        document, scene = holder.obj.Document, self._scene
        for label, names in settings.seats:
            became = (scene.joint_names.get(obj.Name) for obj in document.getObjectsByLabel(label))
            if (name := next(filter(None, became), label)) not in acting:
                self.warnings.append(f"'{label}' has a seat on '{self._name}', but does not act on it.")
                continue
            picks = [scene.structure.pick(holder.obj, face) for face in names]
            faces = [placed_shape(*pick.holder).getElement(pick.element) for pick in picks]
            yield Seat(
                name, faces=self._finder.numbers([moved_shape(f, inverse(self._frame)) for f in faces])
            )
