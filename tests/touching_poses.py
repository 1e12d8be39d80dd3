"""Bringing two solids into touch from a seeded random pose."""

import numpy as np
from scipy.spatial.transform import Rotation

import freecad_mbd as mbd
from freecad_mbd.engine.solid_queries import SolidQueries
from freecad_mbd.spatial.transforms import displacement

LEFT = 2e-6  # the gap that remains, m


def queries_of(moving, fixed, **options):
    return SolidQueries([mbd.Solid("moving", shape=moving), mbd.Solid("fixed", shape=fixed)], **options)


def points_at(queries, pose, reach=5e-6, twist=(0,) * 6, step=0.0):
    queries.place(np.array([pose, np.eye(4)]), [twist, (0,) * 6])
    return queries.points(reach, step)


def touching_pose(queries, chance):
    """The first solid's pose where, on its way towards the second, it nearly touches; None if it misses."""
    bounds = [solid.shape.bounds for solid in queries.solids]
    sizes = [np.linalg.norm(np.ptp(each, axis=0)) / 2 for each in bounds]
    way = Rotation.random(random_state=chance).apply((1, 0, 0))
    aim, centre = chance.uniform(*bounds[1]), bounds[0].mean(axis=0)
    turn = displacement(Rotation.random(random_state=chance).as_rotvec(), centre, aim - centre)
    left, stride = sizes[0] + 2 * sizes[1], min(sizes) / 100
    while left > 0:
        pose = displacement((0, 0, 0), (0, 0, 0), -left * way) @ turn
        points = points_at(queries, pose, twist=(0, 0, 0, *way), step=stride)
        if (least := points.gap.min(initial=np.inf)) < 0.5 * LEFT:  # it has come over an edge
            left, stride = left + stride, stride / 4
            assert stride > 1e-9, "The solids overlap, and no point has announced it."
        elif least < 1.5 * LEFT:
            return pose
        else:
            closing = np.maximum(-points.normal @ way, 1e-9)
            left -= ((points.gap - LEFT) / closing).min(initial=stride)
    return None
