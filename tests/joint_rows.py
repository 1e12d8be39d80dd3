"""Pendulums with a row of like joints, which starts at (0.1, 0, 0) and runs along the pivot's axis."""

import numpy as np

import freecad_mbd as mbd

PITCH = 0.01  # m
AXIS = (0, 1, 0)


def _part(name, com, mass=1.0):
    return mbd.Body(name, mass=mass, com=com, inertia=1e-3 * mass * np.eye(3))


def _place(index):
    return 0.1, PITCH * index, 0


def _pendulum(joints, small_parts=()):
    bodies = [_part("arm", (0.05, 0, 0)), _part("leaf", (0.15, 0.03, 0))]
    bodies += [_part(name, _place(index), 0.01) for index, name in enumerate(small_parts)]
    pivot = mbd.Revolute("pivot", bodies=("ground", "arm"), point=(0, 0, 0), axis=AXIS)
    return mbd.Model(bodies=bodies, joints=[pivot, *joints], gravity=(0, 0, -9.81))


def fixed_row(count):
    return _pendulum(mbd.Fixed(f"j{i}", bodies=("arm", "leaf"), point=_place(i)) for i in range(count))


def piano_hinge(count):
    return _pendulum(
        mbd.Revolute(f"j{i}", bodies=("arm", "leaf"), point=_place(i), axis=AXIS) for i in range(count)
    )


def bolted(count):
    bolts = [f"bolt{i}" for i in range(count)]
    heads = [mbd.Fixed(f"head{i}", bodies=("arm", bolt), point=_place(i)) for i, bolt in enumerate(bolts)]
    nuts = [mbd.Fixed(f"j{i}", bodies=(bolt, "leaf"), point=_place(i)) for i, bolt in enumerate(bolts)]
    return _pendulum([*heads, *nuts], bolts)


def welded(count):
    names = ["arm", *(f"piece{i}" for i in range(count - 1)), "leaf"]
    joints = [mbd.Fixed(f"j{i}", bodies=names[i : i + 2], point=_place(i)) for i in range(count)]
    return _pendulum(joints, names[1:-1])
