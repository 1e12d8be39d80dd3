"""Small mechanisms whose thresholds have closed forms. All move in the XY plane."""

import math

import numpy as np
from mechanisms import DOWN, ORIGIN, X, Y, Z, bar, block, moved, pin, random_placement, slider, slider_crank
from scipy.optimize import brentq

import freecad_mbd as mbd


def anywhere(model, seed=1):
    return moved(model, *random_placement(seed))


def incline(degrees, mu=0.5, mass=1.0, **more):
    uphill = math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0
    friction = mbd.Friction(static=mu, kinetic=0.8 * mu) if mu else None
    guide = slider("guide", "ground", "block", axis=uphill, friction=friction, **more)
    return mbd.Model(bodies=[block("block", mass)], joints=[guide], gravity=DOWN)


def pushed_slider(*forces, **more):
    """10 kg on a level guide with a coefficient of 0.3."""
    return incline(0, 0.3, 10, **more).replace(forces=forces)


def push(size, **more):
    return mbd.Force("push", body="block", point=ORIGIN, vector=(size, 0, 0), **more)


def jack(lead, mu=0.15, mass=0.0):
    """1000 N on a square thread of 18 mm."""
    friction = mbd.Friction(static=mu, radius=0.009)
    return mbd.Model(
        bodies=[block("screw", mass, moment=1e-4 * mass)],
        joints=[
            mbd.Screw(
                "thread", bodies=("ground", "screw"), point=ORIGIN, axis=Y, lead=lead, friction=friction
            )
        ],
        forces=[mbd.Force("load", body="screw", point=ORIGIN, vector=(0, -1000, 0))],
        gravity=ORIGIN,
    )


def sleeve(offset, force, com=0.0):
    """It is 40 mm long with a coefficient of 0.2, and is pushed along its rod at an offset."""
    return mbd.Model(
        bodies=[block("sleeve", 1, (0, com))],
        joints=[slider("rod", "ground", "sleeve", friction=mbd.Friction(static=0.2, length=0.04))],
        forces=[mbd.Force("push", body="sleeve", point=(0, offset, 0), vector=(force, 0, 0))],
        gravity=ORIGIN,
    )


def lever(angle, mu=0.3, arm=0.05, **more):
    """1 kg on a pin of radius 10 mm. The angle counts from hanging straight down."""
    friction = mbd.Friction(static=mu, radius=0.01) if mu else None
    return mbd.Model(
        bodies=[block("lever", 1, (arm * math.sin(angle), -arm * math.cos(angle)))],
        joints=[pin("pin", "ground", "lever", friction=friction, initial=angle, **more)],
        gravity=DOWN,
    )


def ladder(angle, floor, wall, mass=10.0):
    """It is 2 m long, at an angle to the floor. A massless one carries 100 N at its middle."""
    foot, top = np.array([2 * math.cos(angle), 0, 0]), np.array([0, 2 * math.sin(angle), 0])
    ends = (("floor", foot, Y, floor), ("wall", top, X, wall))
    return mbd.Model(
        bodies=[bar("ladder", foot, top, mass)],
        joints=[mbd.Planar("plane", bodies=("ground", "ladder"), point=foot, axis=Z)],
        contacts=[
            mbd.PointPlane(
                name,
                body="ladder",
                point=point,
                plane_point=ORIGIN,
                plane_normal=normal,
                friction=mbd.Friction(static=mu) if mu else None,
            )
            for name, point, normal, mu in ends
        ],
        forces=[] if mass else [mbd.Force("man", body="ladder", point=(foot + top) / 2, vector=(0, -100, 0))],
        gravity=DOWN,
    )


def crate(force, height=0.8, mu=0.6, gap=0.0, **more):
    """It weighs 10 kg, is 0.4 m wide and 1 m high, and is pushed sideways at a height."""
    contact = mbd.BoxPlane(
        "floor",
        body="crate",
        point=(0, 0.5, 0),
        size=(0.4, 1, 0.4),
        plane_point=(0, -gap, 0),
        plane_normal=Y,
        friction=mbd.Friction(static=mu),
        **more,
    )
    return mbd.Model(
        bodies=[block("crate", 10, (0, 0.5), moment=1)],
        contacts=[contact],
        forces=[mbd.Force("push", body="crate", point=(0, height, 0), vector=(force, 0, 0))],
        gravity=DOWN,
    )


def toggle(angle, mu=0.15, stop=None):
    """A massless crank of 40 mm and link of 60 mm on pins of radius 5 mm, against 1000 N."""
    model = slider_crank(angle, masses=(0, 0, 0), crank=0.04, rod=0.06, gravity=ORIGIN)
    for name in ("main", "elbow", "wrist"):
        model = model.with_joint(name, friction=mbd.Friction(static=mu, radius=0.005))
    work = mbd.Force("work", body="piston", point=model.joint("bore").point, vector=(-1000, 0, 0))
    return model.with_joint("main", limits=None if stop is None else mbd.Limits(min=stop)).replace(
        forces=[work]
    )


def toggle_threshold(angle):
    """The link's force touches its two friction circles, and must cut that of the crank's pivot."""
    slope = math.asin(0.04 * math.sin(angle) / 0.06)
    return brentq(lambda mu: 0.04 * math.sin(angle + slope - math.asin(mu / 6)) - 0.01 * mu, 0, 5, xtol=1e-14)
