"""Mechanisms whose measures have closed forms."""

import math

import numpy as np
from mechanisms import DOWN, ORIGIN, G, Z, bar, block, four_bar, pin, slider, slider_crank

import freecad_mbd as mbd

SPEED = 20 * math.pi
CRANK = slider_crank(end_time=0.1, step=0.025).with_joint("main", drive=mbd.Drive(position="600 rpm * t"))
FOUR_BAR = 0.1, 0.04, 0.12, 0.08

# A block of 2 kg that a force of 6 N pushes along a guide for 1 s.
SLED = mbd.Model(
    bodies=[block("my sled", 2, alias="Box001")],
    joints=[slider("guide", "ground", "my sled")],
    forces=[mbd.Force("push", body="my sled", point=ORIGIN, vector=(6, 0, 0))],
    gravity=DOWN,
    step=0.5,
)
TRAVEL = "final(guide.position)"

# A spring without length, from 0.1 m above the hinge to 0.2 m along the lid, balances it at every angle.
LID = mbd.Model(
    bodies=[bar("lid", ORIGIN, (0.6, 0), 5)],
    joints=[pin("hinge", "ground", "lid", drive=mbd.Drive(position="80 deg * t"))],
    forces=[
        mbd.SpringDamper(
            "spring",
            bodies=("ground", "lid"),
            points=((0, 0.1, 0), (0.2, 0, 0)),
            stiffness=300,
            rest_length=0,
        )
    ],
    gravity=DOWN,
    analysis="kinematic",
    step=0.25,
)
BALANCING = 5 * G * 0.3 / (0.1 * 0.2)


def crank_torque(mass, crank=0.05, rod=0.2):
    """Through one turn of CRANK, from the piston's inertia."""
    angle = np.linspace(0, math.tau, 200_001)
    sine, cosine = np.sin(angle), np.cos(angle)
    root = np.sqrt(rod**2 - (crank * sine) ** 2)
    slope = -crank * sine - crank**2 * sine * cosine / root
    bend = -crank * cosine - crank**2 * np.cos(2 * angle) / root - (crank**2 * sine * cosine) ** 2 / root**3
    return mass * SPEED**2 * slope * bend


def coupler_point(lengths, angle, along=0.06, across=0.04):
    b, c = (np.array(four_bar(lengths, angle).joint(name).point) for name in "bc")
    unit = (c - b) / lengths[2]
    return b + along * unit + across * np.cross(Z, unit)


def tracer(lengths, angle=0.5, **place):
    """A four-bar with the probe `tip` on its coupler."""
    return four_bar(
        lengths,
        angle,
        probes=[mbd.Probe("tip", body="coupler", point=coupler_point(lengths, angle, **place))],
    )
