"""The parameters of a study itself, and of what it says about parts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...assembly import Repair
from ...errors import InputError
from ...model import Belt, Body, Flexible, Gear, Model
from ...model.joints import Joint
from ...model.parameters import (
    Choice,
    Flag,
    Kind,
    Nested,
    Number,
    Point,
    Record,
    Several,
    Tensor,
    Text,
    Vector,
    declare,
    parameters,
)
from ...spatial import Mat, Vec
from ...spatial.vec3 import ZERO
from .sheets import declared_like

DENSITY = Number("kg/m^3", least=0, nonzero=True)
# The parameters of a Joint that a study can give to a joint of the assembly.
JOINT_SETTINGS = ("friction", "drive", "limits", "switch", "initial_velocity")


class Measure(NamedTuple):
    """A size of a joint's friction that is taken from the solids unless its flag is cleared."""

    flag: str
    help: str


MEASURES = {
    "measure_length": Measure(
        "MeasureLength", "Friction takes the length of the guide or bearing from the overlap of the parts."
    ),
    "measure_thrust_radius": Measure(
        "MeasureThrustRadius", "Friction takes its thrust radius from the shoulder, or else from the pin."
    ),
}


def _optional_like(record: type[Record], name: str, help: str = "") -> Any:
    parameter = parameters(record)[name]
    return declare(parameter.kind, help or parameter.help, None)


@dataclass(frozen=True)
class JointSettings(Joint):
    """Declares what a study can give to a joint. A transmission keeps whatever is not given."""

    efficiency: float | None = _optional_like(Gear, "efficiency")
    radius: float | None = declare(
        Number("m", least=0, nonzero=True), "The pitch radius of the worm or the first pulley.", None
    )
    pressure_angle: float | None = _optional_like(Gear, "pressure_angle")
    helix_angle: float | None = _optional_like(
        Gear,
        "helix_angle",
        "The helix angle of the first gear or of a rack's pinion; positive for a right hand.",
    )
    backlash: float | None = _optional_like(Gear, "backlash")
    restitution: float | None = _optional_like(Gear, "restitution")
    pretension: float | None = _optional_like(Belt, "pretension")
    housing: str | None = _optional_like(Gear, "housing")


TRANSMISSION_SETTINGS = tuple(key for key in parameters(JointSettings) if key not in parameters(Joint))


@dataclass(frozen=True)
class StudySettings(Record):
    noun = "study"
    description: str = declare(Text(may_be_empty=True), "What the study is about.", "")
    analysis: str = declared_like(Model, "analysis")
    end_time: float = declared_like(Model, "end_time")
    step: float | None = declared_like(Model, "step")
    tolerance: float = declared_like(Model, "tolerance")
    impact_law: str = declared_like(Model, "impact_law")
    gravity: Vec = declare(Vector("m/s^2"), "The acceleration of free fall.", (0.0, 0.0, -9.81))
    density: float = declare(DENSITY, "The density of parts whose material has none.", 7850.0)
    import_motions: bool = declare(
        Flag(), "The motions of the assembly's own simulation drive the joints that the study does not.", True
    )
    repairs: tuple[Repair, ...] = declare(Several(Nested(Repair)), "A repair of the drawing.", ())


@dataclass(frozen=True)
class SeatFaces(Kind):
    """Pairs of a joint's or a load's name and the names of faces. A dictionary will do."""

    def clean(self, value: Any) -> tuple[tuple[str, tuple[str, ...]], ...]:
        try:
            seats = value if isinstance(value, Mapping) else dict(value or ())
            listed = {of: (faces,) if isinstance(faces, str) else tuple(faces) for of, faces in seats.items()}
            if all(isinstance(name, str) for of, faces in listed.items() for name in (of, *faces)):
                return tuple((of, faces) for of, faces in listed.items() if faces)
        except (TypeError, ValueError):
            pass
        raise InputError(f'must be a dictionary such as {{"Pin": ["Face3"]}}, not {value!r:.60}.')


ELASTIC_SETTINGS = ("modulus", "poisson", "yield_strength")
FLEXIBLE_SETTINGS = ("flexible", "element_size", *ELASTIC_SETTINGS, "damping", "starts", "modes", "seats")


@dataclass(frozen=True)
class BodySettings(Record):
    noun = "body settings"
    mass: float | None = declare(
        Number("kg", least=0), "The mass. The inertia of the solids is scaled to it.", None
    )
    density: float | None = declare(DENSITY, "One density in place of the materials'.", None)
    com: Vec | None = declare(Point(), "The centre of mass.", None)
    inertia: Mat | None = declare(
        Tensor("kg m^2"), "The inertia tensor about the centre of mass, in the part's own axes.", None
    )
    massless: bool = declare(Flag(), "It has no mass and no inertia, whatever else is given.", False)
    velocity: Vec = declare(Vector("m/s"), "The starting velocity of the centre, in world axes.", ZERO)
    angular_velocity: Vec = declare(Vector("rad/s"), "The starting angular velocity, in world axes.", ZERO)
    support: str = declare(
        Choice(("as_assembled", "free", "grounded")),
        "A free part moves even if it has no joint or the assembly grounds it; a grounded one stands still.",
        "as_assembled",
    )
    merge: bool = declare(Flag(), "The parts are one body, which takes this object's label.", False)
    flexible: bool = declare(Flag(), "It bends, and has stresses. The first run meshes it.", False)
    element_size: float | None = _optional_like(
        Flexible, "element_size", "The size of a flexible part's largest elements."
    )
    modulus: float | None = _optional_like(
        Flexible, "modulus", "Young's modulus, in place of the material's."
    )
    poisson: float | None = _optional_like(
        Flexible, "poisson", "Poisson's ratio, in place of the material's."
    )
    yield_strength: float | None = _optional_like(
        Flexible, "yield_strength", "The yield strength, in place of the material's."
    )
    damping: float | None = _optional_like(Flexible, "damping")
    starts: str = declared_like(Flexible, "starts")
    modes: int | None = _optional_like(Flexible, "modes")
    seats: tuple[tuple[str, tuple[str, ...]], ...] = declare(
        SeatFaces(), "The faces that joints and loads act on, where those that are found will not do.", ()
    )

    def check(self) -> None:
        if self.mass is not None and self.density is not None:
            raise self.error("give a mass or a density, not both.")
        if self.inertia is not None:
            try:
                Body("any", mass=0.0, inertia=self.inertia)
            except InputError as error:
                raise self.error(str(error).partition(": ")[2]) from None
