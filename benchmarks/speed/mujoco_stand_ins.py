"""What MuJoCo gets for each solid that is not one of its primitives.

Convex pieces are its quickest and most exact choice, so it gets them wherever a few will do.
"""

import math

import numpy as np
from solid_cad_cases import SOURCES
from solid_cases import MM

from freecad_mbd.document.geometry.meshing import mesh_of

from .mujoco_peer import text


def box(size, centre=(0, 0, 0), angle=0.0):
    """Lengths here are in mm."""
    size, centre = np.multiply(size, MM / 2), np.multiply(centre, MM)
    return f'type="box" size="{text(size)}" pos="{text(centre)}" axisangle="0 0 1 {angle!r}"'


def cylinder(radius, bottom, top):
    return f'type="cylinder" size="{radius * MM}" fromto="0 0 {bottom * MM} 0 0 {top * MM}"'


def ring(inner, outer, bottom, top, count, first=0.0):
    """Boxes round a bore, each tangent to it."""
    middle, size = (inner + outer) / 2, (outer - inner, 2 * outer * math.tan(math.pi / count), top - bottom)
    angles = [first + math.tau * i / count for i in range(count)]
    return [box(size, (middle * math.cos(a), middle * math.sin(a), (top + bottom) / 2), a) for a in angles]


def bowl(count=256):
    dips = np.linspace(0, math.pi / 2, count // 4 + 1)
    outline = [(0, -0.11), (0.12, -0.11), (0.12, 0), *((0.1 * math.cos(a), -0.1 * math.sin(a)) for a in dips)]
    angles = np.arange(count) * math.tau / count
    vertices = np.array([(r * math.cos(a), r * math.sin(a), z) for r, z in outline for a in angles])
    sides = [
        (i * count + j, i * count + (j + 1) % count) for i in range(len(outline) - 1) for j in range(count)
    ]
    return vertices, [t for a, b in sides for t in ((a, b, b + count), (a, b + count, a + count))]


def fine_mesh(solid):
    points, triangles = mesh_of(SOURCES[solid.shape].copy(), 0.005, 0.2).Topology
    return np.array(points) * MM, triangles


# By the solid's name without its number.
STAND_INS = {
    "bore": lambda solid: ring(float(np.hypot(*solid.shape.vertices.T[:2]).min()) / MM, 20, -10, 10, 64),
    "bowl": lambda _: bowl(),
    "bracket": lambda _: [box((4, 16, 20), (-13, 0, 0)), box((26, 16, 4), (2, 0, -8))],
    "plain_nut": lambda _: ring(6, 10, 0, 9, 6, math.pi / 6),
    "plain_screw": lambda _: [
        *(box((16, 16 / math.sqrt(3), 6), (0, 0, 3), math.pi / 6 * i) for i in (1, 3, 5)),
        cylinder(4, 6, 28),
    ],
    "cup": lambda _: [cylinder(11, 0, 2), *ring(9, 11, 2, 16, 10)],
    "channel": lambda _: [box((28, 18, 2), (0, 0, -6)), *(box((28, 2, 12), (0, y, 1)) for y in (-8, 8))],
    "bin": lambda _: [box((160, 160, 20), (0, 0, -10)), *ring(60, 80, 0, 300, 4)],
    "wheel": lambda solid: fine_mesh(solid) if solid.shape in SOURCES else [cylinder(20, -15, 15)],
    **dict.fromkeys(("nut", "bolt", "pinion"), fine_mesh),
}


def stand_ins_of(model):
    kinds = {solid: solid.name.rstrip("0123456789") for solid in model.solids}
    return {solid.shape: STAND_INS[kind](solid) for solid, kind in kinds.items() if kind in STAND_INS}
