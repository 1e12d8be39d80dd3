"""Seeded random outlines in motion, and a test of overlap on polygons that shares no code with the engine."""

import cmath
import math

import numpy as np
from engine.profile_contact.rigs import (
    DOWN,
    Z,
    arc,
    at,
    box,
    circle,
    line,
    part,
    pin,
    polygon,
    slide,
    spline,
    touch,
    turned,
)
from matplotlib.path import Path
from scipy.interpolate import BSpline
from scipy.spatial import cKDTree

import freecad_mbd as mbd


def _star(dice, centre, size):
    count = dice.integers(3, 9)
    angles = math.tau * (np.arange(count) + dice.uniform(-0.2, 0.2, count) + dice.random()) / count
    return [complex(z) for z in centre + size * dice.uniform(0.55, 1, count) * np.exp(1j * angles)]


def _bulged(dice, centre, size):
    """A polygon of which some sides are convex or hollow arcs."""
    corners, edges = _star(dice, centre, 0.85 * size), []
    for a, b in zip(corners, corners[1:] + corners[:1], strict=True):
        sweep = dice.choice([0, 0.9, -0.3]) * dice.uniform(0.5, 1)
        edges.append(
            arc((a + b) / 2 + 0.5j * (b - a) / math.tan(sweep / 2), a, sweep) if sweep else line(a, b)
        )
    return mbd.Curve(edges)


def _rounded(dice, centre, size):
    way, (long, wide, radius) = turned(dice.choice([0, dice.random()])), size * dice.uniform(0.2, 0.4, 3)
    centres = [centre + way * complex(x * long, y * wide) for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
    edges = []
    for i, middle in enumerate(centres):
        out = radius * way * 1j**i
        edges += [
            arc(middle, middle + out, math.pi / 2),
            line(middle + 1j * out, centres[(i + 1) % 4] + 1j * out),
        ]
    return mbd.Curve(edges)


def _blob(dice, centre, size):
    angles = math.tau * np.arange(24) / 24
    waves = sum(dice.uniform(0, 0.08) * np.cos(k * angles + dice.uniform(0, 6)) for k in (2, 3, 5))
    return mbd.Curve(
        [spline(centre + size * (0.76 + waves) * np.exp(1j * angles), True, int(dice.choice([3, 5])))]
    )


def _ellipse(dice, centre, size):
    way = size * turned(dice.uniform(0, 6))
    minor = centre + 1j * way * dice.uniform(0.4, 0.9)
    return mbd.Curve([mbd.Ellipse(centre=at(centre), major=at(centre + way), minor=at(minor))])


SHAPES = (
    lambda dice, centre, size: polygon(*_star(dice, centre, size)),
    lambda dice, centre, size: circle(centre, size * dice.uniform(0.6, 1)),
    lambda dice, centre, size: box(centre - size * (0.7 + 0.4j), centre + size * (0.7 + 0.4j)),
    _bulged,
    _rounded,
    _blob,
    _ellipse,
)


def random_model(seed):
    """Loose parts in a hollow that may turn, or a follower on a cam. The run lasts a few falls."""
    dice = np.random.default_rng(seed)
    size = 10 ** dice.uniform(-2, 0)
    time = math.sqrt(size / 9.81)

    def shape(centre, share):
        return SHAPES[dice.integers(len(SHAPES))](dice, centre, share * size)

    laws = {"friction": mbd.Friction(static=dice.uniform(0.05, 0.6)) if dice.random() < 0.6 else None}
    if dice.random() < 0.15:
        laws["compliance"] = mbd.Compliance(stiffness=2e5 / size, damping=100 / math.sqrt(size))
    else:
        laws["restitution"] = dice.choice([0, 0, 0.3, 0.7])
    drive = mbd.Drive(
        velocity=dice.choice([0, 0.3, -0.8]) / time if seed % 3 else dice.uniform(-1.5, 1.5) / time
    )
    bodies, joints = [part("drum", 0, 1, size**2)], [pin("shaft", "drum", 0, drive=drive)]
    if seed % 3 == 0:
        centre = 1.65j * size
        outline = shape(centre, 0.6)
        bodies.append(part("part", centre, 1, 0.1 * size**2))
        is_lever = dice.random() < 0.5
        joints.append(
            pin("guide", "part", centre + 3 * size) if is_lever else slide("guide", "part", centre, 1j)
        )
        contacts = [touch("part", outline, "drum", shape(0, 1), **laws)]
    else:
        drum, outlines, contacts = shape(0, 2), {}, []
        for name, centre in (("part", 0.18 * size), ("second", -0.18 * size))[: seed % 3]:
            outlines[name] = shape(centre, 0.17)
            velocity = at(cmath.rect(dice.choice([0, 1, 5]) * size / time, dice.uniform(0, 6)))
            spin = (0, 0, dice.choice([0, 5]) / time)
            bodies.append(part(name, centre, 1, 0.01 * size**2, velocity=velocity, angular_velocity=spin))
            joints.append(mbd.Planar(f"{name} plane", bodies=("ground", name), point=at(centre), axis=Z))
            contacts.append(
                touch(name, outlines[name], "drum", drum, f"{name} in drum", hollow2=True, **laws)
            )
        if len(outlines) == 2:
            contacts.append(touch("part", outlines["part"], "second", outlines["second"], **laws))
    return mbd.Model(bodies=bodies, joints=joints, contacts=contacts, gravity=DOWN, end_time=8 * time), size


def _flat(point):
    return complex(point[0], point[1])


def polyline(curve, count=400):
    """Points along each edge, from its own definition."""
    shares, parts = np.arange(count) / count, []
    for edge in curve.edges:
        if isinstance(edge, mbd.Line):
            parts.append(_flat(edge.start) + shares[::4] * (_flat(edge.end) - _flat(edge.start)))
        elif isinstance(edge, mbd.Arc):
            parts.append(
                _flat(edge.centre)
                + (_flat(edge.start) - _flat(edge.centre)) * np.exp(1j * edge.angle * shares)
            )
        elif isinstance(edge, mbd.Ellipse):
            centre, angles = _flat(edge.centre), edge.begin + edge.angle * shares
            parts.append(
                centre
                + (_flat(edge.major) - centre) * np.cos(angles)
                + (_flat(edge.minor) - centre) * np.sin(angles)
            )
        else:
            first, last = edge.knots[edge.degree], edge.knots[-1 - edge.degree]
            parts.append(
                BSpline(edge.knots, edge.poles, edge.degree)(first + shares * (last - first)) @ (1, 1j, 0)
            )
    return np.concatenate(parts)


def _pose(model, result, name):
    """The turn and shift of a body at each sample."""
    if name == "ground":
        return np.ones(len(result.time), complex), np.zeros(len(result.time), complex)
    turn = (result[f"{name}.qw"] + 1j * result[f"{name}.qz"]) ** 2
    return turn, result[f"{name}.x"] + 1j * result[f"{name}.y"] - turn * _flat(model.body(name).com)


def _depth(points, loops, is_hollow):
    """Of the deepest point in the material of some polygons."""
    xy = np.c_[points.real, points.imag]
    crossings = sum(Path(np.c_[loop.real, loop.imag]).contains_points(xy).astype(int) for loop in loops)
    inside = points[(crossings + is_hollow) % 2 == 1][:, None]
    if not inside.size:
        return 0.0
    starts, ends = np.concatenate(loops), np.concatenate([np.roll(loop, -1) for loop in loops])
    middles = (starts + ends) / 2
    near = cKDTree(np.c_[middles.real, middles.imag]).query(np.c_[inside.real, inside.imag], 24)[1]
    start, side = starts[near], (ends - starts)[near]
    return abs(start + np.clip(((inside - start) / side).real, 0, 1) * side - inside).min(axis=1).max()


def deepest_overlap(model, result, count=400):
    deepest = 0.0
    for contact in model.contacts:
        sides = [[polyline(curve, count) for curve in side] for side in (contact.profile, contact.profile2)]
        (turn, shift), (turn2, shift2) = (
            _pose(model, result, name) for name in (contact.body, contact.other)
        )
        for by, to in zip(turn / turn2, (shift - shift2) / turn2, strict=True):
            first = _depth(by * np.concatenate(sides[0]) + to, sides[1], contact.hollow2)
            deepest = max(
                deepest, first, _depth((np.concatenate(sides[1]) - to) / by, sides[0], contact.hollow)
            )
    return deepest
