"""Flexible bars on regular meshes, which need no mesher, and the mechanisms of the acceptance cases."""

import itertools
import math
from functools import cache

import numpy as np

import freecad_mbd as mbd

MODULUS, DENSITY = 210e9, 7850.0
LENGTH, WIDTH, THICKNESS = 0.4, 0.02, 0.01  # along x, z and y, so it bends most easily along y
AREA, SECOND_MOMENT = WIDTH * THICKNESS, WIDTH * THICKNESS**3 / 12
RIGIDITY = MODULUS * SECOND_MOMENT
BEAM_RATE = math.sqrt(RIGIDITY / (DENSITY * AREA * LENGTH**4))  # rad/s, the unit of a beam's frequencies
X, Y, Z, ORIGIN, TIP, MIDDLE = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0), (LENGTH, 0, 0), (LENGTH / 2, 0, 0)


@cache
def box_mesh(sizes=(LENGTH, THICKNESS, WIDTH), cells=(32, 2, 2)):
    """From x = 0 on, centred on the x axis. Its faces are 1 and 2 at the ends, then those of y and z."""
    counts = 2 * np.array(cells) + 1
    grid = np.array(list(np.ndindex(*counts)))
    tetrahedra = []
    for cell, order in itertools.product(np.ndindex(*cells), itertools.permutations(range(3))):
        steps = np.cumsum([np.zeros(3, int), *np.eye(3, dtype=int)[list(order)]], axis=0)
        corners = 2 * (cell + np.where(np.array(cell) % 2, 1 - steps, steps))  # mirrored, so it has no twist
        tetrahedra.append(corners if np.linalg.det(corners[1:] - corners[0]) > 0 else corners[[1, 0, 2, 3]])
    corners = np.array(tetrahedra)

    def numbered(own, edges):
        points = np.concatenate([own, own[:, edges].sum(axis=2) // 2], axis=1)
        return np.ravel_multi_index(tuple(np.moveaxis(points, -1, 0)), counts)

    sides = corners[:, [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]]].reshape(-1, 3, 3)
    lies_on = np.array([(sides[:, :, a] == end).all(axis=1) for a in range(3) for end in (0, counts[a] - 1)])
    outer = lies_on.any(axis=0)
    return mbd.VolumeMesh(
        nodes=(grid / (counts - 1) - (0, 0.5, 0.5)) * sizes,
        tetrahedra=numbered(corners, [[0, 1], [1, 2], [0, 2], [0, 3], [2, 3], [1, 3]]),
        triangles=numbered(sides[outer], [[0, 1], [1, 2], [0, 2]]),
        triangle_face=lies_on[:, outer].argmax(axis=0) + 1,
    )


def bar(start=ORIGIN, **motion):
    mass, squares = DENSITY * AREA * LENGTH, np.array([LENGTH, THICKNESS, WIDTH]) ** 2
    inertia = np.diag(mass * (squares.sum() - squares) / 12)
    return mbd.Body("bar", mass=mass, com=np.add(start, MIDDLE), inertia=inertia, **motion)


def flexible(start=ORIGIN, **settings):
    return mbd.Flexible("bar", mesh=box_mesh(), placement=mbd.Move(shift=start), **settings)


def cantilever(forces=(), **settings):
    return mbd.Model(
        bodies=[bar()],
        joints=[mbd.Fixed("clamp", bodies=("ground", "bar"), point=ORIGIN)],
        forces=forces,
        probes=[mbd.Probe("tip", body="bar", point=TIP), mbd.Probe("middle", body="bar", point=MIDDLE)],
        flexible=[flexible(**settings)],
    )


def hinged_bar(forces=(), **joint):
    hinge = mbd.Revolute("hinge", bodies=("ground", "bar"), point=ORIGIN, axis=Z, **joint)
    return cantilever(forces).replace(joints=[hinge])


def pinned_bar(forces=(), **settings):
    return mbd.Model(
        bodies=[bar()],
        joints=[
            mbd.Revolute("left", bodies=("ground", "bar"), point=ORIGIN, axis=Z),
            mbd.PinSlot("right", bodies=("ground", "bar"), point=TIP, axis=X, axis2=Z),
        ],
        forces=forces,
        probes=[mbd.Probe("middle", body="bar", point=MIDDLE)],
        flexible=[flexible(**settings)],
    )


def slider_crank(friction=None, **settings):
    """In line, from outer dead centre, for two turns at 200 rad/s."""
    pin, wrist = (0.1, 0, 0), (0.1 + LENGTH, 0, 0)
    return mbd.Model(
        bodies=[mbd.Body("crank", mass=0), bar(pin), mbd.Body("slider", mass=0.5, com=wrist)],
        joints=[
            mbd.Revolute(
                "main", bodies=("ground", "crank"), point=ORIGIN, axis=Z, drive=mbd.Drive(velocity=200)
            ),
            mbd.Revolute("pin", bodies=("crank", "bar"), point=pin, axis=Z, friction=friction),
            mbd.Revolute("wrist", bodies=("bar", "slider"), point=wrist, axis=Z, friction=friction),
            mbd.Prismatic("rail", bodies=("ground", "slider"), point=wrist, axis=X),
        ],
        probes=[
            mbd.Probe("big_end", body="crank", point=pin),
            mbd.Probe("middle", body="bar", point=np.add(pin, MIDDLE)),
        ],
        flexible=[flexible(pin, **settings)],
        end_time=4 * math.pi / 200,
    )


def whip(result):
    """How far the slider-crank's rod leaves its chord at the middle, m."""
    start, middle, end = (
        result[f"{name}.x"] + 1j * result[f"{name}.y"] for name in ("big_end", "middle", "slider")
    )
    return ((middle - start) * np.conj(end - start)).imag / abs(end - start)
