"""Seeded models with something that a long step could pass over, each with its closed form."""

import math
import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from engine.narrow_features.pulses import REACH, random_pulse
from mechanisms import DOWN, ORIGIN, G, X, Y, Z, block, pin, slider
from scipy.optimize import brentq

import freecad_mbd as mbd


class Expected(NamedTuple):
    """What holds at the model's end time and at any later one."""

    what: str
    read: Callable[[mbd.Result], float]
    value: float
    error: float


class Case(NamedTuple):
    model: mbd.Model
    expected: list[Expected]


class Scale(NamedTuple):
    length: float  # from 0.1 mm to 100 m
    time: float
    mass: float

    @property
    def speed(self):
        return self.length / self.time


def last(channel, value, error):
    return Expected(f"last {channel}", lambda result: result[channel][-1], value, error)


def peak(channel, value):
    return Expected(f"peak {channel}", lambda result: result.peak(channel).value, value, 1e-3 * abs(value))


def event(index, time, error):
    def read(result):
        return result.events[index].time if len(result.events) > index else math.inf

    return Expected(f"time of event {index}", read, time, error)


def no_events():
    return Expected("events", lambda result: len(result.events), 0, 0)


def on_joint(scale, *forces, turns=False, **joint):
    """One body whose joint is `s`. If that turns, its inertia is the scale's mass too."""
    com = (0, 0, scale.length)
    return mbd.Model(
        bodies=[block("b", scale.mass / scale.length**2 if turns else scale.mass, com, scale.mass * turns)],
        joints=[(pin if turns else slider)("s", "ground", "b", **joint)],
        forces=forces,
        end_time=scale.time,
    )


def crossed_bump(chance, scale):
    turns = chance.random() < 0.3
    span = chance.uniform(1, 30) if turns else scale.length
    pulse, speed, share = random_pulse(chance, span), span / scale.time, chance.uniform(-2, 0.8)
    height = -share * scale.mass * speed**2 / 2 / pulse.integral()
    bump = mbd.Effort("f", joint="s", effort=pulse.law("x", height))
    model = on_joint(scale, bump, turns=turns, initial_velocity=speed).replace(end_time=2.5 * scale.time)
    return Case(
        model, [last("s.velocity", speed * math.sqrt(1 - share), 1e-3 * speed), peak("f.effort", height)]
    )


def buffer(chance, scale):
    """A body falls from rest on a buffer that is too strong for it, and so never gets further."""
    pulse, weight = random_pulse(chance, scale.length), scale.mass * G
    height = chance.uniform(1.3, 20) * weight * (pulse.centre + REACH * pulse.width) / pulse.integral()
    reach = [pulse.centre + side * REACH * pulse.width for side in (-1, 1)]
    depth = brentq(lambda x: weight * x - height * pulse.integral(up_to=x), *reach, xtol=1e-9 * pulse.width)
    model = on_joint(scale, mbd.Effort("f", joint="s", effort=pulse.law("x", -height)))
    model = model.replace(gravity=(G, 0, 0), end_time=1.5 * math.sqrt(2 * scale.length / G))
    deepest = Expected("depth", lambda result: result.peak("s.position").value, depth, 0.02 * pulse.width)
    return Case(model, [deepest])


def speed_barrier(chance, scale):
    """In a narrow band of speeds a drag exceeds the steady push, so the body never gets faster."""
    pulse, push = random_pulse(chance, scale.speed), scale.mass * scale.speed / scale.time
    excess = chance.uniform(1.2, 5)
    top = pulse.centre + pulse.width * brentq(lambda u: excess * pulse.shape(u) - 1, -REACH, 0)
    drag = mbd.Effort("f", joint="s", effort=pulse.law("v", -excess * push))
    model = on_joint(scale, mbd.Effort("push", joint="s", effort=push), drag)
    return Case(model, [last("s.velocity", top, 1e-5 * scale.speed)])


def blow(chance, scale):
    pulse = random_pulse(chance, scale.time)
    height = scale.mass * scale.speed / pulse.integral()
    model = on_joint(scale, mbd.Effort("f", joint="s", effort=pulse.law("t", height)))
    return Case(
        model,
        [last("s.velocity", scale.speed, 1e-3 * scale.speed), peak("s.acceleration", height / scale.mass)],
    )


def driven_over_load(chance, scale):
    pulse, height = random_pulse(chance, scale.length), scale.mass * G * 10 ** chance.uniform(-1, 3)
    load = mbd.Effort("f", joint="s", effort=pulse.law("x", -height))
    model = on_joint(scale, load, drive=mbd.Drive(velocity=scale.speed))
    model = model.replace(analysis=chance.choice(["dynamic", "kinematic", "static"]))
    square = height**2 * pulse.integral(lambda value: value**2) / scale.speed

    def squared(result):
        return result.rms("s.effort") ** 2 * result.time[-1]

    return Case(
        model, [peak("s.effort", height), Expected("square of the effort", squared, square, 5e-3 * square)]
    )


def brief_condition(chance, scale):
    """On a spring, x = length * sin(t / time)."""
    size, speed, stiffness = scale.length, scale.speed, scale.mass / scale.time**2
    short, level = 10 ** chance.uniform(-4, -1), chance.uniform(0.1, 0.9)
    phase, condition = chance.choice(
        [
            (math.asin(1 - short), f"s.position > {(1 - short) * size!r}"),
            (math.acos(short - 1), f"s.velocity < {(short - 1) * speed!r}"),
            (math.pi + math.asin(1 - short), f"k.effort > {(1 - short) * stiffness * size!r}"),
            (math.asin(level), f"{level * size!r} < s.position < {(level + short) * size!r}"),
            (math.acos(level), f"abs(s.velocity - {(level - short) * speed!r}) < {short * speed!r}"),
        ]
    )
    spring = mbd.Effort("k", joint="s", effort=f"{-stiffness!r} * x")
    trip = mbd.Effort("f", joint="s", effort=0, switch=mbd.Switch(on=condition))
    model = on_joint(scale, spring, trip, initial_velocity=speed).replace(end_time=6 * scale.time)
    return Case(model, [event(0, phase * scale.time, 1e-3 * scale.time)])


def crest(chance, scale):
    """A shaker on a block pulls it by a sine, whose crest is just above or just below what friction holds."""
    excess, mu = chance.choice([-1, 1, 1]) * 10 ** chance.uniform(-6, -1), chance.uniform(0.05, 0.8)
    rate = math.sqrt((1 + excess) * mu * 2 * G / scale.length)
    shaking = mbd.Drive(position=f"{scale.length!r} * sin({rate!r} * t)")
    model = mbd.Model(
        bodies=[
            block("b", scale.mass, moment=0),
            block("shaker", scale.mass, moment=0, velocity=(scale.length * rate, 0, 0)),
        ],
        joints=[
            slider("s", "ground", "b", friction=mbd.Friction(static=mu)),
            slider("rail", "b", "shaker", drive=shaking),
        ],
        gravity=DOWN,
        end_time=3 / rate,
    )
    return Case(
        model, [event(0, math.asin(1 / (1 + excess)) / rate, 1e-5 / rate) if excess > 0 else no_events()]
    )


def round_contact(chance, centre, radius, fixed_centre, fixed_radius, **more):
    """Between a round body `b` and a fixed one, in the XY plane."""

    def disc(at, size):
        return [mbd.Curve([mbd.Arc(centre=at, axis=Z, start=np.add(at, (size, 0, 0)))])]

    ball = {"name": "c", "body": "b", "point": centre, "radius": radius, **more}
    kind = chance.randrange(3)
    if kind == 0:
        return mbd.SphereSphere(**ball, point2=fixed_centre, radius2=fixed_radius)
    if kind == 1:
        return mbd.SphereCylinder(
            **ball, cylinder_point=fixed_centre, cylinder_axis=Z, cylinder_radius=fixed_radius
        )
    profiles = {"profile": disc(centre, radius), "profile2": disc(fixed_centre, fixed_radius)}
    return mbd.ProfileContact("c", body="b", axis=Z, **profiles, **more)


def radii(chance, scale, least=-3):
    first = scale.length * 10 ** chance.uniform(least, -1)
    return first, first * 10 ** chance.uniform(-0.5, 0.5)


def bounces(chance, scale):
    (radius, other), restitution = radii(chance, scale), chance.uniform(0.1, 0.9)
    start, fall = (0, scale.length + radius + other, 0), math.sqrt(2 * scale.length / G)
    model = mbd.Model(
        bodies=[block("b", scale.mass, start, 0)],
        joints=[slider("s", "ground", "b", start, Y)],
        contacts=[round_contact(chance, start, radius, ORIGIN, other, restitution=restitution)],
        gravity=DOWN,
        end_time=1.3 * fall * (1 + restitution) / (1 - restitution),
    )
    first_hits = [event(0, fall, 1e-5 * fall)]
    return Case(model, [*first_hits, last("b.y", radius + other, 1e-3 * radius)])


def glancing_hit(chance, scale):
    """A free ball grazes a fixed one, or just misses it."""
    (radius, other), restitution = radii(chance, scale), chance.uniform(0.2, 1)
    sine = 1 + chance.choice([-1, -1, -1, 1]) * 10 ** chance.uniform(-4, 0)
    fixed, speed = (scale.length, -sine * (radius + other), 0), scale.speed
    model = mbd.Model(
        bodies=[block("b", scale.mass, moment=0.4 * scale.mass * radius**2, velocity=(speed, 0, 0))],
        joints=[mbd.Planar("s", bodies=("ground", "b"), point=ORIGIN, axis=Z)],
        contacts=[round_contact(chance, ORIGIN, radius, fixed, other, restitution=restitution)],
        end_time=chance.uniform(1.6, 4) * scale.time,
    )
    if sine > 1:
        return Case(model, [no_events()])
    cosine = math.sqrt(1 - sine**2)
    kick = (1 + restitution) * speed * cosine
    return Case(
        model, [last("b.vx", speed - kick * cosine, 1e-3 * kick), last("b.vy", kick * sine, 1e-3 * kick)]
    )


def soft_hit(chance, scale):
    """A ball rebounds from a compliant one without loss."""
    (radius, other), exponent = radii(chance, scale), chance.choice([1, 1.5])
    depth, energy = min(radius, other) * 10 ** chance.uniform(-3, -0.7), scale.mass * scale.speed**2 / 2
    force = (exponent + 1) * energy / depth
    compliance = mbd.Compliance(stiffness=force / depth**exponent, exponent=exponent)
    model = mbd.Model(
        bodies=[block("b", scale.mass, moment=0)],
        joints=[slider("s", "ground", "b", initial_velocity=scale.speed)],
        contacts=[round_contact(chance, ORIGIN, radius, (scale.length, 0, 0), other, compliance=compliance)],
        end_time=chance.uniform(1.3, 4) * scale.time,
    )
    return Case(model, [last("s.velocity", -scale.speed, 1e-3 * scale.speed), peak("c.normal", force)])


def swinging_hit(chance, scale):
    """A ball on a turning arm meets a small fixed one on its circle, and turns back."""
    (radius, other), restitution, angle = (
        radii(chance, scale),
        chance.uniform(0.2, 0.9),
        chance.uniform(1, 5.5),
    )
    tip, rate = scale.length * np.array(X), 1 / scale.time
    fixed = scale.length * np.array([math.cos(angle), math.sin(angle), 0])
    gap = 2 * math.asin((radius + other) / 2 / scale.length)
    model = mbd.Model(
        bodies=[block("b", scale.mass, tip, 0)],
        joints=[pin("s", "ground", "b", initial_velocity=rate)],
        contacts=[round_contact(chance, tip, radius, fixed, other, restitution=restitution)],
        end_time=(angle + 1) * scale.time,
    )
    back = Expected(
        "rebound", lambda result: result.summary.of("s.velocity").min, -restitution * rate, 1e-4 * rate
    )
    return Case(model, [event(0, (angle - gap) / rate, 1e-5 / rate), back])


KINDS = (
    *(crossed_bump, buffer, speed_barrier, blow, driven_over_load),
    *(brief_condition, crest),
    *(bounces, glancing_hit, soft_hit, swinging_hit),
)


def narrow_case(seed):
    chance, kind = random.Random(seed), KINDS[seed % len(KINDS)]
    length = 10 ** chance.uniform(-4, 2)
    time, mass = math.sqrt(length / G) * 10 ** chance.uniform(-1, 1), length**3 * 10 ** chance.uniform(1, 4)
    model, expected = kind(chance, Scale(length, time, mass))
    return Case(model.replace(name=kind.__name__.replace("_", " ")), expected)


def faults(case):
    """What is wrong in a run on defaults, and in one of ten times the length. A run that fails raises."""
    short, long = (mbd.simulate(case.model, end=times * case.model.end_time) for times in (1, 10))
    for title, result in (("", short), ("at ten times the end time, ", long)):
        for what, read, value, error in case.expected:
            if not abs((found := read(result)) - value) <= error:
                yield f"{title}{what} is {found:.7g}, not {value:.7g}"
    # Of 500 steps, which a fast run divides further, every tenth of the short run is one of the long run.
    places = [
        np.column_stack([result[f"b.{name}"] for name in ("x", "y", "qz")])[:: len(result.time) // 500]
        for result in (short, long)
    ]
    travel = np.maximum(np.ptp(places[0], axis=0), [1e-3 * np.ptp(places[0][:, :2])] * 2 + [1e-3])
    if (abs(places[0][::10] - places[1][:51]) > 2e-3 * travel + 1e-12).any():
        yield "the motion depends on the end time"
