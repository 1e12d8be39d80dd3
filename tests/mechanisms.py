"""Mechanisms and helpers that many tests share. Planar ones move in the XY plane."""

import json
import math
from pathlib import Path

import numpy as np
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

import freecad_mbd as mbd
from freecad_mbd.model.parameters import Point, Several, Tensor, Vector, parameters

G = 9.81
DOWN = (0, -G, 0)
X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
ORIGIN = (0, 0, 0)
PROBLEMS = Path(__file__).parents[1] / "benchmarks" / "problems"


def benchmark(name):
    """The model and the whole file of a benchmark problem."""
    path = PROBLEMS / f"{name}.json"
    return mbd.load(path), json.loads(path.read_text())


def vectors(result, prefix):
    """Channels such as `pin.force.x`, `.y` and `.z` as columns."""
    return np.column_stack([result[prefix + axis] for axis in "xyz"])


def in_space(point):
    return np.array([*point, 0.0][:3], dtype=float)


def bar(name, start, end, mass, **more):
    """A uniform thin rod."""
    start, end = in_space(start), in_space(end)
    along = end - start
    inertia = mass / 12 * (along @ along * np.eye(3) - np.outer(along, along))
    return mbd.Body(name, mass=mass, com=(start + end) / 2, inertia=inertia, **more)


def block(name, mass, com=ORIGIN, moment=0.01, **more):
    return mbd.Body(name, mass=mass, com=in_space(com), inertia=moment * np.eye(3), **more)


def pin(name, first, second, point=ORIGIN, axis=Z, **more):
    return mbd.Revolute(name, bodies=(first, second), point=in_space(point), axis=axis, **more)


def slider(name, first, second, point=ORIGIN, axis=X, **more):
    return mbd.Prismatic(name, bodies=(first, second), point=in_space(point), axis=axis, **more)


def falling_rod(mu=0.1, tilt=1e-4):
    """A 2 kg rod of 1 m on a massless slider."""
    return mbd.Model(
        bodies=[mbd.Body("slider", mass=0), bar("rod", ORIGIN, (-math.sin(tilt), math.cos(tilt)), 2)],
        joints=[
            slider("guide", "ground", "slider", friction=mbd.Friction(static=mu)),
            pin("pin", "slider", "rod", initial=tilt),
        ],
        gravity=DOWN,
        end_time=10,
    )


def slider_crank(angle=0.0, masses=(0, 0, 2), crank=0.05, rod=0.2, **more):
    elbow = crank * math.cos(angle), crank * math.sin(angle)
    wrist = elbow[0] + math.sqrt(rod**2 - elbow[1] ** 2), 0
    return mbd.Model(
        bodies=[
            bar("crank", ORIGIN, elbow, masses[0]),
            bar("rod", elbow, wrist, masses[1]),
            block("piston", masses[2], wrist, moment=1e-3 * masses[2]),
        ],
        joints=[
            pin("main", "ground", "crank", initial=angle),
            pin("elbow", "crank", "rod", elbow),
            pin("wrist", "rod", "piston", wrist),
            slider("bore", "ground", "piston", wrist, initial=wrist[0]),
        ],
        **more,
    )


def four_bar(lengths=(0.1, 0.04, 0.12, 0.08), angle=0.5, masses=(1, 1, 1), **more):
    """Ground, crank, coupler and rocker, with joints a, b, c and d in that order."""
    ground, crank, coupler, rocker = lengths
    b, d = crank * np.array([math.cos(angle), math.sin(angle)]), np.array([ground, 0])
    span = np.linalg.norm(d - b)
    unit = (d - b) / span
    along = (span**2 + coupler**2 - rocker**2) / (2 * span)
    c = b + along * unit + math.sqrt(max(coupler**2 - along**2, 0)) * np.array([-unit[1], unit[0]])
    return mbd.Model(
        bodies=[
            bar("crank", ORIGIN, b, masses[0]),
            bar("coupler", b, c, masses[1]),
            bar("rocker", d, c, masses[2]),
        ],
        joints=[
            pin("a", "ground", "crank", initial=angle),
            pin("b", "crank", "coupler", b),
            pin("c", "coupler", "rocker", c),
            pin("d", "ground", "rocker", d),
        ],
        **more,
    )


def parallelogram(loops=1, angle=math.pi / 2, speed=0.0, size=1.0, **more):
    """Cranks on the ground whose tips are joined in a row; every link is 1 kg and `size` long."""
    tip = size * np.array([math.cos(angle), math.sin(angle), 0])
    velocity = speed * np.cross(Z, tip)
    bodies, joints = [], []
    for i in range(loops + 1):
        foot = np.array([i * size, 0, 0])
        bodies.append(
            bar(f"crank{i}", foot, foot + tip, 1, velocity=velocity / 2, angular_velocity=(0, 0, speed))
        )
        joints.append(pin(f"foot{i}", "ground", f"crank{i}", foot, initial=angle))
        if i:
            start = foot + tip - (size, 0, 0)
            bodies.append(bar(f"coupler{i}", start, foot + tip, 1, velocity=velocity))
            joints.append(pin(f"left{i}", f"crank{i - 1}", f"coupler{i}", start))
            joints.append(pin(f"right{i}", f"coupler{i}", f"crank{i}", foot + tip))
    return mbd.Model(bodies=bodies, joints=joints, **more)


def parallelogram_angle(loops, angle, speed, times, size=1.0):
    """It is one pendulum, with the cranks' and the couplers' inertia and weight."""
    pull = G / size * ((loops + 1) / 2 + loops) / ((loops + 1) / 3 + loops)
    rates = lambda _, y: (y[1], -pull * math.cos(y[0]))  # noqa: E731
    return solve_ivp(
        rates, (0, times[-1]), (angle, speed), t_eval=times, method="DOP853", rtol=1e-13, atol=1e-13
    ).y[0]


def random_placement(seed, distance=3.0):
    generator = np.random.default_rng(seed)
    return Rotation.from_quat(generator.normal(size=4)).as_matrix(), distance * generator.normal(size=3)


def moved(record, R, shift):
    """The same model, or part of one, turned by R and then shifted."""

    def carry(kind, value):
        if hasattr(value, "replace") and not isinstance(value, str):
            return moved(value, R, shift)
        if isinstance(kind, Several):
            return tuple(carry(kind.kind, item) for item in value) if isinstance(value, tuple) else value
        if isinstance(kind, Tensor):
            return R @ value @ R.T
        if isinstance(kind, Vector):
            return R @ value + (shift if isinstance(kind, Point) else 0)
        return value

    values = {name: (p.kind, getattr(record, name)) for name, p in parameters(type(record)).items()}
    return record.replace(
        **{name: carry(kind, value) for name, (kind, value) in values.items() if value is not None}
    )


def with_friction(model, static, kinetic=None, radius=0.01):
    friction = mbd.Friction(static=static, kinetic=kinetic, radius=radius)
    return model.replace(joints=[joint.replace(friction=friction) for joint in model.joints])


def happenings(result, name=None):
    return [event.what for event in result.events if name in (None, event.name)]


TIP = (0.5, 0.0, 0.0)  # of `arm`


def changed(model, name, **settings):
    return model.replace(joints=[j.replace(**settings) if j.name == name else j for j in model.joints])


def arm():
    """Links of 0.3 m and 0.2 m, drawn straight."""
    elbow = (0.3, 0, 0)
    return mbd.Model(
        bodies=[bar("upper", ORIGIN, elbow, 1), bar("fore", elbow, TIP, 1)],
        joints=[pin("shoulder", "ground", "upper"), pin("elbow", "upper", "fore", elbow)],
    )


def stroke(angle):
    """The position of the piston of `slider_crank`."""
    return 0.05 * math.cos(angle) + math.sqrt(0.2**2 - (0.05 * math.sin(angle)) ** 2)
