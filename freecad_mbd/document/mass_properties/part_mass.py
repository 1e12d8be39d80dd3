"""Mass, centre and inertia of a part, from its closed volumes and their materials."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...model.bodies import Body
from ...spatial import Transform
from .. import object_tree
from ..internal_units import to_si
from .overlaps import Placed, shared_moments
from .part_solids import material_pieces
from .regions import contents_of, forget_closed_documents
from .volume_moments import Moments, transformed

# FreeCAD gives every new shape this material, whose density of 1 kg/m3 is only a placeholder.
_DEFAULT_MATERIAL = "7f9fd73b-50c9-41d8-b7b2-575a030c1eeb"
_PLACEHOLDER_DENSITY = 1.0
_FUSIONS = ("Part::Fuse", "Part::MultiFuse")


@dataclass
class Matter:
    """What a part is made of, in its own axes."""

    moments: Moments = field(default_factory=lambda: np.zeros((4, 4)))
    assumed_density: bool = False  # some of it has the default density
    unsound: list[str] = field(default_factory=list)  # open meshes and faulty solids, which are left out
    mended: list[str] = field(default_factory=list)  # solids that lack a flat face
    open_shells: list[str] = field(default_factory=list)
    versions: list[str] = field(default_factory=list)  # hidden objects that a shown one stands in for
    missing_files: list[str] = field(default_factory=list)

    def body(self, name: str, alias: str, frame: Transform) -> Body:
        """The body that this makes when the part stands at `frame`."""
        about_origin = frame.copy()  # shifting last keeps the digits of a small part that is far away
        about_origin[:3, 3] = 0
        moments = transformed(self.moments, about_origin)
        mass = moments[3, 3]
        if mass <= 0:
            return Body(name, alias=alias, mass=0.0, com=tuple(frame[:3, 3]))
        centre = moments[:3, 3] / mass
        spread = moments[:3, :3] - mass * np.outer(centre, centre)
        inertia = np.trace(spread) * np.eye(3) - spread
        return Body(name, alias=alias, mass=mass, com=tuple(centre + frame[:3, 3]), inertia=inertia.tolist())


class Scales:
    """Weighs the parts of one reading, looking at each source object once.

    With `uniform`, the density given replaces every material's.
    """

    def __init__(self, default_density: float, uniform: bool = False) -> None:
        self._default_density = default_density
        self._uniform = uniform
        self._weighed: dict[Any, Matter] = {}
        forget_closed_documents()

    def weigh(self, obj: Any) -> Matter:
        source, frame = object_tree.target(obj)
        whole, frame = (obj, np.eye(4)) if object_tree.array_size(obj) else (source, frame)
        if whole not in self._weighed:
            self._weighed[whole] = self._weigh(whole)
        return replace(self._weighed[whole], moments=transformed(self._weighed[whole].moments, frame))

    def weigh_together(self, parts: Iterable[tuple[Any, Transform, float | None]]) -> Matter:
        """As the pieces of one part. Each has its place, and any density that replaces its materials'."""
        return self._matter_of(
            (portion, inner, given or own)
            for obj, frame, given in parts
            for piece in material_pieces(obj, frame)[0]
            for portion, inner, own in _portions(*piece)
        )

    def _weigh(self, obj: Any) -> Matter:
        pieces, versions = material_pieces(obj)
        matter = self._matter_of(portion for piece in pieces for portion in _portions(*piece))
        return replace(matter, versions=[piece.Label for piece in versions])

    def _matter_of(self, portions: Iterable[tuple[Any, Transform, float | None]]) -> Matter:
        matter, lumps, densities = Matter(), [], []
        for piece, frame, density in portions:
            if (file := object_tree.missing_file(piece)) is not None:
                matter.missing_files.append(file)
                continue
            contents = contents_of(piece)
            matter.unsound += [piece.Label] * contents.is_unsound
            matter.mended += [piece.Label] * contents.is_mended
            matter.open_shells += [piece.Label] * contents.has_open_shell
            lumps += [Placed(lump, frame) for lump in contents.lumps]
            densities += [self._default_density if self._uniform else density] * len(contents.lumps)
        default = self._default_density
        for lump, density, overlaps in zip(lumps, densities, shared_moments(lumps), strict=True):
            rest = lump.moments
            for host, shared in overlaps:
                rest = rest - shared
                if density:  # an insert displaces its host
                    matter.moments += shared * (density - (densities[host] or default))
            matter.moments += rest * (density or default)
            matter.assumed_density |= density is None and bool(rest[3, 3] > 1e-6 * lump.moments[3, 3])
        return matter


def _portions(obj: Any, frame: Transform) -> Iterator[tuple[Any, Transform, float | None]]:
    """The objects in a piece that may each have a material, with their places and densities."""
    density = density_of(obj)
    if (
        object_tree.is_a(obj, *_FUSIONS)
        and (operands := object_tree.operands(obj))
        and density == density_of(operands[0])
    ):
        # FreeCAD hands a fusion its first operand's material too. An operand with none takes that.
        pieces = (
            p for each in operands for p in object_tree.pieces(each, frame @ object_tree.placement(each))
        )
        found = [(each, inner, own or density) for piece in pieces for each, inner, own in _portions(*piece)]
        if any(own != density for _, _, own in found):
            yield from found
            return
    if not (object_tree.is_a(obj, "Part::Compound") and obj.Links):
        yield obj, frame, density
        return
    # FreeCAD hands a compound its first member's material, which says nothing of the others.
    given = None if density == density_of(obj.Links[0]) else density
    for member in obj.Links:
        for piece in material_pieces(member, frame @ object_tree.placement(member))[0]:
            yield from ((portion, inner, given or own) for portion, inner, own in _portions(*piece))


def density_of(obj: Any) -> float | None:
    """The density in kg/m3 of the object's material, or else of the shape that it is made from."""
    for source in object_tree.material_sources(obj):
        material = object_tree.own(source, "ShapeMaterial")
        if material is not None and material.hasPhysicalProperty("Density"):
            value = material.getPhysicalValue("Density")
            density = to_si(value) if hasattr(value, "Unit") else 0.0
            unassigned = material.UUID == _DEFAULT_MATERIAL and np.isclose(density, _PLACEHOLDER_DENSITY)
            if 0 < density < np.inf and not unassigned:
                return density
    return None
