"""Mechanisms with any number of contacts, or of joints with friction."""

import math

import numpy as np
from mechanisms import ORIGIN, G, Y, Z

import freecad_mbd as mbd

MU, SIZE = 0.4, 0.1  # of the boxes
FLOOR = {"plane_point": ORIGIN, "plane_normal": Z, "friction": mbd.Friction(static=MU)}
LINK, LINK_MOMENT = 0.1, 1e-3  # of the chains, whose links have 1 kg
PIN = mbd.Friction(static=0.1, radius=0.01)


def box(i, lift=0.0, mass=1.0, **motion):
    centre = (0, 0.3 * i, SIZE / 2 + lift)
    body = mbd.Body(f"box{i}", mass=mass, com=centre, inertia=np.eye(3) * mass * SIZE**2 / 6, **motion)
    return body, mbd.BoxPlane(f"floor{i}", body=body.name, point=centre, size=(SIZE,) * 3, **FLOOR)


def sliding_boxes(count):
    """They start at ten speeds from 1 m/s up, so that they stop at ten different times."""
    bodies, contacts = zip(*(box(i, velocity=(1 + i % 10 / 5, 0, 0)) for i in range(count)), strict=True)
    return mbd.Model(bodies=bodies, contacts=contacts, gravity=(0, 0, -G), end_time=3 / (MU * G))


def rubbing_chain(count, end, friction=PIN, angle=0.6):
    """It is let go straight, at an angle from hanging. Its joints break away, reverse and stick in waves."""
    along = LINK * np.array([math.sin(angle), 0, -math.cos(angle)])
    names, inertia = ["ground", *(f"link{i}" for i in range(count))], LINK_MOMENT * np.eye(3)
    bodies = [mbd.Body(names[i + 1], mass=1, com=(i + 0.5) * along, inertia=inertia) for i in range(count)]
    joints = [
        mbd.Revolute(f"pin{i}", bodies=(names[i], names[i + 1]), point=i * along, axis=Y, friction=friction)
        for i in range(count)
    ]
    return mbd.Model(bodies=bodies, joints=joints, gravity=(0, 0, -G), end_time=end)
