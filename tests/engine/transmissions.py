"""Two shafts and a transmission between them, for the tests of gears, belts, worms and gearboxes."""

import math

import numpy as np
from mechanisms import ORIGIN, X, Y, Z, block, pin, vectors

import freecad_mbd as mbd

PRESSURE = math.radians(20)
SPEED = mbd.Drive(velocity=10)


def shafts(mesh, load=0.0, drive=SPEED, friction=None, carrier="ground", moments=(1e-3, 4e-3)):
    """Each wheel in a pin at its centre. `load` is an effort on the second."""
    return mbd.Model(
        bodies=[block("a", 1, mesh.point, moments[0]), block("b", 1, mesh.point2, moments[1])],
        joints=[
            pin("in", carrier, "a", mesh.point, mesh.axis, drive=drive, friction=friction),
            pin("out", carrier, "b", mesh.point2, mesh.axis2, friction=friction),
            mesh,
        ],
        forces=[mbd.Effort("load", joint="out", effort=load)],
    )


def pair(kind, point2, radius, radius2, axis2=Z, **more):
    geometry = {"point": ORIGIN, "axis": Z, "point2": point2, "axis2": axis2}
    return kind("mesh", bodies=("a", "b"), radius=radius, radius2=radius2, **geometry | more)


def spur(**more):
    """Pitch radii of 20 and 40 mm, of which only the ratio is given."""
    return pair(mbd.Gear, (0.06, 0, 0), 1, 2, **more)


def worm(**more):
    """Along X, of 10 mm radius, above a wheel of 40 mm about Y. The tangent of its lead angle is 0.1."""
    geometry = {"point": (0, 0, 0.05), "axis": X, "point2": ORIGIN, "axis2": Y}
    return mbd.Worm("mesh", bodies=("a", "b"), radius=0.01, reduction=40, **geometry | more)


def gearbox(**more):
    return pair(mbd.Belt, (0, 0, 0.1), 1, 5, **more)


def run(model, end=0.01, **more):
    return mbd.simulate(model, end=end, step=end / 2, **more)


def wrench(result, joint):
    """The last force and moment of a joint on its second body."""
    return np.array([vectors(result, f"{joint}.{load}.")[-1] for load in ("force", "moment")])
