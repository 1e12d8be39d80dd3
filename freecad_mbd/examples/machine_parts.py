"""FreeCAD solids of common machine parts, in mm, with their axes along z."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ..document.session import App, Part
from ..spatial import Array

_FLANK_DEGREE = 9  # a polynomial of this degree follows an involute to a few nanometres
_PRESSURE_ANGLE = math.radians(20)


def block(x: float, y: float, z: float, bottom: float | None = None) -> Part.Solid:
    """Centred on the z axis, and on the origin unless the height of its bottom is given."""
    return Part.makeBox(x, y, z, App.Vector(-x / 2, -y / 2, -z / 2 if bottom is None else bottom))


def rod(diameter: float, length: float, bottom: float | None = None) -> Part.Solid:
    return Part.makeCylinder(
        diameter / 2, length, App.Vector(0, 0, -length / 2 if bottom is None else bottom)
    )


def hexagon(across_flats: float, height: float) -> Part.Solid:
    """It stands on z = 0."""
    corners = across_flats / math.sqrt(3) * np.exp(1j * np.pi / 3 * (np.arange(7) % 6))
    outline = Part.makePolygon([App.Vector(corner.real, corner.imag, 0) for corner in corners])
    return Part.Face(outline).extrude(App.Vector(0, 0, height))


def bored_block(bore: float) -> Part.Solid:
    return _only(block(40, 40, 20).cut(rod(bore, 40)))


def bowl(diameter: float) -> Part.Solid:
    """A hollow half sphere about the origin, in a block below it."""
    side, depth = 1.2 * diameter, 0.55 * diameter
    return _only(block(side, side, depth, -depth).cut(Part.makeSphere(diameter / 2)))


def open_box(width: float, height: float, wall: float) -> Part.Solid:
    """A square bin with these inner sizes, whose floor is at z = 0."""
    outside = block(width + 2 * wall, width + 2 * wall, height + wall, -wall)
    return _only(outside.cut(block(width, width, 2 * height, 0)))


def bracket() -> Part.Solid:
    return _only(block(30, 16, 20).cut(Part.makeBox(40, 40, 40, App.Vector(-11, -20, -6))))


def plain_nut() -> Part.Solid:
    return _only(hexagon(20, 9).cut(rod(12, 40)))


def plain_screw() -> Part.Solid:
    return _only(hexagon(16, 6).fuse(rod(8, 28, 0)).removeSplitter())


def cup() -> Part.Solid:
    return _only(rod(22, 16, 0).cut(rod(18, 16, 2)))


def channel() -> Part.Solid:
    return _only(block(28, 18, 14).cut(block(40, 14, 14, -5)).cut(rod(8, 40)))


def threaded_rod(diameter: float, pitch: float, turns: int, bottom: float, play: float = 0.0) -> Part.Solid:
    """A right-handed ISO metric thread, moved outwards by `play`. A crest starts on +x at z = `bottom`."""
    slope = math.tan(math.pi / 6)
    crest = diameter / 2 + play
    root = crest - 5 / 16 * pitch / slope
    buried = root - pitch / 15
    corners = [(buried, -1), (crest, -1), (crest, 1), (buried, 1), (buried, -1)]
    tooth = [App.Vector(r, 0, side * (pitch / 16 + (crest - r) * slope)) for r, side in corners]
    helix = Part.makeLongHelix(pitch, pitch * turns, root, 0)  # it tapers unless the angle is given
    ridge = Part.Wire(helix.Edges).makePipeShell([Part.makePolygon(tooth)], True, True)
    core = rod(2 * root, pitch * (turns + 2), -pitch)
    core.rotate(App.Vector(), App.Vector(0, 0, 1), 40)  # the fusion fails if the seams meet
    return _only(
        core.fuse(ridge).transformed(App.Placement(App.Vector(0, 0, bottom), App.Rotation()).toMatrix(), True)
    )


def threaded_nut(
    diameter: float, pitch: float, across_flats: float, height: float, play: float
) -> Part.Solid:
    """It stands on z = 0, and fits a threaded rod whose bottom is a whole number of pitches from there."""
    tap = threaded_rod(diameter, pitch, math.ceil(height / pitch) + 4, -2 * pitch, play)
    return _only(hexagon(across_flats, height).cut(tap))


def bevel_gear(teeth: int, mate_teeth: int, module: float, backlash: float) -> Part.Solid:
    """With spherical involute flanks, for shafts at right angles that meet at the origin.

    A tooth is centred on +x. `backlash` is that of the pair, along the pitch circle.
    """
    pitch_cone, distance = math.atan2(teeth, mate_teeth), module * math.hypot(teeth, mate_teeth) / 2
    base_cone = math.asin(math.sin(pitch_cone) * math.cos(_PRESSURE_ANGLE))
    tip_cone, root_cone = pitch_cone + module / distance, pitch_cone - 1.25 * module / distance

    def roll_at(cone: float) -> float:
        return math.acos(math.cos(cone) / math.cos(base_cone))

    def azimuth(roll: Array | float) -> Array:
        return np.asarray(roll / math.sin(base_cone) - np.arctan(np.tan(roll) / math.sin(base_cone)))

    half_tooth = (math.pi - backlash / module) / (2 * teeth) + azimuth(roll_at(pitch_cone))
    first, last = roll_at(max(base_cone, root_cone) + 0.05 * module / distance), roll_at(tip_cone)

    def flank(shares: Array) -> np.ndarray:
        """Where it meets the plane z = 1, as x + i y."""
        roll = first + shares * (last - first)
        cone = np.arccos(np.cos(roll) * math.cos(base_cone))
        return np.asarray(np.tan(cone) * np.exp(1j * (azimuth(roll) - half_tooth)))

    poles = _bezier_poles(flank)
    foot = math.tan(root_cone) * poles[0] / abs(poles[0])
    runs = [[foot, poles[0]], poles, [poles[-1], poles[-1].conjugate()], poles[::-1].conjugate()]
    runs += [np.conjugate([poles[0], foot]), [foot.conjugate(), foot * np.exp(1j * math.tau / teeth)]]
    turns = np.exp(1j * math.tau / teeth * np.arange(teeth))
    heights = distance * math.cos(pitch_cone) * np.array([0.75, 1])
    wires = [
        Part.Wire([_edge(z * turn * np.array(run), z) for turn in turns for run in runs]) for z in heights
    ]
    return Part.makeLoft(wires, True, True)


def _bezier_poles(curve: Callable[[Array], np.ndarray]) -> np.ndarray:
    """Of the polynomial that meets a curve at Chebyshev's points."""
    orders = np.arange(_FLANK_DEGREE + 1)
    shares = (1 - np.cos(np.pi * orders / _FLANK_DEGREE))[:, None] / 2
    basis = [math.comb(_FLANK_DEGREE, k) for k in orders] * shares**orders * (1 - shares) ** orders[::-1]
    return np.linalg.solve(basis, curve(shares[:, 0]))


def _edge(poles: np.ndarray, z: float) -> Part.Edge:
    points = [App.Vector(pole.real, pole.imag, z) for pole in poles]
    if len(points) == 2:
        return Part.makeLine(*points)
    curve = Part.BezierCurve()
    curve.setPoles(points)
    return curve.toShape()


def _only(shape: Part.Shape) -> Part.Solid:
    (solid,) = shape.Solids
    return solid
