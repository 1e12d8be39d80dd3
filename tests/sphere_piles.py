"""Steel balls that fall into a tray, as a user draws them and as a script lists their contacts."""

import math
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree
from solid_cases import DOWN, MM, STEEL, part, scene

import freecad_mbd as mbd
from freecad_mbd import Move, Shape

RADIUS, PITCH, LAYERS, FRICTION = 10 * MM, 23 * MM, 4, 0.3
MASS = STEEL * 4 / 3 * math.pi * RADIUS**3
INWARDS = (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)  # the normals of the walls
WALL, HEIGHT = 10 * MM, 200 * MM


def row_length(count):
    return math.ceil(math.sqrt(count / LAYERS))


def half_width(count):
    return (row_length(count) * PITCH + RADIUS) / 2


def balls(count, seed):
    """They start apart, in layers, each a little out of line."""
    row, shape, random = row_length(count), Shape.sphere(RADIUS), np.random.default_rng(seed)
    for i in range(count):
        place = PITCH * np.array([i % row - (row - 1) / 2, i // row % row - (row - 1) / 2, i // row**2 + 0.7])
        at = tuple(place + RADIUS * random.uniform(-0.14, 0.14, 3))
        yield part(f"ball{i}", shape, MASS, [0.4 * RADIUS**2] * 3, at)


def drawn_tray(count=200, seed=0, end=1.0, **settings):
    half = half_width(count)
    floor = Shape.box(2 * (half + WALL), 2 * (half + WALL), WALL)
    tray = [mbd.Solid("floor", shape=floor, placement=Move(shift=(0, 0, -WALL / 2)))]
    for i, (x, y, _) in enumerate(INWARDS):
        shape = Shape.box(WALL if x else 2 * half, WALL if y else 2 * half, HEIGHT)
        at = -x * (half + WALL / 2), -y * (half + WALL / 2), HEIGHT / 2
        tray.append(mbd.Solid(f"wall{i}", shape=shape, placement=Move(shift=at)))
    return scene(list(balls(count, seed)), tray, end, FRICTION, **settings)


def planes(count):
    """A point and the normal of each."""
    walls = [(tuple(-half_width(count) * np.array(normal)), normal) for normal in INWARDS]
    return [((0, 0, 0), (0, 0, 1)), *walls]


def listed_tray(count=200, seed=0, end=1.0, **settings):
    bodies, rough = [body for body, _ in balls(count, seed)], mbd.Friction(static=FRICTION)

    def ball(body):
        return {"body": body.name, "point": body.com, "radius": RADIUS, "friction": rough}

    contacts = [
        mbd.SpherePlane(f"{body.name} on {i}", plane_point=point, plane_normal=normal, **ball(body))
        for body in bodies
        for i, (point, normal) in enumerate(planes(count))
    ]
    contacts += [
        mbd.SphereSphere(f"{b.name} on {a.name}", other=a.name, point2=a.com, radius2=RADIUS, **ball(b))
        for a, b in combinations(bodies, 2)
    ]
    return mbd.Model(bodies=bodies, contacts=contacts, gravity=DOWN, end_time=end, **settings)


def centres(run, count):
    """By sample and ball. `run` may be any engine's."""
    return np.array([[run[f"ball{i}.{axis}"] for axis in "xyz"] for i in range(count)]).transpose(2, 0, 1)


def deepest_overlap(run, count):
    """At any sample, from the centres alone, m."""
    places = centres(run, count)
    of_planes = max((RADIUS - (places - point) @ normal).max() for point, normal in planes(count))
    nearest = min(KDTree(sample).query(sample, 2)[0][:, 1].min() for sample in places)
    return float(max(of_planes, 2 * RADIUS - nearest, 0.0))
