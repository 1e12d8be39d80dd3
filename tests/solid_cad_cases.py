"""The problems of solid contact whose parts FreeCAD makes. Shapes are in mm here, and models in m."""

import math
from functools import cache
from typing import NamedTuple

import FreeCAD as App
import numpy as np
import Part
from scipy.spatial.transform import Rotation
from solid_cases import MM, STEEL, Case, Error, G, largest, scene, weight_error, wheel_on_slope

import freecad_mbd as mbd
from freecad_mbd.document.geometry.solid_shapes import shape_of
from freecad_mbd.examples import machine_parts
from freecad_mbd.spatial.transforms import displacement

PITCH = 1.5
SOURCES = {}  # the FreeCAD solid of each Shape, for checks by another route


class Drawn(NamedTuple):
    """A part in its own axes."""

    shape: mbd.Shape
    mass: float
    com: np.ndarray
    inertia: np.ndarray

    def body(self, name, pose=None, **motion):
        """A body and its solid, placed by a 4x4 transform."""
        pose = np.eye(4) if pose is None else pose
        turn = pose[:3, :3]
        com, inertia = turn @ self.com + pose[:3, 3], turn @ self.inertia @ turn.T
        body = mbd.Body(name, mass=self.mass, com=com, inertia=inertia, **motion)
        return body, self.fixed(name, pose).replace(body=name)

    def fixed(self, name, pose=None):
        placement = mbd.Move() if pose is None else mbd.Move.from_transform(pose)
        return mbd.Solid(name, shape=self.shape, placement=placement)

    def centred_at(self, point, rotation_vector):
        return displacement(rotation_vector, self.com, np.subtract(point, self.com))


def drawn(solid):
    (solid,) = solid.Solids
    shape = shape_of(solid)
    SOURCES[shape] = solid
    inertia = np.reshape(solid.MatrixOfInertia.A, (4, 4))[:3, :3] * STEEL * MM**5
    return Drawn(shape, solid.Volume * STEEL * MM**3, np.array(solid.CenterOfMass) * MM, inertia)


@cache
def made(name, *arguments):
    return drawn(getattr(machine_parts, name)(*arguments))


def nurbs_wheel():
    return wheel_on_slope(0.5, shape_of(Part.makeCylinder(20, 30, App.Vector(0, 0, -15)).toNurbs()))


def nut_on_bolt(friction):
    """M10 x 1.5 with 0.1 mm of radial play. The nut first drops through its axial play."""
    nut = made("threaded_nut", 10, PITCH, 16, 6, 0.1)
    model = scene([nut.body("nut")], [made("threaded_rod", 10, PITCH, 14, -12).fixed("bolt")], 0.8, friction)
    lead = PITCH * MM / math.tau

    def right(radius):
        """The acceleration if the flanks bear at this radius."""
        rise = lead / radius
        normal, along = 1 / math.sqrt(1 + rise**2 + 1 / 3), 1 / math.hypot(1, rise)
        arm = radius * (normal * rise - friction * along) / (normal + friction * rise * along)
        return G / (1 + nut.inertia[2, 2] / (nut.mass * lead * arm))

    def motion(run):
        late = run.time > model.end_time / 3
        if friction > 0.05:
            return [Error("creep", float(np.ptp(run["nut.z"][late])), 1e-9, "m")]
        found = -2 * np.polyfit(run.time[late], run["nut.z"][late], 2)[0]
        least, most = sorted((right(5 * MM), right(4.288 * MM)))
        return [Error("acceleration", max(1 - found / least, found / most - 1, 0.0), 1e-3)]

    return Case(
        f"Nut on a thread, friction {friction}", model, motion, seconds=1.0, has_closed_form=friction != 0.02
    )


def bevel_gears():
    upright = displacement((0, math.pi / 2, 0)) @ displacement((0, 0, math.pi / 20))
    parts = [
        made("bevel_gear", 20, 30, 2, 0.1).body("pinion", upright),
        made("bevel_gear", 30, 20, 2, 0.1).body("wheel"),
    ]
    joints = [
        mbd.Revolute(
            "input",
            bodies=("ground", "pinion"),
            point=(0, 0, 0),
            axis=(1, 0, 0),
            drive=mbd.Drive(velocity=10),
        ),
        mbd.Revolute("output", bodies=("ground", "wheel"), point=(0, 0, 0), axis=(0, 0, 1)),
    ]
    load = mbd.Torque("load", body="wheel", vector=(0, 0, 0.1))
    model = scene(parts, [], math.tau / 10, 0, gravity=(0, 0, 0), joints=joints, forces=[load])

    def motion(run):
        meshed, rate = run.time > 0.05, -10 * 20 / 30
        angle = np.unwrap(2 * np.arctan2(run["wheel.qz"], run["wheel.qw"]))
        return [
            Error("transmission", float(np.ptp((angle - rate * run.time)[meshed])), 2e-5, "rad"),
            Error("speed ripple", largest(run["wheel.wz"][meshed] / rate - 1), 3e-3),
        ]

    return Case("Bevel gears", model, motion, seconds=0.6)


PILED = "bracket", "plain_nut", "plain_screw", "cup", "channel"


def bin_of_parts(seed=0, count=50, tolerance=1e-5):
    """They start in layers of four, turned at random. A pile is chaotic, so only invariants are checked."""
    turns = Rotation.random(count, random_state=seed).as_rotvec()
    parts = []
    for i, turn in enumerate(turns):
        part, centre = (
            made(PILED[i % 5]),
            np.array([56 * (i % 2) - 28, 56 * (i // 2 % 2) - 28, 30 + 47 * (i // 4)]),
        )
        parts.append(part.body(f"{PILED[i % 5]}{i}", part.centred_at(centre * MM, turn)))
    model = scene(parts, [made("open_box", 120, 300, 5).fixed("bin")], 1.5, 0.3, tolerance=tolerance)

    def motion(run):
        last = run.time > model.end_time - 0.02
        moves = [np.ptp(run[f"{body.name}.{axis}"][last]) for body in model.bodies for axis in "xyz"]
        outside = [
            largest([run[f"{body.name}.{axis}"][-1] for axis in "xy"]) > 60 * MM for body in model.bodies
        ]
        return [
            Error("median creep", float(np.median(moves)), 1e-9, "m"),
            Error("parts lost", sum(outside), 0),
        ]

    loads = weight_error(model, 1e-3, samples=slice(-1, None))
    return Case(f"Bin of {count} parts", model, motion, loads, 3.0, has_closed_form=False)


def overlap(model, result, sample):
    """The deepest overlap of two solids at a sample, by FreeCAD's booleans, and their names.

    A thin overlap of depth d has a volume over half its area of between d / 3 and d.
    """
    placed = {}
    for solid in model.solids:
        pose = solid.placement.transform
        if solid.body != "ground":
            pose = result.displacements(solid.body)[sample] @ pose
        pose[:3, 3] /= MM
        placed[solid] = SOURCES[solid.shape].transformed(App.Matrix(*pose.ravel()))
    deepest = 0.0, "", ""
    for i, first in enumerate(model.solids):
        for second in model.solids[:i]:
            one, other = placed[first], placed[second]
            if first.body != second.body and one.BoundBox.intersect(other.BoundBox):
                for piece in one.common(other).Solids:
                    inside = App.Vector(
                        piece.CenterOfMass
                    )  # a boolean of parts that touch may return one whole
                    if all(part.isInside(inside, 1e-7, True) for part in (one, other)):
                        deepest = max(deepest, (2 * piece.Volume / piece.Area * MM, first.name, second.name))
    return deepest


CAD_CASES = {
    "2-nurbs": nurbs_wheel,
    "7-smooth": lambda: nut_on_bolt(0),
    "7-rubs": lambda: nut_on_bolt(0.02),
    "7-holds": lambda: nut_on_bolt(0.1),
    "8": bevel_gears,
    "10": bin_of_parts,
}
