"""A part in a translucent colour, to point it out."""

from __future__ import annotations

import numpy as np

from ...document.mass_properties.part_solids import solids_of
from ...document.parts import Member
from . import inventor


def part_glow(member: Member, colour: inventor.Colour) -> str:
    """A coarse mesh in the part's own axes, drawn over all else so that hidden parts show too."""
    import MeshPart

    text = ""
    for solid in solids_of(member.obj, np.eye(4)):
        deflection = solid.BoundBox.DiagonalLength / 300
        mesh = MeshPart.meshFromShape(Shape=solid.copy(), LinearDeflection=deflection, AngularDeflection=0.7)
        points, facets = mesh.Topology
        vertices = inventor.coordinates([tuple(point) for point in points])
        corners = ", ".join(f"{a}, {b}, {c}, -1" for a, b, c in facets)
        text += f"{vertices} IndexedFaceSet {{ coordIndex [ {corners} ] }} "
    material = f"Material {{ diffuseColor {inventor.numbers(colour)} transparency 0.5 }}"
    return inventor.on_top(f"{material} {text}", "SOLID")
