"""Bodies that deform, and the seats at which joints and loads act on them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import quoted
from ..spatial import Transform, Vec
from .bodies import Body, Move
from .drawn_solid import DrawnSolid
from .parameters import (
    GROUND,
    BodyName,
    Choice,
    Element,
    Flag,
    Kind,
    Nested,
    Number,
    Point,
    Record,
    Several,
    Text,
    declare,
    whole_number,
)
from .stored_arrays import Arrays
from .volume_mesh import Reduction, VolumeMesh

STEEL_MODULUS, STEEL_POISSON = 210e9, 0.3
MOST_POISSON = 0.495  # a card may give rubber's as a half, at which no element can change its volume
MOST_MODES = 40


def rigid_notes(parts: Sequence[Flexible], consequence: str = "") -> list[str]:
    """For an analysis that leaves out how bodies deform."""
    noun, verb = ("bodies", "count") if len(parts) > 1 else ("body", "counts")
    note = f"The flexible {noun} {quoted(part.name for part in parts)} {verb} as rigid here. {consequence}"
    return [note.strip()] if parts else []


@dataclass(frozen=True)
class Count(Kind):
    """A whole number."""

    least: int = 0
    most: int = 2**31 - 1

    def clean(self, value: object) -> int:
        return whole_number(Number(least=self.least, most=self.most).clean(value))


@dataclass(frozen=True)
class Spot(Record):
    """A ball that holds a piece of a seat, such as the stretch of a shaft that lies in a bearing."""

    noun = "spot"
    centre: Vec = declare(Point(), "In the mesh's axes.")
    radius: float = declare(Number("m", least=0, nonzero=True), "The weight of a face fades out to here.")


@dataclass(frozen=True)
class Seat(Record):
    """Where a joint or a load acts on a flexible body: on the rigid motion that best fits some faces."""

    noun = "seat"
    of: str = declare(Text(), "The name of the joint, load or contact.", positional=True)
    faces: tuple[int, ...] = declare(Several(Count()), "The numbers of the faces in the mesh.")
    point: Vec | None = declare(
        Point(), "In the mesh's axes, where that element acts. If it moves, its seat is found anew.", None
    )
    radius: float | None = declare(
        Number("m", least=0, nonzero=True),
        "Only what lies this near to the point bears; all if absent.",
        None,
    )
    spots: tuple[Spot, ...] = declare(Several(Nested(Spot)), "If any, only what lies in these bears.", ())
    is_nearest: bool = declare(Flag(), "It was found in the mesh, for want of another.", False)
    is_guide: bool = declare(Flag(), "A slide of that joint would travel over the faces.", False)

    def check(self) -> None:
        if not self.faces:
            raise self.error(f"'{self.of}' needs at least one face.")
        if self.radius and self.point is None:
            raise self.error(f"the radius of '{self.of}' needs a point. Give it one.")


@dataclass(frozen=True)
class Flexible(Element):
    """Makes a body flexible. Its mass, centre and inertia stay the body's own."""

    noun = "flexible body"
    name: str = declare(BodyName(), "The body.", positional=True)
    mesh: VolumeMesh = declare(
        Arrays(VolumeMesh),
        "Its quadratic tetrahedra. If they are absent, a run makes them of the solid.",
        None,
    )
    solid: DrawnSolid | None = declare(Arrays(DrawnSolid), "Its solid, as `load` reads it.", None)
    element_size: float | None = declare(
        Number("m", least=0, nonzero=True), "That of the largest elements, when the solid is meshed.", None
    )
    placement: Move = declare(Nested(Move), "From the mesh's axes to the body as drawn.", Move())
    modulus: float = declare(Number("Pa", least=0, nonzero=True), "Young's modulus.", STEEL_MODULUS)
    poisson: float = declare(Number(least=-0.9, most=MOST_POISSON), "Poisson's ratio.", STEEL_POISSON)
    yield_strength: float | None = declare(
        Number("Pa", least=0, nonzero=True), "The stress above which a run objects.", None
    )
    damping: float = declare(
        Number(least=0), "The share of critical damping at its lowest frequency as mounted.", 0.01
    )
    stiffness_damping: float | None = declare(
        Number("s", least=0), "The damping as a multiple of the stiffness, in place of that share.", None
    )
    starts: str = declare(
        Choice(("deflected", "undeformed")), "Whether a run starts from its static deflection.", "deflected"
    )
    modes: int = declare(Count(most=MOST_MODES), "The free vibration modes among its shapes.", 8)
    seats: tuple[Seat, ...] = declare(
        Several(Nested(Seat)), "Where joints and loads act; others act on the faces nearest to them.", ()
    )
    reduction: Reduction | None = declare(
        Arrays(Reduction), "The reduced part. If it is absent or outdated, a run makes it.", None
    )

    def check(self) -> None:
        if self.name == GROUND:
            raise self.error("the ground is rigid. Fix the part to the ground by a joint instead.")
        if self.mesh:
            known = set(self.mesh.triangle_face.tolist()) if self.seats else set()
        elif self.solid:
            known = set(range(1, len(self.solid.areas) + 1))
        else:
            raise self.error("give it a mesh, or load it from a design with flexible=[...].")
        for seat in self.seats:
            if missing := set(seat.faces) - known:
                raise self.error(
                    f"the seat of '{seat.of}' names face {min(missing)}, which it does not have."
                )

    def as_drawn(self) -> Flexible:
        """Without what can be made again of its solid."""
        if not (self.solid and self.mesh):
            return self
        return self.replace(mesh=None, reduction=None, seats=[s for s in self.seats if not s.is_nearest])

    def frame(self, body: Body) -> Transform:
        """From the mesh's axes to the world at time zero."""
        return body.closing_transform @ self.placement.transform
