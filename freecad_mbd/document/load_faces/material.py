"""The solid of a body, and its material as FEM takes it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...errors import InputError, quoted
from ...model.flexible import STEEL_MODULUS, STEEL_POISSON
from ...spatial import Transform
from .. import object_tree
from ..geometry.brep import shape_errors
from ..internal_units import MM, to_si
from ..mass_properties.part_mass import density_of
from ..mass_properties.part_solids import solids_of
from ..parts import Member
from ..session import App, Part

_ELASTIC, _YIELD = ("YoungsModulus", "PoissonRatio"), "YieldStrength"


class Elasticity(NamedTuple):
    title: str = "Steel"
    modulus: float = STEEL_MODULUS
    poisson: float = STEEL_POISSON
    yield_strength: float | None = None


def size_of(members: list[Member]) -> float:
    """The diagonal of a box round the parts, along the first one's axes, m."""
    back, whole = np.linalg.inv(members[0].frame), App.BoundBox()
    for solid in (solid for member in members for solid in solids_of(member.obj, back @ member.frame)):
        whole.add(solid.BoundBox)
    return whole.DiagonalLength * MM if whole.isValid() else 1.0


def one_solid(name: str, members: list[Member], frame: Transform | None = None) -> Part.Solid:
    """The parts as one solid, in the axes of `frame` or else the first one's own."""
    back = np.linalg.inv(members[0].frame if frame is None else frame)
    solids = [solid.copy() for member in members for solid in solids_of(member.obj, back @ member.frame)]
    for solid in solids:
        if solid.Volume < 0:
            solid.reverse()
    if not solids:
        raise InputError(f"'{name}' has no solid to mesh. Choose a part that has one.")
    if len(solids) > 1:
        try:
            solids = solids[0].fuse(solids[1:]).removeSplitter().Solids
        except shape_errors():
            raise InputError(f"The solids of '{name}' cannot be united. Check their geometry.") from None
    if len(solids) != 1:
        raise InputError(
            f"'{name}' is {len(solids)} solids that do not touch, so no load can pass between them. "
            "Join them, or make them parts of their own with a fixed joint."
        )
    # Through a compound, since an object takes its shape's own placement for its Placement.
    return Part.makeCompound(solids).transformed(App.Matrix(), True).Solids[0]


def _elasticity(obj: App.DocumentObject) -> Elasticity | None:
    """That of an object's material, or of what it is made from."""
    for source in object_tree.material_sources(obj):
        material = object_tree.own_property(source, "ShapeMaterial")
        if material is not None and all(map(material.hasPhysicalProperty, _ELASTIC)):
            modulus, ratio = map(material.getPhysicalValue, _ELASTIC)
            if hasattr(modulus, "Unit") and to_si(modulus) > 0 and ratio is not None:
                limit = material.hasPhysicalProperty(_YIELD) and material.getPhysicalValue(_YIELD)
                strength = to_si(limit) if hasattr(limit, "Unit") and to_si(limit) > 0 else None
                return Elasticity(material.Name, to_si(modulus), float(ratio), strength)
    return None


def elasticity_of(name: str, members: list[Member]) -> tuple[Elasticity, list[str]]:
    """With a warning where it is assumed."""
    pieces = [piece for member in members for piece, _ in object_tree.leaves(member.obj)]
    found = list(dict.fromkeys(filter(None, map(_elasticity, pieces))))
    if not found:
        return Elasticity(), [f"'{name}' has no material with a Young's modulus, so that of steel is used."]
    first, titles = found[0], quoted(entry.title for entry in found)
    return first, [f"'{name}' is of {titles}, and is taken to be all '{first.title}'."] * (len(found) > 1)


def material_of(name: str, members: list[Member], density: float) -> tuple[dict[str, str], list[str]]:
    """The material's card, and warnings. `density` is what gives the solid the mass that was solved with."""
    pieces = [piece for member in members for piece, _ in object_tree.leaves(member.obj)]
    (title, modulus, ratio, _), warnings = elasticity_of(name, members)
    own = next(filter(None, map(density_of, pieces)), None)
    if not density:
        warnings.append(f"'{name}' is massless in the study, so it gets no weight.")
    elif own and not np.isclose(own, density, rtol=0.01):
        warnings.append(
            f"The density is {density:.4g} kg/m^3 in place of {own:.4g}, to give the study's mass."
        )
    card = {
        "Name": title,
        "YoungsModulus": f"{modulus / 1e6:.10g} MPa",
        "PoissonRatio": f"{ratio:.10g}",
        "Density": f"{density or own or 7850:.10g} kg/m^3",
    }
    return card, warnings
