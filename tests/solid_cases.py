"""Problems of contact between solids that have closed forms. The tests and the benchmarks both run them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.integrate import trapezoid
from scipy.special import ellipj, ellipk

import freecad_mbd as mbd
from freecad_mbd import Move, Shape

G, STEEL, MM = 9.81, 7850.0, 1e-3
DOWN = (0, 0, -G)
FLOOR = mbd.Solid("floor", shape=Shape.box(4, 0.4, 0.02), placement=Move(shift=(0, 0, -0.01)))


class Error(NamedTuple):
    """How far a figure is from its right value, and how far it may be."""

    name: str
    value: float
    limit: float
    unit: str = ""

    @property
    def is_met(self):
        return bool(self.value <= self.limit)


class Case(NamedTuple):
    name: str
    model: mbd.Model
    # Each takes a run and gives Errors. `motion` reads only the bodies' channels, which any engine can give.
    motion: Callable
    loads: Callable = lambda result: []
    seconds: float | None = None  # the CPU time that a run may take
    has_closed_form: bool = True  # for the first Error of `motion`

    def errors(self, result):
        return [*self.motion(result), *self.loads(result)]


def slope(degrees):
    """Gravity as seen from a slope that falls along x."""
    return G * math.sin(math.radians(degrees)), 0, -G * math.cos(math.radians(degrees))


def part(name, shape, mass, moments, at, turn=None, **motion):
    """A body and its solid. `moments` are those of a unit mass, about the world's axes."""
    body = mbd.Body(name, mass=mass, com=at, inertia=mass * np.diag(moments), **motion)
    return body, mbd.Solid(name, body=name, shape=shape, placement=(turn or Move()).replace(shift=at))


def block(name, size, at, density=STEEL, **motion):
    squares = np.square(size)
    return part(name, Shape.box(*size), density * np.prod(size), (squares.sum() - squares) / 12, at, **motion)


def ball(at, radius=10 * MM, **motion):
    mass = STEEL * 4 / 3 * math.pi * radius**3
    return part("ball", Shape.sphere(radius), mass, [0.4 * radius**2] * 3, at, **motion)


def cylinder(name, radius, length, at, along_y=False, shape=None, **motion):
    about, across = radius**2 / 2, radius**2 / 4 + length**2 / 12
    moments = (across, about, across) if along_y else (across, across, about)
    turn = Move(axis=(1, 0, 0), angle=math.pi / 2) if along_y else None
    mass = STEEL * math.pi * radius**2 * length
    return part(name, shape or Shape.cylinder(radius, length), mass, moments, at, turn, **motion)


def scene(parts, fixed, end, friction=0.5, restitution=0.0, gravity=DOWN, **more):
    rough = mbd.Friction(static=friction) if friction else None
    return mbd.Model(
        bodies=[body for body, _ in parts],
        solids=[*(solid for _, solid in parts if solid), *fixed],
        collisions=[mbd.Collision(friction=rough, restitution=restitution)],
        gravity=gravity,
        end_time=end,
        **more,
    )


def travel(run, channel):
    return run[channel] - run[channel][0]


def largest(values):
    return float(np.abs(values).max())


def weight_error(model, limit, name="weight", samples=slice(None)):
    weight = -model.gravity[2] * sum(body.mass for body in model.bodies)
    return lambda result: [Error(name, largest(result["ground.force.z"][samples] / weight + 1), limit)]


def block_on_slope(degrees):
    gravity = slope(degrees)
    acceleration = max(gravity[0] + 0.5 * gravity[2], 0.0)
    parts = [block("block", (40 * MM, 40 * MM, 20 * MM), (-1, 0, 10 * MM))]
    model = scene(parts, [FLOOR], 1 if acceleration else 10, gravity=gravity)

    def motion(run):
        return [
            Error("travel", largest(travel(run, "block.x") - acceleration * run.time**2 / 2), 1e-9, "m"),
            Error("lift", largest(travel(run, "block.z")), 1e-9, "m"),
        ]

    return Case(f"Block on a slope of {degrees} deg", model, motion, weight_error(model, 1e-6), 0.02)


def wheel_on_slope(friction, shape=None):
    gravity = slope(20)
    acceleration = max(2 / 3 * gravity[0], gravity[0] + friction * gravity[2])
    parts = [cylinder("wheel", 20 * MM, 30 * MM, (-1, 0, 20 * MM), along_y=True, shape=shape)]
    model = scene(parts, [FLOOR], 1, friction, gravity=gravity)

    def motion(run):
        return [Error("travel", largest(travel(run, "wheel.x") - acceleration * run.time**2 / 2), 1e-7, "m")]

    name = f"Cylinder that {'rolls' if friction > 0.2 else 'skids'}{', as NURBS' if shape else ''}"
    return Case(name, model, motion, weight_error(model, 1e-6, "force ripple"), 0.02)


def ball_in_bowl():
    """It rolls as a pendulum of 7/5 the length of its path's radius."""
    radius, start = 90 * MM, math.radians(30)
    outline = [(0, -0.11), (0.12, -0.11), (0.12, 0), (0.1, 0, -math.pi / 2), (0, -0.1)]
    parts = [ball((radius * math.sin(start), 0, -radius * math.cos(start)))]
    model = scene(parts, [mbd.Solid("bowl", shape=Shape.revolved(outline))], 5)

    def motion(run):
        modulus, rate = math.sin(start / 2), math.sqrt(G / (1.4 * radius))
        angle = 2 * np.arcsin(modulus * ellipj(ellipk(modulus**2) - rate * run.time, modulus**2)[0])
        return [Error("path", largest(run["ball.x"] - radius * np.sin(angle)), 0.05 * MM, "m")]

    return Case("Ball in a bowl", model, motion, seconds=0.2)


def stack(top=1, degrees=0):
    """Ten cubes tip when the slope's tangent passes 1/10, at 5.71 degrees."""
    cubes = [
        block(f"cube{i}", [40 * MM] * 3, (0, 0, (20 + 40 * i) * MM), STEEL * (top if i == 9 else 1))
        for i in range(10)
    ]
    tips = math.tan(math.radians(degrees)) > 0.1
    model = scene(cubes, [FLOOR], 0.5 if tips else 10, gravity=slope(degrees))

    def motion(run):
        moved = largest([travel(run, f"cube9.{axis}") for axis in "xyz"])
        return [Error("failure to tip", float(moved < MM), 0) if tips else Error("creep", moved, 1e-9, "m")]

    name = f"Ten cubes{', the top 1,000 times heavier' * (top > 1)}{f' at {degrees} deg' * (degrees > 0)}"
    if tips:
        return Case(name, model, motion, seconds=0.1, has_closed_form=False)
    return Case(name, model, motion, weight_error(model, 1e-6), 0.1)


def bore(diameter):
    radius = diameter * MM / 2
    square = [(x * 20 * MM, y * 20 * MM) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    hole = [(radius, 0, math.pi), (-radius, 0, math.pi)]
    return mbd.Solid("bore", shape=Shape.extruded(square, 20 * MM, holes=[hole]))


def peg(at, **motion):
    return cylinder("peg", 5 * MM, 30 * MM, at, **motion)


def peg_dropped(diameter):
    model = scene([peg((0, 0, 26 * MM))], [bore(diameter)], 0.12, 0.2)
    fall = G * model.end_time**2 / 2 if diameter >= 10 else 1 * MM

    def motion(run):
        error = abs(travel(run, "peg.z")[-1] / fall + 1)
        return [Error("fall", error, 5e-3 if diameter == 10 else 1e-3)]

    return Case(f"Peg dropped on a bore of {diameter} mm", model, motion, seconds=0.03)


def peg_spinning(diameter):
    """It climbs the bore's wall by the angle of friction."""
    angle, play = math.atan(0.2), (diameter - 10) * MM / 2
    parts = [peg((play * math.cos(angle), -play * math.sin(angle), 0), angular_velocity=(0, 0, 100))]
    model = scene(parts, [bore(diameter)], 0.1, 0.2, gravity=(G, 0, 0))

    def motion(run):
        slowing = -travel(run, "peg.wz")[-1] / model.end_time
        return [
            Error("slowing", abs(slowing * 5 * MM / (2 * G * math.sin(angle)) - 1), 1e-3 if play else 5e-3)
        ]

    return Case(f"Peg spinning in a bore of {diameter} mm", model, motion, seconds=0.03)


def peg_pushed(arm):
    """As a drawer does, it jams when the arm passes the bore's length over twice the friction: 33.3 mm."""
    push = mbd.Force("push", body="peg", point=(arm * MM, 0, 0), vector=(0, 0, -1))
    model = scene([peg((0, 0, 0))], [bore(10.05)], 0.015, 0.3, gravity=(0, 0, 0), forces=[push])

    def motion(run):
        speed = abs(run["peg.vz"][-1])
        if arm > 20 / (2 * 0.3):
            return [Error("creep", speed, 1e-6, "m/s")]
        return [Error("failure to slide", float(speed < 5e-3), 0)]

    return Case(f"Peg pushed {arm} mm off centre", model, motion, has_closed_form=False)


def ball_dropped():
    model = scene([ball((0, 0, 110 * MM))], [FLOOR], 1.5, restitution=0.8, step=1e-3)
    fall = math.sqrt(2 * 0.1 / G)

    def motion(run):
        flight = np.searchsorted(run.time, 1.8 * fall)
        apex = run["ball.z"][flight] + run["ball.vz"][flight] ** 2 / (2 * G) - 10 * MM
        rest = run.time[np.flatnonzero(abs(run["ball.vz"]) > 1e-4)[-1]]
        return [
            Error("rise", abs(apex - 64 * MM), 1e-6, "m"),
            Error("time of rest", abs(rest / (fall * 1.8 / 0.2) - 1), 5e-3),
        ]

    return Case("Bouncing ball", model, motion)


def ball_shot():
    sheet = mbd.Solid("sheet", shape=Shape.box(60 * MM, 60 * MM, 0.2 * MM))
    model = scene([ball((0, 0, 110 * MM), velocity=(0, 0, -50))], [sheet], 0.01, 0.5, 0.8, (0, 0, 0))

    def motion(run):
        return [Error("rebound", abs(run["ball.vz"][-1] / 40 - 1), 5e-3)]

    return Case("Ball at 50 m/s on 0.2 mm sheet", model, motion)


def pusher_model(pin_friction=0.0, by_solids=True):
    """A level slider-crank pushes a block of 1 kg from its inner dead centre to its outer one."""
    size, height = (40 * MM, 40 * MM, 20 * MM), 10 * MM
    load = block("block", size, (90 * MM, 0, height), 1 / np.prod(size))
    slider = block("slider", (20 * MM, 20 * MM, 10 * MM), (60 * MM, 0, height))
    crank = block("crank", (20 * MM, 5 * MM, 5 * MM), (-10 * MM, 0, height))[0], None
    rod = block("rod", (80 * MM, 5 * MM, 5 * MM), (20 * MM, 0, height))[0], None
    rubs = mbd.Friction(static=pin_friction, radius=3 * MM) if pin_friction else None

    def pin(name, bodies, x, **more):
        return mbd.Revolute(
            name, bodies=bodies, point=(x * MM, 0, height), axis=(0, 0, 1), friction=rubs, **more
        )

    joints = [
        pin("shaft", ("ground", "crank"), 0, drive=mbd.Drive(velocity=1)),
        pin("crank_pin", ("crank", "rod"), -20),
        pin("wrist_pin", ("rod", "slider"), 60),
        mbd.Prismatic("guide", bodies=("ground", "slider"), point=(60 * MM, 0, height), axis=(1, 0, 0)),
    ]
    model = scene([crank, rod, slider, load], [FLOOR], math.pi, 0.3, joints=joints)
    if by_solids:
        return model
    rough = mbd.Friction(static=0.3)
    contacts = [
        mbd.BoxPlane(
            body="block",
            point=load[0].com,
            size=size,
            plane_point=(0, 0, 0),
            plane_normal=(0, 0, 1),
            friction=rough,
        ),
        mbd.BoxPlane(
            body="slider",
            other="block",
            point=slider[0].com,
            size=(20 * MM, 20 * MM, 10 * MM),
            plane_point=(70 * MM, 0, 0),
            plane_normal=(-1, 0, 0),
        ),
    ]
    return model.replace(solids=[], collisions=[], contacts=contacts)


def pusher(pin_friction=0.0):
    def motion(run):
        return [Error("travel", abs(travel(run, "block.x")[-1] / (40 * MM) - 1), 1e-3)]

    def loads(result):
        work = 0.3 * G * 40 * MM
        if pin_friction:  # the event-driven stepper is the independent route
            work = mbd.simulate(pusher_model(pin_friction, by_solids=False))["energy.dissipated"][-1]

        put_in = trapezoid(result["shaft.effort"], result.time) - travel(result, "energy.kinetic")[-1]
        return [Error("work", abs(put_in / work - 1), 1e-3)]

    name = f"Slider-crank pushing a block{', with pin friction' * (pin_friction > 0)}"
    return Case(name, pusher_model(pin_friction), motion, loads, 0.2)


# By the number of each problem. Those that need FreeCAD's solids are in solid_cad_cases.py.
CASES = {
    "1-holds": lambda: block_on_slope(26.5),
    "1-slides": lambda: block_on_slope(30),
    "2-rolls": lambda: wheel_on_slope(0.5),
    "2-skids": lambda: wheel_on_slope(0.05),
    "3": ball_in_bowl,
    "4": stack,
    "4-heavy": lambda: stack(top=1000),
    "4-leans": lambda: stack(degrees=5),
    "4-tips": lambda: stack(degrees=6),
    "5-loose": lambda: peg_dropped(10.05),
    "5-exact": lambda: peg_dropped(10),
    "5-tight": lambda: peg_dropped(9.98),
    "5-spins-loose": lambda: peg_spinning(10.05),
    "5-spins-exact": lambda: peg_spinning(10),
    "6-slides": lambda: peg_pushed(32),
    "6-jams": lambda: peg_pushed(35),
    "9-bounces": ball_dropped,
    "9-sheet": ball_shot,
    "11": pusher,
    "11-rubs": lambda: pusher(0.1),
}
