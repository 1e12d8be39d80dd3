"""Mass, centre and inertia of a part, from its closed volumes and their materials."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ...model.bodies import Body
from ...spatial import Transform
from .. import object_tree
from ..internal_units import to_si
from ..session import App
from .overlaps import PlacedRegion, shared_moments
from .part_solids import material_pieces
from .regions import regions_of
from .volume_moments import Moments, transformed

# FreeCAD gives every new shape this material, whose density of 1 kg/m3 is only a placeholder.
_DEFAULT_MATERIAL = "7f9fd73b-50c9-41d8-b7b2-575a030c1eeb"
_PLACEHOLDER_DENSITY = 1.0
_FUSIONS = ("Part::Fuse", "Part::MultiFuse")
_BURIED = 1e-6  # a region with less of its volume outside others needs no density of its own


@dataclass
class MassProperties:
    """A part's mass moments in its own axes, and what was assumed or left out in finding them."""

    moments: Moments = field(default_factory=lambda: np.zeros((4, 4)))
    assumed_density: bool = False  # some of it has the default density
    unsound: list[str] = field(default_factory=list)  # open meshes and faulty solids, which are left out
    mended: list[str] = field(default_factory=list)  # solids that lack a flat face
    open_shells: list[str] = field(default_factory=list)
    versions: list[str] = field(default_factory=list)  # hidden objects that a shown one stands in for
    missing_files: list[str] = field(default_factory=list)

    def body(self, name: str, alias: str, frame: Transform) -> Body:
        """The Body of the part when its own axes are at `frame` in the world."""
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


class MassCalculator:
    """Finds the mass properties of parts, measuring each source object once.

    With `uniform`, the density given replaces every material's.
    """

    def __init__(self, default_density: float, uniform: bool = False) -> None:
        self._default_density = default_density
        self._uniform = uniform
        self._cache: dict[App.DocumentObject, MassProperties] = {}

    def mass_of(self, obj: App.DocumentObject) -> MassProperties:
        source, frame = object_tree.link_target(obj)
        whole, frame = (obj, np.eye(4)) if object_tree.array_size(obj) else (source, frame)
        if whole not in self._cache:
            self._cache[whole] = self._compute(whole)
        return replace(self._cache[whole], moments=transformed(self._cache[whole].moments, frame))

    def mass_of_union(
        self, parts: Iterable[tuple[App.DocumentObject, Transform, float | None]]
    ) -> MassProperties:
        """Overlaps count once. Each part has a transform, and any density that replaces its own."""
        return self._sum_portions(
            (portion, inner, given or own)
            for obj, frame, given in parts
            for piece in material_pieces(obj, frame)[0]
            for portion, inner, own in _portions(*piece)
        )

    def _compute(self, obj: App.DocumentObject) -> MassProperties:
        pieces, versions = material_pieces(obj)
        properties = self._sum_portions(portion for piece in pieces for portion in _portions(*piece))
        return replace(properties, versions=[piece.Label for piece in versions])

    def _sum_portions(
        self, portions: Iterable[tuple[App.DocumentObject, Transform, float | None]]
    ) -> MassProperties:
        properties, regions, densities = MassProperties(), [], []
        for piece, frame, density in portions:
            if (file := object_tree.missing_file(piece)) is not None:
                properties.missing_files.append(file)
                continue
            contents = regions_of(piece)
            properties.unsound += [piece.Label] * contents.is_unsound
            properties.mended += [piece.Label] * contents.is_mended
            properties.open_shells += [piece.Label] * contents.has_open_shell
            regions += [PlacedRegion(region, frame) for region in contents.regions]
            densities += [self._default_density if self._uniform else density] * len(contents.regions)
        default = self._default_density
        for region, density, overlaps in zip(regions, densities, shared_moments(regions), strict=True):
            rest = region.moments
            for host, shared in overlaps:
                rest = rest - shared
                if density:  # an insert displaces its host
                    properties.moments += shared * (density - (densities[host] or default))
            properties.moments += rest * (density or default)
            properties.assumed_density |= density is None and bool(
                rest[3, 3] > _BURIED * region.moments[3, 3]
            )
        return properties


def _portions(
    obj: App.DocumentObject, frame: Transform
) -> Iterator[tuple[App.DocumentObject, Transform, float | None]]:
    """The objects in a piece that may each have a material, with their places and densities."""
    density = density_of(obj)
    if (
        object_tree.is_a(obj, *_FUSIONS)
        and (operands := object_tree.operands(obj))
        and density == density_of(operands[0])
    ):
        # FreeCAD hands a fusion its first operand's material too. An operand with none takes that.
        pieces = (
            p for each in operands for p in object_tree.leaves(each, frame @ object_tree.placement(each))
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


def density_of(obj: App.DocumentObject) -> float | None:
    """The density in kg/m3 of the object's material, or else of the shape that it is made from."""
    for source in object_tree.material_sources(obj):
        material = object_tree.own_property(source, "ShapeMaterial")
        if material is not None and material.hasPhysicalProperty("Density"):
            value = material.getPhysicalValue("Density")
            density = to_si(value) if hasattr(value, "Unit") else 0.0
            unassigned = material.UUID == _DEFAULT_MATERIAL and np.isclose(density, _PLACEHOLDER_DENSITY)
            if 0 < density < np.inf and not unassigned:
                return density
    return None
